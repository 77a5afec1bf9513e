"""How each name of the dialect is used in the differential test.

Uses of types, constants and functions follow from their rows in the list. Keywords and macros have
no signature, so theirs are written out here. A use sees the fields of a sample from forms.h: the
doubles x, y, z, the floats a, b, c, the ints i, j and the longs l, m. `at` points to a cell.
"""

import re
from dataclasses import dataclass
from typing import Iterator

C = frozenset({"c", "text"})
CPP = frozenset({"cpp"})
ALL = C | CPP


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    text: str


@dataclass(frozen=True)
class Use:
    value: str
    before: str = ""  # statements
    is_real: bool = False
    is_exact: bool = True
    has_size: bool = False
    forms: frozenset[str] = ALL


def real(value: str, before: str = "", forms: frozenset[str] = ALL, is_exact: bool = True) -> Use:
    return Use(value, before, True, is_exact, True, forms)


# Any other math function may differ by the stated error.
EXACT = set("""abs ceil copysign fabs fdim floor fma fmax fmin fmod frexp ldexp logb modf nearbyint
               nextafter remainder remquo rint round scalbln scalbn sqrt trunc""".split())
ARGUMENTS = {"double": "xyz", "float": "abc", "int": "ij", "unsigned": "ij", "uint16_t": "ij",
             "int32_t": "ij", "uint32_t": "ij"}
CHARACTER = "(int)(row % 257) - 1"
FITS_LONG = "x > -1e18 && x < 1e18"

# C leaves a function's result open outside these conditions.
DOMAINS = {
    r"l?l(rint|round)f?": FITS_LONG,
    r"abs": "i != INT_MIN",
    r"l?labs": "l != LONG_MIN",
    r"__builtin_c[lt]z": "i != 0",
    r"__builtin_c[lt]zll?": "l != 0",
    r"f(min|max)f?": "{0} != 0 || {1} != 0",  # either zero will do
}

LANGUAGE = [
    Use("n", "int n = 0; for (int k = 0; k < 9; k++) { if (k == (i & 3)) continue; else if (k > 6) break; n += k; }"),
    Use("n", "int n = 0; do n++; while (n < (i & 7));"),
    Use("n", "int n = 0; switch (i) { case 1: n = 5; break; case INT_MAX: n = 6; break; default: n = 7; }"),
    Use("n", "int n = 1; if (i > 0) goto done; n = 2; done: n *= 3;"),
    Use("(i ? true : false) + ONE + TWO + sizeof(enum own)", "enum own { ONE = 1, TWO };"),
    Use("p.low + q.w.bits", "struct two { int low, high; union { float f; unsigned bits; } w; } p = {1, 2, {0.5f}}; struct two q = p;"),
    Use("v[1] + (own)300", "typedef unsigned char own, pair[2]; const pair v = {1, (own)i};"),
    Use("(bool)i + (short)i + (signed char)i + (unsigned short)j + (long)(unsigned)j"),
    Use("(char)i < 0"),
    Use("(int)((unsigned long long)l >> 60) + ((long long int)m >> 62) + (1LL << 40) + sizeof(long long)"),
    real("(float)x + (double)b"),
    Use("table[i & 3] + other[j & 1]", "static const int table[] = {3, 1, 4, 1}; static short const other[] = {5, 9};"),
    Use("v", "volatile int v = i; (void)v;"),
    Use("*p + *q", "int n = i & 7, o = 1; int *__restrict p = &n; int *__restrict__ q = &o;"),
    Use("(_Bool)j + *p + o", "register int o = 1; auto int n = i & 7; int *restrict p = &n;", forms=C),
    Use("*p", "at->i32 = i; IMPEL_GLOBAL const int32_t *p = &at->i32;"),
    Use("*p", "IMPEL_IN_GROUP const int32_t *p = &i;"),
    Use("__extension__ 1 + (p != NULL)", "int n = 0; int *p = NULL; if (i > 0) p = &n;"),
    Use("(p != nullptr) + (p == __null) * 2", "int n = 0; int *p = i > 0 ? &n : nullptr;", forms=CPP),
    Use("(i and j) + (i or j) * 2 + (not i) * 4"),
    Use("alignof(double) + offsetof(cell, u64) + __builtin_offsetof(sample, b)"),
    Use("_Alignof(short)", '_Static_assert(sizeof(int) == 4, "int");', forms=C),
    Use("__builtin_expect(i > 0, 1)", 'static_assert(sizeof(long) == 8, "long"); if (i != i) __builtin_unreachable();'),
    real("v * w", "const auto v = a; auto w = 2;", CPP),
    real("v", "at->f32 = a; auto v = at->f32; v += 1;", CPP),
    real("static_cast<float>(i) / float(2) + double(uint8_t(j))", forms=CPP),
    Use("std::uint8_t(i) + std::size_t{1'000} + ::abs(j / 2)", forms=CPP),
    Use("sizeof(UINT32_C(1)) + sizeof(INT64_C(1)) + (UINT64_C(1) << 63 >> 60) + (UINT32_C(0) - 1 > 0)"),
    Use("INT8_C(1) + UINT8_C(2) + INT16_C(3) + UINT16_C(4) + INT32_C(5) + (INTMAX_C(1) << 40) + (UINTMAX_C(1) << 41)"),
]

