#!/usr/bin/env python3
"""Sums up the results of tools/compare-peers in Markdown tables.

A ratio is the best peer's time over Impel's. Means are geometric. They count a ratio above 3 as 3,
except in the column "Uncapped".
The exit status is 1 if a row failed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from results import Result, grouped, load, mean_ratio, uncapped_mean_ratio

WORST_ROWS = 10
GROUP_ORDER = ["grid", "drawn", "awkward", "table", "wide", "halves", "ranks", "kernels",
               "small", "pipelines", "chain", "host", "oversize"]


def markdown(columns: list[str], lines: list[list[str]]) -> str:
    """A heading that starts with '>' marks a column of numbers."""
    cells = [[column.lstrip(">") for column in columns], *lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    is_number = [column.startswith(">") for column in columns]
    cells.insert(1, ["-" * (width - number) + ":" * number
                     for width, number in zip(widths, is_number)])
    return "\n".join("| " + " | ".join(cell.rjust(width) if number else cell.ljust(width)
                                       for cell, width, number in zip(line, widths, is_number)) + " |"
                     for line in cells)


def device_name(device: str) -> str:
    backend, _, threads = device.partition("-")
    return f"{backend}, {threads} thread{'s' * (threads != '1')}" if threads else backend


def sizes_of(results: list[Result]) -> str:
    exponents = sorted({result.exponent for result in results})
    return f"2^{exponents[0]}" + (f" to 2^{exponents[-1]}" if len(exponents) > 1 else "")


def share_below(results: list[Result], limit: float) -> str:
    return f"{100 * sum(result.ratio < limit for result in results) / len(results):.0f}%"


def lowest(results: list[Result]) -> Result:
    return min(results, key=lambda result: result.ratio)


def time_text(microseconds: float) -> str:
    return f"{microseconds:,.1f}" if microseconds < 100 else f"{microseconds:,.0f}"


def means_table(sections: list[list[Result]]) -> str:
    return markdown(
        ["Device", "Group", "Size", ">Rows", ">Mean", ">Uncapped", ">Below 1", ">Below 0.9",
         ">Lowest", "Its row"],
        [[device_name(rows[0].device), rows[0].group, sizes_of(rows), str(len(rows)),
          f"{mean_ratio(rows):.2f}", f"{uncapped_mean_ratio(rows):.2f}", share_below(rows, 1),
          share_below(rows, 0.9), f"{lowest(rows).ratio:.2f}", f"`{lowest(rows).row}`"]
         for rows in sections])


def means(results: list[Result]) -> str:
    """One line for each device, group and size."""
    return means_table(list(grouped(results, lambda r: (r.device, r.group, r.exponent)).values()))


def overall(results: list[Result]) -> str:
    """One line for each device and group, over all of its sizes."""
    return means_table(list(grouped(results, lambda r: (r.device, r.group)).values()))


def families(results: list[Result]) -> str:
    """Each family's mean, with its lowest ratio in brackets."""
    sections = grouped(results, lambda r: (r.device, r.group, r.exponent)).values()
    has_groups = len({result.group for result in results}) > 1

    def heading(rows: list[Result]) -> str:
        group = f" {rows[0].group}," if has_groups else ""
        return f">{device_name(rows[0].device)},{group} {sizes_of(rows)}"

    def cell(rows: list[Result]) -> str:
        return f"{mean_ratio(rows):.2f} ({lowest(rows).ratio:.2f})" if rows else ""

    return markdown(["Family", *map(heading, sections)],
                    [[f"`{family}`", *(cell([r for r in rows if r.family == family])
                                       for rows in sections)]
                     for family in sorted({result.family for result in results})])


def rows_table(lines: list[list[Result]], smaller: list[int]) -> str:
    """Each line is one row, from its largest size down."""

    def ratio_at(sizes: list[Result], exponent: int) -> str:
        return next((f"{r.ratio:.2f}" for r in sizes if r.exponent == exponent), "")

    return markdown(
        ["Row", f">Impel, µs at {sizes_of([sizes[0] for sizes in lines])}", "Best peer", ">Its µs",
         ">Ratio", *(f">At 2^{exponent}" for exponent in smaller)],
        [[f"`{first.row}`", time_text(first.times["impel"]), first.best_peer,
          time_text(first.times[first.best_peer]), f"{first.ratio:.2f}",
          *(ratio_at(rest, exponent) for exponent in smaller)] for first, *rest in lines])


def rows(results: list[Result]) -> str:
    """Every row, with its times at the largest size and its ratios at all."""
    by_row = grouped(results, lambda r: (r.device, r.group, r.row))
    exponents = sorted({result.exponent for result in results}, reverse=True)
    return rows_table(list(by_row.values()), exponents[1:])


def worst(results: list[Result]) -> str:
    """The rows with the lowest ratios."""
    return rows_table([[r] for r in sorted(results, key=lambda r: r.ratio)[:WORST_ROWS]], [])


def everything(results: list[Result]) -> str:
    parts = []
    matrix = [result for result in results if result.group in ("grid", "drawn")]
    if matrix:
        parts += ["Each family's mean, and its lowest ratio:",
                  *(families(group) for group in grouped(matrix, lambda r: r.group).values())]
    for section in grouped(matrix, lambda r: (r.device, r.group, r.exponent)).values():
        parts += [f"The worst of {section[0].group} on {device_name(section[0].device)}:",
                  worst(section)]
    return "\n\n".join([*parts, means(results)])


VIEWS: dict[str, Callable[[list[Result]], str]] = {
    view.__name__: view for view in (everything, means, overall, families, rows, worst)}


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=__doc__)
    made.add_argument("results", type=Path, help="what tools/compare-peers --json wrote")
    made.add_argument("view", nargs="?", choices=VIEWS, default="everything")
    for option, what in [("--device", "devices, as in 'cuda,cpu-1'"),
                         ("--filter", "GROUP/ROW, as in 'grid/segmented_*'"),
                         ("--sizes", "powers of two"),
                         ("--peer", "the only peers to count, as in 'loop*'")]:
        made.add_argument(option, default="*", metavar="GLOB,...", help=what)
    return made


def choose(results: list[Result], options: argparse.Namespace) -> list[Result]:
    def matches(text: object, globs: str) -> bool:
        return any(fnmatchcase(str(text), glob) for glob in globs.split(","))

    def place(result: Result) -> tuple[object, ...]:
        group = GROUP_ORDER.index(result.group) if result.group in GROUP_ORDER else len(GROUP_ORDER)
        return result.device.startswith("cpu"), result.device, group, -result.exponent

    return [replace(result, times={name: time for name, time in result.times.items()
                                   if name == "impel" or matches(name, options.peer)})
            for result in sorted(results, key=place)
            if matches(result.device, options.device) and matches(result.exponent, options.sizes)
            and matches(f"{result.group}/{result.row}", options.filter)]


def main() -> int:
    options = parser().parse_args()
    try:
        chosen = choose(load(options.results), options)
    except (OSError, ValueError, TypeError) as error:
        sys.exit(f"summary.py: cannot read {options.results}: {error}")
    compared = [result for result in chosen if result.is_compared]
    print(VIEWS[options.view](compared) if compared else "No row was compared with a peer.")

    for (device, why), count in Counter((r.device, r.skipped) for r in chosen if r.skipped).items():
        print(f"skipped: {count} rows on {device_name(device)}: {why}")
    failures = [result for result in chosen if result.failed]
    for result in failures:
        print(f"FAILED: {result.device} {result.group}/{result.row} at {result.n}: {result.failed}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
