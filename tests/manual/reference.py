"""Generates the API reference, and checks that it describes every function of the public headers."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import main
from pages import SOURCE


def exported_functions() -> set[str]:
    """The names of the functions that the public headers mark as exported."""
    headers = "".join(path.read_text() for path in SOURCE.glob("include/impel/*.h"))
    code = re.sub(r"//.*|#.*", "", headers)
    return set(re.findall(r"\bIMPEL_(?:API|CALL)\b[^;(]*\b(impel_\w+)\(", code))


def function_descriptions(reference: Path) -> dict[str, str]:
    """The text that the reference has for each function, by the function's name."""
    descriptions = {}
    for page in reference.glob("xml/*_8h.xml"):
        for function in ElementTree.parse(page).iterfind(".//memberdef[@kind='function']"):
            parts = function.findall("briefdescription") + function.findall("detaileddescription")
            text = "".join(piece for part in parts for piece in part.itertext())
            descriptions[function.findtext("name", "")] = text.strip()
    return descriptions


@unittest.skipUnless(shutil.which("doxygen"), "doxygen is not installed")
class Reference(unittest.TestCase):
    def test_every_function_is_described(self) -> None:
        reference = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([SOURCE / "tools/reference", reference], check=True)
        self.assertTrue((reference / "html/index.html").is_file())

        exported = exported_functions()
        self.assertIn("impel_sort", exported)
        descriptions = function_descriptions(reference)
        self.assertEqual(exported - descriptions.keys(), set(), "missing from the reference")
        self.assertEqual({name for name in exported if not descriptions[name]}, set(),
                         "in the reference, but with no description")


main()
