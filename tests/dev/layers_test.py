"""The checks of the layering rule and of types' names find each way of breaking them."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKS = Path(__file__).resolve().parents[2] / ".ci"
LAYERS = "base os physics nav sim level vm script world view cli module".split()
HEADERS = {**{f"{layer}/a.h": "" for layer in LAYERS}, "script/deep/a.h": "", "include/skulk/skulk.h": "",
           "os/program/a.h": "", "os/posix/a.h": "", "vm/open.h": '#include <lua.h>\n#include "vm/open.h"\n',
           "vm/inner.h": '#include "vm/state.h"\n', "vm/state.h": "#include <lstate.h>\n"}


def findings(check, files):
    with tempfile.TemporaryDirectory() as runtime:
        for name, text in files.items():
            Path(runtime, name).parent.mkdir(parents=True, exist_ok=True)
            Path(runtime, name).write_text(text)
        done = subprocess.run([sys.executable, CHECKS / check, "."], cwd=runtime, capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stderr) and "Traceback" not in done.stderr, done.stderr
    return done.stderr.splitlines()


def allowed(line, folders=LAYERS):
    """Those of the folders in which a file may have this line."""
    found = findings("layers.py", {**HEADERS, **{f"{folder}/subject.c": line + "\n" for folder in folders}})
    refused = {finding.split("/subject.c:1: ")[0] for finding in found}
    assert refused <= set(folders), found
    return " ".join(folder for folder in folders if folder not in refused)


class Layers(unittest.TestCase):
    def may_include(self, cases):
        for header, layers in cases.items():
            self.assertEqual(allowed(f"#include {header}"), layers, header)

    def test_includes_point_one_way(self):
        self.may_include({
            '"base/a.h"': " ".join(LAYERS), "<skulk/skulk.h>": " ".join(LAYERS), '"a.h"': " ".join(LAYERS),
            '"os/a.h"': "os script world view cli module", '"physics/a.h"': "physics nav sim script world",
            '"nav/a.h"': "nav sim script world", "<sim/a.h>": "sim script world", '"level/a.h"': "level script world",
            '"vm/a.h"': "vm script world", '"../script/deep/a.h"': "script world", '"world/a.h"': "world",
            '"view/a.h"': "view", '"cli/a.h"': "cli", '"module/a.h"': "module"})

    def test_a_room_is_part_of_its_layer(self):
        self.assertEqual(allowed('#include "sim/a.h"', ["script/deep", "cli/deep"]), "script/deep")

    def test_public_headers_and_unknown_folders(self):
        self.assertEqual(allowed("#include <math.h>", ["include/skulk", "new"]), "include/skulk")
        self.assertEqual(allowed("#include <lua.h>", ["include/skulk"]), "")
        self.assertEqual(allowed('#include "base/a.h"', ["include/skulk"]), "")

    def test_libraries(self):
        self.may_include({"<chipmunk/chipmunk.h>": "physics", "<SDL.h>": "view", "<expat.h>": "level",
                          "<lua.h>": "vm script world module", "<lua5.4/lauxlib.h>": "vm script world module"})

    def test_the_insides_of_lua(self):
        self.may_include({"<lstate.h>": "vm", '"lobject.h"': "vm", "<lua/ltm.h>": "vm", '"vm/inner.h"': "vm",
                          '"vm/open.h"': "vm script world", "<limits.h>": " ".join(LAYERS)})

    def test_the_systems_headers(self):
        self.may_include({f"<{name}.h>": "os" for name in "unistd sys/stat pthread windows time signal locale".split()})
        self.may_include({'"os/program/a.h"': "os cli", '"os/posix/a.h"': "os"})

    def test_the_systems_calls(self):
        for line in ['FILE *file = fopen(path, "r");', 'if (getenv("HOME")) remove(path);']:
            self.assertEqual(allowed(line), "os", line)
        for line in ["sk_remove(a), list->remove(a); /* not fopen() */", 'puts("table.remove() or system()");']:
            self.assertEqual(allowed(line), " ".join(LAYERS), line)


class TypeNames(unittest.TestCase):
    def against_a_struct(self, text):
        return findings("type_names.py", {"base/a.h": "typedef struct A {\n  int x;\n} A;\n", "sim/b.c": text})

    def test_a_second_type_is_found(self):
        for text in ["typedef struct A { int y; } A;", "typedef enum { ONE, TWO } A;", "struct A { int y; };",
                     "typedef SK_ARRAY(int) A;", "typedef void (*A)(int b);", "typedef char A[SIZE];",
                     "typedef struct { struct { int y; } z; } B, *A;", "typedef struct B A;"]:
            self.assertEqual(self.against_a_struct(f"/* one\n two */\n{text}\n"),
                             ["sim/b.c:3: A already names a type, at base/a.h:1"], text)

    def test_a_mention_is_not_a_type(self):
        for text in ["typedef struct A A;", "typedef struct B { struct A *a; int A; } B;", "typedef SK_ARRAY(A) B;",
                     "typedef A (*B)(A a);", "/* typedef int A; */", 'const char *text = "typedef int A;";']:
            self.assertEqual(self.against_a_struct(text), [], text)


if __name__ == "__main__":
    unittest.main()
