"""The benchmark's table. docs/testing.md explains its columns."""

import statistics
from collections import Counter

from cost import Cost
from measure import Result
from peers import Contest

COLUMNS = ["cycles", "effic.", "limit", "traffic", "excess", "idle", "arith", "vmem", "bus",
           "waits", "issue", "conflicts", "direct", "model", "compile"]
WIDTHS = [11, 7, 6, 8, 7, 6, 6, 6, 6, 6, 6, 10, 9, 7, 8]


def line(name: str, cells: list[str]) -> str:
    return f"{name:<14}" + "".join(cell.rjust(width) for cell, width in zip(cells, WIDTHS))


HEADER = line("kernel", COLUMNS)


def row(result: Result) -> str:
    kernel, figures = result.kernel, result.figures
    if not result.passed:
        return f"{kernel.name:<14} FAIL: {result.error}"
    if not result.is_timed:
        return (f"{kernel.name:<14}{figures['instructions']:>11,} instructions"
                f"{figures['compile_seconds']:>8.2f}s")

    def share(cycles: float) -> str:
        return f"{cycles / result.cycles:.0%}"

    against_bound = ["-"] * 5
    if kernel.bound:
        busy = figures["vector_arithmetic_cycles" if kernel.limited_by == "lanes" else "bus_cycles"]
        against_bound = [f"{result.efficiency:.1%}", kernel.limited_by,
                         f"{figures['dma_bytes'] / kernel.least_bytes:.2f}x",
                         share(busy - kernel.bound), share(result.cycles - busy)]
    activities = ["vector_arithmetic_cycles", "vector_memory_cycles", "bus_cycles",
                  "tag_stall_cycles", "instructions"]
    return line(kernel.name, [f"{result.cycles:,}", *against_bound,
                              *(share(figures[name]) for name in activities),
                              f"{figures['bank_conflicts']:,}", f"{figures['direct_accesses']:,}",
                              f"{result.model_error:+.0%}",
                              f"{figures['compile_seconds']:.2f}s"])


def summary(results: list[Result]) -> str:
    passed = [result for result in results if result.passed]
    timed = [result for result in results if result.is_timed]
    bounded = [result for result in timed if result.kernel.bound]
    lines = [""]
    if bounded:
        mean = statistics.geometric_mean(result.efficiency for result in bounded)
        worst = min(bounded, key=lambda result: result.efficiency)
        lines.append(f"Efficiency: geometric mean {mean:.1%} of {len(bounded)} kernels, "
                     f"lowest {worst.efficiency:.1%} ({worst.kernel.name})")
    if timed:
        close = sum(abs(result.model_error) <= 0.1 for result in timed)
        lines.append(f"Cost model: within 10% on {close} of {len(timed)} kernels")
    if passed:
        seconds = [result.figures["compile_seconds"] for result in passed]
        lines.append(f"Compile time: median {statistics.median(seconds):.2f} s, "
                     f"longest {max(seconds):.2f} s")
    lines.append(f"{len(passed)} passed, {len(results) - len(passed)} failed")
    return "\n".join(lines)


PEER_HEADER = (f"{'':<14}{'cycles':>24}{'':>10}{'compile, seconds':>18}{'peak MB':>13}\n"
               f"{'kernel':<14}{'Sluice':>11}{'peer':>13}{'speed-up':>10}{'Sluice':>12}{'peer':>6}"
               f"{'Sluice':>8}{'peer':>5}  the peer's best variant")


def count(outcomes: Counter[str]) -> str:
    return ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())


def megabytes(cost: Cost) -> str:
    return f"{cost.peak_bytes / 1e6:.0f}"


def peer_row(contest: Contest) -> str:
    ours, theirs = contest.ours, contest.their_cost
    if not ours.passed:
        return row(ours)
    cycles, speedup, variant = "-", "-", f"none: {count(contest.outcomes)}"
    if contest.speedup:
        cycles = f"{'~' if contest.is_extrapolated else ''}{contest.cycles:,}"
        speedup, variant = f"{contest.speedup:.2f}x", contest.winner
    seconds, memory = (f"{theirs.seconds:.2f}", megabytes(theirs)) if theirs else ("-", "-")
    return (f"{ours.kernel.name:<14}{ours.cycles:>11,}{cycles:>13}{speedup:>10}"
            f"{contest.our_cost.seconds:>12.2f}{seconds:>6}{megabytes(contest.our_cost):>8}"
            f"{memory:>5}  {variant}")


def peer_summary(contests: list[Contest]) -> str:
    lines = ["", f"Outputs: {count(sum((contest.outcomes for contest in contests), Counter()))}"]
    speedups = [contest.speedup for contest in contests if contest.speedup]
    if speedups:
        lines.append(f"Speed-up: geometric mean {statistics.geometric_mean(speedups):.2f}x of "
                     f"{len(speedups)} kernels, lowest {min(speedups):.2f}x, "
                     f"{sum(contest.is_extrapolated for contest in contests)} extrapolated")
    errors = [abs(contest.estimate / contest.cycles - 1) for contest in contests
              if contest.cycles and not contest.is_extrapolated]
    if errors:
        lines.append(f"Error of the ranking's estimate on the {len(errors)} run to their end: "
                     f"median {statistics.median(errors):.1%}, largest {max(errors):.1%}")
    ratios = [contest.compile_ratio for contest in contests if contest.compile_ratio]
    if ratios:
        lines.append(f"Compile time over the peer's: median {statistics.median(ratios):.2f}x, "
                     f"highest {max(ratios):.2f}x")
        ours = sum((contest.our_cost for contest in contests), Cost())
        theirs = sum((contest.their_cost for contest in contests if contest.their_cost), Cost())
        lines.append(f"Peak memory: {megabytes(ours)} MB, against {megabytes(theirs)} MB")
    return "\n".join(lines)
