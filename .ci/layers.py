"""usage: layers.py RUNTIME_FOLDER

Checks that includes point one way, and that each outside library stays in its own layers."""
import os
import re
import sys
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
    "view": set(),
    "cli": {"os", "base"},
    "module": set(),
}
LIBRARIES = [
    ("Chipmunk", r"chipmunk/.*", {"physics"}),
    ("Lua", r"(.*/)?(lua|lauxlib|lualib|luaconf)\.h(pp)?", {"vm", "script", "world", "module"}),
    ("SDL", r"(SDL2/)?SDL.*", {"view"}),
]
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def layer_of(runtime, source, header):
    """The folder of runtime/ that an include leads to, or None for a header from elsewhere."""
    for folder in (source.parent, runtime, runtime / "include"):
        path = Path(os.path.normpath(folder / header))
        if path.is_file() and runtime in path.parents:
            return path.relative_to(runtime).parts[0]
    return None


def complaint(runtime, source, header):
    layer = source.relative_to(runtime).parts[0]
    target = layer_of(runtime, source, header)
    if layer not in BELOW:
        return f"{layer}/ is not a layer: give it a place in {Path(__file__).name}"
    if target:
        return None if target in BELOW[layer] | {layer, "include"} else f"{layer}/ may not include {target}/"
    for name, pattern, layers in LIBRARIES:
        if re.fullmatch(pattern, header) and layer not in layers:
            return f"{layer}/ may not include {name}"
    return None


def findings(runtime):
    for source in sorted(runtime.rglob("*.[ch]")):
        for number, line in enumerate(source.read_text(encoding="utf-8").split("\n"), 1):
            include = INCLUDE.match(line)
            problem = include and complaint(runtime, source, include[1])
            if problem:
                yield f"{os.path.relpath(source)}:{number}: {problem} ({include[1]})"


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]).resolve())) or 0)
