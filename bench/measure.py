"""The kernels, their bounds, and one checked run of each."""

import csv
import json
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import cost

ROOT = Path(__file__).resolve().parent.parent
LANE_BITS = 32


@dataclass(frozen=True)
class Kernel:
    path: Path
    bound: float = 0  # In cycles; zero where no bounds.tsv lists the kernel.
    least_bytes: int = 0
    limited_by: str = ""

    @property
    def name(self) -> str:
        return self.path.stem


@dataclass(frozen=True)
class Result:
    kernel: Kernel
    error: str = ""
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return not self.error

    @property
    def is_timed(self) -> bool:
        """The instruction-set simulator has no cycles to hold against a bound."""
        return self.passed and "cycles" in self.figures

    @property
    def cycles(self) -> float:
        return self.figures["cycles"]

    @property
    def efficiency(self) -> float:
        return self.kernel.bound / self.cycles

    @property
    def model_error(self) -> float:
        return self.figures.get("estimated_cycles", 0) / self.cycles - 1


def run_json(kernel: Kernel, command: list[str]) -> Result:
    """Runs a command that reports as `sluice --json` does."""
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if not process.stdout:
        lines = [line for line in process.stderr.splitlines() if "error" in line.lower()]
        return Result(kernel, lines[0] if lines else f"exit status {process.returncode}")
    report = json.loads(process.stdout)
    return Result(kernel, "; ".join(report.pop("errors")), report)


class Bench:
    def __init__(self, build: Path, target: str, options: list[str], peer_cycles: int = 0) -> None:
        self.peer_cycles = peer_cycles
        self.build = build
        self.sluice = build / "bin" / "sluice"
        if not self.sluice.exists():
            raise FileNotFoundError(f"there is no {self.sluice}; run scripts/build")
        profile = ROOT / "target" / "profiles" / f"{target}.toml"
        self.description = (profile if profile.exists() else Path(target)).read_text()
        self.device = tomllib.loads(self.description)
        self.target = target
        self.options = options

    def find_kernels(self, names: list[str]) -> list[Kernel]:
        suite = ROOT / "bench" / "kernels"
        paths = [Path(name) if name.endswith(".mlir") else suite / f"{name}.mlir" for name in names]
        return [self.describe(path) for path in paths or sorted(suite.glob("*.mlir"))]

    def describe(self, path: Path) -> Kernel:
        if not path.is_file():
            raise FileNotFoundError(f"there is no kernel {path}")
        bounds = path.with_name("bounds.tsv")
        lines = bounds.read_text().splitlines() if bounds.exists() else []
        # A core without vectors has one lane.
        datapath_bits = self.device.get("vector", {}).get("datapath_bits", LANE_BITS)
        for row in csv.DictReader(lines, delimiter="\t"):
            if row["kernel"] == path.stem:
                least_bytes = int(row["dram_bytes"])
                lanes = int(row["lane_ops"]) * LANE_BITS / datapath_bits
                dram = least_bytes / self.device["dram"]["bytes_per_cycle"]
                limit = "lanes" if lanes >= dram else "dram"
                return Kernel(path, max(lanes, dram), least_bytes, limit)
        return Kernel(path)

    def compile_cost(self, kernel: Kernel) -> cost.Cost:
        with tempfile.TemporaryDirectory() as folder:
            return cost.run([self.sluice, "compile", kernel.path, "--target", self.target,
                             *self.options, "-o", Path(folder) / "kernel.elf"])[1]

    def simulate(self, kernel: Kernel, program: Path, *options: str) -> Result:
        return run_json(kernel, [str(self.sluice), "sim", str(program), "--json", "--no-sanitize",
                                 "--target", self.target, *options])

    def check(self, kernel: Kernel, *options: str) -> Result:
        return run_json(kernel, [str(self.sluice), "check", str(kernel.path), "--json",
                                 "--target", self.target, *self.options, *options])