LIBRARY = [
    *(real(f"__builtin_{name}()") for name in ("inf", "inff", "huge_val", "huge_valf")),
    *(real(f'{name}("")') for name in ("nan", "nanf", "__builtin_nanf")),
    real("__builtin_sqrtf(a) + __builtin_fabs(y)"),
    *(Use(f"{test}({v})") for v in "xa" for test in ("isnan", "isfinite", "isnormal", "isinf", "fpclassify", "__builtin_isinf_sign")),
    *(Use(f"std::{test}({v})", forms=CPP) for v in "xai" for test in ("isnan", "isinf", "fpclassify")),
    *(Use(f"__builtin_fpclassify(7, 6, 5, 4, 3, {v})") for v in "xa"),
    # For true, these give any number but zero.
    *(Use(f"{test} != 0") for test in ("signbit(x)", "signbit(a)", "__builtin_signbitf(a)", "__builtin_signbitl(x)", "__builtin_isinf(x)")),
    *(Use(f"{test}(x, y) + 2 * {test}(a, b)") for test in ("isgreater", "isgreaterequal", "isless", "islessequal", "islessgreater", "isunordered")),
    Use(f"std::isdigit({CHARACTER})", forms=CPP),
    Use("tolower((signed char)i) + 1000 * toupper((signed char)j)"),
    Use("w", "uint32_t w; memcpy(&w, &a, sizeof w); w = a != a ? 0 : w;"),
    Use("w", "at->i64 = l; uint32_t w; memcpy(&w, (IMPEL_GLOBAL const uint8_t *)&at->i64 + 1, 4);"),
    Use("at->i64", "at->i64 = m; memcpy(&at->i64, &i, 3);"),
    Use("*(int *)memcpy(&v, &i, 4) ^ *(char *)memset(&w, 1, 4)", "int v, w;"),
    Use("v[0] ^ v[1] * (int64_t)(p - v)", "int v[2] = {0, 1}, *p = v; memcpy(p++, &i, 4); memset(v, 7, 1); memcpy((void *)v, v + 1, 1);"),
    Use("w", "int64_t w; std::memcpy(&w, &l, 8);", forms=CPP),
    Use("w + at->i32", "int64_t w = 0; memset(&w, i, 5); memset(&at->i32, 1, 4);"),
    Use("i", 'assert(i == i && "holds"); if (row > 1000000) printf("%d\\n", i);'),
    Use("impel_mul_high_u64(l, m)"),
    *(Use(f"{name}({v})", has_size=True, forms=CPP) for name in ("abs", "std::abs") for v in ("i / 2", "l / 2", "(short)i", "(signed char)i")),
    *(Use(f"std::{name}({pair})", has_size=True, forms=CPP) for name in ("min", "max") for pair in ("i, j", "l, m", "(unsigned)i, (unsigned)j", "(uint64_t)l, (uint64_t)m")),
    *(real(f"std::{name}({pair})", forms=CPP) for name in ("min", "max") for pair in ("a, b", "x, y")),
    real("std::clamp(a, -1.0f, 2.0f)", forms=CPP),
    # C makes an int of the argument, and C++ does so unless it sees the overloads.
    *(Use(f"x > -1e9 && x < 1e9 ? 2 * {name}({v}) : 0", is_real=True, forms=forms) for v in "ax"
      for name, forms in (("abs", ALL | {"cpp_using"}), ("std::abs", CPP))),
    Use("abs(l / 2 | 1)", has_size=True, forms=ALL | {"cpp_using"}),
]

