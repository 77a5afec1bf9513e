"""What the tests of the examples share: running one, and the examples' made-up data."""

import os
import subprocess
import unittest
from pathlib import Path
from typing import Sequence

EXAMPLES = Path(os.environ["EXAMPLES"])
BACKEND = os.environ["IMPEL_BACKEND"]


def scramble(i: int) -> int:
    i = (i + 1) * 0x9E3779B97F4A7C15 % 2**64
    return (i ^ i >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 32


def start(command: Sequence[object], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """The first word is an example's name, or an absolute path."""
    words = [EXAMPLES / str(command[0]), *map(str, command[1:])]
    return subprocess.run(words, input=stdin, capture_output=True, timeout=300, check=False)


class ExampleTest(unittest.TestCase):
    def output(self, *command: object, stdin: bytes = b"") -> list[str]:
        run = start(command, stdin)
        self.assertEqual(run.returncode, 0, run.stderr.decode())
        return run.stdout.decode().splitlines()

    def assert_lines(self, found: Sequence[object], expected: Sequence[object]) -> None:
        """Quicker than assertEqual to explain a difference between long lists."""
        for number, (ours, right) in enumerate(zip(found, expected), start=1):
            self.assertEqual(ours, right, f"line {number}")
        self.assertEqual(len(found), len(expected))

    def assert_refused(self, message: str, *command: object, stdin: bytes = b"") -> None:
        run = start(command, stdin)
        self.assertEqual(run.returncode, 1, run.stderr.decode())
        self.assertIn(message, run.stderr.decode())
        self.assertEqual(run.stdout, b"")
