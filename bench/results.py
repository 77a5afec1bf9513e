"""Reads the lines of JSON that the benchmark programs write, and works out ratios from them."""

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

# A row on which the peer has a cliff of its own would otherwise lift a whole mean.
GREATEST_RATIO_IN_A_MEAN = 3.0

Key = TypeVar("Key", bound=Hashable)


@dataclass
class Result:
    device: str
    group: str
    row: str
    exponent: int
    n: int
    digest: str = ""
    times: dict[str, float] = field(default_factory=dict)  # in microseconds
    failed: str = ""
    skipped: str = ""

    @property
    def family(self) -> str:
        return self.row.split("/")[0]

    @property
    def peers(self) -> list[str]:
        return [name for name in self.times if name != "impel"]

    @property
    def is_compared(self) -> bool:
        return "impel" in self.times and bool(self.peers)

    @property
    def best_peer(self) -> str:
        return min(self.peers, key=self.times.__getitem__)

    @property
    def ratio(self) -> float:
        return self.times[self.best_peer] / self.times["impel"]


def set_against_cuda(alone: Result, cuda: Result | None) -> None:
    """Gives a row that Impel ran alone, on another backend, the cuda backend as its peer."""
    if cuda is None or cuda is alone or "impel" not in cuda.times:
        alone.skipped = "it has no result on cuda to be checked against"
    elif cuda.digest != alone.digest:
        alone.failed = "the result differs from that on cuda"
    else:
        alone.times["impel/cuda"] = cuda.times["impel"]


def load(path: Path) -> list[Result]:
    """Of a row that was run more than once, the latest result counts."""
    results = [Result(**json.loads(line)) for line in path.read_text().splitlines()]
    latest = {(r.device, r.group, r.row, r.n): r for r in results}
    for result in latest.values():
        if list(result.times) == ["impel"]:
            set_against_cuda(result, latest.get(("cuda", result.group, result.row, result.n)))
    return list(latest.values())


def mean_ratio(results: Iterable[Result]) -> float:
    return geometric_mean(min(result.ratio, GREATEST_RATIO_IN_A_MEAN) for result in results)


def uncapped_mean_ratio(results: Iterable[Result]) -> float:
    return geometric_mean(result.ratio for result in results)


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups: dict[Key, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return groups
