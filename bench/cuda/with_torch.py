#!/usr/bin/env python3
"""Runs the matrix on CUDA, with PyTorch as one more peer for work on rows and for top-k.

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
TYPE_STRINGS = {"u8": "|u1", "i16": "<i2", "u32": "<i4", "u64": "<i8", "f32": "<f4", "f64": "<f8"}
IN_ANOTHER_ORDER = {"u32", "u64"}

Action = Callable[[], object]
Form = tuple[str, Action, Action]  # its name, what is timed, and what puts its result in x


class Job(ctypes.Structure):
    """TorchJob in entry.cpp."""

    _fields_ = [("family", ctypes.c_char_p), ("type", ctypes.c_char_p), ("stream", ctypes.c_void_p),
                ("input", ctypes.c_void_p), ("x", ctypes.c_void_p), ("n", ctypes.c_int64),
                ("equal_length", ctypes.c_int64), ("k", ctypes.c_int64)]


Step = ctypes.CFUNCTYPE(ctypes.c_bool)
Offer = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.POINTER(Job))


def tensor_at(address: int, element: str, *shape: int) -> "torch.Tensor":
    interface = {"data": (address, False), "shape": shape, "typestr": TYPE_STRINGS[element],
                 "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")


def nothing() -> None:
    pass


def forms_of(job: Job) -> Iterator[Form]:
    """Outputs are allocated beforehand. PyTorch always writes indices as well when it sorts."""
    family, element, length, k = job.family.decode(), job.type.decode(), job.equal_length, job.k
    is_sum = family in ("segmented_reduce", "segmented_scan")
    applies = family == "top_k" or (length > 0 and (is_sum or family == "segmented_sort"))
    if not applies or element not in TYPE_STRINGS or (element in IN_ANOTHER_ORDER and not is_sum):
        return
    torch.cuda.set_stream(torch.cuda.ExternalStream(job.stream))

    if family == "top_k":
        keys, least = tensor_at(job.input, element, job.n), tensor_at(job.x, element, k)
        places = torch.empty(k, dtype=torch.int64, device="cuda")
        yield "torch", lambda: torch.topk(keys, k, largest=False, out=(least, places)), nothing
        return

    count = job.n // length
    rows = tensor_at(job.input, element, count, length)
    if family == "segmented_reduce":
        totals = tensor_at(job.x, element, count)
        yield "torch", lambda: torch.sum(rows, 1, dtype=rows.dtype, out=totals), nothing
        return

    out = tensor_at(job.x, element, count, length)
    if family == "segmented_scan":
        yield "torch", lambda: torch.cumsum(rows, 1, dtype=rows.dtype, out=out), nothing
        return

    results = torch.empty_like(out), torch.empty_like(out, dtype=torch.int64)
    for name, stable in ("torch/stable", True), ("torch/unstable", False):
        yield (name, lambda stable=stable: torch.sort(out, dim=1, stable=stable, out=results),
               lambda: out.copy_(results[0]))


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
