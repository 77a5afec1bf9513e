#!/usr/bin/env python3
"""Redraws docs/performance.svg, and refills the tables of the README and docs/performance.md.

Usage: bench/publish.py RESULTS

Each table follows a comment such as <!-- summary.py worst --device cuda -->, which says what it
shows. Nothing is written if a row failed, or if a table would be empty.
"""

import re
import shlex
import sys
from pathlib import Path

import chart
import summary
from results import Result, load

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "docs/performance.md"]
CHART = ROOT / "docs/performance.svg"
CHARTED = "--filter 'grid/*,drawn/*,awkward/*'"
TABLE = re.compile(r"^(<!-- summary\.py (.*) -->\n)(?:\n(?:\|.*\n)+)?", re.MULTILINE)


def select(results: list[Result], arguments: str) -> tuple[str, list[Result]]:
    """The view that summary.py's arguments name, and the rows for it."""
    options = summary.parser().parse_args([sys.argv[1], *shlex.split(arguments)])
    chosen = [result for result in summary.choose(results, options) if result.is_compared]
    if not chosen:
        sys.exit(f"publish.py: the results have no rows for: {arguments}")
    return options.view, chosen


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        sys.exit(__doc__)
    results = load(Path(sys.argv[1]))
    if any(result.failed for result in results):
        sys.exit("publish.py: some rows failed; bench/summary.py lists them")

    def refill(table: re.Match[str]) -> str:
        view, chosen = select(results, table[2])
        return f"{table[1]}\n{summary.VIEWS[view](chosen)}\n"

    texts = {page: TABLE.sub(refill, page.read_text()) for page in PAGES}
    texts[CHART] = chart.draw(select(results, CHARTED)[1])
    for path, text in texts.items():
        path.write_text(text)


if __name__ == "__main__":
    main()
