"""The ABI has only grown since it was recorded, and the check tells growth from planted breaks."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from consumer import BUILD, SOURCE, global_symbols, needs, run
from harness import main

# Each is a header, a text in it, what replaces that, and what the check must say.
BREAKS = [
    ("sort.h", "uint64_t nth", "uint32_t nth", "impel_nth_element was"),
    ("sort.h", "impel_argsort(", "impel_sort_indices(", "impel_argsort is gone"),
    ("status.h", "IMPEL_ERROR_HOOK = 14", "IMPEL_ERROR_HOOK = 41", "IMPEL_ERROR_HOOK was 14"),
    ("task.h", "IMPEL_FAULT_INDEX = 3", "IMPEL_FAULT_INDEX = 4", "IMPEL_FAULT_INDEX was 3"),
    ("range.h", "} impel_range;", "uint64_t more; } impel_range;", "impel_range was 1024 bytes"),
    ("policy.h", "bool warm_up;", "bool warm_up; bool padded;", "impel_policy.padded is new"),
    ("backend.h", "const char *parent;", "const char *parent, *inserted;", "impel_backend.probe was"),
    ("backend.h", "(*trace_end)(void)", "(*trace_end)(int)", "impel_backend.trace_end was"),
    ("task.h", "uint64_t stride;", "uint32_t stride;", "impel_view.as.affine.stride was"),
    ("detail/loops.h", "} impel_loops;", "void *more; } impel_loops;", "impel_loops was"),
]
GROWTH = [
    ("backend.h", "\n};\n", "\nvoid (*appended)(void); };\n"),
    ("task.h", "} impel_scan_task;", "bool appended; } impel_scan_task;"),
    ("task.h", "impel_map_task map;", "impel_map_task map, another;"),
    ("policy.h", "void *reserved[8];", "void *taken; void *reserved[7];"),
    ("status.h", "IMPEL_DECLINED =", "IMPEL_ERROR_NEW = 99, IMPEL_DECLINED ="),
    ("sort.h", "IMPEL_END_DECLARATIONS", "IMPEL_API void impel_new(void);"),
]


@needs("abidw")
class Abi(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, edits: list, library: Path = BUILD / "libimpel.so") -> tuple[int, str]:
        include = shutil.copytree(SOURCE / "include", self.folder / "include")
        for header, old, new, *_ in edits:
            text = (include / "impel" / header).read_text()
            self.assertEqual(text.count(old), 1, old)
            (include / "impel" / header).write_text(text.replace(old, new))
        done = subprocess.run([SOURCE / "tools/abi", "check", "--library", library, "--include",
                               include], capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr

    def library_of(self, names: set[str]) -> Path:
        run("cc", "-shared", "-xc", "-", "-o", self.folder / "other.so",
            stdin="".join(f"void {name}(void) {{}}\n" for name in names))
        return self.folder / "other.so"

    def test_this_build_is_compatible(self) -> None:
        status, report = self.check([])
        self.assertEqual(status, 0, report)

    def test_growth_passes(self) -> None:
        names = global_symbols(BUILD / "libimpel.so") | {"impel_new"}
        status, report = self.check(GROWTH, self.library_of(names))
        self.assertEqual(status, 0, report)

    def test_each_planted_break_is_named(self) -> None:
        names = global_symbols(BUILD / "libimpel.so") - {"impel_reverse"}
        status, report = self.check(BREAKS, self.library_of(names))
        self.assertEqual(status, 1)
        for message in ["impel_reverse is gone", *(planted[3] for planted in BREAKS)]:
            self.assertIn(message, report)


main()
