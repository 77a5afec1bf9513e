"""cell_list against a search of all pairs, and the Python example against NumPy itself."""

import math
import sys
from pathlib import Path

import numpy as np

from harness import main
from support import EXAMPLES, ExampleTest, scramble


def all_pairs(n: int, steps: int) -> list[str]:
    """Single precision throughout, so that every rounding is the example's."""
    side = math.ceil(math.sqrt(n / 4))
    radius = np.float32(1) / np.float32(side)
    uniform = np.array([scramble(i) >> 8 for i in range(4 * n)], np.float32).reshape(n, 4) / 2**24
    at, speed = uniform[:, :2].astype(np.float32), ((uniform[:, 2:] - 0.5) / 64).astype(np.float32)
    lines = []
    for step in range(steps):
        x, y = (column[:, None] - column for column in at.T)
        pairs = (np.count_nonzero(x * x + y * y < radius * radius) - n) // 2
        lines.append(f"step {step}: {pairs} pairs closer than 1/{side}")
        speed = np.where((at + speed < 0) | (at + speed >= 1), -speed, speed)
        at = at + speed
    return lines


class Arrays(ExampleTest):
    def test_cell_list(self) -> None:
        for n, steps in ((1, 1), (30, 300), (3000, 4)):
            with self.subTest(particles=n):
                self.assert_lines(self.output("cell_list", n, steps), all_pairs(n, steps))

    def test_numpy_ctypes(self) -> None:
        index = np.arange(100_000)
        mass = (index % 97 + 1).astype(np.float32)
        speed = (index * 7919 % 1009).astype(np.float32)
        energy = np.float32(0.5) * mass * speed * speed
        script = Path(__file__).resolve().parents[2] / "examples" / "numpy_ctypes.py"
        self.assertEqual(self.output(sys.executable, script, EXAMPLES.parent / "libimpel.so"),
                         [f"body {i} has energy {energy[i]:.0f}"
                          for i in np.argsort(-energy, kind="stable")[:5]])


main()
