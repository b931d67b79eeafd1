"""Runs a copy of ./dev on a pretend machine, whose PATH holds only programs that write down how they were called."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

DEV = Path(__file__).resolve().parents[2] / "dev"


class Dev(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="skulk dev ")
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        shutil.copy(DEV, self.root)
        for name in ("cc", "cmake", "ninja", "pkg-config", "apt-get", "dpkg-query", "sudo", "../build-play/skulk"):
            self.pretend(name)
        self.pretend("id", "echo 0")
        self.pretend("find", "echo DejaVuSans.ttf")
        for name in ("bash", "cat", "dirname", "basename", "readlink", "getconf", "env", "grep"):
            (self.root / "bin" / name).symlink_to(shutil.which(name))
        self.demo("showcase")

    def pretend(self, name, then=""):
        path = (self.root / "bin" / name).resolve()
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"{self.root}/calls"\n{then}\n')
        path.chmod(0o755)

    def demo(self, name):
        (self.root / "demos" / name).mkdir(parents=True)
        (self.root / "demos" / name / "scene.lua").touch()

    def dev(self, *arguments, status=0, **environment):
        (self.root / "calls").write_text("")
        done = subprocess.run([self.root / "dev", *arguments], cwd="/", capture_output=True, text=True,
                              env={"PATH": str(self.root / "bin"), "HOME": str(self.root), **environment})
        self.assertEqual(done.returncode, status, done.stderr)
        self.said = done.stderr
        return [line for line in (self.root / "calls").read_text().splitlines()
                if line.split()[0] in ("apt-get", "sudo", "skulk")]

    def lack(self):
        self.pretend("pkg-config", 'case $2 in jansson | sdl2 | cmocka) exit 1; esac')

    def test_play_opens_the_menu_or_else_the_showcase(self):
        self.assertEqual(self.dev("play", DISPLAY=":9"), ["skulk play demos/showcase/scene.lua --path scripts/enemies"])
        self.demo("menu")
        self.assertEqual(self.dev("play", DISPLAY=":9"), ["skulk play demos/menu/scene.lua --path scripts/enemies"])
        self.assertEqual(self.dev("play", "showcase", "--seed", "3", WAYLAND_DISPLAY="w"),
                         ["skulk play demos/showcase/scene.lua --path scripts/enemies --seed 3"])

    def test_play_with_no_display_gives_an_account(self):
        self.demo("menu")
        [call] = self.dev("play")
        self.assertRegex(call, r"^skulk run demos/showcase/scene.lua --path scripts/enemies --ticks \d+ --account$")

    def test_configuring_is_quiet_but_for_the_older_lua(self):
        self.pretend("cmake", "echo '-- Skulk: using Lua 5.4.9'")
        self.dev("play", DISPLAY=":9")
        self.assertEqual(self.said, "")
        self.pretend("cmake", "echo '-- Skulk: using Lua 5.4.7 in place of 5.4.9'")
        self.dev("play", DISPLAY=":9")
        self.assertIn("Lua 5.4.7", self.said)

    def test_a_wrong_name_gets_the_right_ones(self):
        self.assertEqual(self.dev("play", "nothing", status=2), [])
        self.assertIn("There are: showcase", self.said)
        self.dev("dance", status=2)
        self.assertIn("usage:", self.said)

    def test_only_what_is_missing_and_needed_is_installed(self):
        self.lack()
        self.assertRegex(self.dev("play")[1], r"^apt-get .* install libjansson-dev$")
        self.assertRegex(self.dev("play", DISPLAY=":9")[1], r"^apt-get .* install libjansson-dev libsdl2-dev$")
        self.assertIn("installing libjansson-dev libsdl2-dev", self.said)

    def test_sudo_is_only_for_installing(self):
        self.pretend("id", "echo 1000")
        self.assertEqual([call.split()[0] for call in self.dev("play")], ["skulk"])
        self.lack()
        self.assertEqual([call.split()[0] for call in self.dev("play")], ["sudo", "sudo", "skulk"])
        (self.root / "bin/sudo").unlink()
        self.assertEqual(self.dev("play", status=2), [])
        self.assertIn("apt-get install libjansson-dev", self.said)

    def test_a_failed_install_stops_it(self):
        self.lack()
        self.pretend("apt-get", "exit 100")
        self.assertNotIn("skulk", [call.split()[0] for call in self.dev("play", status=100)])

    def test_other_systems_are_told_what_to_install(self):
        self.lack()
        (self.root / "bin/apt-get").unlink()
        self.assertEqual(self.dev("play", status=2), [])
        self.assertIn("Jansson (on Debian: libjansson-dev)", self.said)


if __name__ == "__main__":
    unittest.main()
