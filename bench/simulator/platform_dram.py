#!/usr/bin/python3
"""Checks that no DRAM setting of the SystemC platform changes a byte of any kernel's results."""

import json
import sys
import tempfile
from pathlib import Path

from platform_cost import parse_options
from speed import run_timed

SETTINGS = {
    "latency 1": ["--sim", "systemc", "--dram-latency", "1"],
    "latency 2000": ["--sim", "systemc", "--dram-latency", "2000"],
    "traffic 60": ["--sim", "systemc", "--dram-latency", "317", "--traffic", "60"],
    "simulator": ["--sim", "systemc-iss"],
}


def check(command: list[str]) -> tuple[int, dict[str, bytes]]:
    """Gives the cycles, or 0 where there are none, and the files that the run leaves."""
    with tempfile.TemporaryDirectory() as folder:
        summary = json.loads(run_timed([*command, "--json", "--out", folder]).output)
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return summary.get("cycles", 0), files


def main() -> int:
    options = parse_options(__doc__)
    print(f"{'kernel':24}" + "".join(f"{name:>14}" for name in SETTINGS))
    changed = 0
    for kernel in options.kernels:
        command = [options.sluice, "check", str(kernel)]
        _, expected = check([*command, "--sim", "iss"])
        row = f"{kernel.stem:24}"
        for setting in SETTINGS.values():
            cycles, files = check([*command, *setting])
            is_same = bool(files) and files == expected
            changed += not is_same
            row += f"{(cycles or 'same') if is_same else 'CHANGED':>14}"
        print(row, flush=True)
    print(f"{changed} of {len(options.kernels) * len(SETTINGS)} runs changed their results")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
