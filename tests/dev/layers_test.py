"""The check of the layering rule finds each way of breaking it."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / ".ci/layers.py"


def passes(layer, include):
    with tempfile.TemporaryDirectory() as runtime:
        files = {"base/a.h": "", "sim/a.h": "", "script/deep/a.h": "", "include/skulk/skulk.h": "",
                 f"{layer}/subject.c": f"#include {include}\n"}
        for name, text in files.items():
            Path(runtime, name).parent.mkdir(parents=True, exist_ok=True)
            Path(runtime, name).write_text(text)
        done = subprocess.run([sys.executable, CHECK, runtime], capture_output=True, text=True)
    assert done.returncode == 0 or f"{layer}/subject.c:1: " in done.stderr, done.stderr
    return done.returncode == 0


class Layers(unittest.TestCase):
    def test_allowed(self):
        for case in [("sim", '"base/a.h"'), ("script/deep", '"sim/a.h"'), ("cli", "<skulk/skulk.h>"),
                     ("physics", "<chipmunk/chipmunk.h>"), ("script", "<lua.h>"), ("sim", '"a.h"')]:
            self.assertTrue(passes(*case), case)

    def test_refused(self):
        for case in [("base", '"sim/a.h"'), ("level", "<sim/a.h>"), ("sim", '"../script/deep/a.h"'), ("sim", "<lua.h>"),
                     ("sim", "<lua5.4/lauxlib.h>"), ("sim", "<chipmunk/chipmunk.h>"), ("view", '"base/a.h"'),
                     ("cli", '"../sim/a.h"'), ("world", "<SDL.h>"), ("include/skulk", "<lua.h>"), ("new", "<math.h>")]:
            self.assertFalse(passes(*case), case)


if __name__ == "__main__":
    unittest.main()
