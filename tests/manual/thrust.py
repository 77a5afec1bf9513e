"""Runs the manual's Thrust samples, and the ports' originals, on Thrust's own CPU system."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import main
from pages import SOURCE, samples

TOOLKIT = Path(os.environ["NVCC"]).resolve().parents[1]
EXAMPLES = Path(os.environ["BUILD"], "examples")


def output_of(program: Path) -> list[str]:
    return subprocess.check_output([program], text=True).splitlines()


class Thrust(unittest.TestCase):
    def test_samples_and_originals(self) -> None:
        programs, expected = [], []
        for sample in samples("cpp"):
            programs.append("{}\nint main() {{\n{}}}".format(*sample.definitions_and_statements()))
            expected += sample.expected_output()
        for original in sorted(SOURCE.glob("examples/ports/*.cu")):
            programs.append(original.read_text())
            expected += output_of(EXAMPLES / original.stem)

        # Thrust's headers take seconds, so all share one source file.
        source = "#define __host__\n#define __device__\n#include <thrust/sort.h>\n"
        source += "".join(re.findall(r"#include.*\n", "".join(programs)))
        for i, program in enumerate(programs):
            body = re.sub(r"#include.*", "", program).replace("int main(", "void run(")
            source += f"namespace program_{i} {{\n{body}\n}}\n"
        source += "int main() {%s}\n" % "".join(f"program_{i}::run();" for i in range(len(programs)))

        joined = Path(self.enterContext(tempfile.TemporaryDirectory()), "joined")
        subprocess.run(["c++", "-std=c++17", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP",
                        "-isystem", TOOLKIT / "include/cccl", "-isystem", TOOLKIT / "include",
                        "-xc++", "-", "-o", joined], input=source, text=True, check=True)
        self.assertEqual(output_of(joined), expected)


main()
