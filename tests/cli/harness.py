"""Runs the skulk command, named by the variable SKULK, in a scratch folder."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SKULK = os.path.abspath(os.environ["SKULK"])
SOURCE = Path(__file__).resolve().parents[2]
WINDOWS = "SKULK_EXE" in os.environ  # the command is the Windows build, under Wine
PATIENCE = 120  # seconds; reached only when something has hung


def posix_only(need):
    """Each use is counted in tests/platforms/same_count.py."""
    return unittest.skipIf(WINDOWS, f"needs {need}")


def parse_record(line):
    def refuse(word):
        raise ValueError(f"{word} is not JSON")

    return json.loads(line, parse_constant=refuse)


def parse_trace(text):
    return [parse_record(line) for line in text.splitlines()]


def of_kind(records, kind):
    return [record for record in records if record["kind"] == kind]


def scene_running(code, count=1):
    """A scene of bodiless actors whose one state runs `code`, which starts on line 2."""
    return (
        'world:define("doer", { initial = "act", states = { act = function(self)\n'
        f'{code}\nend }} }})\nfor _ = 1, {count} do world:spawn("doer") end\n'
    )


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def skulk(self, *args, status=0, **options):
        """Runs to the end and checks the exit status. Its output must be valid UTF-8."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        result = subprocess.run([SKULK, *map(str, args)], encoding="utf-8", timeout=PATIENCE, check=False, **options)
        self.assertEqual(result.returncode, status, f"{result.stdout}\n{result.stderr}")
        return result

    def refused(self, *args, says, **options):
        """Checks for exit status 2, and a message that holds `says`."""
        result = self.skulk(*args, status=2, **options)
        self.assertIn(says, result.stderr)
        return result

    def trace(self, *args, **options):
        return parse_trace(self.skulk("run", *args, "--trace", "-", **options).stdout)

    def start(self, *args):
        """Starts the command with pipes, and makes sure that it ends with the test."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([SKULK, *map(str, args)], cwd=self.folder, encoding="utf-8", **pipes)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
