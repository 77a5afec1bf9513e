"""Whatever the compiler's flags, an operator gives the devices' results or its build has a warning."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from consumer import BUILD, SOURCE, needs, run
from harness import main

WARNING = "this Impel operator may give other results on the CPU"
PROGRAM = SOURCE / "tests/dialect/flagged.c"


class Flags(unittest.TestCase):
    def compile(self, command: str, *arguments: object) -> str:
        """Gives what the compiler printed."""
        done = subprocess.run([*command.split(), "-Werror", f"-I{SOURCE}/include", PROGRAM,
                               *map(str, arguments)], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def assert_agrees(self, command: str) -> None:
        with self.subTest(command), tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "flagged")
            self.assertNotIn(WARNING, self.compile(command, "-xnone", BUILD / "libimpel.so", "-lm",
                                                   f"-Wl,-rpath,{BUILD}", "-o", program))
            self.assertEqual(run(program), "")

    def assert_warns(self, command: str) -> None:
        with self.subTest(command):
            self.assertIn(WARNING, self.compile(command, "-fsyntax-only"))
            self.assertEqual(self.compile(command, "-fsyntax-only", "-DIMPEL_ALLOW_FAST_MATH"), "")

    @needs("gcc", "g++")
    def test_gcc(self) -> None:
        self.assert_agrees("gcc -O2 -ffast-math -march=native -D_FORTIFY_SOURCE=2")
        self.assert_agrees("gcc -Os -funsigned-char -fsingle-precision-constant")
        self.assert_agrees("g++ -xc++ -O2 -march=native -funsafe-math-optimizations")
        self.assert_warns("g++ -xc++ -ffast-math")
        self.assert_warns("g++ -xc++ -ffinite-math-only")
        if run("gcc", "-dumpmachine").startswith("x86_64"):
            self.assert_warns("gcc -mfpmath=387")

    @needs("clang", "clang++")
    def test_clang(self) -> None:
        self.assert_warns("clang -ffast-math")
        self.assert_warns("clang++ -xc++ -ffinite-math-only")
        if not run("clang", "-dumpmachine").startswith("x86_64"):
            self.skipTest("only on x86-64 can an operator undo clang's -ffp-contract=fast")
        self.assert_agrees("clang -O2 -march=native -ffp-contract=fast")
        self.assert_agrees("clang++ -xc++ -O2 -march=native -freciprocal-math -fno-signed-zeros")


main()
