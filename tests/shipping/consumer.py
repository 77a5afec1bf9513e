"""A user's project, outside the checkout, whose program is the k-mer counter."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Callable

from manual.pages import samples

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])

# Meson puts the build folder on this path, where it would stand in for what is under test.
os.environ["LD_LIBRARY_PATH"] = ":".join(
    folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":")
    if folder and not Path(folder).is_relative_to(BUILD))


def run(*command: object, cwd: Path | None = None, stdin: str = "", **env: object) -> str:
    done = subprocess.run([str(word) for word in command], cwd=cwd, input=stdin, text=True,
                          env=os.environ | {name: str(value) for name, value in env.items()},
                          capture_output=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def from_manual(language: str, words: str) -> str:
    """The manual's first sample that has these words."""
    return next(sample.text for sample in samples(language) if words in sample.text)


def needs(*programs: str) -> Callable:
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"{' and '.join(missing)} is not installed")


def needed_libraries(binary: Path) -> set[str]:
    return set(re.findall(r"NEEDED.*\[([\w+-]+)\.so", run("readelf", "-d", binary)))


def global_symbols(binary: Path) -> set[str]:
    table = "--extern-only" if binary.suffix == ".a" else "--dynamic"
    return set(re.findall(r"^\w+ \w (\S+)$", run("nm", table, "--defined-only", binary), re.M))


def usable_backends() -> list[str]:
    """Of cpu and opencl, those that work in the build folder. They must work once shipped too."""
    return [name for name in ("cpu", "opencl") if subprocess.run(
        [BUILD / "impel", "info"], env=os.environ | {"IMPEL_BACKEND": name},
        capture_output=True, check=False).returncode == 0]


class ConsumerTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def new_project(self) -> Path:
        project = self.folder / self.id()
        shutil.copytree(SOURCE / "tests/shipping/consumer", project)
        shutil.copytree(SOURCE / "examples/common", project / "common")
        shutil.copy(SOURCE / "examples/kmer_count.c", project)
        return project

    def assert_counts(self, program: Path, **env: object) -> None:
        backends = usable_backends()
        self.assertIn("cpu", backends)
        for backend in backends:
            with self.subTest(backend):
                self.assertEqual(run(program, 3, "-", stdin=">x\nACGTNACGTA\n", cwd=self.folder,
                                     IMPEL_BACKEND=backend, **env), "ACG\t4\nGTA\t1\n")

    def assert_only_public_symbols(self, library: Path) -> None:
        symbols = global_symbols(library)
        self.assertIn("impel_sort", symbols)
        headers = "".join(path.read_text() for path in (SOURCE / "include").rglob("*.h"))
        self.assertEqual(symbols - set(re.findall(r"\b(impel_\w+)\(", headers)),
                         {"impel__tool_services"})
