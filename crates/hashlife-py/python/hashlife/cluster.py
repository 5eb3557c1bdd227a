"""Soup searches, and any function over patterns or rules, on the cores of a Ray cluster.

Work goes out in ranges to one actor for each core. Ray runs a range again if its worker dies, and only the calling
process writes to the database. Without an `address`, a local Ray is started that contacts no other machine.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._native import Pattern
from ._ray import connect, distribute
from ._search import Options, SearchReport, report_of, start

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["connect", "map", "search"]

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _SearchJob:
    def __init__(self, settings: str, seed: str, device: str) -> None:
        self._searcher, self._seed = _native.Searcher(settings, device), seed

    def __call__(self, share: tuple[range, str | None]) -> str:
        soups, patterns = share
        return self._searcher.tally(self._seed, soups.start, soups.stop, patterns)


def search(
    seed: str | None = None,
    soups: int | range | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    address: str | None = None,
    workers: int | None = None,
    task_seconds: float = 10.0,
    device: str = "auto",
    progress: Callable[[int], object] | None = None,
    **options: Unpack[Options],
) -> SearchReport:
    """`hashlife.search` on a cluster, with the same sources, the same report and the same database.

    `workers` is by default the number of the cluster's cores. A task is sized to take about `task_seconds`, which is
    the most that a lost worker costs. Each worker applies `device` to its own machine.
    """
    with start(seed, soups, db, options) as plan:
        job, done = partial(_SearchJob, plan.settings(), plan.seed(), device), 0

        def share(part: range) -> tuple[range, str | None]:
            return part, plan.patterns(part.start, part.stop)

        # If another process commits part of one of our ranges, the rest of that range is missing again.
        while gaps := [range(*gap) for gap in plan.missing()]:
            with connect(address), closing(distribute(job, gaps, share, workers, task_seconds)) as tallies:
                for part, tally in tallies:
                    done += len(part) if plan.commit(tally) else 0
                    if progress is not None:
                        progress(done)
        return report_of(plan)


class _MapJob:
    def __init__(self, function: Callable[[Any], object]) -> None:
        self._function = function
        # A universe and its memos last as long as something holds it: Life's always, another until the rule changes.
        self._life = self._last = Pattern().universe

    def __call__(self, items: list[object]) -> list[object]:
        self._last = next((item.universe for item in reversed(items) if isinstance(item, Pattern)), self._last)
        return [self._function(item) for item in items]


def map(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    *,
    address: str | None = None,
    workers: int | None = None,
    task_seconds: float = 10.0,
    progress: Callable[[int], object] | None = None,
) -> list[_Result]:
    """`[function(item) for item in items]` on a cluster, for patterns, rules or anything else that can be pickled.

    The function may be called more than once for an item whose worker dies. If it raises, so does this. `progress` is
    called with the number of items that are done. The other keywords are as in `search`.
    """
    given, job, done = list(items), partial(_MapJob, function), 0
    results: list[Any] = [None] * len(given)
    batches = distribute(job, [range(len(given))], lambda part: given[part.start : part.stop], workers, task_seconds)
    with connect(address), closing(batches):
        for part, batch in batches:
            results[part.start : part.stop] = batch
            done += len(part)
            if progress is not None:
                progress(done)
    return results
