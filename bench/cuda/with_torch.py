#!/usr/bin/env python3
"""Runs the matrix on CUDA, with PyTorch as one more peer for rows, ranks and 16-bit floats.

Usage: bench/cuda/with_torch.py PATH/peers-cuda.so [OPTION]...
"""

import ctypes
import sys
import traceback
from collections.abc import Callable, Iterator
from types import SimpleNamespace

try:
    import torch
except ImportError:
    torch = None

# PyTorch has few kernels for wide unsigned integers. Sums of signed ones have the same bits.
TYPE_STRINGS = {"u8": "|u1", "i16": "<i2", "u32": "<i4", "u64": "<i8", "f32": "<f4", "f64": "<f8",
                "f16": "<f2", "bf16": "<i2"}
IN_ANOTHER_ORDER = {"u32", "u64"}
HALVES = {"f16", "bf16"}

Action = Callable[[], object]
Form = tuple[str, Action, Action]  # its name, what is timed, and what puts its result in place


class Job(ctypes.Structure):
    """TorchJob in entry.cpp."""

    _fields_ = [("family", ctypes.c_char_p), ("type", ctypes.c_char_p), ("stream", ctypes.c_void_p),
                ("input", ctypes.c_void_p), ("x", ctypes.c_void_p), ("y", ctypes.c_void_p),
                ("n", ctypes.c_int64), ("equal_length", ctypes.c_int64), ("k", ctypes.c_int64)]


Step = ctypes.CFUNCTYPE(ctypes.c_bool)
Offer = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.POINTER(Job))


def tensor_at(address: int, element: str, *shape: int) -> "torch.Tensor":
    interface = {"data": (address, False), "shape": shape, "typestr": TYPE_STRINGS[element],
                 "version": 2}
    tensor = torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")
    return tensor.view(torch.bfloat16) if element == "bf16" else tensor


def nothing() -> None:
    pass


# Each function below gets the input as a matrix, and allocates its outputs before the timing.

def sums(job: Job, element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    totals = tensor_at(job.x, element, matrix.shape[1 - axis])
    yield "torch", lambda: torch.sum(matrix, axis, dtype=matrix.dtype, out=totals), nothing


def scans(job: Job, element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    out = tensor_at(job.x, element, *matrix.shape)
    # One thread walks down each column, which takes seconds if the matrix is very tall.
    if axis == 1 or len(matrix) <= 1 << 16:
        yield "torch", lambda: torch.cumsum(matrix, axis, dtype=matrix.dtype, out=out), nothing


def sorts(job: Job, element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    """PyTorch always writes the indices as well."""
    out = tensor_at(job.x, element, *matrix.shape)
    results = torch.empty_like(out), torch.empty_like(out, dtype=torch.int64)
    for name, stable in ("torch/stable", True), ("torch/unstable", False):
        yield (name, lambda stable=stable: torch.sort(out, dim=axis, stable=stable, out=results),
               lambda: out.copy_(results[0]))


def top_k(job: Job, element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    k = job.k
    least = tensor_at(job.x, element, len(matrix), k)
    results = least, torch.empty_like(least, dtype=torch.int64)
    yield "torch", lambda: torch.topk(matrix, k, axis, largest=False, out=results), nothing


def median(job: Job, element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    """PyTorch finds only the element. It is not charged for putting the others on either side."""
    out = tensor_at(job.x, element, *matrix.shape)
    middle = job.n // 2
    results = out.new_empty(1), out.new_empty(1, dtype=torch.int64)

    def put_in_place() -> None:
        out.copy_(torch.sort(out, dim=axis).values)
        out[:, middle] = results[0]

    # One block searches the whole array, which takes too long at the largest size.
    if job.n <= 1 << 22:
        yield "torch", lambda: torch.kthvalue(out, middle + 1, axis, out=results), put_in_place


def least_places(job: Job, _element: str, matrix: "torch.Tensor", axis: int) -> Iterator[Form]:
    out = tensor_at(job.y, "u32", len(matrix))
    places = torch.empty_like(out, dtype=torch.int64)
    yield "torch", lambda: torch.argmin(matrix, axis, out=places), lambda: out.copy_(places)


# What offers each family's forms, and the axis that they work along.
FAMILIES = {
    "segmented_reduce": (sums, 1),
    "segmented_scan": (scans, 1),
    "segmented_sort": (sorts, 1),
    "segmented_top_k": (top_k, 1),
    "segmented_min_element": (least_places, 1),
    "top_k": (top_k, 1),
    "nth_element": (median, 1),
    "sort": (sorts, 1),
    "reduce": (sums, 1),
    "reduce_columns": (sums, 0),
    "scan_columns": (scans, 0),
}


def forms_of(job: Job) -> Iterator[Form]:
    family, element = job.family.decode(), job.type.decode()
    is_of_halves = family in ("sort", "reduce") and element in HALVES
    is_whole = family in ("top_k", "nth_element") or is_of_halves
    length = job.n if is_whole else job.equal_length
    if family not in FAMILIES or element not in TYPE_STRINGS or length == 0:
        return
    forms, axis = FAMILIES[family]
    if forms in (sums, scans) or element not in IN_ANOTHER_ORDER:
        torch.cuda.set_stream(torch.cuda.ExternalStream(job.stream))
        yield from forms(job, element, tensor_at(job.input, element, job.n // length, length), axis)


def succeeds(action: Callable[..., object]) -> Callable[..., bool]:
    """An exception cannot pass through C, so it is printed here."""

    def call(*arguments: object) -> bool:
        try:
            action(*arguments)
        except Exception:
            traceback.print_exc()
            return False
        return True

    return call


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    library = ctypes.CDLL(sys.argv[1])
    steps: list[object] = []  # keeps the latest row's callbacks alive

    def offer(job: "ctypes._Pointer[Job]") -> None:
        steps.clear()
        for name, run, tidy in forms_of(job.contents):
            steps.extend([Step(succeeds(run)), Step(succeeds(tidy))])
            library.matrix_add_form(name.encode(), *steps[-2:])

    # Nothing here may touch CUDA, since the matrix forks the processes that measure.
    has_torch = torch is not None and torch.version.cuda is not None
    print(f"PyTorch {torch.__version__} is among the peers" if has_torch
          else "skipped: PyTorch as a peer (it is not installed with CUDA)", flush=True)
    arguments = [argument.encode() for argument in sys.argv[1:]]
    return library.matrix_main(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments),
                               Offer(succeeds(offer)) if has_torch else None)


if __name__ == "__main__":
    sys.exit(main())
