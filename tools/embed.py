#!/usr/bin/env python3
"""Turns a text file into a C array: scan.cl becomes `const char scan_cl[]`.

Usage: embed.py TEXT HEADER [SOURCE]

The array is static, and is defined in the header. With a SOURCE it is defined there instead, so
that a program has one copy however many files include the header.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path


def embed(text: Path, header: Path, source: Path | None = None) -> None:
    name = re.sub(r"\W", "_", text.name)
    data = text.read_text(encoding="ascii").encode() + b"\0"
    # Numbers, because C only promises string literals of 4095 characters.
    rows = (",".join(map(str, data[at : at + 24])) for at in range(0, len(data), 24))
    body = ",\n".join(rows)
    array = f"const char {name}[{len(data)}]"
    if source is None:
        header.write_text(f"static {array} = {{\n{body}}};\n", encoding="ascii")
    else:
        header.write_text(f"extern {array};\n", encoding="ascii")
        source.write_text(f"{array} = {{\n{body}}};\n", encoding="ascii")


if __name__ == "__main__":
    embed(*map(Path, sys.argv[1:]))
