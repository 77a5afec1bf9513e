"""Writes the differential test's operators from the dialect's list: one source file for each form.

Usage: generate.py LIST_NAMES OUTPUT..., where each output is named after its form. forms.h
describes what the files define.
"""

import json
import subprocess
import sys
from pathlib import Path

from cases import REFUSALS, Row, Use, every_use

# An operator's text has a limit, and compilers slow down on very long functions.
USES_IN_A_BATCH = 160

C_HEADERS = ["arpa/inet.h", "assert.h", "byteswap.h", "ctype.h", "endian.h", "errno.h", "float.h",
             "iso646.h", "limits.h", "math.h", "stdalign.h", "stddef.h", "stdio.h", "stdlib.h", "string.h"]
HEADERS = {
    "c": C_HEADERS,
    "text": C_HEADERS,
    "tgmath": ["tgmath.h"],
    "cpp": [*C_HEADERS, "algorithm", "cctype", "cstdint", "cstring", "limits"],
    "cpp_using": ["cmath", "cstdlib"],
}
# <cmath> alone leaves the plain names as they are in C. These lines then overload just a few.
PREAMBLES = {"cpp_using": "using std::exp;\nusing std::floor;\nusing std::pow;\nusing std::sin;\nusing std::frexp;\n"}

FIELDS = ("const double x = s.x, y = s.y, z = s.z; const float a = s.a, b = s.b, c = s.c;\n"
          "const int i = s.i, j = s.j; const long l = s.l, m = s.m;\n"
          "IMPEL_GLOBAL cell *const at = cells + row;\n")


def batch_body(uses: list[Use]) -> str:
    # An operator with a loop is compiled once in its kernel, and any other once for each of the
    # elements that a work-item holds.
    lines = [f"{{ do {{ {FIELDS}IMPEL_GLOBAL outcome *const out = outcomes + row * {len(uses)};"]
    for place, use in enumerate(uses):
        size = f"out[{place}].size = sizeof({use.value});" if use.has_size else ""
        member = "real" if use.is_real else "integer"
        lines.append(f"{{ {use.before} out[{place}].{member} = {use.value}; {size} }}")
    return "\n".join([*lines, "} while (0); }"])


def batch_source(form: str, name: str, uses: list[Use]) -> tuple[str, str]:
    """The definitions for a batch, and its entry in the form's table."""
    body = batch_body(uses)
    table = "".join(f"{{{json.dumps(f'{use.before} {use.value}'.strip())}, {int(use.is_exact)}}},\n"
                    for use in uses)
    source = (f"static const use {name}_uses[] = {{\n{table}}};\n"
              f"static void {name}_on_the_host(sample s, uint32_t row, cell *cells, outcome *outcomes)\n{body}\n")
    if form != "text":
        source += (f"IMPEL_ACTION({name}, (sample, s), (uint32_t, row), IMPEL_WRITES(cell, cells),\n"
                   f"IMPEL_WRITES(outcome, outcomes), {body});\n")
    return source, f"{{{name}_uses, {len(uses)}, {name}_on_the_host, {operator(form, name, body)}}}"


def refusal_source(form: str, name: str, refused: str, body: str) -> tuple[str, str]:
    source = f"IMPEL_MAP({name}, int64_t, (sample, s), {body});\n" if form != "text" else ""
    return source, f'{{"{refused}", {operator(form, name, body)}}}'


def operator(form: str, name: str, body: str) -> str:
    return f"NULL, {json.dumps(body)}" if form == "text" else f"&impel__op_{name}, NULL"


def form_source(form: str, every: list[Use]) -> str:
    uses = [use for use in every if form in use.forms]
    batches = [batch_source(form, f"batch_{start}", uses[start:start + USES_IN_A_BATCH])
               for start in range(0, len(uses), USES_IN_A_BATCH)]
    refusals = [refusal_source(form, f"refusal_{place}", name, f"{{ {body} }}")
                for place, (name, body, forms) in enumerate(REFUSALS) if form in forms]
    return "".join([
        "// Written by tests/dialect/generate.py.\n",
        *(f"#include <{header}>\n" for header in HEADERS[form]),
        '#include "tests/dialect/forms.h"\n',
        PREAMBLES.get(form, ""),
        *(source for source, _ in batches + refusals),
        "static const batch batches[] = {\n", *(entry + ",\n" for _, entry in batches), "};\n",
        "static const refusal refusals[] = {\n", *(entry + ",\n" for _, entry in refusals), "{NULL}};\n",
        f'const form form_{form} = {{"{form}", batches, {len(batches)}, refusals, {len(refusals)}}};\n',
    ])


def main() -> None:
    lister, *outputs = sys.argv[1:]
    lines = subprocess.check_output([Path(lister).resolve()], text=True).splitlines()
    rows = {row.name: row for row in (Row(*line.split("\t")) for line in lines)}
    if len(rows) != len(lines):
        raise SystemExit("dialect/names.c lists a name twice")
    uses = every_use(rows)
    for output in map(Path, outputs):
        output.write_text(form_source(output.stem, uses))


if __name__ == "__main__":
    main()
