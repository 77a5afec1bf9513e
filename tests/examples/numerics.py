"""heat and sample_tokens check themselves. These check that they do, against plain Python."""

import math
import re
import struct
import tempfile
from pathlib import Path

from harness import main
from support import ExampleTest


def heated_plate(side: int, steps: int) -> list[float]:
    kinds = []
    for i in range(side * side):
        x, y = i % side * 16 // side, i // side * 16 // side
        kinds.append(0 if 6 <= x < 10 and 6 <= y < 10 else 0.02 if x == 10 and y % 4 else 0.24)
    plate = [0.0 if kind else 100.0 for kind in kinds]
    for _ in range(steps):
        def at(x: int, y: int, old: list[float] = plate) -> float:
            return old[y * side + x] if 0 <= x < side and 0 <= y < side else 0
        plate = [at(x, y) + kinds[y * side + x] * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1)
                                                   + at(x, y + 1) - 4 * at(x, y))
                 for y in range(side) for x in range(side)]
    return plate


def philox(key: int, counter: int) -> list[int]:
    words = [counter & 0xffffffff, counter >> 32, 0, 0]
    for turn in range(10):
        first, second = words[0] * 0xd2511f53, words[2] * 0xcd9e8d57
        words = [second >> 32 ^ words[1] ^ key + turn * 0x9e3779b9, second,
                 first >> 32 ^ words[3] ^ (key >> 32) + turn * 0xbb67ae85, first]
        words = [word & 0xffffffff for word in words]
    return words


def logit(index: int) -> float:
    words = philox(2025, index)
    size = (math.sqrt(-2 * math.log((words[0] + 0.5) / 2**32))
            * math.sin(words[2] / 2**32 * math.pi / 2))
    bits = struct.unpack("<I", struct.pack("<f", 3 * (-size if words[3] % 2 else size)))[0]
    return struct.unpack("<f", struct.pack("<I", bits + 0x7fff + (bits >> 16 & 1) & 0xffff0000))[0]


class Numerics(ExampleTest):
    def test_heat(self) -> None:
        image = Path(self.enterContext(tempfile.TemporaryDirectory())) / "heat.pgm"
        plate = heated_plate(70, 20)
        said = self.output("heat", 70, 20, image)[0]
        self.assertAlmostEqual(float(re.findall(r"[\d.]+\d", said)[0]), sum(plate) / 4900, 2)
        header = b"P5\n70 70\n255\n"
        self.assertEqual(image.read_bytes()[:len(header)], header)
        for pixel, temperature in zip(image.read_bytes()[len(header):], plate, strict=True):
            self.assertAlmostEqual(pixel, 2.55 * temperature, delta=0.51)

    def test_sample_tokens(self) -> None:
        for row, line in enumerate(self.output("sample_tokens", 20, 500)):
            weights = [math.exp(logit(row * 500 + i) / 0.8) for i in range(500)]
            kept = sorted(range(500), key=lambda i, weights=weights: -weights[i])[:40]
            needed = 0.9 * sum(weights[i] for i in kept)
            while sum(weights[i] for i in kept[:-1]) >= needed:
                kept.pop()
            target = (philox(2024, row)[0] >> 8) / 2**24 * sum(weights[i] for i in kept)
            while sum(weights[i] for i in kept[:-1]) > target:
                kept.pop()
            token, probability = re.findall(r"[\d.]*\d", line)[1:]
            self.assertEqual(int(token), kept[-1])
            self.assertAlmostEqual(float(probability), weights[kept[-1]] / sum(weights), delta=1e-3)

    def test_without_arguments(self) -> None:
        self.assertIn("the plain loop agrees", self.output("heat")[0])
        self.assertEqual(len(self.output("sample_tokens")), 8)


main()
