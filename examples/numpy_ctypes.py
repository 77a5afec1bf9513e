"""Calls Impel on NumPy arrays through ctypes, with an operator given as text.

Usage: numpy_ctypes.py [PATH_OF_LIBIMPEL]
"""

import ctypes as c
import sys
from typing import Any

import numpy as np

KINDS = {np.dtype(name): kind for kind, name in enumerate(
    ["bool", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"], start=1)}
BUILTIN_GREATER = 16
ROLE_ARGUMENT, ROLE_VALUE = 0, 1


class Range(c.Structure):
    _fields_ = [("type", c.c_void_p), ("count", c.c_uint64), ("opaque", c.c_uint64 * 126)]


class Op(c.Structure):
    _fields_ = [("definition", c.c_void_p), ("opaque", c.c_uint64 * 63)]


class Parameter(c.Structure):
    _fields_ = [("name", c.c_char_p), ("type", c.c_void_p), ("role", c.c_int)]


class OpText(c.Structure):
    _fields_ = [("name", c.c_char_p), ("result", c.c_void_p),
                ("parameters", c.POINTER(Parameter)), ("parameter_count", c.c_uint32),
                ("body", c.c_char_p), ("helpers", c.c_void_p), ("reserved", c.c_void_p * 4)]


impel = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libimpel.so.1")
for name, result, arguments in [
    ("impel_error", c.c_char_p, []),
    ("impel_type_number", c.c_void_p, [c.c_int]),
    ("impel_range_host", Range, [c.c_void_p, c.c_void_p, c.c_uint64, c.c_bool]),
    ("impel_range_zip", Range, [c.POINTER(Range), c.c_uint32]),
    ("impel_op_builtin", Op, [c.c_int]),
    ("impel_op_define", c.c_int, [c.POINTER(OpText), c.POINTER(c.c_void_p)]),
    ("impel_op_bind", Op, [c.c_void_p, c.POINTER(c.c_void_p)]),
    ("impel_transform", c.c_int, [c.c_void_p, Range, Range, Op]),
    ("impel_sort_by_key", c.c_int, [c.c_void_p, Range, Range, Op]),
]:
    getattr(impel, name).restype = result
    getattr(impel, name).argtypes = arguments


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(impel.impel_error().decode())


def type_of(array: np.ndarray) -> int:
    return impel.impel_type_number(KINDS[array.dtype])


def as_range(array: np.ndarray) -> Range:
    """The array itself, not a copy."""
    if not array.flags.c_contiguous:
        raise ValueError("the array must be contiguous")
    return impel.impel_range_host(type_of(array), array.ctypes.data, array.size,
                                  array.flags.writeable)


def evaluate(expression: str, out: np.ndarray, **operands: Any) -> None:
    """Computes a C expression for each element. Operands are arrays, or scalars to capture."""
    arrays = {name: x for name, x in operands.items() if np.ndim(x) > 0}
    scalars = {name: np.asarray(x) for name, x in operands.items() if np.ndim(x) == 0}
    parameters = [Parameter(name.encode(), type_of(x), role)
                  for role, group in [(ROLE_ARGUMENT, arrays), (ROLE_VALUE, scalars)]
                  for name, x in group.items()]
    text = OpText(b"expression", type_of(out), (Parameter * len(parameters))(*parameters),
                  len(parameters), f"{{ return {expression}; }}".encode())

    # Equal text is compiled once, whatever the scalars' values.
    definition = c.c_void_p()
    check(impel.impel_op_define(text, definition))
    captures = (c.c_void_p * len(scalars))(*(x.ctypes.data for x in scalars.values()))
    columns = (Range * len(arrays))(*map(as_range, arrays.values()))
    check(impel.impel_transform(None, impel.impel_range_zip(columns, len(arrays)), as_range(out),
                                impel.impel_op_bind(definition, captures)))


def main() -> None:
    index = np.arange(100_000, dtype=np.int32)
    mass = (index % 97 + 1).astype(np.float32)
    speed = (index * 7919 % 1009).astype(np.float32)

    energy = np.empty_like(mass)
    evaluate("scale * m * v * v", energy, m=mass, v=speed, scale=np.float32(0.5))
    check(impel.impel_sort_by_key(None, as_range(energy), as_range(index),
                                  impel.impel_op_builtin(BUILTIN_GREATER)))
    for i, e in zip(index[:5], energy[:5]):
        print(f"body {i} has energy {e:.0f}")


if __name__ == "__main__":
    main()
