"""The library through ctypes. A kind is a number type's name, or a tuple of kinds."""

import ctypes as c
import functools
import os

NUMBERS = {
    "i8": (2, c.c_int8), "u8": (3, c.c_uint8), "i16": (4, c.c_int16), "u16": (5, c.c_uint16),
    "i32": (6, c.c_int32), "u32": (7, c.c_uint32), "i64": (8, c.c_int64), "u64": (9, c.c_uint64),
    "f32": (10, c.c_float), "f64": (11, c.c_double),
}
OK, ERROR_OVERLAP, ERROR_LIMIT, ERROR_FAULT = 0, 4, 10, 11


class Range(c.Structure):
    _fields_ = [("type", c.c_void_p), ("count", c.c_uint64), ("opaque", c.c_uint64 * 126)]


class Op(c.Structure):
    _fields_ = [("definition", c.c_void_p), ("opaque", c.c_uint64 * 63)]


class Field(c.Structure):
    _fields_ = [("name", c.c_char_p), ("type", c.c_void_p), ("length", c.c_uint32),
                ("offset", c.c_uint32)]


class Parameter(c.Structure):
    _fields_ = [("name", c.c_char_p), ("type", c.c_void_p), ("role", c.c_int)]


class OpText(c.Structure):
    _fields_ = [("name", c.c_char_p), ("result", c.c_void_p),
                ("parameters", c.POINTER(Parameter)), ("parameter_count", c.c_uint32),
                ("body", c.c_char_p), ("helpers", c.c_void_p), ("reserved", c.c_void_p * 4)]


class Policy(c.Structure):
    _fields_ = [("nosync", c.c_bool), ("reproducible", c.c_bool), ("others", c.c_uint64 * 10),
                ("graph", c.c_void_p), ("reserved", c.c_uint64 * 8)]


library = c.CDLL(os.environ["LIBIMPEL"])
library.impel_error.restype = c.c_char_p


def function(name, result):
    found = getattr(library, "impel_" + name)
    found.restype = result
    return lambda *given: found(*(c.c_uint64(x) if isinstance(x, int) else x for x in given))


def view(name, *arguments):
    return function(name, Range)(*arguments)


def call(name, *arguments):
    return function(name, c.c_int)(*arguments)


def require(name, *arguments):
    assert call(name, *arguments) == OK, error()


def call_in_graph(name, policy, *arguments):
    graph = c.c_void_p()
    require("graph_create", None, c.byref(graph))
    status = (call(name, c.byref(Policy(reproducible=policy.reproducible, graph=graph)), *arguments)
              or call("graph_finish", graph) or call("graph_launch", c.byref(policy), graph))
    library.impel_graph_release(graph)
    return status


def error():
    return library.impel_error().decode()


def zip_of(ranges):
    return view("range_zip", (Range * len(ranges))(*ranges), len(ranges))


IDENTITY, NEGATE, PLUS, MAX, EQUAL, LESS, GREATER = (
    function("op_builtin", Op)(number) for number in (1, 2, 4, 9, 13, 15, 16))


def name_of(kind):
    return kind if kind in NUMBERS else f"of{len(kind)}_" + "_".join(map(name_of, kind))


@functools.cache
def c_type(kind):
    if kind in NUMBERS:
        return NUMBERS[kind][1]
    fields = [(f"f{i}", c_type(each)) for i, each in enumerate(kind)]
    return type(name_of(kind), (c.Structure,), {"_fields_": fields})


@functools.cache
def impel_type(kind):
    if kind in NUMBERS:
        return c.c_void_p(function("type_number", c.c_void_p)(NUMBERS[kind][0]))
    fields = (Field * len(kind))(*((b"f%d" % i, impel_type(each)) for i, each in enumerate(kind)))
    made = c.c_void_p()
    require("type_struct", name_of(kind).encode(), fields, len(kind), c.byref(made))
    return made


def operator(expression, kind, result=None, *captures):
    """An operator in `a`, and in `b` if it names that, or in a captured `k`, all of `kind`."""
    bool_type = function("type_number", c.c_void_p)(1)
    parameters = [Parameter(name.encode(), impel_type(kind), name == "k")
                  for name in "abk" if name in expression]
    text = OpText(b"given", bool_type if result == "bool" else impel_type(kind),
                  (Parameter * len(parameters))(*parameters), len(parameters),
                  f"{{ return {expression}; }}".encode())
    definition = c.c_void_p()
    require("op_define", c.byref(text), c.byref(definition))
    held = [pack(kind, [value]) for value in captures]
    return function("op_bind", Op)(definition, (c.c_void_p * len(held))(*map(c.addressof, held)))


def pack(kind, values):
    return (c_type(kind) * len(values))(*values)


def unpack(kind, packed):
    if kind in NUMBERS:
        return packed
    return tuple(unpack(each, getattr(packed, f"f{i}")) for i, each in enumerate(kind))


def host(kind, array):
    return view("range_host", impel_type(kind), array, len(array), True)
