"""The host's check of an operator's names allows just what the devices' dialect defines."""

import re
import unittest
from pathlib import Path

from harness import main

SOURCE = Path(__file__).resolve().parents[2]
CHECK = (SOURCE / "dialect/check.c").read_text()


def words(list_name: str) -> set[str]:
    return set(re.findall(r"\w+", re.findall(rf"{list_name}\[\] =([^;]*);", CHECK)[0]))


class DialectNames(unittest.TestCase):
    def test_the_lists_agree(self) -> None:
        dialect = (SOURCE / "dialect/dialect.cl").read_text()
        defined = set(re.findall(r"#define u_(?!impel_)([a-z]\w*)", dialect))
        math = {name + suffix for name in words("math_functions") for suffix in ("", "f")}
        self.assertEqual(math, defined - words("type_words") - words("other_words"))


main()
