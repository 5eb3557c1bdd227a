"""Censuses of random soups, supplied patterns, collisions and ranges of rules on this machine."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias, TypedDict

from . import _native
from ._native import Pattern, Universe
from ._records import decode
from ._reports import Found, Motion, RuleSummary

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Source: TypeAlias = Pattern | str | os.PathLike[str]

# It loads the native module alone, which takes a few milliseconds.
_SERVE = (
    "import sys, importlib.util as u; "
    "s = u.spec_from_file_location('_native', sys.argv[1]); "
    "n = u.module_from_spec(s); s.loader.exec_module(n); n.serve_database()"
)


class Settings(TypedDict, total=False):
    """The keywords that say what a soup is, and what each may cost."""

    rule: str | Universe
    symmetry: str
    size: int
    percentage: float
    max_generations: int
    max_population: int


class Options(Settings, total=False):
    """The settings, and the keywords that say where the soups come from."""

    input: _Source | Iterable[_Source]
    collide: str | Iterable[_Source]
    delay: int
    rules: str | tuple[str, str]
    isotropic: bool
    per_rule: int


class SearchReport(list[Found]):
    """All that a search's database holds, commonest object first, as a list that `pandas.DataFrame` takes.

    `census` counts by apgcode, and `longest` gives the lifespans of the longest-lived soups by id. `spaceships` and
    `oscillators` have the periods and speeds. In a search of rules they are the smallest of each kind, and `by_rule`
    has a row for each rule, which leaves out the `unsurveyed` soups that an earlier release stored. `stop` is "done"
    or "time-limit".
    """

    soups: int
    census: dict[str, int]
    longest: dict[str, int]
    spaceships: list[Motion]
    oscillators: list[Motion]
    by_rule: Sequence[RuleSummary] = ()
    unsurveyed: int = 0
    stop: str
    _settings: str
    _seeds: list[str]
    _patterns: dict[str, str]

    def soup(self, id: str) -> Pattern:
        """The soup, pattern or collision with an id that this report names, in its rule."""
        return _native.soup(id, self._settings, self._seeds, self._patterns.get(id))

    def cheapest(self, object: str) -> Pattern:
        """The cheapest collision, or else the first soup, that leaves the object with this apgcode or name."""
        for found in self:
            if object in (found.apgcode, found.name, f"{found.name} ({found.apgcode})"):
                return self.soup(found.samples[0])
        raise KeyError(object)

    def finds(self, only: str | None = None, top: int | None = None) -> list[tuple[str, Pattern]]:
        """The first `top` (60) spaceships, oscillators and still lifes, each with a label, for `hashlife.gallery`.

        `only` is "spaceships", "oscillators" or "still-lifes".
        """
        rows = [motion._asdict().items() for motion in self.spaceships + self.oscillators]
        motions = [{field: str(value) for field, value in row if value is not None} for row in rows]
        return _native.finds(self._settings, json.dumps(motions), list(self.census.items()), only, top)


def report_of(job: _native.Search, stop: str = "done") -> SearchReport:
    stored = json.loads(job.report())
    report = SearchReport(decode(list[Found], stored["objects"]))
    report.soups = int(stored["soups"])
    report.census = {found.apgcode: found.count for found in report}
    report.longest = {row["soup"]: int(row["lifespan"]) for row in stored["longest"]}
    report.spaceships = decode(list[Motion], stored.get("spaceships", []))
    report.oscillators = decode(list[Motion], stored.get("oscillators", []))
    report.by_rule = decode(list[RuleSummary], stored.get("by_rule", []))
    report.unsurveyed = int(stored.get("unsurveyed", 0))
    report.stop = stop
    report._settings, report._seeds, report._patterns = job.settings(), stored["seeds"], stored.get("patterns", {})
    return report


def _span_of(soups: int | range) -> tuple[int, int]:
    numbers = soups if isinstance(soups, range) else range(soups)
    if numbers.step != 1 or not 0 <= numbers.start <= numbers.stop < 2**63:
        raise ValueError("soups is a count below 2**63, or a range of such numbers without a step")
    return numbers.start, numbers.stop


def _load(source: _Source, rule: str | Universe | None) -> Pattern:
    if not isinstance(source, Pattern):
        return _native.load(source, rule)
    return source if rule is None else source.with_rule(rule)


def _load_all(sources: _Source | Iterable[_Source], rule: str | Universe | None) -> Iterator[Pattern]:
    """The patterns in `rule`, or else in the rule that they must all have."""
    first = None
    for source in [sources] if isinstance(sources, str | os.PathLike | Pattern) else sources:
        pattern = _load(source, rule)
        first = pattern if first is None else first
        if pattern.rule != first.rule:
            raise ValueError(f"a search in {first.rule} cannot take a pattern in {pattern.rule}; give `rule`")
        yield pattern


def _helper() -> list[str]:
    """The command of a process that holds a database, or none where this program cannot start a Python."""
    is_python = os.path.basename(sys.executable or "").startswith("python") and not hasattr(sys, "frozen")
    return [sys.executable, "-I", "-S", "-c", _SERVE, _native.__file__] if is_python else []


def start(
    seed: str | None, soups: int | range | None, db: str | os.PathLike[str] | None, options: Options
) -> closing[_native.Search]:
    """Read the patterns that a search names, plan it, and open its database."""
    given, collide, rules = options.pop("input", None), options.pop("collide", None), options.pop("rules", None)
    delay, isotropic, per_rule = options.pop("delay", None), options.pop("isotropic", False), options.pop("per_rule", 1)
    span, rule = None if soups is None else _span_of(soups), options.get("rule")
    source: object = None
    if collide is not None and (given is not None or rules is not None or seed is not None):
        raise ValueError("collide takes no input, rules or seed")
    if rules is not None:
        rules = rules if isinstance(rules, str) else "..".join(rules)
        least = re.split(r"\.\.| to ", rules)[0]
        source = rules, isotropic, per_rule, None if given is None else list(_load_all(given, least))
    elif collide is not None:
        source = list(_load_all(collide.split(",") if isinstance(collide, str) else collide, rule)), delay
    elif given is not None:
        patterns = islice(_load_all(given, rule), span and span[1])
        first = list(islice(patterns, 1))
        source = chain(first, patterns)
        for pattern in first:
            options["rule"] = pattern.universe
    elif seed is None or span is None:
        raise TypeError("a search needs a seed and a number of soups, or input, collide or rules")
    return closing(_native.Search(db, _helper(), seed=seed, soups=span, source=source, **options))  # type: ignore[misc]


def search(
    seed: str | None = None,
    soups: int | range | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    threads: int = 0,
    device: str = "auto",
    memory: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[int], object] | None = None,
    **options: Unpack[Options],
) -> SearchReport:
    """Run soups to their ash on every core, or on `threads`, and count the objects, as `hashlife search` does.

    Soup i has the id `seed` followed by i. With `db`, results are kept in that SQLite file, and soups that it has are
    not run again. `memory` limits the bytes of all threads together. `progress` is called with the number of soups that
    this call has added. The settings are `rule`, `symmetry` ("C1"), `size` (16), `percentage` (50), and each soup's
    `max_generations` and `max_population`. Those that are left out are as `db` has them. `device` is as in `evolve`.

    In place of random soups it takes the patterns of `input`, or every collision of the ingredients in `collide` whose
    last arrives within `delay` (16). With `rules="MIN..MAX"` it runs `input`, or `per_rule` (1) random soups, in each
    rule of that range, or of all its `isotropic` ones. These need no seed, and `soups` only cuts them short.
    """
    with start(seed, soups, db, options) as job:
        return report_of(job, job.run(threads, memory, time_limit, progress, device))


def soup(id: str, *, db: str | os.PathLike[str] | None = None, **settings: Unpack[Settings]) -> Pattern:
    """The soup that has this id in a `search` with the same settings, or in the database `db`."""
    if db is not None and settings:
        raise TypeError("a database has its own settings")
    with closing(_native.Search(db, _helper(), **settings)) as job:
        return _native.soup(id, job.settings(), [], None) if db is None else report_of(job).soup(id)
