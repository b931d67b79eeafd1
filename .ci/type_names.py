"""usage: type_names.py RUNTIME_FOLDER

Checks that no two types share a name, so that a search for one finds one thing."""
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
TAG_WITH_BODY = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
# `typedef struct A A;` only announces a type, and may be repeated.
ANNOUNCEMENT = re.compile(r"(?:struct|union)\s+(\w+)\s+\1")
POINTER_TO_FUNCTION = re.compile(r"\(\s*\*\s*(\w+)\s*\)")


def outer_text(code: str, start: int) -> str:
    """The declaration at `start`, up to its semicolon, with what is between its braces left out."""
    depth, kept = 0, []
    for character in code[start:]:
        if character == ";" and depth == 0:
            break
        depth -= character == "}"
        if depth == 0:
            kept.append(character)
        depth += character == "{"
    return "".join(kept).strip()


def typedef_names(declaration: str) -> list[str]:
    if ANNOUNCEMENT.fullmatch(declaration):
        return []
    if pointer := POINTER_TO_FUNCTION.search(declaration):
        return [pointer[1]]
    bare = re.sub(r"\[[^]]*\]|\([^()]*\)", " ", declaration)
    return re.findall(r"(\w+)\s*(?:,|$)", bare)


def types_in(text: str) -> dict[str, int]:
    """The line of each type that a file defines. A tag and a typedef of one name are one type."""
    code = NOT_CODE.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    starts = {tag[1]: tag.start() for tag in TAG_WITH_BODY.finditer(code)}
    for typedef in re.finditer(r"\btypedef\b", code):
        for name in typedef_names(outer_text(code, typedef.end())):
            starts.setdefault(name, typedef.start())
    return {name: code.count("\n", 0, start) + 1 for name, start in starts.items()}


def findings(runtime: Path) -> Iterator[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for source in sorted(runtime.rglob("*.[ch]")):
        for name, line in types_in(source.read_text(encoding="utf-8")).items():
            places[name].append(f"{os.path.relpath(source)}:{line}")
    for name, (first, *others) in places.items():
        for other in others:
            yield f"{other}: {name} already names a type, at {first}"


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]).resolve())) or 0)
