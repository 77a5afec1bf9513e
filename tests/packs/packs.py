"""`impel pack`, `impel check` and `impel cache`, and programs that run from packs."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import main

BUILD = Path(os.environ["BUILD"])
HERE = BUILD / "tests/packs"
IMPEL, APP = BUILD / "impel", HERE / "app"
SOURCE = Path(__file__).resolve().parent
# Meson has put the make-believe drivers on this path.
os.environ["LD_LIBRARY_PATH"] = ":".join(
    folder for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":")
    if not Path(folder).is_relative_to(BUILD / "tests"))
HOLLOW = BUILD / "tests/backends/hollow"
WITHOUT_COMPILERS = {"LD_PRELOAD": HERE / "libno-compilers.so", "IMPEL_LOG": "cache",
                     "ASAN_OPTIONS": "verify_asan_link_order=0"}


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.pack = self.folder / "app.pack"

    def attempt(self, *command, **env):
        usual = {"IMPEL_BACKEND": "cpu", "IMPEL_CACHE_MIB": 0, "IMPEL_PLUGIN_PATH": f"{HERE}:{BUILD}"}
        done = subprocess.run([str(word) for word in command], cwd=self.folder, text=True,
                              env=os.environ | {k: str(v) for k, v in (usual | env).items()},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        return done.returncode, done.stdout

    def succeed(self, *command, **env):
        status, output = self.attempt(*command, **env)
        self.assertEqual(status, 0, output)
        return output

    def refuse(self, *command, **env):
        status, output = self.attempt(*command, **env)
        self.assertGreater(status, 0, output)
        return output

    def make(self, targets, *command, options=()):
        status, output = self.attempt(IMPEL, "pack", "--target", targets, "-o", self.pack, *options,
                                      "--", *(command or [APP]))
        absent = re.search(r"cannot compile for (\S+): (cannot use|no backend knows)", output)
        if absent and absent[1].split(":")[0] not in os.environ.get("IMPEL_TEST_REQUIRE", "") + " sim paper":
            self.skipTest(f"no compiler for {absent[1]} is installed")
        self.assertEqual(status, 0, output)
        return output

    def run_on(self, backend, *arguments, **env):
        return self.succeed(APP, *arguments, IMPEL_BACKEND=backend, **{"IMPEL_PACKS": self.pack} | env)


class Coverage(Case):
    def test_one_small_run_covers_every_size_whatever_is_tuned(self):
        self.make("paper", HERE / "any-size", 0)
        packed = {"IMPEL_BACKEND": "paper", "IMPEL_PACKS": self.pack}
        self.assertNotRegex(self.succeed(HERE / "any-size", 1, IMPEL_BACKEND="paper"), r"\b0 compiled")
        for other in [{}, {"PAPER_UNITS": 20}, {"IMPEL_TUNE": "map:64:8:1:16:0:0,scan:128:16:1:16:0:0"}]:
            with self.subTest(other):
                self.assertRegex(self.succeed(HERE / "any-size", 3000, **packed | other),
                                 r"^0 compiled, \d\d\d from packs")

    def test_a_pack_for_another_compiler_is_passed_over(self):
        self.make("paper", HERE / "any-size", 0)
        output = self.succeed(HERE / "any-size", 0, IMPEL_BACKEND="paper", IMPEL_PACKS=self.pack,
                              PAPER_COMPILER="ink 2", IMPEL_LOG="cache")
        self.assertIn("is passed over for paper:0: it is for A card, with ink 1", output)
        self.assertIn(" 0 from packs", output)


class Running(Case):
    def test_on_opencl(self):
        self.make("opencl:0")
        self.assertEqual(self.run_on("opencl:0", 100001), "10000000000 on opencl: 0 compiled, 1 from packs\n")

    def test_adding_and_listing(self):
        self.assertIn("sim: 1 of 1 kernels compiled", self.make("sim"))
        self.assertEqual(self.run_on("sim", 4, "more"), "81 on sim: 1 compiled, 1 from packs\n")
        self.succeed(IMPEL, "pack", "--add", "-o", self.pack, "--", APP, 5, "more")
        self.assertEqual(self.run_on("sim", 4, "more"), "81 on sim: 0 compiled, 2 from packs\n")
        listed = self.succeed(IMPEL, "pack", "--list", self.pack)
        self.assertEqual((listed.count("sim: 2 kernels"), listed.count("map with square")), (1, 2))

    def test_kernels_that_take_tickets_run_where_groups_start_in_order(self):
        self.succeed(IMPEL, "pack", "--target", "sim", "-o", self.pack, "--", APP, 3, "scans", IMPEL_SIM_ORDERED=0)
        total = self.succeed(APP, 10000, "scans").split()[0]
        self.assertRegex(self.run_on("sim", 10000, "scans", IMPEL_SIM_ORDERED=1), f"^{total} on sim: 0 compiled")

    def test_each_place_of_a_pack(self):
        self.make("sim", options=["--embed", "pack.c"])
        from_pack = "81 on sim: 0 compiled, 1 from packs\n"
        self.assertEqual(self.run_on("sim", IMPEL_PACKS=f"/absent::{self.folder}"), from_pack)
        self.assertEqual(self.run_on("sim", IMPEL_PACKS=""), "81 on sim: 1 compiled, 0 from packs\n")
        elsewhere = {"IMPEL_BACKEND": "sim", "LD_LIBRARY_PATH": BUILD}
        self.assertEqual(self.succeed(shutil.copy(HERE / "app-moved", self.folder), **elsewhere), from_pack)
        if os.environ["SANITIZERS"] != "none":
            return
        self.succeed("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-I", SOURCE.parents[1] / "include",
                     SOURCE / "app.c", "pack.c", "-L", BUILD, "-limpel", "-lm")
        self.pack.unlink()
        self.assertEqual(self.succeed("./a.out", **elsewhere), from_pack)

    def test_bad_packs_are_passed_over_with_a_reason(self):
        self.make("sim")
        sound = self.pack.read_bytes()
        for reason, data in {
            "it is damaged": sound[:-9] + bytes([sound[-9] ^ 1]) + sound[-8:],
            "it is cut short": sound[:-1],
            "another release of Impel made it": sound[:8] + b"0" + sound[9:],
            "it is not a kernel pack": b"PACK" + bytes(100),
        }.items():
            with self.subTest(reason):
                self.pack.write_bytes(data)
                output = self.run_on("sim", IMPEL_LOG="cache")
                self.assertIn(f"{self.pack} is passed over: {reason}", output)
                self.assertIn("81 on sim: 1 compiled, 0 from packs", output)
                self.assertIn(reason, self.refuse(IMPEL, "pack", "--list", self.pack))
                self.assertIn(reason, self.refuse(IMPEL, "pack", "--add", "-o", self.pack, "--", APP))
                self.assertEqual(self.pack.read_bytes(), data)

    def test_a_missing_folder_is_refused_before_the_program_runs(self):
        reason = self.refuse(IMPEL, "pack", "--target", "sim", "-o", self.folder / "no/app.pack", "--", "false")
        self.assertIn("cannot write", reason)

    def test_what_cannot_be_packed_leaves_no_pack(self):
        for target, command, reason in [
            ("sim", ["true"], "made no successful call"), ("sim", ["false"], "false failed"),
            ("sim", ["./absent"], "cannot start"), ("cpu", [APP], "needs no pack"),
            ("sim,nonsense", [APP], "cannot compile for nonsense"),
            ("sim", [APP, 3, "refused"], "host_only"),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.refuse(IMPEL, "pack", "--target", target, "-o", self.pack,
                                                  "--", *command, TMPDIR=self.folder))
                self.assertEqual(list(self.folder.iterdir()), [])


class Vendors(Case):
    def test_amd(self):
        self.assertRegex(self.make("gfx90a"), r"gfx90a: \d+ kernels, \d+ KiB, for hip")

    def test_amd_without_hiprtc(self):
        stand_in = BUILD / "tests/backends/stand-in/hip6"
        if not (stand_in / "libamdhip64.so.6").exists():
            self.skipTest("the stand-in for HIP needs the CUDA and HIP plugins")
        bare = WITHOUT_COMPILERS | {"HIDDEN": "libhiprtc", "IMPEL_BACKEND": "hip", "IMPEL_PACKS": self.pack,
                                    "LD_LIBRARY_PATH": f"{stand_in}:{HOLLOW}"}
        self.make("gfx90a")
        self.assertRegex(self.refuse(APP, **bare),
                         r"(?s)gfx90a does not run on gfx1030.*cannot use hiprtc")
        self.make("gfx1030")
        self.assertIn("on hip: 0 compiled, 1 from packs", self.succeed(APP, **bare))

    # The hollow driver stands for an sm_90 card, but runs no kernel.
    def test_nvidia_without_nvrtc(self):
        self.assertRegex(self.make("sm_80,sm_90"), r"sm_80: \d.*\nsm_90: \d.*\ncompute_80: \d")
        bare = WITHOUT_COMPILERS | {"HIDDEN": "libnvrtc", "IMPEL_BACKEND": "cuda", "LD_LIBRARY_PATH": HOLLOW}
        self.assertIn("cannot use NVRTC", self.refuse(APP, **bare))
        bare["IMPEL_PACKS"] = self.pack
        output = self.succeed(APP, 1 << 22, **bare)
        self.assertIn("on cuda: 0 compiled, 1 from packs", output)
        self.assertIn("code for sm_80 does not run on sm_90", output)
        self.assertRegex(self.refuse(APP, 3, "more", **bare),
                         r"UNSUPPORTED: impel_transform: no pack has its kernel map with square.*"
                         r"`impel pack --add`.*cannot use NVRTC")
        self.make("compute_80")
        self.assertIn("on cuda: 0 compiled, 1 from packs", self.succeed(APP, **bare))
        self.make("compute_100")
        self.assertIn("cannot use NVRTC", self.refuse(APP, **bare))


class Checking(Case):
    def test_a_refused_operator_is_named_with_its_place(self):
        line = (SOURCE / "app.c").read_text().split("IMPEL_MAP(host_only")[0].count("\n") + 1
        status, passed = self.attempt(IMPEL, "check", "--", APP)
        targets = re.findall(r"^(\S+): every kernel compiles", passed, re.M)
        if "no compiler for a GPU is present" in passed:
            self.assertEqual(status, 1)
            self.skipTest("no compiler for a GPU is installed")
        self.assertTrue(status == 0 and targets, passed)
        refused = self.refuse(IMPEL, "check", "--", APP, 3, "refused")
        for target in targets:
            self.assertRegex(refused, rf"operator host_only, defined at \S*app.c:{line}, "
                                      rf"does not compile for {target}")

    def test_a_missing_feature_fails_it(self):
        self.assertIn("lacks the feature f64", self.refuse(
            IMPEL, "check", "--target", "sim", "--", HERE / "any-size", 0, IMPEL_SIM_F64=0))


class Cache(Case):
    def test_list_show_and_clear(self):
        cached = {"IMPEL_BACKEND": "sim", "IMPEL_CACHE_MIB": 9, "IMPEL_CACHE_DIR": self.folder / "cache"}
        self.assertIn("1 compiled", self.succeed(APP, **cached))
        self.assertIn("0 compiled", self.succeed(HERE / "app-moved", **cached))
        name = re.fullmatch(r"(\w+) +\d+ KiB  map with square, for sim .*\n1 kernels, .*\n",
                            self.succeed(IMPEL, "cache", **cached))[1]
        self.assertRegex(self.succeed(IMPEL, "cache", "--show", name[:6], **cached),
                         r"return \w*i \* \w*i;")
        self.assertIn("0 kernels have", self.refuse(IMPEL, "cache", "--show", "xyz", **cached))
        self.assertIn("1 kernels", self.succeed(IMPEL, "cache", "--clear", **cached))
        self.assertIn("1 compiled", self.succeed(APP, **cached))

    def test_the_log_says_why_a_folder_is_not_used(self):
        (self.folder / "open").mkdir()
        (self.folder / "open").chmod(0o777)
        (self.folder / "file").touch()
        for reason, env in {
            "other users can write to it": {"IMPEL_CACHE_DIR": "open"},
            "Not a directory": {"IMPEL_CACHE_DIR": "file"},
            "IMPEL_CACHE_MIB is 0": {"IMPEL_CACHE_MIB": 0},
            "none of IMPEL_CACHE_DIR": {"IMPEL_CACHE_DIR": "", "XDG_CACHE_HOME": "", "HOME": ""},
        }.items():
            with self.subTest(reason):
                env = {"IMPEL_BACKEND": "sim", "IMPEL_CACHE_MIB": 9, "IMPEL_LOG": "cache"} | env
                self.assertIn("is not used: " + reason, self.succeed(APP, **env))
                self.assertIn(reason, self.refuse(IMPEL, "cache", **env))


main()
