"""What a pattern is, and what follows from that."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import SupportsIndex

from . import _native
from ._native import Pattern
from ._records import decode
from ._reports import Analysis, RulesFor


def as_pattern(source: Pattern | str | os.PathLike[str]) -> Pattern:
    return source if isinstance(source, Pattern) else _native.load(source)


def analyze(
    pattern: Pattern | str | os.PathLike[str],
    *,
    period: SupportsIndex | None = None,
    max_generations: SupportsIndex | None = None,
    max_population: SupportsIndex | None = None,
    time_limit: float | None = None,
    engine: str = "auto",
    progress: Callable[[int], object] | None = None,
) -> Analysis:
    """Say what a pattern is: its period and speed, or its lifespan and what it leaves, or the law by which it grows.

    `period` checks a claimed period instead. A pattern that is undecided within the budget is of kind "unknown".
    """
    limits = time_limit, engine, progress
    report = json.loads(_native.analyze(as_pattern(pattern), period, max_generations, max_population, limits))
    return decode(Analysis, report | {"emits": report.get("gun", {}).get("emits")})


def rewind(pattern: Pattern, generations: SupportsIndex, *, time_limit: float | None = None) -> Pattern:
    """The pattern `generations` earlier, with each spaceship and oscillator run backwards on its own.

    Raises ValueError if it is not made of such objects, or if they would have met.
    """
    return _native.rewind(pattern, generations, (time_limit, "auto", None))


def rules_for(
    pattern: Pattern | str | os.PathLike[str], generations: int, *, time_limit: float | None = None
) -> RulesFor:
    """The ranges of rules in which any pattern runs as it does in its own, as `hashlife analyze --rules-for` gives."""
    return decode(RulesFor, json.loads(_native.rules_for(as_pattern(pattern), generations, (time_limit, "auto", None))))
