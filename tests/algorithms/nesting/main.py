"""Calls algorithms on random nests of views, and compares all memory with a model's.

Usage: main.py COUNT [FIRST_SEED]. Each seed is one call, and one check of overlap.
LIBIMPEL is the library's path.
"""

import random
import sys

import binding as b
import row_calls  # adds its algorithms to CALLS
from calls import CALLS
from case import Case
from overlap import check_overlap


def main():
    count, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    failed = too_deep = faults = 0
    for seed in range(first, first + count):
        name = list(CALLS)[seed % len(CALLS)]
        case = Case(random.Random(seed))
        status, wrong = case.run(name, CALLS[name](case))
        faults += status == b.ERROR_FAULT
        if status == b.ERROR_LIMIT:
            too_deep += 1
        elif wrong:
            failed += 1
            print(f"seed {seed}, {name}: {wrong}", *case.texts, sep="\n    ", flush=True)
        if wrong := check_overlap(random.Random(seed)):
            failed += 1
            print(f"seed {seed}, overlap: {wrong}", flush=True)
    print(f"{count} seeds: {failed} failed, {faults} met a planted fault, "
          f"and {too_deep} were too deep for a range or an operator")
    return 1 if failed or too_deep > count / 20 + 1 else 0


if __name__ == "__main__":
    sys.exit(main())
