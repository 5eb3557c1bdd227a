"""Times searches and large boards on the graphics card beside all cores, and checks that the results are the same.

Usage: python3 benches/gpu.py BINARY [SCALE]

SCALE divides the soups and the cells, for a slow card or a software device. Each time is that of the whole command.
"""

import math
import subprocess
import sys
import time

SOUPS = 20_000_000
RULES = ["B3/S23", "B36/S23", "B2n3/S23-q"]
# The side of a random board, whether it is a torus, and the generations.
BOARDS = [(16_384, False, 10_000), (16_384, True, 10_000), (65_536, True, 2_000)]


def compare(binary: str, line: str, work: int, unit: str) -> None:
    reports, seconds = [], []
    for device in ("cpu", "gpu"):
        started = time.perf_counter()
        command = [binary, *line.split(), "--json", "--device", device]
        reports.append(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        seconds.append(time.perf_counter() - started)
    if reports[0] != reports[1]:
        sys.exit(f"{line}: the results differ")
    cpu, gpu = seconds
    print(f"{line}: {gpu:.2f} s, {work / gpu:.3g} {unit} a second, {cpu / gpu:.2f} times the CPU's speed", flush=True)


def main() -> None:
    binary, scale = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1
    for rule in RULES:
        compare(binary, f"search --seed bench_ --soups {SOUPS // scale} --rule {rule}", SOUPS // scale, "soups")
    for full_side, is_torus, generations in BOARDS:
        side = full_side // math.isqrt(scale)
        grid = f":T{side},{side}" if is_torus else ""
        compare(binary, f"run random:{side} --rule B3/S23{grid} --gens {generations}", side**2 * generations, "cells")


if __name__ == "__main__":
    main()
