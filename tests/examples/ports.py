"""The ports of Thrust programs: their answers against plain Python, and their lengths."""

import itertools
import re
import statistics
from pathlib import Path

from harness import main
from support import ExampleTest

PORTS = Path(__file__).resolve().parents[2] / "examples/ports"


def code_of(path: Path) -> str:
    return re.sub(r"//.*", "", path.read_text())


def text_of(port: str) -> str:
    return re.findall(r'text\[\] = "(.*)"', code_of(PORTS / port))[0]


class Ports(ExampleTest):
    def test_summary_statistics(self) -> None:
        x = [3, 1, 4, 1, 5, 9, 2, 6, 5, 35]
        mean, deviation = statistics.mean(x), statistics.pstdev(x)
        skewness, kurtosis = (statistics.mean(((v - mean) / deviation)**k for v in x) for k in (3, 4))
        self.assertEqual(self.output("summary_statistics"), [
            f"count 10, min 1, max 35, mean {mean:g}",
            f"variance {statistics.variance(x):g}, skewness {skewness:g}, kurtosis {kurtosis:g}"])

    def test_word_count(self) -> None:
        words = re.findall("[A-Za-z]+", text_of("word_count.c"))
        self.assertEqual(self.output("word_count"), [f"{len(words)} words"])

    def test_run_length(self) -> None:
        runs = itertools.groupby(text_of("run_length.c"))
        self.assertEqual(self.output("run_length"), [f"{c} {len(list(run))}" for c, run in runs])

    def test_a_port_is_at_most_half_as_long_again(self) -> None:
        originals = sorted(PORTS.glob("*.cu"))
        self.assertEqual(len(originals), 3)
        for original in originals:
            for unit, pattern in (("lines", r"\S.*"), ("tokens", r"\w+|\S")):
                theirs, ours = (len(re.findall(pattern, code_of(original.with_suffix(suffix))))
                                for suffix in (".cu", ".c"))
                print(f"{original.stem}: {ours} {unit} against {theirs}")
                self.assertLessEqual(ours, 1.5 * theirs)


main()