# Each is a name, a body that has it, and the forms whose host compiler takes that body.
REFUSALS = [
    ("long double", "return (long double)s.x > 1;", ALL),
    ("static", "static int count; return count++;", ALL),
    ("__int128", "return (unsigned __int128)s.l * s.m >> 64;", ALL),
    ("__int128_t", "return (__int128_t)s.l * s.m >> 64;", ALL),
    ("__uint128_t", "return (__uint128_t)s.l * s.m >> 64;", ALL),
    ("_Generic", "return _Generic(s.i, int: 1, default: 0);", C),
    ("__typeof__", "__typeof__(s.i) v = 1; return v;", ALL),
    ("_Complex", "float _Complex v = s.a; return v != 0;", C),
    # Names that are not listed, also among the kinds of statement that declare names.
    ("sqrtl", "return sqrtl(s.x);", ALL),
    ("j0", "struct own { int j0; } v = {1}; return v.j0 + j0(s.x);", ALL),
    ("rand", "typedef int own; goto end; end: return (own)rand();", ALL),
    ("strlen", '{ int strlen = 1; (void)strlen; } return strlen("a");', ALL),
    ("__errno_location", "return *__errno_location();", ALL),
    ("__builtin_mul_overflow", "int v; return __builtin_mul_overflow(s.i, s.j, &v);", ALL),
    ("__atomic_fetch_add", "return __atomic_fetch_add(&s.i, 1, 0);", ALL),
    ("impel_atomic_sub_u32", "return impel_atomic_sub_u32(0, 0);", {"text"}),
    ("float_of", "return float_of(0);", {"text"}),
    ("sqrt", "return sqrt == 0;", C),
    ("numeric_limits", "return std::numeric_limits<int>::max();", CPP),
    ("std::hypot", "return std::hypot(s.x, s.y, s.z);", CPP),
    ("memcpy", "int64_t v; memcpy(&v, (int[]){s.i, s.j}, 8); return v;", {"text"}),
    ("max", "return std::max({s.i, s.j, 1});", CPP),
]

# These cannot stand in a batch, so declarations.c has them.
TRIED_ELSEWHERE = {"extern", "inline", "return"}


def guarded_call(name: str, called: str, arguments: list[str]) -> str:
    call = f"{called}({', '.join(arguments)})"
    domain = next((domain for names, domain in DOMAINS.items() if re.fullmatch(names, name)), None)
    return f"({domain.format(*arguments)}) ? {call} : 0" if domain else call


def math_uses(name: str, called: str, arguments: str, forms: frozenset[str]) -> Iterator[Use]:
    """Uses of the function `name` of <math.h>, spelled `called`, on the first of `arguments`."""
    first, second = arguments[:2]
    if name == "frexp":
        yield real(f"{called}({first}, &e)", "int e;", forms)
        yield Use(f"{first} - {first} == 0 ? at->i32 : 0", f"{called}({first}, &at->i32);", forms=forms)
    elif name == "modf":
        whole, field = ("float", "f32") if first == "a" and forms != C or called == "modff" else ("double", "f64")
        yield real(f"{called}({first}, &w)", f"{whole} w;", forms)
        yield real(f"at->{field}", f"{called}({first}, &at->{field});", forms)
    elif name == "remquo":
        yield real(f"{called}({first}, {second}, &q)", "int q;", forms)
        yield Use("r == r ? at->i32 : 0", f"const double r = {called}({first}, {second}, &at->i32);", forms=forms)


