"""Fails on an #include that goes against the layers in docs/architecture.md."""

import posixpath
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What each folder may include besides itself, the public headers and the system's.
MAY_USE = {
    "include": [],
    "base": [],
    "core": ["base"],
    "algorithms": ["core/call.h", "base"],
    "kernels": ["base"],
    "backends/defaults": ["base"],
    "backends/common": [],
    "backends/cpu": ["backends/common"],
    "backends/cuda": ["backends/common"],
    "backends/hip": ["backends/common"],
    "backends/opencl": ["backends/common"],
    "tools": [],
    "examples": [],
    "bench": [],
}
# These lie below the algorithms, so the headers that declare those are closed to them.
BELOW_THE_API = ("base", "core", "kernels", "backends")
LOW_HEADERS = {"backend.h", "task.h", "device.h", "operator.h", "type.h", "status.h"}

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


def violations(source, text):
    names = re.findall(r'^\s*#\s*include\s*["<]([^">]+)[">]', text, re.MULTILINE)
    targets = filter(None, (resolve(source, name) for name in names))
    return [f"{source} may not include {each}" for each in targets if not is_allowed(source, each)]


def main():
    for source, name in PLANTED:
        assert violations(source, f"#include {name}\n"), f"{name} in {source} goes unnoticed"
    files = [file for top in {layer.split("/")[0] for layer in MAY_USE}
             for file in (ROOT / top).rglob("*") if file.suffix in (".c", ".h", ".cl", ".cpp", ".cu")]
    found = [each for file in sorted(files)
             for each in violations(str(file.relative_to(ROOT)), file.read_text())]
    print(*found, f"{len(files)} files, {len(found)} wrong-way includes; "
          f"all {len(PLANTED)} planted ones are caught", sep="\n")
    return 1 if found or not files else 0


if __name__ == "__main__":
    sys.exit(main())
