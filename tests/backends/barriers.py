"""Fails on a kernel whose work-items can leave it anywhere but at one final barrier.

PoCL runs a work-group as loops over the code between barriers. It gets those loops wrong when a
kernel has barriers and more than one way out, and the result is wrong data with no error. So:

- no function has a `return` before a barrier, or before a call that leads to one;
- a kernel that has barriers has no `return` at all, and its last statement is `end_tile();`;
- `chain_before`, which is a barrier, is never called under a condition. The compiler would merge
  that condition with the one in `chain_announce`, which differs between work-items.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "kernels/device"
BARRIERS = {"impel_barrier", "impel_cluster_arrive", "impel_cluster_wait"}

# clang-format puts a function's braces at the start of their own lines.
FUNCTION = re.compile(r"^(\w[^;{}#]*?)\n\{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
MACRO = re.compile(r"^#define (\w+)((?:.*\\\n)*.*)", re.MULTILINE)
COMMENT = re.compile(r"//.*")
NAME = re.compile(r"\w+")
CALL = re.compile(r"(\w+)\s*\(")
RETURN = re.compile(r"\breturn\b[^;]*;")
NESTED_CHAIN = re.compile(r"^ {5,}.*\bchain_before\(", re.MULTILINE)
BRANCH = re.compile(r"^#(if|elif|else|endif)", re.MULTILINE)

WAITS = "IMPEL_FN void wait(void)\n{\n    impel_barrier();\n}\n"
PLANTED = {
    "a return before a barrier":
        "IMPEL_FN void f(void)\n{\n    if (x)\n        return;\n    impel_barrier();\n}\n",
    "a return before a call that has one":
        WAITS + "IMPEL_FN u32 f(void)\n{\n    if (x)\n        return 1;\n    wait();\n}\n",
    "a return before a macro that has one":
        "#define WAIT \\\n    impel_barrier()\nIMPEL_FN void f(void)\n{\n    if (x)\n"
        "        return;\n    WAIT;\n}\n",
    "a return in a loop that has one":
        "IMPEL_FN void f(void)\n{\n    for (;;) {\n        impel_barrier();\n        if (x)\n"
        "            return;\n    }\n}\n",
    "a return under #if, with the barrier after #endif":
        "IMPEL_FN void f(void)\n{\n#if A\n    if (x)\n        return;\n#else\n    g();\n#endif\n"
        "    impel_barrier();\n}\n",
    "a kernel that returns before its end":
        WAITS + "KERNEL(k)\n{\n    wait();\n    if (x)\n        return;\n    end_tile();\n}\n",
    "a kernel without a final barrier": WAITS + "KERNEL(k)\n{\n    if (x)\n        wait();\n}\n",
    "a chain_before that can be skipped":
        "IMPEL_FN void f(void)\n{\n    if (x)\n        g(chain_before(p));\n}\n",
    "a kernel that can skip its final barrier":
        WAITS + "KERNEL(k)\n{\n    wait();\n    if (x)\n        end_tile();\n}\n",
}


@dataclass(frozen=True)
class Function:
    name: str
    is_kernel: bool
    body: str


def functions_of(source: str) -> list[Function]:
    found = []
    for head, body in FUNCTION.findall(source):
        is_kernel = CALL.findall(head)[0].endswith("KERNEL")
        found.append(Function(NAME.findall(head)[1] if is_kernel else CALL.findall(head)[0],
                              is_kernel, body))
    return found


def names_that_wait(source: str, known: set[str]) -> set[str]:
    """Those in `known`, and the functions and macros of `source` that lead to one of them."""
    bodies = [(each.name, each.body) for each in functions_of(source) if not each.is_kernel]
    bodies += MACRO.findall(source)
    waiting = set(known)
    while more := {name for name, body in bodies if waiting & set(NAME.findall(body))} - waiting:
        waiting |= more
    return waiting


def code_after(body: str, start: int, end: int) -> str:
    """What could run after body[start:end], were that statement not there."""
    # Each enclosing loop runs again. Its first line is indented less than any since.
    again = ""
    lines = body[:start].split("\n")
    depth = len(lines[-1])
    for number in reversed(range(len(lines) - 1)):
        statement = lines[number].lstrip()
        indent = len(lines[number]) - len(statement)
        if statement and not statement.startswith("#") and indent < depth:
            depth = indent
            if re.match(r"(for|while|do|UNROLLED)\b", statement):
                again = "\n".join(lines[number:])

    # The other branches of an enclosing #if are never compiled together with it.
    first, *parts = BRANCH.split(body[end:])
    kept, nesting, skipping = [again, first], 0, False
    for directive, text in zip(parts[::2], parts[1::2]):
        if directive == "if":
            nesting += 1
        elif nesting == 0:
            skipping = directive != "endif"
        elif directive == "endif":
            nesting -= 1
        if not skipping:
            kept.append(text)
    return "\n".join(kept)


def faults_of(source: str, known: set[str]) -> list[str]:
    waiting = names_that_wait(source, known)
    faults = []
    for each in functions_of(source):
        if any(waiting & set(NAME.findall(code_after(each.body, *leave.span())))
               for leave in RETURN.finditer(each.body)):
            faults.append(f"{each.name} returns before a barrier")
        if NESTED_CHAIN.search(each.body):
            faults.append(f"{each.name} may skip chain_before")
        if each.is_kernel and waiting & set(NAME.findall(each.body)) and \
                not each.body.endswith("\n    end_tile();\n"):
            faults.append(f"kernel {each.name} has barriers, and does not end with end_tile()")
    return faults


def main() -> int:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else KERNELS
    sources = {file.name: COMMENT.sub("", file.read_text()) for file in sorted(folder.glob("*.cl"))}

    # Files without kernels are shared by the primitives, and so is chain.cl. Names in the other
    # files are private to them, and two of those may use one name for different things.
    shared = [text for name, text in sources.items()
              if name == "chain.cl" or not any(each.is_kernel for each in functions_of(text))]
    known = names_that_wait("\n".join(shared), BARRIERS)
    for fault, source in PLANTED.items():
        assert faults_of(source, known), f"{fault} goes unnoticed"

    kernels = sum(each.is_kernel for text in sources.values() for each in functions_of(text))
    declared = sum(len(re.findall(r"^\w*KERNEL\(", text, re.MULTILINE)) for text in sources.values())
    assert 0 < kernels == declared, f"only {kernels} of {declared} kernels were understood"

    found = [f"{name}: {fault}" for name, text in sources.items() for fault in faults_of(text, known)]
    print(*found, f"{kernels} kernels, {len(found)} faults; all {len(PLANTED)} planted ones are caught",
          sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
