"""Draws the benchmark as SVG: a row for each kernel, and a panel of bars for each measure."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from measure import Result
from peers import UPSTREAM, Contest

ROW, TOP, NAMES, PANEL, GAP, FOOT = 18, 80, 100, 190, 50, 34
BLUE, GREEN, PALE_GREEN, RED, PURPLE, GREY = ("#2b6cb0", "#2f855a", "#9fd3b4", "#c53030",
                                              "#6b5b95", "#666")


@dataclass(frozen=True)
class Panel:
    title: str
    subtitle: str
    values: dict[str, float]  # By kernel.
    ticks: list[float]
    colour: str
    is_ratio: bool = True  # Bars start from 1 on a logarithmic scale.
    average: tuple[str, Callable[[list[float]], float]] = ("geometric mean",
                                                           statistics.geometric_mean)
    colours: dict[str, str] = field(default_factory=dict)  # Of the bars that differ.

    def place(self, value: float) -> float:
        low, high, at = (math.log(number) if self.is_ratio else number
                         for number in (self.ticks[0], self.ticks[-1], value))
        return PANEL * min(max((at - low) / (high - low), 0), 1)

    def label(self, value: float) -> str:
        if not self.is_ratio:
            return f"{value:.0%}"
        return f"{value:.{0 if value >= 9.95 else 1 if value >= 1.095 else 2}f}×"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw_panel(panel: Panel, names: list[str], left: float) -> list[str]:
    parts = [text(left, 20, panel.title, 'font-weight="bold" font-size="13"'),
             text(left, 36, panel.subtitle, f'fill="{GREY}"')]
    if panel.values:
        name, average = panel.average
        figure = panel.label(average(list(panel.values.values())))
        parts.append(text(left, 52, f"{name} {figure} ({len(panel.values)} kernels)",
                          f'font-weight="bold" fill="{panel.colour}"'))
    origin = 1 if panel.is_ratio else 0
    for tick in panel.ticks:
        x = left + panel.place(tick)
        parts.append(box(x - 0.5, TOP - 4, 1, ROW * len(names) + 4,
                         "#888" if tick == origin else "#ddd"))
        parts.append(text(x, TOP - 8, f"{tick:g}×" if panel.is_ratio else panel.label(tick),
                          f'text-anchor="middle" fill="{GREY}"'))
    for row, name in enumerate(names):
        y, value = TOP + ROW * row, panel.values.get(name)
        if value is None:
            parts.append(text(left + panel.place(origin) + 4, y + 13, "no result",
                              f'fill="{GREY}" font-style="italic"'))
            continue
        start, end = sorted(left + panel.place(at) for at in (origin, value))
        parts.append(box(start, y + 3, end - start, ROW - 6, panel.colours.get(name, panel.colour)))
        parts.append(text(end + 4, y + 13, panel.label(value)))
    return parts


def speed_panel(title: str, contests: list[Contest]) -> Panel:
    peer, data = title.split(", ")
    speedups = {contest.ours.kernel.name: contest.speedup for contest in contests
                if contest.speedup}
    colours = {contest.ours.kernel.name: PALE_GREEN for contest in contests
               if contest.is_extrapolated}
    colours |= {name: RED for name, speedup in speedups.items() if speedup < 1}
    return Panel(f"vs. {peer}", f"speed-up, {data}", speedups, [0.3, 1, 3, 10, 30, 100], GREEN,
                 colours=colours)


def compile_panel(contests: list[Contest]) -> Panel:
    ratios = {contest.ours.kernel.name: contest.compile_ratio for contest in contests
              if contest.compile_ratio}
    return Panel("Compile time", "Sluice / upstream MLIR with LLVM", ratios,
                 [0.1, 0.3, 1, 3, 10], PURPLE, average=("median", statistics.median))


def draw(results: list[Result], contests: dict[str, list[Contest]]) -> str:
    efficiency = {result.kernel.name: result.efficiency for result in results
                  if result.is_timed and result.kernel.bound}
    names = sorted((result.kernel.name for result in results),
                   key=lambda name: -efficiency.get(name, 0))
    panels = [Panel("Efficiency", "roofline bound / cycles on the RTL", efficiency,
                    [0, 0.25, 0.5, 0.75, 1], BLUE, is_ratio=False)]
    panels += [speed_panel(title, finished) for title, finished in contests.items()]
    if UPSTREAM in contests:
        panels.append(compile_panel(contests[UPSTREAM]))

    width, bottom = NAMES + (PANEL + GAP) * len(panels), TOP + ROW * len(names)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + FOOT}" '
             'font-family="Helvetica, Arial, sans-serif" font-size="11">',
             box(0, 0, width, bottom + FOOT, "white")]
    for row, name in enumerate(names):
        if row % 2:
            parts.append(box(0, TOP + ROW * row, width, ROW, "#f5f6f8"))
        parts.append(text(NAMES - 8, TOP + ROW * row + 13, name, 'text-anchor="end"'))
    for number, panel in enumerate(panels):
        parts += draw_panel(panel, names, NAMES + (PANEL + GAP) * number)
    if any(PALE_GREEN in panel.colours.values() for panel in panels):
        left = NAMES + PANEL + GAP
        parts += [box(left, bottom + 12, 18, ROW - 6, PALE_GREEN),
                  text(left + 24, bottom + 22,
                       "the peer's cycles are extrapolated from the start of its run",
                       f'fill="{GREY}"')]
    return "\n".join([*parts, "</svg>\n"])
