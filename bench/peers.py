"""The two compilers that Sluice is measured against. docs/peers.md gives the method."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import cost
import peer_build
from measure import Bench, Result

TILE_SIZES = [16, 32, 64, 256, 2048]
CACHE_KIB = [16, 64]  # From which upstream's own model chooses tile sizes.
LMUL = {f"LMUL {group}": ["-mllvm", f"-riscv-v-register-bit-width-lmul={group}"]
        for group in (4, 8)}
INTERCHANGE = {"interchange": ["-floop-interchange"]}
WITH_POLLY = ["-mllvm", "-polly", "-mllvm", "-polly-process-unprofitable"]
NO_PATTERNS = ["-mllvm", "-polly-pattern-matching-based-opts=false"]
POLLY = {
    "Polly": WITH_POLLY + NO_PATTERNS,
    "Polly, patterns": WITH_POLLY,
    "Polly, strip-mined": [*WITH_POLLY, *NO_PATTERNS, "-mllvm", "-polly-vectorizer=stripmine",
                           "-mllvm", "-polly-prevect-width=32"],
}
HOPELESS = 100  # Times the bound.
SAMPLE_CYCLES = 60_000
RESIDENT_BYTES = 2 << 20
RESIDENT_WORKING_BYTES = 512 << 10


@dataclass(frozen=True)
class Candidate:
    name: str
    lowered: peer_build.Lowered
    flags: list[str]
    program: Path
    instructions: float
    estimate: float  # Of its cycles.


@dataclass
class Contest:
    """One peer on one kernel."""

    ours: Result
    our_cost: cost.Cost
    cycles: int = 0  # The peer's; zero where no output was right.
    winner: str = ""
    is_extrapolated: bool = False
    estimate: float = 0  # What the winner was ranked by.
    their_cost: cost.Cost | None = None
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def speedup(self) -> float | None:
        return self.cycles / self.ours.cycles if self.cycles and self.ours.passed else None

    @property
    def compile_ratio(self) -> float | None:
        return self.our_cost.seconds / self.their_cost.seconds if self.their_cost else None


def extrapolate(start: Result, instructions: float) -> float:
    """The cycles of a whole run, at the rate of its start on the RTL."""
    return start.cycles / start.figures["instructions"] * instructions


class Search:
    """Tries a peer's variants, and runs the most promising one on the RTL."""

    def __init__(self, bench: Bench, ours: Result, scratchpad: int, folder: Path) -> None:
        self.bench, self.kernel, self.folder = bench, ours.kernel, folder
        self.compiler = peer_build.PeerCompiler(bench, self.kernel.path.read_text(), scratchpad,
                                                folder)
        self.contest = Contest(ours, bench.compile_cost(self.kernel))
        self.candidates: list[Candidate] = []
        self.costs: dict[str, cost.Cost] = {}  # By variant.
        self.outcomes: dict[str | bytes, str] = {}  # By schedule, and by program.

    def check(self, program: Path, *options: str) -> Result:
        return self.bench.check(self.kernel, "--program", str(program), *options)

    def judge(self, program: Path, is_trusted: bool) -> tuple[str, float, float]:
        """What became of the program, its instructions, and an estimate of its cycles."""
        hopeless = int(self.kernel.bound * HOPELESS)
        # No instruction takes less than a cycle, so a longer run cannot be the best.
        limit = int(min((known.estimate for known in self.candidates), default=hopeless))
        options = ["--sim", "iss", "--timeout", str(limit)]
        whole = (self.bench.simulate(self.kernel, program, *options) if is_trusted
                 else self.check(program, *options))
        if "timeout" in whole.error:
            return "slower" if self.candidates else "hopeless", 0, 0
        if not whole.passed:
            return "wrong", 0, 0
        instructions = whole.figures["instructions"]
        if whole.figures["direct_accesses"] > instructions / 100:
            return "left in DRAM", 0, 0
        start = self.bench.simulate(self.kernel, program, "--timeout", str(SAMPLE_CYCLES))
        estimate = extrapolate(start, instructions)
        # Such as a transfer for each element. Its ratio would flatter Sluice and say nothing.
        return "hopeless" if 0 < hopeless < estimate else "right", instructions, estimate

    def attempt(self, name: str, lowered: peer_build.Lowered, flags: list[str]) -> str:
        program = self.folder / f"{len(self.costs)}.elf"
        self.costs[name] = self.compiler.build(lowered, flags, program)
        code = program.read_bytes()
        if code not in self.outcomes:
            # Further flags for LLVM keep a right program right, and the winner is checked anyway.
            self.outcomes[code], instructions, estimate = self.judge(program, bool(flags))
            if self.outcomes[code] == "right":
                self.candidates.append(
                    Candidate(name, lowered, flags, program, instructions, estimate))
        return self.outcomes[code]

    def attempt_passes(self, name: str, passes: list[str]) -> str:
        """Counts what became of each schedule that has not been seen before."""
        try:
            scheduled, spent = self.compiler.schedule(passes)
        except cost.ToolFailed:
            self.contest.outcomes["refused"] += 1
            return "refused"
        if scheduled not in self.outcomes:
            try:
                outcome = self.attempt(name, self.compiler.lower(scheduled, spent), [])
            except cost.ToolFailed as failure:
                if failure.status not in (peer_build.WRONG, peer_build.TOO_LARGE):
                    raise
                outcome = "wrong" if failure.status == peer_build.WRONG else "too large"
            self.outcomes[scheduled] = outcome
            self.contest.outcomes[outcome] += 1
        return self.outcomes[scheduled]

    def ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda candidate: candidate.estimate)

    def vary(self, start: Candidate, variants: dict[str, list[str]]) -> None:
        for name, flags in variants.items():
            try:
                self.attempt(f"{start.name}, {name}", start.lowered, start.flags + flags)
            except cost.ToolFailed:
                self.contest.outcomes["refused"] += 1

    def finish(self, loop_orders: dict[str, list[str]]) -> Contest:
        if not self.candidates:
            self.contest.their_cost = next(iter(self.costs.values()), None)
            return self.contest
        plain = self.ranked()[:2]
        self.contest.their_cost = self.costs[plain[0].name]
        self.vary(plain[0], loop_orders)
        reordered = [best for best in self.ranked()[:1] if best.flags]
        for start in plain + reordered:
            self.vary(start, LMUL)
        for candidate in self.ranked():
            if self.measure(candidate):
                break
            self.contest.outcomes["wrong"] += 1
        return self.contest

    def measure(self, candidate: Candidate) -> bool:
        """Gives whether the candidate's result is right."""
        result = self.check(candidate.program, "--timeout", str(self.bench.peer_cycles))
        is_cut = "timeout" in result.error
        whole = result
        if is_cut:
            whole = self.check(candidate.program, "--sim", "iss", "--timeout", "0")
        if whole.passed:
            cycles = extrapolate(result, candidate.instructions) if is_cut else result.cycles
            self.contest = replace(self.contest, cycles=round(cycles), winner=candidate.name,
                                   is_extrapolated=is_cut, estimate=candidate.estimate)
        return whole.passed


