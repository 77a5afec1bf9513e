"""Draws a dot for each row of the matrix, by family, on a logarithmic scale of ratios."""

from math import log2

from results import Result, grouped, mean_ratio

WIDTH = 760
LEFT = 200
RIGHT = 700
TOP = 34
PITCH = 18
TICKS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4]
AHEAD = "#2b6cb0"
BEHIND = "#c05621"


def place(ratio: float) -> float:
    """Ratios off the scale are drawn at its ends."""
    least, greatest = TICKS[0], TICKS[-1]
    return LEFT + (RIGHT - LEFT) * log2(min(max(ratio, least), greatest) / least) / log2(
        greatest / least)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw(results: list[Result]) -> str:
    families = sorted(grouped(results, lambda result: result.family).values(), key=mean_ratio,
                      reverse=True)
    bottom = TOP + PITCH * len(families)
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(WIDTH - 12, TOP - 14, "end", "Mean"),
             text((LEFT + RIGHT) / 2, bottom + 16, "middle",
                  "The best peer's time over Impel's; each dot is a row")]
    for tick in TICKS:
        x = place(tick)
        lines += [f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{TOP - 8}" y2="{bottom}" '
                  f'stroke="{"black" if tick == 1 else "#ddd"}"/>',
                  text(x, TOP - 14, "middle", f"{tick:g}" if tick >= 1 else f"1/{1 / tick:g}")]
    for index, rows in enumerate(families):
        y = TOP + PITCH * index + 4
        lines += [text(LEFT - 12, y + 4, "end", rows[0].family),
                  text(WIDTH - 12, y + 4, "end", f"{mean_ratio(rows):.2f}")]
        lines += [f'<circle cx="{place(row.ratio):.0f}" cy="{y}" r="4" fill-opacity="0.55" '
                  f'fill="{AHEAD if row.ratio >= 1 else BEHIND}"/>' for row in rows]
    return "\n".join([*lines, "</svg>\n"])
