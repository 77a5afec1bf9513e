"""Runs the manual's C samples, and checks its commands, links and names against the source."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import main
from pages import FENCED, PAGES, SOURCE, Sample, samples

BUILD = Path(os.environ["BUILD"])
LIBRARY_FOLDERS = ["algorithms", "backends", "base", "core", "dialect", "kernels", "tools/impel"]
COMPILE = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{SOURCE}/include", "-xc", "-"]

FRAME = """#include <impel/impel.h>
#include <math.h>
#include <stdio.h>
{}
static impel_status sample(void)
{{
{}
    return IMPEL_OK;
}}
int main(void)
{{
    return sample() == IMPEL_OK ? 0 : puts(impel_error()) != 0;
}}
"""


def program_of(sample: Sample) -> str:
    if "int main(" in sample.text:
        return sample.text
    definitions, statements = sample.definitions_and_statements()
    if not statements:
        raise AssertionError("the sample has no statement to run")
    return FRAME.format(definitions, statements)


def text_under(*folders: str) -> str:
    return "".join(path.read_text(errors="replace") for folder in folders
                   for path in (SOURCE / folder).rglob("*") if path.is_file() and path not in PAGES)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def output(self, *command: object, stdin: str = "") -> list[str]:
        done = subprocess.run([str(word) for word in command], input=stdin, text=True,
                              capture_output=True, timeout=120, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.splitlines()

    def test_every_sample_is_in_a_language_that_is_tested(self) -> None:
        """thrust.py runs those in C++, and the shipping tests those for CMake and Meson."""
        known = {"c", "cpp", "sh", "cmake", "meson", "ini", "text"}
        self.assertEqual([str(sample) for sample in samples() if sample.language not in known], [])

    def run_program(self, sample: Sample, folder: Path) -> None:
        self.output(*COMPILE, "-o", folder / "sample", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-limpel",
                    "-lm", stdin=program_of(sample))
        self.assertEqual(self.output(folder / "sample"), sample.expected_output())

    def run_plugin(self, sample: Sample, folder: Path) -> None:
        name = re.findall(r'\.name = "(\w+)"', sample.text)[0]
        self.output(*COMPILE, "-shared", "-fPIC", "-o", folder / f"libimpel-{name}.so",
                    stdin=sample.text)
        report = self.output("env", f"IMPEL_PLUGIN_PATH={folder}", f"IMPEL_BACKEND={name}",
                             BUILD / "impel", "conform", "--filter", "transform/u32/plain")
        self.assertIn(f"{name}:0", "".join(report))
        self.assertEqual(report[-1], "1 passed, 0 failed")

    def test_c_samples(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.assertGreater(len(samples("c")), 10)
        for sample in samples("c"):
            with self.subTest(str(sample)):
                (self.run_plugin if "impel_plugin(" in sample.text else self.run_program)(sample, folder)

    def test_commands_parse_and_name_real_scripts(self) -> None:
        for sample in samples("sh"):
            with self.subTest(str(sample)):
                self.output("bash", "-n", stdin=sample.text)
                for script in re.findall(r"(?<![\w/])tools/[\w./-]+", sample.text):
                    self.assertTrue(os.access(SOURCE / script, os.X_OK), script)

    def test_links(self) -> None:
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_names_exist(self) -> None:
        source = text_under(*LIBRARY_FOLDERS, "bench", "examples", "include", "tests", "tools")
        named = {name for page in PAGES for name in
                 re.findall(r"\b(?:impel_[a-z0-9_]+|IMPEL_[A-Z0-9_]+)(?<!_)\b", page.read_text())}
        self.assertEqual(named - set(re.findall(r"\w+", source)), set())

    def test_deployment_lists_the_environment_variables(self) -> None:
        """Variables reach getenv through tables too, so this goes by the form of their names."""
        source = text_under(*LIBRARY_FOLDERS)
        read = set(re.findall(r'getenv\("(\w+)"', source))
        read |= set(re.findall(r'"(IMPEL_[A-Z_]+|[A-Z_]*(?:HOME|PATH|DIR))"', source))
        read -= set(re.findall(r"(?:#define |^ +)(IMPEL_\w+)", text_under("include"), re.M))
        table = (SOURCE / "docs/deployment.md").read_text().split("## Environment variables")[1]
        listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)\|", table, re.M)))
        self.assertEqual(set(listed), read)


main()
