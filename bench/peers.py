"""The two compilers that Sluice is measured against. docs/testing.md gives the method."""

import re
import tempfile
import tomllib
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import peer_build
from measure import Bench, Result

TILE_SIZES = [0, 16, 32, 64, 2000, 2048]  # Zero leaves the loops untiled.
CLEAN_UP = ["--affine-loop-normalize", "--canonicalize", "--affine-scalrep",
            "--affine-loop-invariant-code-motion", "--canonicalize", "--cse", "--lower-affine"]
LLVM_VARIANTS = {
    "LMUL 8": ["-mllvm", "-riscv-v-register-bit-width-lmul=8"],
    "interchange": ["-floop-interchange", "-mllvm", "-riscv-v-register-bit-width-lmul=4"],
}
POLLY = ["-mllvm", "-polly", "-mllvm", "-polly-process-unprofitable"]
POLLY_VARIANTS = {
    "Polly": [*POLLY, "-mllvm", "-polly-pattern-matching-based-opts=false"],
    "Polly, patterns": POLLY,
    "Polly, strip-mined": [*POLLY, "-mllvm", "-polly-vectorizer=stripmine", "-mllvm",
                           "-polly-prevect-width=32", "-mllvm",
                           "-polly-pattern-matching-based-opts=false"],
}
HOPELESS = 100  # Times the bound.
SAMPLE_CYCLES = 100_000
INSTRUCTION_LIMIT = 400_000_000
RESIDENT_BYTES = 2 << 20
RESIDENT_WORKING_BYTES = 512 << 10


@dataclass(frozen=True)
class Candidate:
    name: str
    code: str  # LLVM IR.
    program: Path
    estimate: float  # Of its cycles.
    compile_seconds: float


@dataclass
class Contest:
    """One peer on one kernel."""

    ours: Result
    theirs: Result | None = None  # None where no output was right.
    winner: str = ""
    is_extrapolated: bool = False
    compile_seconds: float = 0
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def speedup(self) -> float | None:
        if self.theirs and self.theirs.passed and self.ours.passed:
            return self.theirs.cycles / self.ours.cycles
        return None


def extrapolate(start: Result, whole: Result) -> float:
    """The cycles of a whole run on the simulator, at the rate of its start on the RTL."""
    return start.cycles / start.figures["instructions"] * whole.figures["instructions"]


class Search:
    """Tries a peer's variants, and runs the most promising one to its end on the RTL."""

    def __init__(self, bench: Bench, ours: Result, scratchpad: int, folder: Path) -> None:
        self.bench, self.kernel, self.folder = bench, ours.kernel, folder
        self.compiler = peer_build.PeerCompiler(tomllib.loads(bench.description), scratchpad,
                                                folder)
        self.source = self.kernel.path.read_text()
        self.compiler.build_runtime(self.source)
        self.contest = Contest(ours)
        self.candidates: list[Candidate] = []
        self.seen: set[bytes] = set()
        self.schedules: dict[str, str] = {}  # What became of each.

    def check(self, program: Path, *options: str) -> Result:
        return self.bench.check(self.kernel, "--program", str(program), *options)

    def judge(self, program: Path, is_trusted: bool) -> tuple[str, float]:
        """What became of the program, and an estimate of its cycles from the rate of its start."""
        options = ["--sim", "iss", "--timeout", str(INSTRUCTION_LIMIT)]
        whole = (self.bench.simulate(self.kernel, program, *options) if is_trusted
                 else self.check(program, *options))
        if "workspace" in whole.error:  # How `check` words the runtime's code for a full heap.
            return "too large", 0
        if not whole.passed:
            return "wrong", 0
        if whole.figures["direct_accesses"] > whole.figures["instructions"] / 100:
            return "left in DRAM", 0
        start = self.bench.simulate(self.kernel, program, "--timeout", str(SAMPLE_CYCLES))
        estimate = extrapolate(start, whole)
        # Such as a transfer for each element. Its ratio would flatter Sluice and say nothing.
        if 0 < self.kernel.bound * HOPELESS < estimate:
            return "hopeless", 0
        return "right", estimate

    def attempt(self, name: str, code: str, flags: list[str], seconds: float = 0) -> str:
        program = self.folder / f"{len(self.seen)}.elf"
        before = peer_build.child_seconds()
        self.compiler.build(code, flags, program)
        seconds += peer_build.child_seconds() - before
        if program.read_bytes() in self.seen:
            return "repeated"
        self.seen.add(program.read_bytes())
        # Further flags for LLVM keep a right program right, and the winner is checked anyway.
        outcome, estimate = self.judge(program, is_trusted=bool(flags))
        if outcome == "right":
            self.candidates.append(Candidate(name, code, program, estimate, seconds))
        return outcome

    def attempt_passes(self, name: str, passes: list[str], is_resident: bool = False) -> str:
        before = peer_build.child_seconds()
        try:
            scheduled = peer_build.apply_passes(self.source, passes + CLEAN_UP)
            if scheduled in self.schedules:
                return self.schedules[scheduled]
            code = self.compiler.to_llvm(scheduled, not is_resident)
            outcome = self.attempt(name, code, [], peer_build.child_seconds() - before)
            self.schedules[scheduled] = outcome
        except peer_build.Refused:
            outcome = "refused"
        if outcome != "repeated":
            self.contest.outcomes[outcome] += 1
        return outcome

    def best(self) -> Candidate:
        return min(self.candidates, key=lambda candidate: candidate.estimate)

    def finish(self, variants: dict[str, list[str]]) -> Contest:
        if not self.candidates:
            return self.contest
        plain = self.best()
        for name, flags in variants.items():
            self.attempt(f"{plain.name}, {name}", plain.code, flags)
        self.contest.winner = self.best().name
        self.contest.compile_seconds = plain.compile_seconds
        self.contest.theirs = self.measure(self.best().program)
        return self.contest

    def measure(self, program: Path) -> Result:
        start = self.check(program, "--timeout", str(self.bench.peer_cycles))
        if "timeout" not in start.error:
            return start
        whole = self.check(program, "--sim", "iss", "--timeout", "0")
        self.contest.is_extrapolated = True
        return replace(whole, figures={"cycles": round(extrapolate(start, whole))})


