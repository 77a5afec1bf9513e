"""The API's macros under gcc and clang, as C and C++: no warning, and plain words for a mistake."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from consumer import BUILD, SOURCE, needs, run
from harness import main

UNITS = SOURCE / "tests/shipping/units"
FLAGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", f"-I{SOURCE}/include"]
SEVENTEEN = ", ".join(f"(int, f{i})" for i in range(17))

# Each gets one error, with these words in it or in its notes.
MISTAKES = [
    ("IMPEL_MAP(m1, float, (float, x), { return 2 * typo; });", "typo"),
    ("IMPEL_MAP(m2, float, (float x), { return x; });", "m2: write (type, name), with a comma"),
    ("IMPEL_MAP(m3, (float, x), { return x; });", "m3: the result type must follow the name"),
    ("IMPEL_MAP(m4, int, (unsigned int, x), { return 1; });", "m4: a type is one word"),
    ("IMPEL_MAP(m5, float, (float x, float y), { return x; });", "m5: a type is one word"),
    ("IMPEL_MAP(m6, int, IMPEL_CAPTURE(int *, p), { return *p; });", "m6: a type is one word"),
    (f"IMPEL_MAP(m7, int, {SEVENTEEN}, {{ return 1; }});", "m7: there are over 16 parameters"),
    ("IMPEL_PREDICATE(m8, bool, (int, x), { return x; });", "m8: a (type, name) must follow"),
    ("IMPEL_COMBINE(m9, int, (int, x), (int, y), { return x; });", "m9: the arguments are always"),
    ("IMPEL_STRUCT(m10, (float a), (float, b));", "m10: write (type, name), with a comma"),
    (f"IMPEL_STRUCT(m11, {SEVENTEEN});", "m11: list 1 to 16 fields"),
    ("typedef struct { int a; } plain; IMPEL_MAP(m12, int, (plain, x), { return x.a; });",
     "put IMPEL_ADOPT(plain) or IMPEL_ADOPT_STRUCT(plain, fields) before this"),
    ("typedef float real; IMPEL_MAP(m15, real, (real, x), (real, y), { return x * y; });",
     "put IMPEL_ADOPT(real)"),
    ("typedef struct { int a; } m16; IMPEL_ADOPT(m16);", "use IMPEL_ADOPT_STRUCT"),
    ("typedef struct { int a; } m17; IMPEL_ADOPT_STRUCT(m17, (float, a));", "field a is no float"),
    ("typedef struct { int a[2][3]; } m18; IMPEL_ADOPT_STRUCT(m18, (int, a, 3, 2));", "is no int"),
    ("typedef struct { int a, b; } m19; IMPEL_ADOPT_STRUCT(m19, (int, b), (int, a));",
     "m19: list all of its fields, in their order"),
    ("typedef struct { int a; char b, hidden; } m20; IMPEL_ADOPT_STRUCT(m20, (int, a), (char, b));",
     "hidden"),
    ("typedef struct { _Alignas(128) int a; } m21; IMPEL_ADOPT_STRUCT(m21, (int, a));",
     "m21 is aligned to over 64 bytes"),
    ("struct m22 { int a; }; IMPEL_ADOPT_STRUCT(struct m22, (int, a));", "with typedef"),
    ("IMPEL_ADOPT(long long);", "long long: give this type a name"),
    ("enum m23 { M23 }; IMPEL_ADOPT_ENUM(enum m23, M23);", "with typedef"),
    ("IMPEL_STRUCT(m13, (int, a)); impel_range f(m13 *p) { return impel_host(p, 1); }",
     "use_the_macro_that_ends_in_of"),
    ("enum { M14 = 1ULL << 31 }; IMPEL_CONSTANT(M14);", "M14 must fit in an int"),
]


class Macros(unittest.TestCase):
    def assert_units_work(self, c: str, cpp: str) -> None:
        """Each program has one file in each language."""
        languages = [[c, "-xc", "-std=c11", "-Wpedantic"], [cpp, "-xc++", "-std=c++17"]]
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for order, level in ((languages, "-O2"), (languages[::-1], "-O0")):
            for compiler, name in zip(order, ("main.c", "other.c")):
                run(*compiler, *FLAGS, level, "-Werror", "-c", UNITS / name, cwd=folder)
            run(cpp, "main.o", "other.o", BUILD / "libimpel.so", f"-Wl,-rpath,{BUILD}", cwd=folder)
            self.assertEqual(run(folder / "a.out", IMPEL_BACKEND="cpu"), "5 7 10 40\n")

        # On a device, one kernel holds both files' helpers.
        self.assertEqual(run(folder / "a.out", IMPEL_BACKEND="sim"), "5 7 10 40\n")

    def assert_mistakes_are_plain(self, *compiler: str) -> None:
        source = "#include <impel/impel.h>\n" + "".join(line + "\n" for line, _ in MISTAKES)
        messages = subprocess.run([*compiler, *FLAGS, "-fsyntax-only", "-xc", "-"], input=source,
                                  env=os.environ | {"LC_ALL": "C"}, capture_output=True, text=True,
                                  check=False).stderr
        said = "".join(re.findall(r": (?:error|note): .*", messages))
        errors = said.split(": error: ")[1:]
        self.assertEqual(len(errors), len(MISTAKES), messages)
        for error, (line, words) in zip(errors, MISTAKES):
            self.assertIn(words, error, line)

    @needs("gcc", "g++")
    def test_gcc(self) -> None:
        self.assert_units_work("gcc", "g++")
        self.assert_mistakes_are_plain("gcc")

    @needs("clang", "clang++")
    def test_clang(self) -> None:
        self.assert_units_work("clang", "clang++")
        self.assert_mistakes_are_plain("clang", "-ferror-limit=0")


main()
