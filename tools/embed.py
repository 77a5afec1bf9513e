#!/usr/bin/env python3
"""Turns a text file into a C header: scan.cl becomes `static const char scan_cl[]`."""

import re
import sys
from pathlib import Path


def embed(source: Path, header: Path) -> None:
    name = re.sub(r"\W", "_", source.name)
    data = source.read_text(encoding="ascii").encode() + b"\0"
    # Numbers, because C only promises string literals of 4095 characters.
    rows = (",".join(map(str, data[at : at + 24])) for at in range(0, len(data), 24))
    body = ",\n".join(rows)
    header.write_text(f"static const char {name}[] = {{\n{body}}};\n", encoding="ascii")


if __name__ == "__main__":
    embed(Path(sys.argv[1]), Path(sys.argv[2]))
