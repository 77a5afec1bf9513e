#!/usr/bin/env python3
"""Draws the main table of tools/compare-peers, at its largest size, as a bar chart.

Usage: bench/chart.py <RESULTS >docs/performance.svg
"""

import re
import sys

WIDTH = 640
LEFT = 130
LONGEST_BAR = 440
PITCH = 22
AHEAD = "#2b6cb0"
BEHIND = "#c05621"


def read_ratios(results: str) -> dict[str, float]:
    """Each row's ratio against its faster peer."""
    table = re.search(r"^table: .*\n((?:  .*\n)+)", results, re.MULTILINE)
    rows = re.findall(r"^  (\S+) +(\d+)  impel (.*)", table[1] if table else "", re.MULTILINE)
    largest = max((int(size) for _, size, _ in rows), default=0)
    return {name: min(map(float, re.findall(r"([\d.]+)x", figures)))
            for name, size, figures in rows if int(size) == largest}


def draw(ratios: dict[str, float]) -> str:
    unit = LONGEST_BAR / max(1.0, *ratios.values())
    bottom = 18 + PITCH * len(ratios)
    par = round(LEFT + unit)
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}" '
             'font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>']
    for index, (name, ratio) in enumerate(ratios.items()):
        top = 12 + PITCH * index
        lines += [f'<text x="{LEFT - 8}" y="{top + 13}" text-anchor="end">{name}</text>',
                  f'<rect x="{LEFT}" y="{top}" width="{ratio * unit:.0f}" height="16" '
                  f'fill="{AHEAD if ratio >= 1 else BEHIND}"/>',
                  f'<text x="{WIDTH - 20}" y="{top + 13}" text-anchor="end">{ratio:.2f}</text>']
    lines += [f'<line x1="{par}" x2="{par}" y1="6" y2="{bottom}" stroke="black"/>',
              f'<text x="{par}" y="{bottom + 18}" text-anchor="middle">'
              "the faster of CUB and Thrust</text>",
              "</svg>"]
    return "\n".join(lines)


def main() -> None:
    ratios = read_ratios(sys.stdin.read())
    if not ratios:
        sys.exit("chart.py: the input has no rows of the group 'table'")
    print(draw(ratios))


if __name__ == "__main__":
    main()
