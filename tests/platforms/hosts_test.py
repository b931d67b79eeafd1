"""usage: hosts_test.py Linux|Windows|Web

Follows the table that opens docs/embedding.md: writes a host's lines from the page into an empty folder, and runs its
command there, with the archive that `./dev dist` made."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from package_test import unpack

SOURCE = Path(__file__).resolve().parents[2]
PAGE = (SOURCE / "docs/embedding.md").read_text()
ROWS = {host: rest for host, *rest in re.findall(r"^\| ([^|]+) \| \[`([\w.]+)`\]\(#.*?\) \| `(.*?)` \|", PAGE, re.M)}
LINES = dict(re.findall(r"^### `([\w.]+)`\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S))
# The zombie starts 80 pixels from the player, and stops when their bodies touch.
CAUGHT = "chase at x = 64\n"


class Hosts:
    @classmethod
    def setUpClass(cls):
        cls.package = unpack(cls)
        cls.scratch = cls.package.parents[1]

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.scratch))

    def shell(self, command, *before, **environment):
        done = subprocess.run([*before, "sh", "-c", command], cwd=self.folder, capture_output=True, text=True, timeout=300,
                              env={**os.environ, "SKULK": str(self.package), **environment}, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def write(self, host):
        """Gives the command."""
        file, command = ROWS[host]
        self.assertLessEqual(len([line for line in LINES[file].splitlines() if line]), 15)
        (self.folder / file).write_text(LINES[file])
        return command


class Linux(Hosts, unittest.TestCase):
    def test_every_row_has_a_test(self):
        self.assertEqual({*ROWS}, {"C, C++", "LÖVE 11", "LuaJIT", "Lua 5.4", "JavaScript"})

    def test_c_and_cpp(self):
        command = self.write("C, C++")
        self.assertEqual(self.shell(command), CAUGHT)
        self.assertEqual(self.shell(command.replace("cc ", "c++ ", 1)), CAUGHT)

    def test_lua(self):
        self.assertEqual(self.shell(self.write("Lua 5.4")), CAUGHT)

    def test_luajit(self):
        self.assertEqual(self.shell(self.write("LuaJIT")), CAUGHT)

    def test_love(self):
        shutil.copy(SOURCE / "tests/love/driver.lua", self.folder / "conf.lua")
        (self.folder / "play.lua").write_text("""
            function love.mouse.getPosition() return 480, 300 end
            for _ = 1, 120 do love.update(1 / 60) end
            function love.graphics.print(state, x)
              print(("%s at x = %.0f"):format(state, x + love.graphics.getFont():getWidth(state) / 2 - 399.5))
            end
            love.draw()""")
        said = self.shell(self.write("LÖVE 11"), "xvfb-run", "-a", XDG_DATA_HOME=str(self.scratch))
        self.assertRegex(said, r"^chase at x = 6[345]\n$")


class Windows(Hosts, unittest.TestCase):
    """SKULK_LUAJIT is a luajit.exe, with its lua51.dll."""

    def test_c(self):
        self.write("C, C++")
        self.assertEqual(self.shell('x86_64-w64-mingw32-gcc chase.c -I"$SKULK/include" -L"$SKULK/lib" -lskulk && '
                                    'cp "$SKULK/bin/skulk.dll" . && wine a.exe'), CAUGHT)

    def test_luajit(self):
        self.assertEqual(self.shell(self.write("LuaJIT").replace("luajit ", 'wine "$SKULK_LUAJIT" ')), CAUGHT)

    def test_the_tests_of_the_lua_module_pass(self):
        shutil.copytree(self.package / "love", self.folder, dirs_exist_ok=True)
        for test in sorted(SOURCE.glob("tests/lua_host/*_test.lua")):
            said = self.shell(f'cd "{test.parent}" && wine "$SKULK_LUAJIT" luajit.lua "Z:{self.folder}" {test.name}')
            self.assertIn(" passed, 0 failed", said)

    def test_the_library_is_unpacked_to_a_folder_of_any_name(self):
        shutil.copytree(self.package / "love", self.folder, dirs_exist_ok=True)
        self.write("LuaJIT")
        shutil.copy(SOURCE / "tests/love/pretend.lua", self.folder)
        saves = self.folder / "Zoë 日本"
        (saves / "skulk-unpacked").mkdir(parents=True)
        (saves / "skulk-unpacked/stale.dll").touch()
        (self.folder / "saves").symlink_to(saves)
        (self.folder / "saves.txt").write_text(f"Z:{saves}")
        self.assertEqual(self.shell('wine "$SKULK_LUAJIT" -l pretend chase.lua'), CAUGHT)
        self.assertEqual([path.name for path in saves.glob("*/*")], ["skulk-Windows-x64-digest.dll"])


class Web(Hosts, unittest.TestCase):
    def test_javascript(self):
        self.assertTrue(self.shell(self.write("JavaScript"), npm_config_offline="true").endswith(CAUGHT))


if __name__ == "__main__":
    unittest.main()
