"""The benchmark's table. docs/testing.md explains its columns."""

import statistics

from measure import Result

COLUMNS = ["cycles", "effic.", "limit", "traffic", "excess", "idle", "arith", "vmem", "bus",
           "waits", "issue", "conflicts", "direct", "compile"]
WIDTHS = [11, 7, 6, 8, 7, 6, 6, 6, 6, 6, 6, 10, 9, 8]


def line(name: str, cells: list[str]) -> str:
    return f"{name:<14}" + "".join(cell.rjust(width) for cell, width in zip(cells, WIDTHS))


HEADER = line("kernel", COLUMNS)


def row(result: Result) -> str:
    kernel, figures = result.kernel, result.figures
    if not result.passed:
        return f"{kernel.name:<14} FAIL: {result.error}"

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
                              f"{figures['compile_seconds']:.2f}s"])


def summary(results: list[Result]) -> str:
    passed = [result for result in results if result.passed]
    bounded = [result for result in passed if result.kernel.bound]
    lines = [""]
    if bounded:
        mean = statistics.geometric_mean(result.efficiency for result in bounded)
        worst = min(bounded, key=lambda result: result.efficiency)
        lines.append(f"Efficiency: geometric mean {mean:.1%} of {len(bounded)} kernels, "
                     f"lowest {worst.efficiency:.1%} ({worst.kernel.name})")
    if passed:
        seconds = [result.figures["compile_seconds"] for result in passed]
        lines.append(f"Compile time: median {statistics.median(seconds):.2f} s, "
                     f"longest {max(seconds):.2f} s")
    lines.append(f"{len(passed)} passed, {len(results) - len(passed)} failed")
    return "\n".join(lines)
