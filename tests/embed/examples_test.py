"""Runs the C and C++ hosts of demos/embed. The packaging tests run the Lua one."""
import os
import re
import struct
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = Path(os.environ["SKULK_EXAMPLES"])


def run(name, *arguments):
    return subprocess.run([EXAMPLES / name, *arguments], cwd=HERE.parents[1] / "demos/embed", capture_output=True,
                          text=True, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})


def colours(path):
    """How many pixels of a BMP whose rows need no padding have each (red, green, blue)."""
    data = path.read_bytes()
    [start], [bits] = struct.unpack_from("<I", data, 10), struct.unpack_from("<H", data, 28)
    return Counter(zip(*(data[start + channel::bits // 8] for channel in (2, 1, 0))))


class Examples(unittest.TestCase):
    def test_headless(self):
        done = run("headless")
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", (HERE / "account.txt").read_text()))

    def test_peers_that_roll_back_end_as_they_would_with_no_delay(self):
        endings = set()
        for delay in (0, 1, 6, 15):
            done = run("rollback", str(delay))
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            peers = re.findall(r"peer \d: (\d+) rollbacks, health (\d+), hash (\w+)\n", done.stdout)
            self.assertEqual([int(rollbacks) > 5 for rollbacks, _, _ in peers], [delay > 0] * 2)
            endings |= {(int(health), digest) for _, health, digest in peers}
        [(health, _)] = endings
        self.assertLess(health, 300)
        self.assertEqual(run("rollback", "16").returncode, 1)

    @unittest.skipUnless((EXAMPLES / "own_physics").exists(), "there is no Chipmunk2D")
    def test_zombies_in_the_hosts_space_go_round_a_wall_and_are_stopped_by_a_crate(self):
        with tempfile.TemporaryDirectory() as folder:
            recording = Path(folder, "game.skrec")
            done = run("own_physics", recording)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            replay = subprocess.run([os.environ["SKULK"], "replay", recording, "--trace", "-"], capture_output=True,
                                    text=True)
        self.assertIn("east emits attack", done.stdout)
        self.assertNotIn("west emits attack", done.stdout)
        self.assertRegex(done.stdout, r"west ends at -10[78], ")
        self.assertEqual(replay.returncode, 0, replay.stderr)
        self.assertEqual(replay.stdout.count('"attack"'), done.stdout.count("attack"))

    def test_a_missing_scene_is_named(self):
        for name in ("headless", "game"):
            if (EXAMPLES / name).exists():
                done = run(name, "nowhere.lua")
                self.assertEqual(done.returncode, 1)
                self.assertIn("nowhere.lua", done.stderr)

    @unittest.skipUnless((EXAMPLES / "game").exists(), "there is no SDL2")
    def test_in_the_game_one_sentry_strikes_the_player_while_the_other_paces(self):
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "game.bmp")
            done = run("game", "scripts/yard.lua", "240", picture)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn(int(re.fullmatch(r"health: (\d+)\n", done.stdout)[1]), range(10, 100, 10))
            pixels = colours(picture)
        chasing, pacing = (236, 88, 82), (226, 178, 84)
        for colour in (chasing, pacing):
            self.assertIn(pixels[colour], range(300, 500), "one disc of radius 12")


if __name__ == "__main__":
    unittest.main()
