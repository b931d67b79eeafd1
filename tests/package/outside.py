"""What the packaging tests share. Each works in a scratch folder, far from the checkout."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ["SKULK_BUILD"])
CMAKE = Path(os.environ["SKULK_CMAKE"])
LIBDIR = os.environ["SKULK_LIBDIR"]
VERSION = re.search(r'SKULK_VERSION "(.*)"', (SOURCE / "runtime/include/skulk/skulk.h").read_text())[1]
HAS_VIEW = any(BUILD.glob("**/libskulk_view.a"))
# What demos/embed/headless.c and host.lua print.
ACCOUNT = (SOURCE / "tests/embed/account.txt").read_text()

SPEAKER = """return { initial = "talk", states = { talk = function(self)
  while true do self:emit("%s") self:wait(0.05) end
end } }"""


def run(*command, cwd=None, **environment):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True,
                          env={**os.environ, **{key: str(value) for key, value in environment.items()}})
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(done.args)} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def build(source, folder, *options, **environment):
    """Gives what configuring printed."""
    said = run(CMAKE, "-S", source, "-B", folder, *options, **environment)
    run(CMAKE, "--build", folder, "-j", 2, **environment)
    return said


def copy_source(folder):
    for name in ("cmake", "runtime", "scripts", "demos", "docs"):
        shutil.copytree(SOURCE / name, folder / name)
    for name in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(SOURCE / name, folder)
    return folder


def needed(binary):
    return " ".join(re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", binary, LC_ALL="C")))


def symbols(*arguments):
    return set(re.findall(r"^\w+ [A-Zi] (\S+)$", run("nm", "--defined-only", *arguments), re.M))


class Outside(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="skulk-")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def check_host(self, *command, **environment):
        self.assertEqual(run(*command, SOURCE / "demos/embed/scripts/yard.lua", cwd=self.scratch, **environment), ACCOUNT)

    def check_command(self, skulk):
        """It has the bundled scripts, and follows an edit."""
        folder = self.folder()
        (folder / "scene.lua").write_text('world:spawn("puppet", { x = 0, y = 0 }) world:spawn("speaker", {})')
        (folder / "speaker.lua").write_text(SPEAKER % "before")
        seen = set()
        with subprocess.Popen([skulk, "run", "scene.lua", "--watch", "--ticks", "7200", "--trace", "-"],
                              cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            deadline = threading.Timer(120, process.kill)
            deadline.start()
            try:
                for record in map(json.loads, process.stdout):
                    fact = record["kind"], record.get("name") or record.get("type")
                    if fact == ("emit", "before") and fact not in seen:
                        (folder / "speaker.lua").write_text(SPEAKER % "after")
                    seen.add(fact)
                    if fact == ("emit", "after"):
                        break
            finally:
                deadline.cancel()
                process.kill()
        self.assertLessEqual({("spawn", "puppet"), ("emit", "before"), ("emit", "after")}, seen)
