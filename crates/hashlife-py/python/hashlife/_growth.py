"""Population over time, with its law or estimate and its chart."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple, SupportsIndex

from . import _native
from ._native import Pattern
from ._pictures import Image
from ._records import decode
from ._reports import Estimate, Law, Summary

_NOTEBOOK_SIZE = (800, 520)


class Sample(NamedTuple):
    """The population and bounds in one generation. `states` counts state 1, 2 and so on, where a rule has several."""

    generation: int
    population: int
    x: int | None
    y: int | None
    width: int | None
    height: int | None
    states: tuple[int, ...]


class Growth(list[Sample]):
    """The samples, as a list that `pandas.DataFrame` takes, with their `law` or else an `estimate`.

    `summary` is its row in `hashlife.compare`.
    `stop` is "done", or "time-limit" or "memory-limit" if the samples or the search for a law reached a limit.
    `cut_short` says that the search for a proof used up its share of the time, which more `effort` extends.
    A notebook shows it as its chart, and `hashlife.plot` draws that in other ways.
    """

    law: Law | None = None
    estimate: Estimate | None = None
    summary: Summary | None = None
    stop: str = "done"
    cut_short: bool = False
    _name: str = ""
    _is_evenly_spaced: bool = False
    _curve: tuple[str, list[tuple[int, int]]] | None = None

    def _repr_png_(self) -> bytes:
        return plot(self)._repr_png_()


def growth(
    pattern: Pattern | str | os.PathLike[str],
    to: SupportsIndex | None = None,
    *,
    start: SupportsIndex | None = None,
    step: SupportsIndex | None = None,
    at: Iterable[SupportsIndex] | None = None,
    rect: Iterable[SupportsIndex] | None = None,
    law: bool = True,
    effort: int = 1,
    time_limit: float | None = None,
    engine: str = "auto",
    device: str = "auto",
    progress: Callable[[int], object] | None = None,
) -> Growth:
    """Sample the population from `start` up to and including generation `to`, and look for its exact law.

    Samples are spaced logarithmically, or `step` apart, or taken `at` the generations given. `rect` counts only the
    cells inside it. A Pattern is at generation 0, and a file at the generation that it states. With `law=False`, or
    where there is no law, or after a time limit, there is an estimate. `effort` multiplies the time for a law, and the
    longest period that is looked for.
    """
    if (to is None) == (at is None) or (at is not None and (start, step) != (None, None)):
        raise TypeError("give either `to`, with or without `start` and `step`, or `at`")
    name = "" if isinstance(pattern, Pattern) else _native.short_name(pattern)
    pattern, generation = (pattern, 0) if isinstance(pattern, Pattern) else _native.read(pattern)[:2]
    start = generation if start is None else start
    when = SimpleNamespace(start=start, to=to, step=step) if at is None else list(at)
    rows, finding, curve = _native.growth(
        pattern, generation, when, rect, (law, effort, device), (time_limit, engine, progress)
    )
    no_box = (None, None, None, None)
    result = Growth(Sample._make((t, cells, *(box or no_box), tuple(states))) for t, cells, box, states in rows)
    report = json.loads(finding)
    result.law = report["law"] and decode(Law, report["law"])
    result.estimate = report["estimate"] and decode(Estimate, report["estimate"])
    result.summary = decode(Summary, report["summary"])._replace(name=name)
    result.stop, result.cut_short = report["stop"], report["cut_short"]
    result._name, result._is_evenly_spaced, result._curve = name, step is not None, curve
    return result


def compare(series: Mapping[str, Growth] | Iterable[Growth]) -> list[Summary]:
    """A row for each result of `growth`, which `pandas.DataFrame` takes: its class or law, how sure, and from when.

    The rows are named by the keys of a dict, or else by the names that `growth` was given.
    """
    named = series.items() if isinstance(series, Mapping) else ((None, samples) for samples in series)
    rows = []
    for name, samples in named:
        if not isinstance(samples, Growth) or samples.summary is None:
            raise TypeError("compare takes several results of `growth`, each with its summary")
        rows.append(samples.summary if name is None else samples.summary._replace(name=name))
    return rows


class Chart(Image):
    """A chart of growth, which a notebook shows. `plot` makes one."""

    def __init__(self, series: list[Any], look: SimpleNamespace) -> None:
        self._series, self._look = series, look

    def _draw(self, is_svg: bool) -> bytes:
        return _native.chart(self._series, self._look, is_svg)

    def _repr_png_(self) -> bytes:
        look = SimpleNamespace(**vars(self._look) | {"size": self._look.size or _NOTEBOOK_SIZE})
        return _native.chart(self._series, look, False)


def plot(
    series: Growth | Mapping[str, Growth],
    *,
    quantity: str = "population",
    axes: str | None = None,
    title: str | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
    size: tuple[int, int] | None = None,
    fit: bool = True,
) -> Chart:
    """Chart one result of `growth`, or several by their names in the legend.

    `quantity` is "population", "population/t", "width" or "height". `axes` is "linear", "log-log", "semilog-x" or
    "semilog-y". `size` is in pixels. `fit` draws the curve of the law, the estimate or a sawtooth's peaks.
    """
    named = {"": series} if isinstance(series, Growth) else series
    lines = []
    for name, samples in named.items():
        rows = [(at.generation, at.population, None if at.x is None else at[2:6]) for at in samples]
        curve = samples._curve if fit else None
        lines.append((name, rows, (f"{name}, {curve[0]}", curve[1]) if curve and name else curve))
    look = SimpleNamespace(quantity=quantity, axes=axes, x_label=x_label, y_label=y_label, size=size)
    look.title = title if title is not None else series._name if isinstance(series, Growth) else ""
    look.is_evenly_spaced = all(samples._is_evenly_spaced for samples in named.values())
    # Whatever is wrong with the keywords is raised here, and not when a notebook shows the chart.
    _native.chart([], look, True)
    return Chart(lines, look)
