"""Builds backends outside the checkout, from the installed headers alone, as their authors would."""

import re
import shutil
from pathlib import Path

from consumer import BUILD, SOURCE, ConsumerTest, needed_libraries, needs, run
from harness import main


@needs("pkg-config")
class ThirdParty(ConsumerTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        staged = cls.folder / "staged"
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", staged)
        cls.impel = next(staged.rglob("bin/impel"))
        cls.packages = next(staged.rglob("impel.pc")).parent

    def assert_conforms(self, name: str, folder: Path) -> None:
        self.assertNotIn("libimpel", needed_libraries(folder / f"libimpel-{name}.so"))
        report = run(self.impel, "conform", "--filter", "inner_product/*", IMPEL_BACKEND=name,
                     IMPEL_PLUGIN_PATH=folder)
        self.assertRegex(report, r"\b[1-9]\d* passed, 0 failed")

    def test_simulator(self) -> None:
        project = shutil.copytree(SOURCE / "examples/backend", self.folder / "sim")
        run("meson", "setup", "build", cwd=project, PKG_CONFIG_PATH=self.packages)
        run("ninja", "-C", "build", cwd=project)
        self.assert_conforms("sim", project / "build")

    def test_backend_in_the_manual(self) -> None:
        [source] = re.findall(r"```c\n(.*?)```", (SOURCE / "docs/backends.md").read_text(), re.S)
        flags = run("pkg-config", "--cflags", "impel", PKG_CONFIG_PATH=self.packages).split()
        run("cc", "-Wall", "-Werror", "-shared", "-fPIC", *flags, "-xc", "-", "-o",
            "libimpel-mine.so", stdin=source, cwd=self.folder)
        self.assert_conforms("mine", self.folder)


main()
