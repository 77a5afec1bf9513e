"""`impel tune` improves on a bad shape, and later programs use what it saved."""

import json
import os
import subprocess
import sys
import tempfile


def impel(*arguments, status=0):
    done = subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def origin():
    return json.loads(impel("info", "--json"))["tile_shapes"]


def entry(name):
    return next(line for line in impel("tune", "--list").split(",\n") if line.startswith(name))


with tempfile.TemporaryDirectory() as folder:
    os.environ["IMPEL_CACHE_DIR"] = folder
    untuned, before = origin(), entry("scan/tiny")

    # The simulator pays for each work-item, so it is faster with more elements for each. That is
    # the first change to be tried. A busy machine may hide the gain, but not five times over.
    for _ in range(5):
        report = impel("tune", "--size", "2^16", "--filter", "scan", "--seconds", "1")
        if entry("scan/tiny") != before:
            break
    assert "Round 1, step 1" in report, report
    after = entry("scan/tiny")
    assert after != before and after in report, report
    assert origin() == untuned + ", then `impel tune`"
    impel("conform", "--filter", "inclusive_scan/u32/plain")

    impel("tune", "--reset")
    assert (origin(), entry("scan/tiny")) == (untuned, before)
    impel("tune", "--filter", "nothing", status=1)
    os.environ["IMPEL_BACKEND"] = "cpu"
    impel("tune", status=1)
