"""Installs the build, moves the installed tree, and uses it as a user would."""

import os
import re
from pathlib import Path

from consumer import (BUILD, ConsumerTest, from_manual, global_symbols, needed_libraries, needs,
                      run)
from harness import main

SYSTEM_LIBRARIES = {"libc", "libdl", "libpthread", "ld-linux-x86-64", "ld-linux-aarch64"}


class Installed(ConsumerTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        staged = cls.folder / "staged"
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", staged)
        cls.prefix = next(staged.rglob("bin/impel")).parents[1].rename(cls.folder / "moved")
        cls.lib = next(cls.prefix.rglob("libimpel.a")).parent
        cls.plugins = list(cls.lib.glob("impel/libimpel-*.so"))

    def test_libraries_export_the_api_alone(self) -> None:
        self.assert_only_public_symbols(self.lib / "libimpel.so")
        self.assertEqual(global_symbols(self.lib / "libimpel.a"),
                         global_symbols(self.lib / "libimpel.so"))
        self.assertIn("soname: [libimpel.so.1]", run("readelf", "-d", self.lib / "libimpel.so"))
        for plugin in self.plugins:
            self.assertEqual(global_symbols(plugin), {"impel_plugin"})

    def test_nothing_needs_more_than_libc(self) -> None:
        for binary in [self.lib / "libimpel.so", *self.plugins]:
            self.assertIn("libc", needed_libraries(binary))
            self.assertLessEqual(needed_libraries(binary), SYSTEM_LIBRARIES, binary)

    def test_stripped_size(self) -> None:
        stripped, total = self.folder / "stripped", 0
        for binary in [self.lib / "libimpel.so", *self.plugins]:
            run("strip", "-o", stripped, binary)
            total += stripped.stat().st_size
        print(f"library and plugins, stripped: {total} bytes")
        self.assertLess(total, 3_000_000)

    def test_command_finds_the_moved_library_and_plugins(self) -> None:
        report = run(self.prefix / "bin/impel", "info", "--json", IMPEL_BACKEND="cpu")
        found = {Path(path).resolve() for path in re.findall(r'"(/[^"]*\.so)"', report)}
        self.assertLessEqual({plugin.resolve() for plugin in self.plugins}, found)

    def test_manual_has_every_option(self) -> None:
        manual = next(self.prefix.rglob("man1/impel.1")).read_text().replace("\\-", "-")
        options = re.findall(r"--[a-z]+", run(self.prefix / "bin/impel", "--help"))
        self.assertIn("--filter", options)
        self.assertEqual([option for option in options if option not in manual], [])

    def assert_headers_compile_alone(self, *compiler: str) -> None:
        headers = list((self.prefix / "include/impel").glob("*.h"))
        self.assertIn("impel.h", [header.name for header in headers])
        for header in headers:
            run(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                "-I", self.prefix / "include", "-", stdin=f"#include <impel/{header.name}>\n")

    def test_headers_as_c(self) -> None:
        self.assert_headers_compile_alone("cc", "-std=c11", "-xc")

    @needs("c++")
    def test_headers_as_cpp(self) -> None:
        self.assert_headers_compile_alone("c++", "-std=c++17", "-xc++")

    @needs("pkg-config")
    def test_pkg_config(self) -> None:
        project = self.new_project()
        flags = run("pkg-config", "--cflags", "--libs", "impel",
                    PKG_CONFIG_PATH=self.lib / "pkgconfig").split()
        run("cc", "-O2", "kmer_count.c", "common/example.c", "common/fasta.c", "common/lines.c",
            *flags, cwd=project)
        self.assertLessEqual(needed_libraries(project / "a.out"),
                             SYSTEM_LIBRARIES | {"libimpel", "libm"})
        self.assert_counts(project / "a.out", LD_LIBRARY_PATH=self.lib)

    @needs("pkg-config", "mpicc")
    def test_the_library_for_mpi(self) -> None:
        if not (self.lib / "libimpel-mpi.so").exists():
            self.skipTest("libimpel-mpi is left out")
        self.assertEqual({name for name in global_symbols(self.lib / "libimpel-mpi.so")
                          if not name.startswith("impel_mpi_")}, set())
        self.assertNotIn("libimpel-mpi", run(self.prefix / "bin/impel", "info", IMPEL_BACKEND="cpu"))
        project = self.new_project()
        (project / "app.c").write_text(
            "#include <impel-mpi.h>\n"
            "int main(void) { uint64_t n; return impel_mpi_share(MPI_COMM_WORLD, 1, &n); }\n")
        run("sh", "-c", "mpicc app.c $(pkg-config --cflags --libs impel-mpi)", cwd=project,
            PKG_CONFIG_PATH=self.lib / "pkgconfig")
        self.assertIn("libimpel-mpi", needed_libraries(project / "a.out"))

    @needs("cmake")
    def test_cmake(self) -> None:
        project = self.new_project()
        run("cmake", "-GNinja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=project)
        run("cmake", "--build", "build", cwd=project)
        self.assert_counts(project / "build/with_impel")
        self.assertNotIn("libimpel", needed_libraries(project / "build/with_static"))
        self.assert_counts(project / "build/with_static", IMPEL_PLUGIN_PATH=self.lib / "impel")

    @needs("pkg-config", "cmake")
    def test_the_first_sort_builds_as_the_manual_says(self) -> None:
        first_sort = from_manual("c", "return impel_sort(NULL")
        self.assertEqual(len(first_sort.splitlines()), 5)
        project = self.new_project()
        (project / "app.c").write_text(first_sort)
        (project / "CMakeLists.txt").write_text(from_manual("cmake", "find_package"))
        run("sh", "-c", from_manual("sh", "app.c"), cwd=project,
            PKG_CONFIG_PATH=self.lib / "pkgconfig")
        run(project / "a.out", LD_LIBRARY_PATH=self.lib)
        run("cmake", "-GNinja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=project)
        run("cmake", "--build", "build", cwd=project)
        run(project / "build/app")

    @needs("pkg-config")
    def test_a_plugin_builds_as_the_manual_says(self) -> None:
        project = self.new_project()
        (project / "plugin.c").write_text(from_manual("c", "impel_plugin("))
        report = run("sh", "-ec", from_manual("sh", "plugin.c"), cwd=project,
                     PKG_CONFIG_PATH=self.lib / "pkgconfig",
                     PATH=f"{self.prefix}/bin:{os.environ['PATH']}")
        self.assertIn("mine:0", report)


main()
