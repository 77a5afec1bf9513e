"""Makes a release archive of the latest commit, installs it, and builds it as a Meson wrap.
Each is then used for one of the manual's recipes for a single file."""

import re
import shutil
import unittest
from pathlib import Path

from consumer import (BUILD, SOURCE, ConsumerTest, from_manual, needed_libraries, needs, run,
                      usable_backends)
from harness import main


@needs("git", "xz")
@unittest.skipUnless((SOURCE / ".git").exists(), "the source is not a git checkout")
class Wrapped(ConsumerTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        shutil.rmtree(BUILD / "meson-dist", ignore_errors=True)
        run("meson", "dist", "-C", BUILD, "--no-tests", "--allow-dirty")
        shutil.unpack_archive(next(BUILD.glob("meson-dist/impel-*.tar.xz")), cls.folder)
        cls.repository = next(cls.folder.glob("impel-*"))
        git = ["git", "-C", cls.repository, "-c", "user.name=test", "-c", "user.email=test@test"]
        run(*git, "init")
        run(*git, "add", "--all")
        run(*git, "commit", "--no-gpg-sign", "--message", "The release")

    def recipe(self, language: str, words: str) -> str:
        """With the backends that this machine has, and a target that it can run."""
        if "opencl" not in usable_backends():
            self.skipTest("no OpenCL device is there to make a pack for")
        text = from_manual(language, words).replace("sm_80,sm_90,gfx90a", "opencl:0")
        for name in ("cuda", "hip"):
            if not (BUILD / f"libimpel-{name}.so").exists():
                text = re.sub(rf"'{name}', |{name} ", "", text)
        return text

    def assert_runs_alone(self, program: Path) -> Path:
        alone = self.folder / f"alone-{self.id()}"
        alone.mkdir()
        program = Path(shutil.copy(program, alone))
        self.assertNotIn("libimpel", needed_libraries(program))
        self.assertEqual(run(program, IMPEL_BACKEND="cpu"), "81 on cpu: 0 compiled, 0 from packs\n")
        self.assertEqual(run(program, IMPEL_BACKEND="opencl", IMPEL_CACHE_MIB=0),
                         "81 on opencl: 0 compiled, 1 from packs\n")
        return program

    @needs("pkg-config", "cmake")
    def test_installs_as_the_manual_says(self) -> None:
        source = shutil.copytree(self.repository, self.folder / "source")
        (source / "app.c").write_text(from_manual("c", "return impel_sort(NULL"))
        steps = from_manual("sh", "$HOME/impel") + from_manual("sh", "app.c") + "./a.out"
        # The steps are under test, and optimising would triple their time.
        report = run("sh", "-ec", steps, cwd=source, HOME=self.folder / "home", IMPEL_BACKEND="cpu",
                     CFLAGS="-O0 -g0")
        self.assertIn("cpu:0", report)

        project = self.new_project()
        shutil.copy(SOURCE / "tests/packs/app.c", project)
        (project / "CMakeLists.txt").write_text(self.recipe("cmake", "impel::command"))
        configure = ["cmake", "-GNinja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.folder}/home/impel"]
        with self.assertRaisesRegex(AssertionError, "is not built into this Impel"):
            run(*configure, cwd=project)
        run("meson", "configure", "build", "-Dbuiltin_backends=true", cwd=source)
        run("meson", "install", "-C", "build", cwd=source)
        run(*configure, cwd=project)
        run("cmake", "--build", "build", cwd=project, IMPEL_BACKEND="cpu")
        self.assert_runs_alone(project / "build/app")

    def old_glibc_flags(self) -> dict[str, str]:
        if not shutil.which("micromamba"):
            return {"CFLAGS": "", "LDFLAGS": ""}
        steps = from_manual("sh", "sysroot_linux") + 'printf "\\n%s\\n%s" "$CFLAGS" "$LDFLAGS"'
        return dict(zip(["CFLAGS", "LDFLAGS"],
                        run("sh", "-ec", steps, cwd=self.folder).splitlines()[-2:]))

    # One build serves both ways, since the library's own objects are the same in each.
    def test_with_plugins_and_as_one_file(self) -> None:
        project = self.new_project()
        build = project / "build"
        (project / "subprojects").mkdir()
        (project / "subprojects/impel.wrap").write_text(
            from_manual("ini", "[wrap-git]").replace("URL-OF-IMPEL", self.repository.as_uri()))
        flags = self.old_glibc_flags()
        # The program's flags must not reach the library, whose source refuses this one.
        run("meson", "setup", "build", "--force-fallback-for=impel", "--buildtype=plain", cwd=project,
            CFLAGS=flags["CFLAGS"] + " -ffast-math", LDFLAGS=flags["LDFLAGS"])
        run("meson", "compile", "-C", build)
        self.assert_counts(build / "kmer_count")

        shutil.copy(SOURCE / "tests/packs/app.c", project)
        (project / "meson.build").write_text(self.recipe("meson", "custom_target"))
        with self.assertRaisesRegex(AssertionError, "Impel lacks"):
            run("meson", "compile", "-C", build)
        # A dependency's default options count only when a build folder is new.
        run("meson", "setup", "--reconfigure", "-Dimpel:builtin_backends=true", build, cwd=project)
        run("meson", "compile", "-C", build, IMPEL_BACKEND="cpu")
        self.assert_only_public_symbols(build / "subprojects/impel/libimpel.so")
        self.assert_only_public_symbols(build / "subprojects/impel/libimpel.a")
        program = self.assert_runs_alone(build / "app")
        if not flags["CFLAGS"]:
            self.skipTest("micromamba is not installed, so the build was not against glibc 2.28")
        minors = re.findall(r"GLIBC_2\.(\d+)", run("readelf", "--version-info", program))
        self.assertLessEqual(max(map(int, minors)), 28)


main()
