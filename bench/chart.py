"""Draws the benchmark as SVG: a panel of bars for the efficiency, and one for each peer."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from measure import Result
from peers import Contest

ROW, TOP, NAMES, PANEL, GAP = 18, 62, 105, 240, 55


@dataclass(frozen=True)
class Panel:
    title: str
    values: dict[str, float]  # By kernel.
    ticks: list[float]
    scale: Callable[[float], float]
    label: Callable[[float], str]
    origin: float
    colour: str

    def place(self, value: float) -> float:
        low, high = self.scale(self.ticks[0]), self.scale(self.ticks[-1])
        return PANEL * min(max((self.scale(value) - low) / (high - low), 0), 1)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def draw_panel(panel: Panel, names: list[str], left: float) -> list[str]:
    bottom = TOP + ROW * len(names)
    parts = [text(left, 18, panel.title, 'font-weight="bold"')]
    if panel.values:
        mean = statistics.geometric_mean(panel.values.values())
        parts.append(text(left, 34, f"geometric mean {panel.label(mean)}"))
    for tick in panel.ticks:
        x = left + panel.place(tick)
        parts.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x, TOP - 8, panel.label(tick), 'text-anchor="middle" fill="#666"'))
    for row, name in enumerate(names):
        y = TOP + ROW * row
        start, end = sorted(left + panel.place(value)
                            for value in (panel.origin, panel.values.get(name, panel.origin)))
        parts.append(f'<rect x="{start:.1f}" y="{y + 2}" width="{end - start:.1f}" '
                     f'height="{ROW - 5}" fill="{panel.colour}"/>')
        parts.append(text(end + 4, y + 13,
                          panel.label(panel.values[name]) if name in panel.values else "-"))
    return parts


def draw(results: list[Result], contests: dict[str, list[Contest]]) -> str:
    efficiency = {result.kernel.name: result.efficiency for result in results
                  if result.passed and result.kernel.bound}
    names = sorted((result.kernel.name for result in results),
                   key=lambda name: -efficiency.get(name, 0))
    panels = [Panel("Efficiency: bound / cycles", efficiency, [0, 0.25, 0.5, 0.75, 1], float,
                    "{:.0%}".format, 0, "#2b6cb0")]
    for title, finished in contests.items():
        speedups = {contest.ours.kernel.name: contest.speedup for contest in finished
                    if contest.speedup}
        panels.append(Panel(f"vs. {title}", speedups, [0.5, 1, 3, 10, 30, 100], math.log,
                            "{:.3g}x".format, 1, "#2f855a"))

    width, height = NAMES + (PANEL + GAP) * len(panels) + 20, TOP + ROW * len(names) + 10
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             'font-family="sans-serif" font-size="11">',
             '<rect width="100%" height="100%" fill="white"/>']
    parts += [text(NAMES - 8, TOP + ROW * row + 13, name, 'text-anchor="end"')
              for row, name in enumerate(names)]
    for number, panel in enumerate(panels):
        parts += draw_panel(panel, names, NAMES + (PANEL + GAP) * number)
    return "\n".join([*parts, "</svg>\n"])
