"""Stepping arrays, many at a time or one with its state kept."""

from __future__ import annotations

from collections.abc import Iterable
from operator import index
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native
from ._native import Pattern, Universe
from ._values import Rect

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def _run(
    array: ArrayLike,
    generations: SupportsIndex | Iterable[SupportsIndex],
    settings: tuple[str | Universe | None, str | None, int, str],
    wants_states: bool,
) -> NDArray[Any]:
    import numpy as np

    from ._arrays import states_of

    given, (rule, edge, threads, device) = np.asarray(array), settings
    states = np.ascontiguousarray(states_of(given, (2, 3)))
    is_one = not isinstance(generations, Iterable) or getattr(generations, "ndim", 1) == 0
    wanted = [index(t) for t in ([generations] if is_one else generations)]  # type: ignore[union-attr, arg-type]
    if not all(0 <= t < 2**64 for t in wanted):
        raise ValueError("a generation is from 0 to 2**64 - 1; a Pattern goes further")
    ascending = sorted(set(wanted))
    shape = (len(ascending), *(states.shape if wants_states else states.shape[:-2]))
    results: NDArray[Any] = np.zeros(shape, np.uint8 if wants_states else np.uint64)
    if states.size:
        _native.evolve(_native.grid_rule(rule, edge, states.shape[-2:], threads), states, ascending, results, device)
    if ascending != wanted:
        results = results[np.searchsorted(np.array(ascending, np.uint64), np.array(wanted, np.uint64))]
    if not wants_states:
        results = results.view(np.int64)
    elif given.dtype != np.bool_:
        results = results.astype(given.dtype, copy=False)
    elif results.max(initial=0) < 2:
        results = results.view(np.bool_)
    return results[0] if is_one else results


def evolve(
    array: ArrayLike,
    generations: SupportsIndex | Iterable[SupportsIndex],
    *,
    rule: str | Universe | None = None,
    edge: str | None = None,
    threads: int = 0,
    device: str = "auto",
) -> NDArray[Any]:
    """Advance an array of states of shape (H, W), or N of them of shape (N, H, W), on every core or on `threads`.

    The result has the same shape and type. A list of generations adds a first axis. `edge` is "torus" or "dead". The
    default is the rule's own bounded grid if it has one, and else a torus. `device` is "auto", "cpu" or "gpu": the
    first takes a graphics card if there is one and the work repays its start.
    """
    return _run(array, generations, (rule, edge, threads, device), True)


def populations(
    array: ArrayLike,
    generations: SupportsIndex | Iterable[SupportsIndex],
    *,
    rule: str | Universe | None = None,
    edge: str | None = None,
    threads: int = 0,
    device: str = "auto",
) -> NDArray[np.int64]:
    """As `evolve`, but for each array and generation only the number of cells that are not in state 0."""
    return _run(array, generations, (rule, edge, threads, device), False)


class Simulation:
    """A run that keeps the engine's state between steps, for loops that step and measure.

    It starts from a Pattern, or from an array that fills a grid with these `edge`s, as in `evolve`. With `rect`, only
    the cells inside it are measured. Steps are taken when a result is asked for, so that is what takes the time.
    """

    def __init__(
        self,
        start: Pattern | ArrayLike,
        *,
        rule: str | Universe | None = None,
        edge: str | None = None,
        rect: Iterable[SupportsIndex] | None = None,
        engine: str = "auto",
        device: str = "auto",
    ) -> None:
        if not isinstance(start, Pattern):
            from ._arrays import states_of

            states = states_of(start, (2,))
            start = Pattern.from_array(states, _native.grid_rule(rule, edge, states.shape, 1))
        elif edge is not None:
            raise TypeError("a Pattern has the edges of its rule, such as B3/S23:T64,64")
        elif rule is not None:
            start = start.with_rule(rule)
        self._run, self._generation = _native.Run(start, rect, engine, device), 0

    def step(self, generations: SupportsIndex = 1) -> Simulation:
        """Go on by `generations`, and return the simulation itself."""
        count = index(generations)
        if count < 0:
            raise ValueError("a simulation cannot go backwards")
        self._generation += count
        return self

    @property
    def generation(self) -> int:
        """The generations since the start."""
        return self._generation

    @property
    def population(self) -> int:
        """The cells that differ from the background."""
        return self._run.population(self._generation)

    @property
    def bounds(self) -> Rect | None:
        """The smallest rectangle around those cells, unless there are none."""
        return self._run.measure(self._generation)[0]

    @property
    def states(self) -> list[int]:
        """The cells in state 1, state 2 and so on."""
        return self._run.measure(self._generation)[1] or [self.population]

    @property
    def pattern(self) -> Pattern:
        """The whole pattern. It costs far more than a measurement."""
        return self._run.pattern(self._generation)

    def to_array(self, rect: Iterable[SupportsIndex] | None = None) -> NDArray[np.uint8]:
        """As `Pattern.to_array`."""
        return self.pattern.to_array(rect)
