"""Measures the share of each case's work that only one thread does, and the scaling that it allows.

    python3 benches/scaling.py BINARY LIST [--only NAME,NAME] [--repeats N] [--threads N]

LIST is as for `cargo versus`. Each case runs on one thread and on all, and the quickest of each counts. The columns:

    gain     the time on one thread divided by the time on all
    load     the share of the work that goes to starting and to reading the file, from a run of no generations
    alone    the share that one thread does while the others sleep; it includes what is serial in `load`
    waiting  the share that one thread does while the others wait for it, within the work that all share
    8, 32    the gain on so many cores by Amdahl's law, with those two shares as the serial one

The last two are upper bounds: more threads also wait more, and share the memory's bandwidth.
"""

import argparse
import csv
import json
import os
import subprocess
from pathlib import Path
from statistics import geometric_mean
from typing import Any

CORES = (8, 32)


def stats(options: argparse.Namespace, case: dict[str, str], generations: str, threads: int) -> Any:
    file = case["file"]
    path = options.golly / "Patterns" / file[6:] if file.startswith("golly:") else options.list.parent / file
    command = [options.binary, "run", path, "--gens", generations, "--threads", str(threads), "--stats", "--json"]
    command += ["--rule", case["rule"]] if case.get("rule") else []
    command += ["--rule-dir", options.golly / "Rules"] if (options.golly / "Rules").is_dir() else []
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if generations != "0" and case.get("population") not in (None, "", report["population"]):
        raise SystemExit(f"{case['name']}: WRONG population {report['population']}")
    return report["stats"]


def measure(options: argparse.Namespace, case: dict[str, str]) -> tuple[list[float], list[float]]:
    """The case's gain, its three shares, and its predicted gains."""
    lineup = [("0", options.threads), (case["generations"], 1), (case["generations"], options.threads)]
    rounds = [[stats(options, case, *settings) for settings in lineup] for _ in range(options.repeats)]
    load, one, many = (min(runs, key=lambda run: run["seconds"]) for runs in zip(*rounds, strict=True))
    threads = int(many["threads"])
    alone = many["seconds"] - many["shared_seconds"]
    # The waiting is taken to come in spells in which all threads but one wait.
    waiting = many["idle_seconds"] * threads / (threads - 1)
    work = alone + threads * (many["shared_seconds"] - many["idle_seconds"])
    serial = (alone + waiting) / work
    predicted = [one["seconds"] / (work * (serial + (1 - serial) / cores)) for cores in CORES]
    return [one["seconds"] / many["seconds"], *predicted], [load["seconds"] / work, alone / work, waiting / work]


def row(name: str, gains: list[float], shares: list[str]) -> None:
    cells = [f"{gains[0]:.2f}", *shares, *(f"{gain:.1f}" for gain in gains[1:])]
    print(f"{name:24}" + "".join(f"{cell:>9}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("list", type=Path)
    parser.add_argument("--only", default="")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--golly", type=Path, default=Path("/usr/share/golly"))
    options = parser.parse_args()
    if options.threads < 2:
        parser.error("it takes at least two threads")
    lines = (line for line in options.list.read_text().splitlines() if line.strip() and not line.startswith("#"))
    cases = csv.DictReader(lines, delimiter="\t")
    print(" " * 24 + "".join(f"{name:>9}" for name in ("gain", "load", "alone", "waiting", *CORES)))
    all_gains = []
    for case in (case for case in cases if any(part in case["name"] for part in options.only.split(","))):
        gains, shares = measure(options, case)
        all_gains.append(gains)
        row(case["name"], gains, [f"{share:.1%}" for share in shares])
    if all_gains:
        row("mean", [geometric_mean(column) for column in zip(*all_gains, strict=True)], [""] * 3)


if __name__ == "__main__":
    main()
