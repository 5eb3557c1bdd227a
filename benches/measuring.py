"""Times measuring: series beside `bgolly` and beside one jump, large spaceships, and arrays beside NumPy and CAX.

    python benches/measuring.py series torus laws
    python benches/measuring.py ships --ships TABLE    # columns: name, file, period
    pip install . cax && python benches/measuring.py arrays

Everything runs on one thread.
"""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

GOLLY = Path("/usr/share/golly/Patterns/Life")
SERIES = {
    "acorn": 6000,
    f"{GOLLY}/Methuselahs/rabbits.lif": 18_000,
    f"{GOLLY}/Methuselahs/lidka-predecessor.rle": 30_000,
    f"{GOLLY}/Methuselahs/iwona.rle": 30_000,
    f"{GOLLY}/Miscellaneous/twinprimes.rle": 10_000,
    f"{GOLLY}/Miscellaneous/fermat-primes.rle": 10_000,
    "random:128": 10_000,
    "random:512": 10_000,
    "random:2048": 1000,
}
LAWS = {
    "gun": "2^60",
    "puffer-train": "2^60",
    "noahs-ark": "2^60",
    "random:256": "2^16",
    f"{GOLLY}/Breeders/breeder.lif": "2^40",
    f"{GOLLY}/Miscellaneous/twinprimes.rle": "2^16",
    f"{GOLLY}/Miscellaneous/fermat-primes.rle": "2^16",
    f"{GOLLY}/Miscellaneous/infinity-hotel1.rle": "2^30",
}


def timed(work: Callable[[], object]) -> float:
    """The least time that some work takes, in up to seven tries and about two seconds."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 2:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def seconds(*command: object) -> float:
    words = [str(word) for word in command]
    return timed(lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))


def ours(options: argparse.Namespace, command: str) -> float:
    return seconds(options.binary, *command.split(), "--threads", 1)


def series(options: argparse.Namespace) -> None:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for source, last in SERIES.items():
            file = Path(folder, "start.rle")
            subprocess.run([options.binary, "convert", source, file], check=True, stderr=subprocess.DEVNULL)
            # Golly's HashLife takes minutes on a large soup, and is far behind its QuickLife there.
            algorithms = ["QuickLife"] + ["HashLife"] * (not source.startswith("random"))
            golly = min(seconds("bgolly", "-a", name, "-i", 1, "-m", last, file) for name in algorithms)
            own = ours(options, f"growth {file} --to {last} --step 1 --csv -")
            ratios.append(golly / own)
            print(f"{Path(source).stem:18} {last:6} generations: {own:.4f} s, bgolly {golly:.3f} s, {ratios[-1]:.1f}x")
    print(f"mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


def torus(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for side, last, step in [(1024, 1000, "--step 1"), (1024, 10_000, "--step 1"), (8192, 2048, "")]:
            file = Path(folder, "start.mc")
            ours(options, f"convert random: {file} --rule B3/S23:T{side},{side}")
            jump = ours(options, f"run {file} --to {last}")
            samples = ours(options, f"growth {file} --to {last} {step} --csv -")
            print(f"torus of {side} to {last} {step}: one jump {jump:.3f} s, samples {samples / jump:.2f} times that")


def laws(options: argparse.Namespace) -> None:
    for source, last in LAWS.items():
        jump, growth = (ours(options, f"{command} {source} --to {last}") for command in ("run", "growth"))
        print(f"{Path(source).stem:18} to {last}: run {jump:.3f} s, growth with its law {growth:.3f} s")


def ships(options: argparse.Namespace) -> None:
    for row in csv.DictReader(options.ships.read_text().splitlines(), delimiter="\t"):
        file, commands = options.ships.parent / row["file"], ["run --gens 1e30", "analyze"]
        claim = ours(options, f"analyze {file} --period {row['period']}")
        run, analyze = (ours(options, f"{command} {file}") for command in commands)
        print(f"{row['name']:22} analyze --period {claim:.2f} s, run to 1e30 {run:.2f} s, analyze {analyze:.2f} s")


def packed_life(rows: Any, generations: int) -> Any:
    """Tori of 64 columns with a word for each row, in plain NumPy."""
    import numpy as np

    for _ in range(generations):
        west, east = rows << 1 | rows >> 63, rows >> 1 | rows << 63
        ones, twos = west ^ east, west & east
        row_ones, row_twos = ones ^ rows, twos | ones & rows
        a, b, c, d = (np.roll(part, by, 1) for part in (row_ones, row_twos) for by in (1, -1))
        carry = a & b | ones & (a ^ b)
        rows = ((c ^ d) ^ (twos ^ carry)) & ~(c & d | twos & carry) & (a ^ b ^ ones | rows)
    return rows


def arrays(_: argparse.Namespace) -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    import jax
    import numpy as np
    from cax.cs.life import Life
    from flax import nnx

    import hashlife

    def packed(cells: Any) -> Any:
        # It is quickest in batches that stay in the cache.
        rows = np.packbits(cells, -1, "little").view(np.uint64)[..., 0]
        rows = np.concatenate([packed_life(part, 100) for part in np.array_split(rows, len(rows) // 250)])
        return np.unpackbits(rows[..., None].view(np.uint8), -1, bitorder="little")

    tori = np.random.default_rng(0).integers(0, 2, (100_000, 64, 64), np.uint8)
    own, plain = timed(lambda: hashlife.evolve(tori, 100, threads=1)), timed(lambda: packed(tori))
    expected = hashlife.evolve(tori[:250], 100)
    assert np.array_equal(packed(tori[:250]), expected)
    print(f"100,000 tori: {own:.2f} s, bit-packed NumPy {plain:.1f} s, {plain / own:.1f}x")

    birth, survival = Life.birth_survival_from_string("B3/S23")
    life, few = Life(birth=birth, survival=survival, rngs=nnx.Rngs(0)), tori[:250, ..., None].astype(np.float32)
    cax = timed(lambda: jax.block_until_ready(life(few, num_steps=100)))
    own = timed(lambda: hashlife.evolve(tori[:250], 100, threads=1))
    agrees = np.array_equal(np.asarray(life(few, num_steps=100))[..., 0], expected)
    print(f"250 tori: {own:.4f} s, CAX {cax:.2f} s, {cax / own:.0f}x; the cells {'agree' if agrees else 'differ'}")

    def numpy_loop(cells: Any) -> list[int]:
        counts = []
        for _ in range(1000):
            three = cells + np.roll(cells, 1, 0) + np.roll(cells, -1, 0)
            nine = three + np.roll(three, 1, 1) + np.roll(three, -1, 1)
            cells = ((nine == 3) | (nine == 4) & (cells == 1)).view(np.uint8)
            counts.append(np.count_nonzero(cells))
        return counts

    def own_loop(cells: Any) -> list[int]:
        run = hashlife.Simulation(cells)
        return [run.step().population for _ in range(1000)]

    board = tori[:256].reshape(1024, 1024)
    assert own_loop(board) == numpy_loop(board)
    own, plain = timed(lambda: own_loop(board)), timed(lambda: numpy_loop(board))
    print(f"a step and a count of a torus of 1024: {own * 1e3:.1f} µs, NumPy {plain * 1e3:.0f} µs, {plain / own:.0f}x")


def main() -> None:
    jobs = {job.__name__: job for job in (series, torus, laws, ships, arrays)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    parser.add_argument("--binary", default="target/release/hashlife")
    parser.add_argument("--ships", type=Path)
    options = parser.parse_args()
    for name in options.jobs:
        jobs[name](options)


if __name__ == "__main__":
    main()
