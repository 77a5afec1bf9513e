"""Makes a release archive of the latest commit, installs it, and builds it as a Meson wrap."""

import shutil
import unittest
from pathlib import Path

from consumer import BUILD, SOURCE, ConsumerTest, from_manual, needed_libraries, needs, run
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

    def build(self, *options: str) -> Path:
        project = self.new_project()
        (project / "subprojects").mkdir()
        (project / "subprojects/impel.wrap").write_text(
            from_manual("ini", "[wrap-git]").replace("URL-OF-IMPEL", self.repository.as_uri()))
        run("meson", "setup", "build", "--force-fallback-for=impel", "--buildtype=plain", *options,
            cwd=project)
        run("meson", "compile", "-C", "build", cwd=project)
        return project / "build"

    @needs("pkg-config")
    def test_installs_as_the_manual_says(self) -> None:
        source = shutil.copytree(self.repository, self.folder / "source")
        (source / "app.c").write_text(from_manual("c", "return impel_sort(NULL"))
        steps = from_manual("sh", "$HOME/impel") + from_manual("sh", "app.c") + "./a.out"
        # The steps are under test, and optimising would triple their time.
        report = run("sh", "-ec", steps, cwd=source, HOME=self.folder / "home", IMPEL_BACKEND="cpu",
                     CFLAGS="-O0 -g0")
        self.assertIn("cpu:0", report)

    # One build serves both ways, since the library's own objects are the same in each.
    def test_with_plugins_and_as_one_file(self) -> None:
        # The program's flags must not reach the library, whose source refuses this one.
        build = self.build("-Dc_args=-ffast-math")
        self.assert_counts(build / "kmer_count")

        run("meson", "configure", build, "-Dimpel:builtin_backends=true",
            "-Dimpel:default_library=static")
        run("meson", "compile", "-C", build)
        self.assert_only_public_symbols(build / "subprojects/impel/libimpel.so")
        self.assert_only_public_symbols(build / "subprojects/impel/libimpel.a")

        (self.folder / "alone").mkdir()
        program = Path(shutil.copy(build / "kmer_count", self.folder / "alone"))
        shutil.rmtree(build)
        self.assertNotIn("libimpel", needed_libraries(program))
        self.assert_counts(program)


main()
