"""Streams of spaceships on one lane, such as the recipes of single-channel constructors."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import index, or_
from typing import SupportsIndex

from ._analysis import analyze
from ._errors import PatternError
from ._native import Pattern


def _motion(ship: Pattern) -> tuple[int, int, int]:
    found = analyze(ship)
    if found.kind != "spaceship" or found.period is None or found.dx is None or found.dy is None:
        raise PatternError(f"a stream is made of a spaceship, and this is of kind {found.kind!r}")
    if ship.at_generation(0) != ship.at_generation(1):
        raise PatternError("a stream needs a rule that does not alternate")
    return found.period, found.dx, found.dy


def stream(ship: Pattern, delays: Iterable[SupportsIndex]) -> Pattern:
    """A copy of `ship` for each delay, placed so that it gets to where `ship` is that many generations later."""
    period, dx, dy = _motion(ship)
    places: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for delay in delays:
        periods, phase = divmod(-index(delay), period)
        places[phase].append((periods * dx, periods * dy))
    copies = (Pattern.from_cells(offsets, ship.universe) * ship[phase] for phase, offsets in places.items())
    return reduce(or_, copies, Pattern(rule=ship.universe))


def destream(ship: Pattern, pattern: Pattern) -> list[int]:
    """The inverse of `stream`: the delays, in ascending order, of the free ships in `pattern` on the lane of `ship`."""
    period, dx, dy = _motion(ship)
    delays = []
    for phase in range(period):
        for x, y in pattern.find(ship[phase], clear=1):
            periods = x // dx if dx else y // dy
            if (x, y) == (periods * dx, periods * dy):
                delays.append(-periods * period - phase)
    return sorted(delays)