def call_use(row: Row, called: str, types: list[str], forms: frozenset[str]) -> Use:
    """A call of a function's row, with arguments of these types."""
    arguments = [ARGUMENTS.get(kind, "lml")[min(place, len(ARGUMENTS.get(kind, "lml")) - 1)]
                 for place, kind in enumerate(types)]
    if "(int c)" in row.text:
        arguments = [CHARACTER]
    value = guarded_call(row.name, called, arguments)
    if row.text.startswith(("float", "double")):
        return real(value, forms=forms, is_exact=bool({row.name, row.name[:-1]} & EXACT))
    return Use(value, forms=forms)


def parameter_types(row: Row) -> list[str]:
    parameters = row.text[row.text.index("(") + 1:row.text.index(")")]
    return [each.strip().rsplit(" ", 1)[0] for each in parameters.split(",")]


def overload_uses(name: str, rows: dict[str, Row]) -> Iterator[Use]:
    """A math function on floats, on integers and on a mixture, however each language chooses."""
    unqualified = frozenset({"cpp", "cpp_using", "tgmath"})
    if name in ("frexp", "modf", "remquo"):
        yield from math_uses(name, name, "xy", C)
        yield from math_uses(name, name + "f", "ab", ALL)
        yield from math_uses(name, name, "ab", CPP if name == "modf" else unqualified)
        yield from math_uses(name, "std::" + name, "xb", CPP)
        return
    row = rows[name]
    types = parameter_types(row)
    floats = [kind.replace("double", "float") for kind in types]
    yield call_use(row, name, floats, unqualified | {"c"})
    yield call_use(row, "std::" + name, floats, frozenset({"cpp_using"}))
    if name in EXACT or len(types) > 1:
        yield call_use(row, "std::" + name, floats[:-1] + ["int"], CPP)
        yield call_use(row, name, ["int"] + floats[1:], frozenset({"tgmath"}))


def atomic_uses(name: str) -> Iterator[Use]:
    field = name[-3:]
    start, operand = ("l", "m") if field[0] != "f" else ("i / 8.0f", "j")
    arguments = f"row & 1 ? {start} : 7, {operand}" if "_cas_" in name else operand
    call = f"{name}(&at->{field}, {arguments})"
    yield Use(call, f"at->{field} = {start};", is_real=field[0] == "f")
    yield Use(f"at->{field}", f"at->{field} = {start}; {call};", is_real=field[0] == "f")


def uses_of(row: Row, rows: dict[str, Row]) -> Iterator[Use]:
    target = rows.get(row.text, row) if row.kind == "alias" else row
    plain = row.name.removeprefix("std::")
    if row.kind == "type":
        yield Use(f"({row.name})l", has_size=True)
    elif row.kind == "constant" and re.fullmatch(r"[A-Z]\w+", row.name) and row.name != "NULL":
        is_real = bool(re.match("FLT|DBL|M_|INF|NAN|HUGE", row.name))
        yield Use(row.name, is_real=is_real, has_size=True)
    elif target.kind == "function":
        yield call_use(Row(row.name, row.kind, target.text), row.name, parameter_types(target), ALL)
    elif row.name.startswith("impel_atomic_"):
        yield from atomic_uses(row.name)
    elif plain != row.name and plain + "f" in rows:
        yield from overload_uses(plain, rows)


def every_use(rows: dict[str, Row]) -> list[Use]:
    """Fails if a name of the list would go untried."""
    uses = [use for row in rows.values() for use in uses_of(row, rows)] + LANGUAGE + LIBRARY
    text = " ".join(f"{use.before} {use.value}" for use in uses)
    tried = {*re.findall(r"(?:std::)?\w+", text), *TRIED_ELSEWHERE, *(name for name in rows if " " in name and name in text)}
    refused = {name for name, _, _ in REFUSALS}
    missed = [name for name, row in rows.items() if name not in (refused if row.kind == "refused" else tried)]
    if missed:
        raise SystemExit(f"tests/dialect/cases.py has no use of {', '.join(missed)}")
    return uses
