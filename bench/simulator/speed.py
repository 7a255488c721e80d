#!/usr/bin/python3
"""Measures the instruction-set simulator against QEMU and the RTL on the same vector programs."""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SLUICE = str(HERE.parent.parent / "build/bin/sluice")
PROGRAMS = ["matmul", "polynomial", "dot", "fir_q15", "edges_u8"]
TARGET_OVER_QEMU = 2
TARGET_OVER_RTL = 20


class Run(NamedTuple):
    output: str
    cpu_seconds: float


def run_timed(command: list[str]) -> Run:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return Run(done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def build(program: str, repeats: int, folder: Path) -> str:
    elf = folder / f"{program}-{repeats}.elf"
    if not elf.exists():
        subprocess.run(
            ["clang-22", "--target=riscv32", "-march=rv32imf_zve32f_zvl512b", "-mabi=ilp32f", "-O2",
             "-nostdlib", "-fuse-ld=lld", f"-DPROGRAM={program}", f"-DREPEATS={repeats}",
             "-Wl,-Ttext=0x10000000,-Tbss=0x20000000",
             str(HERE / "programs.c"), "-o", str(elf)], check=True)
    return str(elf)


def seconds_per_repeat(command: list[str], program: str, folder: Path, least: float) -> float:
    """Runs enough repeats to fill `least` seconds, and leaves out the cost of starting."""
    def best(repeats: int) -> float:
        elf = build(program, repeats, folder)
        return min(run_timed([*command, elf]).cpu_seconds for _ in range(2))

    start, repeats = best(0), 1
    while (spent := best(repeats) - start) < least:
        repeats *= 16 if spent < least / 16 else 4
    return spent / repeats


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sluice", default=SLUICE)
    parser.add_argument("--seconds", type=float, default=0.5, help="the shortest measurement")
    parser.add_argument("--program", action="append", choices=PROGRAMS, help="default: all")
    options = parser.parse_args()
    simulate = [options.sluice, "sim", "--timeout", "0"]
    commands = [
        ["qemu-riscv32", "-cpu", "rv32,Zve32f=true,vlen=512,elen=32"],
        [*simulate, "--sim", "iss", "--no-sanitize"],
        [*simulate, "--sim", "rtl"],
        [*simulate, "--sim", "iss"],
    ]

    print("CPU microseconds for one repeat")
    print(f"{'program':12}{'QEMU':>10}{'simulator':>11}{'ratio':>8}"
          f"{'RTL':>12}{'sanitizing':>12}{'ratio':>8}")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        for program in options.program or PROGRAMS:
            qemu, plain, rtl, sanitizing = (
                1e6 * seconds_per_repeat(command, program, Path(folder), options.seconds)
                for command in commands)
            print(f"{program:12}{qemu:10.1f}{plain:11.1f}{qemu / plain:8.1f}"
                  f"{rtl:12.0f}{sanitizing:12.1f}{rtl / sanitizing:8.0f}", flush=True)
            met &= qemu >= TARGET_OVER_QEMU * plain and rtl >= TARGET_OVER_RTL * sanitizing
    print(f"Targets of {TARGET_OVER_QEMU}x and {TARGET_OVER_RTL}x:", "met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
