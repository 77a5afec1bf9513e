#!/usr/bin/env python3
"""Ends a run of tools/test: what was skipped and why, what failed, and the totals.

Usage: summarize.py MESON_JSON_LOG SKIPPED_AT_SETUP
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path


def main(log: Path, skipped_at_setup: Path) -> int:
    tests = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    skips: dict[str, list[str]] = defaultdict(list)
    passed, failed = 0, []
    for test in tests:
        name = test["name"].split(" / ")[-1]
        output = test.get("stdout", "") + test.get("stderr", "")
        reasons = re.findall(r"^(?:skipped:|\[SKIP\] \S+) (.*)", output, re.MULTILINE)
        reasons += [f"{count} of its cases" for count in re.findall(r"\b([1-9]\d*) skipped", output)]
        if test["result"] == "OK":
            passed += 1
        elif test["result"] == "SKIP":
            reasons = reasons or ["no reason given"]
        else:
            failed.append(name)
        for reason in reasons:
            skips[reason].append(name)

    print(skipped_at_setup.read_text(), end="")
    for reason, names in skips.items():
        print(f"skipped: {reason} ({', '.join(names) if len(names) < 4 else f'{len(names)} tests'})")
    for name in failed:
        print("failed:", name)
    print(f"{passed} passed, {len(failed)} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
