"""Where an object occurs in a pattern, and which cells of an oscillator have which period."""

from __future__ import annotations

import os
from typing import SupportsIndex

from . import _native
from ._analysis import as_pattern
from ._native import Pattern
from ._reports import Match


class Matches(list[Match]):
    """Matches, as a list that `pandas.DataFrame` takes. `total` counts all of them, and those past the limit too."""

    total: int = 0


def find(
    needle: Pattern | str | os.PathLike[str],
    pattern: Pattern | str | os.PathLike[str],
    *,
    clear: SupportsIndex = 1,
    phases: SupportsIndex | None = None,
    limit: SupportsIndex = 1_000_000,
    time_limit: float | None = None,
) -> Matches:
    """Find `needle` in `pattern`, in all orientations and phases, and list up to `limit` of the matches.

    A match has no other cell within `clear` of its own. The needle runs in the pattern's rule, for its period or for
    `phases` generations. One that does not repeat within 1,024 is taken as it is.
    """
    total, found = _native.find(
        as_pattern(needle), as_pattern(pattern), clear, phases, limit, (time_limit, "auto", None)
    )
    matches = Matches(map(Match._make, found))
    matches.total = total
    return matches


class PeriodMap(dict[int, Pattern]):
    """The cells of each period. A notebook shows it as a picture with a key."""

    def to_png(self, *, size: tuple[int, int] = (1024, 1024)) -> bytes:
        """A PNG image that fits in `size` pixels, with the key below that."""
        return _native.draw_periods(list(self.items()), size, False)

    def to_svg(self, *, size: tuple[int, int] = (1024, 1024)) -> str:
        """The same picture as an SVG document."""
        return _native.draw_periods(list(self.items()), size, True).decode()

    def _repr_png_(self) -> bytes:
        return self.to_png(size=(640, 400))


def period_map(pattern: Pattern | str | os.PathLike[str], *, time_limit: float | None = None) -> PeriodMap:
    """Sort the cells that an oscillator, or a collection of them, ever occupies by their own least periods."""
    return PeriodMap(_native.period_map(as_pattern(pattern), (time_limit, "auto", None)))
