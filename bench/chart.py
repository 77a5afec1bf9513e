"""Draws a dot for each row of the matrix, on a logarithmic scale of ratios.

Each family has a line, and each device and size has a panel.
"""

from math import log2

from results import Result, grouped
from summary import device_name, sizes_of

LEFT = 190
PANEL = 140
GAP = 28
TOP = 52
PITCH = 18
TICKS = [1 / 4, 1 / 2, 1, 2, 4]
AHEAD = "#2b6cb0"
BEHIND = "#c05621"


def place(ratio: float) -> float:
    """How far from a panel's left edge. Ratios off the scale are drawn at its ends."""
    least, greatest = TICKS[0], TICKS[-1]
    return PANEL * log2(min(max(ratio, least), greatest) / least) / log2(greatest / least)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw_panel(rows: list[Result], left: int, bottom: int, heights: dict[str, int]) -> list[str]:
    heading = f"{device_name(rows[0].device)}, {sizes_of(rows)}"
    lines = [text(left + PANEL / 2, TOP - 34, "middle", heading)]
    for tick in TICKS:
        x = left + place(tick)
        lines += [f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{TOP - 8}" y2="{bottom}" '
                  f'stroke="{"black" if tick == 1 else "#ddd"}"/>',
                  text(x, TOP - 14, "middle", f"{tick:g}" if tick >= 1 else f"1/{1 / tick:g}")]
    return lines + [f'<circle cx="{left + place(row.ratio):.0f}" cy="{heights[row.family]}" r="3" '
                    f'fill-opacity="0.55" fill="{AHEAD if row.ratio >= 1 else BEHIND}"/>'
                    for row in rows]


def draw(results: list[Result]) -> str:
    panels = grouped(results, lambda result: (result.device, result.exponent)).values()
    families = sorted({result.family for result in results})
    heights = {family: TOP + PITCH * index + 4 for index, family in enumerate(families)}
    width = LEFT + (PANEL + GAP) * len(panels)
    bottom = TOP + PITCH * len(families)
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 26}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             text((LEFT + width) / 2, bottom + 16, "middle",
                  "Each dot is a row: the best peer's time over Impel's. Left of 1, Impel loses. "
                  "Ratios off the scale are at its ends.")]
    lines += [text(LEFT - 12, y + 4, "end", family) for family, y in heights.items()]
    for index, rows in enumerate(panels):
        lines += draw_panel(rows, LEFT + (PANEL + GAP) * index, bottom, heights)
    return "\n".join([*lines, "</svg>\n"])
