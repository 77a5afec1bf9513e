"""Fails on an #include that goes against the layers in docs/architecture.md, and on a
cycle of includes or calls among the files of a folder that must have none."""

import posixpath
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What each folder may include besides itself, the public headers and the system's.
MAY_USE = {
    "include": [],
    "base": [],
    "dialect": ["base"],
    "packs": [],
    "core": ["base", "packs"],
    "algorithms": ["core/call.h", "base", "dialect/check.h"],
    "kernels": ["base", "dialect", "packs"],
    "backends/defaults": ["base"],
    "backends/common": [],
    "backends/cpu": ["backends/common", "dialect/translate.h", "base/number.h", "base/tasks.h", "base/view.h", "base/quota.h",
                     "base/array_piece.h", "base/arithmetic.h"],
    "backends/cuda": ["backends/common"],
    "backends/hip": ["backends/common"],
    "backends/opencl": ["backends/common"],
    "mpi": [],
    "tools": ["packs"],
    "examples": [],
    "bench": [],
}
# These lie below the algorithms, so the headers that declare those are closed to them.
BELOW_THE_API = ("base", "dialect", "packs", "core", "kernels", "backends")
LOW_HEADERS = {"backend.h", "task.h", "device.h", "operator.h", "type.h", "status.h", "tuning.h",
               "pack.h"}
WITHOUT_CYCLES = ("dialect", "kernels")

# Each closes a cycle when it is appended to its file.
PLANTED_CYCLES = [
    ("kernels/binding.h", '#include "kernels/kernel.h"'),
    ("kernels/generator/emit.c", "    generate_source(built, prelude, source);"),
    ("kernels/program.c", "    kernel_launch(built, queue, 0, 1, 0);"),
]

PLANTED = [
    ("core/pool.c", '"kernels/kernel.h"'),
    ("core/registry.c", '"backends/cpu/cpu.h"'),
    ("core/call.c", "<impel/sort.h>"),
    ("kernels/primitives/scan.c", '"../../core/pool.h"'),
    ("base/report.c", "<core/device.h>"),
    ("algorithms/sort.c", '"core/step.h"'),
    ("backends/hip/plugin.c", '"backends/cuda/driver.h"'),
    ("backends/cpu/cpu.c", '"base/report.h"'),
    ("backends/unlisted/plugin.c", "<impel/backend.h>"),
    ("tools/impel/main.c", '"core/call.h"'),
    ("include/impel/sort.h", '"../../base/type.h"'),
]


def within(path, place):
    return path == place or path.startswith(place + "/")


def resolve(source, name):
    """The project's file that `name` means, or None for the system's."""
    for folder in (posixpath.dirname(source), "", "include"):
        path = posixpath.normpath(posixpath.join(folder, name))
        # The header of an embedded file is made by the build.
        if (ROOT / path).is_file() or (ROOT / path.removesuffix(".h")).is_file():
            return path
    return None


def is_allowed(source, target):
    layer = next((each for each in MAY_USE if within(source, each)), None)
    if layer and within(target, "include"):
        return not source.startswith(BELOW_THE_API) or posixpath.basename(target) in LOW_HEADERS
    return bool(layer) and any(within(target, each) for each in [layer, *MAY_USE[layer]])


def included(source: str, text: str) -> list[str]:
    names = re.findall(r'^\s*#\s*include\s*["<]([^">]+)[">]', text, re.MULTILINE)
    return list(filter(None, (resolve(source, name) for name in names)))


def find_cycle(texts: dict[str, str]) -> list[str]:
    """Modules that include or call each other in a ring. A module is a source and its header."""
    def module(path: str) -> str:
        return posixpath.splitext(path)[0]

    definition = re.compile(r"^(?!static)\w[\w *]*?(\w+)\([^;{]*\)\n\{", re.MULTILINE)
    owners = {name: module(path) for path, text in texts.items() for name in definition.findall(text)}
    order: TopologicalSorter[str] = TopologicalSorter()
    for path, text in texts.items():
        called = re.findall(r"(\w+)\(", re.sub(r"//.*", "", text)) if path.endswith(".c") else []
        used = {*map(module, included(path, text)), *(owners[name] for name in called if name in owners)}
        order.add(module(path), *(used - {module(path)}))
    try:
        order.prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def cycles() -> list[str]:
    texts = {str(file.relative_to(ROOT)): file.read_text()
             for folder in WITHOUT_CYCLES for file in sorted((ROOT / folder).rglob("*.[ch]"))}
    for path, line in PLANTED_CYCLES:
        assert find_cycle(texts | {path: f"{texts[path]}{line}\n"}), f"{line} in {path} goes unnoticed"
    cycle = find_cycle(texts)
    return ["a cycle: " + " uses ".join(cycle)] if cycle else []


def violations(source, text):
    targets = included(source, text)
    return [f"{source} may not include {each}" for each in targets if not is_allowed(source, each)]


def main():
    for source, name in PLANTED:
        assert violations(source, f"#include {name}\n"), f"{name} in {source} goes unnoticed"
    files = [file for top in {layer.split("/")[0] for layer in MAY_USE}
             for file in (ROOT / top).rglob("*") if file.suffix in (".c", ".h", ".cl", ".cpp", ".cu")]
    found = [each for file in sorted(files)
             for each in violations(str(file.relative_to(ROOT)), file.read_text())] + cycles()
    print(*found, f"{len(files)} files, {len(found)} wrong-way includes or cycles; "
          f"all {len(PLANTED + PLANTED_CYCLES)} planted ones are caught", sep="\n")
    return 1 if found or not files else 0


if __name__ == "__main__":
    sys.exit(main())
