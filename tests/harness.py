"""Runs a script's unittest cases, and reports skips in the way that Meson and tools/test read."""

import unittest


def main() -> None:
    result = unittest.main(exit=False).result
    for reason in sorted({reason for _, reason in result.skipped}):
        print("skipped:", reason)
    if not result.wasSuccessful() or result.testsRun == 0:
        raise SystemExit(1)
    raise SystemExit(77 if len(result.skipped) == result.testsRun else 0)
