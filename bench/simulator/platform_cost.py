#!/usr/bin/python3
"""Compares the SystemC platform with the plain RTL harness, in cycles and speed, on the kernels."""

import argparse
import json
import sys
from pathlib import Path

from speed import HERE, SLUICE, run_timed

MOST_CYCLE_ERROR = 0.02
LEAST_SPEED = 0.5


def parse_options(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--sluice", default=SLUICE)
    parser.add_argument("kernels", nargs="*", type=Path, help="default: all of bench/kernels",
                        default=sorted((HERE.parent / "kernels").glob("*.mlir")))
    return parser.parse_args()


def main() -> int:
    options = parse_options(__doc__)
    print(f"{'kernel':24}{'plain':>10}{'platform':>10}{'difference':>12}")
    worst, plain_seconds, platform_seconds = 0.0, 0.0, 0.0
    for kernel in options.kernels:
        check = [options.sluice, "check", str(kernel), "--json", "--no-sanitize", "--sim"]
        rest, plain, platform = (run_timed([*check, sim]) for sim in ("iss", "rtl", "systemc"))
        cycles, platform_cycles = (json.loads(run.output)["cycles"] for run in (plain, platform))
        error = platform_cycles / cycles - 1
        print(f"{kernel.stem:24}{cycles:10}{platform_cycles:10}{error:+12.2%}", flush=True)
        worst = max(worst, abs(error))
        # The run on the instruction-set simulator stands for compiling and judging.
        plain_seconds += plain.cpu_seconds - rest.cpu_seconds
        platform_seconds += platform.cpu_seconds - rest.cpu_seconds

    speed = plain_seconds / platform_seconds
    print(f"Largest difference {worst:.2%}; the platform runs at {speed:.2f} of the plain speed")
    return 0 if worst <= MOST_CYCLE_ERROR and speed >= LEAST_SPEED else 1


if __name__ == "__main__":
    sys.exit(main())
