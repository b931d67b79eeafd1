"""usage: layers.py RUNTIME_FOLDER

Checks that includes point one way, and that the operating system and each outside library stay in their own layers."""
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each folder may include, beside itself and the public headers.
BELOW = {
    "include": set(),
    "base": set(),
    "os": {"base"},
    "physics": {"base"},
    "nav": {"physics", "base"},
    "vm": {"base"},
    "level": {"base"},
    "sim": {"nav", "physics", "base"},
    "script": {"vm", "sim", "nav", "physics", "level", "os", "base"},
    "world": {"script", "vm", "sim", "nav", "physics", "level", "os", "base"},
    "debug": {"world", "script", "vm", "os", "base"},
    "view": {"os", "base"},
    "cli": {"os", "base"},
    "module": {"os", "base"},
}
# Standard C, less the headers that reach the system: locale.h, signal.h, threads.h and time.h.
PORTABLE = (r"(assert|complex|ctype|errno|fenv|float|inttypes|iso646|limits|math|setjmp|stdalign|stdarg|stdatomic"
            r"|stdbool|stddef|stdint|stdio|stdlib|stdnoreturn|string|tgmath|uchar|wchar|wctype|emmintrin)\.h")
LUA_INSIDES = (r"(.*/)?l(api|code|ctype|debug|do|func|gc|jumptab|lex|limits|mem|object|opcodes|opnames|parser|prefix"
               r"|state|string|table|tm|undump|vm|zio)\.h")
# Any other header from outside is taken for the operating system's.
LIBRARIES = [
    ("Chipmunk", r"chipmunk/.*", {"physics"}),
    ("Lua", r"(.*/)?(lua|lauxlib|lualib|luaconf)\.h(pp)?", {"vm", "script", "world", "debug", "module"}),
    ("Lua's private headers", LUA_INSIDES, {"vm"}),
    ("SDL", r"(SDL2/)?SDL.*", {"view"}),
    ("a map's parsers", r"(expat|zstd|zstd_errors)\.h", {"level"}),
    ("Jansson", r"jansson\.h", {"level", "debug", "view"}),
    ("zlib", r"zlib\.h", {"level", "world"}),
]
INCLUDE = re.compile(r'^[ \t]*#\s*include\s*[<"]([^>"]+)[>"]', re.M)
# What stdio.h and stdlib.h offer of the system.
SYSTEM_CALL = re.compile(r"(?<![\w.>])(fopen|freopen|fdopen|fileno|open_memstream|fmemopen|popen|tmpfile|mkstemp|remove"
                         r"|rename|realpath|getenv|setenv|system)\(")


def resolve(runtime: Path, source: Path, header: str) -> Path | None:
    """The file of runtime/ that an include leads to, or None for a header from elsewhere."""
    for folder in (source.parent, runtime, runtime / "include"):
        path = Path(os.path.normpath(folder / header))
        if path.is_file() and runtime in path.parents:
            return path
    return None


def shows_lua_insides(runtime: Path, file: Path, seen: set[Path]) -> bool:
    seen.add(file)
    for header in INCLUDE.findall(file.read_text(encoding="utf-8")):
        inner = resolve(runtime, file, header)
        if inner is None and re.fullmatch(LUA_INSIDES, header):
            return True
        if inner and inner not in seen and shows_lua_insides(runtime, inner, seen):
            return True
    return False


def inside_complaint(runtime: Path, layer: str, file: Path) -> str | None:
    target, *rooms, _ = file.relative_to(runtime).parts
    if target in (layer, "include"):
        return None
    if target not in BELOW[layer]:
        return f"{layer}/ may not include {target}/"
    if target == "os" and rooms and (layer, rooms) != ("cli", ["program"]):
        return f"{layer}/ may not include os/{'/'.join(rooms)}/"
    if target == "vm" and shows_lua_insides(runtime, file, set()):
        return f"{layer}/ may not include a header that brings Lua's private ones"
    return None


def outside_complaint(layer: str, header: str) -> str | None:
    for name, pattern, layers in LIBRARIES:
        if re.fullmatch(pattern, header):
            return None if layer in layers else f"{layer}/ may not include {name}"
    if layer == "os" or re.fullmatch(PORTABLE, header):
        return None
    return f"only os/ may include the system's headers; a library needs a place in {Path(__file__).name}"


def complaint(runtime: Path, source: Path, line: str) -> str | None:
    layer = source.relative_to(runtime).parts[0]
    if include := INCLUDE.match(line):
        if layer not in BELOW:
            return f"{layer}/ is not a layer: give it a place in {Path(__file__).name}"
        file = resolve(runtime, source, include[1])
        problem = inside_complaint(runtime, layer, file) if file else outside_complaint(layer, include[1])
        return problem and f"{problem} ({include[1]})"
    call = layer != "os" and SYSTEM_CALL.search(re.sub(r'"(\\.|[^"\\])*"|/\*.*?(\*/|$)|^\s*\* .*', "", line))
    return f"only os/ may call the system ({call[1]})" if call else None


def findings(runtime: Path) -> Iterator[str]:
    for source in sorted(runtime.rglob("*.[ch]")):
        for number, line in enumerate(source.read_text(encoding="utf-8").split("\n"), 1):
            if problem := complaint(runtime, source, line):
                yield f"{os.path.relpath(source)}:{number}: {problem}"


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]).resolve())) or 0)