def against_upstream(bench: Bench, ours: Result) -> Contest:
    """mlir-opt's tiling, copy generation and pipelining, with the data in DRAM."""
    scratchpad = tomllib.loads(bench.description)["scratchpad"]["bytes"]
    with tempfile.TemporaryDirectory() as folder:
        search = Search(bench, ours, scratchpad, Path(folder))
        for size in TILE_SIZES:
            # Pipelining doubles the buffers after their sizes have been checked.
            for name, share in (("pipelined", 0.47), ("blocking", 0.94)):
                passes = [f"--affine-loop-tile=tile-size={size}"] if size else []
                passes.append("--affine-data-copy-generate=generate-dma fast-mem-space=1 "
                              f"tag-mem-space=2 fast-mem-capacity={int(scratchpad * share) >> 10}")
                if name == "pipelined":
                    passes.append("--affine-pipeline-data-transfer")
                tiling = f"tile {size}" if size else "untiled"
                if search.attempt_passes(f"{tiling}, {name}", passes) == "right":
                    break
        return search.finish(LLVM_VARIANTS)


def move_into_scratchpad(source: str) -> str:
    """Puts the arguments in memory space 1."""
    temporaries = re.findall(r"(%\w+) = memref.alloc", source)
    return "\n".join(line if any(re.search(rf"{name}\b", line) for name in temporaries)
                     else re.sub(r"(memref<\w+)>", r"\1, 1>", line)
                     for line in source.splitlines())


def against_llvm(bench: Bench, in_dram: Result) -> Contest:
    """LLVM -O3 with and without Polly, with the data in a scratchpad that holds it all."""
    kernel = in_dram.kernel
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        target = folder / "resident.toml"
        target.write_text(re.sub(r"(\[scratchpad\][^\[]*?bytes = )\w+", rf"\g<1>{RESIDENT_BYTES}",
                                 bench.description))
        resident = Bench(bench.build, str(target),
                         [*bench.options, "--scratchpad", str(RESIDENT_WORKING_BYTES)],
                         bench.peer_cycles)
        moved = replace(kernel, path=folder / kernel.path.name)
        moved.path.write_text(move_into_scratchpad(kernel.path.read_text()))

        search = Search(resident, resident.check(moved), RESIDENT_WORKING_BYTES, folder)
        search.attempt_passes("-O3", [], is_resident=True)
        return search.finish(LLVM_VARIANTS | POLLY_VARIANTS)


PEERS = {"Upstream MLIR, data in DRAM": against_upstream,
         "LLVM -O3 or Polly, data in the scratchpad": against_llvm}