def dividing_size(source: str, size: int) -> int:
    """Upstream's partial tiles are often wrong. Gives a size near `size` that makes the fewest."""
    trips = [int(end) - int(start)
             for start, end in re.findall(r"affine.for %\w+ = (\d+) to (\d+)", source)]
    return min(range(size, size // 2, -1),
               key=lambda tile: sum(trip > tile and trip % tile != 0 for trip in trips))


def attempt_tiling(search: Search, tiling: str, passes: list[str], scratchpad: int) -> bool:
    """Gives whether the tiling has a right output, or none that is worth finding."""
    def attempt(share: float, is_pipelined: bool) -> str:
        kib = int(scratchpad * share) >> 10
        copying = ["--affine-data-copy-generate=generate-dma fast-mem-space=1 tag-mem-space=2 "
                   f"fast-mem-capacity={kib}"]
        if is_pipelined:
            copying.append("--affine-pipeline-data-transfer")
        name = f"{tiling}, {kib} KiB {'pipelined' if is_pipelined else 'blocking'}"
        return search.attempt_passes(name, passes + copying)

    # The capacity decides at which loop the copies go, and pipelining doubles them afterwards.
    outcomes = [attempt(0.47, is_pipelined=True), attempt(0.94, is_pipelined=True)]
    if outcomes[-1] != "right":
        outcomes.append(attempt(0.94, is_pipelined=False))
    return "right" in outcomes or "slower" in outcomes


def against_upstream(bench: Bench, ours: Result) -> Contest:
    """mlir-opt's tiling, copy generation and pipelining, with the data in DRAM."""
    scratchpad = bench.device["scratchpad"]["bytes"]
    with tempfile.TemporaryDirectory() as folder:
        search = Search(bench, ours, scratchpad, Path(folder))
        for goal in TILE_SIZES:
            for size in dict.fromkeys([goal, dividing_size(search.compiler.source, goal)]):
                if attempt_tiling(search, f"tile {size}", [f"--affine-loop-tile=tile-size={size}"],
                                  scratchpad):
                    break
        for kib in CACHE_KIB:
            attempt_tiling(search, f"cache {kib}", [f"--affine-loop-tile=cache-size={kib}"],
                           scratchpad)
        attempt_tiling(search, "untiled", [], scratchpad)
        return search.finish(INTERCHANGE)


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
        search.attempt_passes("-O3", [])
        return search.finish(INTERCHANGE | POLLY)


UPSTREAM = "Upstream MLIR, data in DRAM"
PEERS = {UPSTREAM: against_upstream, "LLVM -O3 or Polly, data in the scratchpad": against_llvm}
