"""The Markdown pages, and the programs that their samples stand for."""

import re
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", SOURCE / "CONTRIBUTING.md", SOURCE / "examples/README.md",
         *sorted(SOURCE.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
AT_FILE_SCOPE = re.compile(r"#|static |enum |struct |typedef |IMPEL_(?!TRY)")


class Sample(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(SOURCE)}:{self.line}"

    def expected_output(self) -> list[str]:
        return re.findall(r"// prints: (.*)", self.text)

    def definitions_and_statements(self) -> tuple[str, str]:
        paragraphs = self.text.split("\n\n")
        count = 0
        while count < len(paragraphs) and (AT_FILE_SCOPE.match(paragraphs[count])
                                           or paragraphs[count].startswith(" ")):
            count += 1
        return "\n\n".join(paragraphs[:count]), "\n\n".join(paragraphs[count:])


def samples(language: str | None = None) -> list[Sample]:
    found = []
    for page in PAGES:
        text = page.read_text()
        found += [Sample(page, text.count("\n", 0, block.start()) + 2, *block.groups())
                  for block in FENCED.finditer(text)]
    return [sample for sample in found if language in (None, sample.language)]
