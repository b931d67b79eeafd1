"""Drives the real window, on a private X server, with xdotool."""
import contextlib
import os
import shutil
import subprocess
import sys
import time
import unittest

from editor import Editor
from harness import PATIENCE, SKULK, WINDOWS, parse_record
from pictures import PANEL, PINK, RED, Picture, PictureTest

WIDTH, HEIGHT = 800, 500
SCENE = """
world:show("title", "Window test")
world:show("camera", { x = 0, y = 0, w = 800, h = 500 })
world:show("looks", { hero = { shape = "dot", color = "pink" } })
world:define("hero", { body = { radius = 12 }, initial = "play", states = { play = function(self)
  while true do
    self:set_velocity(100 * world:input("right"), 0)
    if world:input("action") > 0 then self:emit("jump", (self:position())) end
    self:wait_tick()
  end
end } })
world:spawn("hero", { x = 100, y = 100 })
world:spawn("crier", { x = 300, y = 200 })
"""
CRIER = """
return { body = { radius = 12 }, initial = "cry", states = { cry = function(self)
  while true do
    self:wait(0.1)
    self:emit("%s")
  end
end } }
"""


class Window(PictureTest):
    def run_in_background(self, *command, **options):
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.terminate)
        return process

    def setUp(self):
        super().setUp()
        server = self.run_in_background("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                                        f"{WIDTH}x{HEIGHT}x24", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        display = server.stdout.readline().decode().strip()
        self.assertTrue(display, "Xvfb did not start")
        self.environment = {**os.environ, "DISPLAY": f":{display}", "SDL_VIDEODRIVER": "x11"}
        # The graphics and bus libraries that SDL opens for X11 keep memory until the process ends.
        self.environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        if WINDOWS:
            self.start_wine()
        self.write("scene.lua", SCENE)
        self.write("crier.lua", CRIER % "old")

    def start_wine(self):
        """Wine keeps to the display that it started on."""
        self.environment["SDL_VIDEODRIVER"] = "windows"
        quiet = {"env": self.environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        for command in [["wineserver", "-k"], ["wineserver", "-w"], ["wineserver", "-p"], ["wineboot"]]:
            subprocess.run(command, check=False, timeout=PATIENCE, **quiet)
        self.addCleanup(subprocess.run, ["wineserver", "-k"], check=False, **quiet)

    def open(self, *args, command="play", operand="scene.lua"):
        self.write("trace.jsonl", "")
        self.seen = 0
        self.game = self.run_in_background(
            SKULK, command, operand, "--size", f"{WIDTH}x{HEIGHT}", "--trace", "trace.jsonl", "--watch", "--poses", "5",
            "--screenshot", "last.png", *args, env=self.environment, stderr=subprocess.PIPE, encoding="utf-8")
        self.window = self.find_window()
        self.xdotool("windowfocus", "--sync", self.window)

    def find_window(self):
        """A search dies of any window that closes under it, as those do on which SDL tries its renderers."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.CalledProcessError):
                return self.xdotool("search", "--onlyvisible", "--name", "Window test").split()[0]
            self.assertIsNone(self.game.poll(), "the game ended")
            time.sleep(0.1)
        self.fail("no window opened")

    def xdotool(self, *args):
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE, capture_output=True,
            text=True).stdout

    def wait_for(self, kind, test=lambda record: True, **fields):
        """The next record of that kind with those fields."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for line in (self.folder / "trace.jsonl").read_text().split("\n")[self.seen:-1]:
                self.seen += 1
                record = parse_record(line)
                if record["kind"] == kind and all(record.get(key) == fields[key] for key in fields) and test(record):
                    return record
            self.assertIsNone(self.game.poll(), "the game ended")
            time.sleep(0.02)
        self.fail(f"no {kind} record with {fields}")

    def quit(self):
        """Gives the last picture. What the command said is kept in `said`."""
        self.xdotool("keydown", "ctrl", "key", "q", "keyup", "ctrl")
        self.said = self.game.communicate(timeout=PATIENCE)[1]
        self.assertEqual(self.game.returncode, 0, self.said)
        return Picture(self.folder / "last.png")

    def test_keys_a_click_and_edits(self):
        self.open()
        self.xdotool("keydown", "d")
        self.wait_for("pose", lambda pose: pose["x"] > 110, id=1)
        self.xdotool("keyup", "d", "key", "--delay", "0", "space")
        self.assertGreater(self.wait_for("emit", name="jump")["data"], 110)

        self.xdotool("mousemove", 303, 198, "click", 1)
        self.wait_for("view", id=2)
        self.write("crier.lua", CRIER % "new")
        self.wait_for("reload", ok=True)
        self.wait_for("emit", name="new")

        self.write("crier.lua", CRIER.replace("while true do", "while do") % "newer")
        self.assertIn("crier.lua:3", self.wait_for("reload", ok=False)["message"])
        self.wait_for("emit", name="new")
        picture = self.quit()
        self.assertIn("crier.lua:3", self.said)
        self.assertTrue(picture.find(RED, (14, 200, 18, HEIGHT)), "the notice")
        self.assertEqual(picture.at(WIDTH - 8, 4), PANEL)

    def test_a_broken_file_is_mended_while_paused(self):
        self.open()
        self.xdotool("key", "p")
        tick = self.wait_for("view", paused=True)["tick"]
        self.write("crier.lua", "return {")
        self.wait_for("reload", ok=False, tick=tick)
        self.write("crier.lua", CRIER % "new")
        self.wait_for("reload", ok=True, tick=tick)
        self.assertFalse(self.quit().find(RED))

    def test_a_rewind_plays_the_same_input_with_new_code(self):
        self.open("--panels", "inspector", "--input", "up=1@5")
        self.wait_for("hash", lambda record: record["tick"] >= 30)
        self.xdotool("key", "space")
        jump = self.wait_for("emit", name="jump")
        self.wait_for("hash", lambda record: record["tick"] >= jump["tick"] + 20)
        self.xdotool("mousemove", 600, HEIGHT - 18, "mousedown", 1, "mousemove", 300, HEIGHT - 18, "mousemove", 20,
            400, "mouseup", 1)
        self.wait_for("view", tick=0, paused=True, replaying=True)

        self.write("crier.lua", CRIER % "new")
        self.xdotool("key", "p")
        self.assertLess(self.wait_for("emit", lambda emit: emit["id"] == 2, name="new")["tick"], jump["tick"])
        self.assertEqual(self.wait_for("emit", name="jump"), jump)
        end = self.wait_for("view", paused=True, replaying=False)["tick"]

        self.xdotool("key", "comma")
        self.wait_for("view", tick=end - 1, replaying=True)
        self.xdotool("key", "t")
        self.wait_for("view", paused=False, replaying=False)
        self.xdotool("key", "space")
        self.assertGreaterEqual(self.wait_for("emit", name="jump")["tick"], end)
        self.quit()

    def test_what_is_typed_changes_the_actor_and_replays(self):
        self.write("crier.lua", """return { params = { word = "old" }, body = { radius = 12 }, initial = "cry",
          on = { ask = function(self, what) self:emit(self.params.word, what.n + self.mem.deep.n) end },
          mem = { deep = { n = 0 } }, states = { cry = {}, sulk = function(self, why) self:emit("sulks", why) end } }""")
        self.open("--select", "crier", "--record", "game.skrec")
        self.wait_for("view", id=2)
        for text in ['params.word = "new, 1.5"', "mem.deep.n = 40", "send ask {n = 2}", "state sulk 'rain'"]:
            self.xdotool("key", "grave")
            self.wait_for("view", typing=True)
            self.xdotool("type", text)
            self.xdotool("key", "Return")
            self.wait_for("view", typing=None)
        self.xdotool("key", "space")
        self.wait_for("emit", name="jump")
        self.quit()
        emits = [(record["name"], record["data"])
                 for record in map(parse_record, self.skulk("replay", "game.skrec", "--trace", "-").stdout.splitlines())
                 if record["kind"] == "emit" and record["id"] == 2]
        self.assertEqual(emits, [("new, 1.5", 42), ("sulks", "rain")])

    def test_a_recording_plays_in_a_window(self):
        self.skulk("run", "scene.lua", "--ticks", 40, "--input", "right=1", "--record", "game.skrec")
        self.open("--play", command="replay", operand="game.skrec")
        self.wait_for("view", tick=40, paused=True)
        self.xdotool("key", "comma")
        self.wait_for("view", tick=39, replaying=True)
        self.assert_near(self.quit().box(PINK), (153, 88, 177, 112))

    def test_ctrl_q_quits_on_any_layout(self):
        us_q, us_a, us_x = 24, 38, 53  # X11's numbers for those places on the keyboard
        latin = [(["fr"], us_a, us_q), (["us", "dvorak"], us_x, us_q)]
        others = [] if WINDOWS else [(["ru"], us_q, us_a), (["gr"], us_q, us_a)]  # Wine guesses at their keys
        for layout, quits, does_not in others + latin:
            with self.subTest(layout):
                subprocess.run(["setxkbmap", *layout], env=self.environment, check=True)
                self.open()
                self.xdotool("keydown", "ctrl", "key", does_not, "keyup", "ctrl", "key", "space")
                self.wait_for("emit", name="jump")
                self.xdotool("keydown", "ctrl", "key", quits, "keyup", "ctrl")
                self.assertEqual(self.game.wait(PATIENCE), 0)

    def test_it_draws_and_closes_while_a_debugger_holds_it(self):
        editor = Editor(self.folder, self.environment)
        self.addCleanup(editor.close)
        self.game = editor.process
        editor.ask("initialize", adapterID="skulk")
        editor.mark("crier.lua", {"line": 5, "hitCondition": "2"})
        editor.launch(headless=False, size=f"{WIDTH}x{HEIGHT}", watch=True, screenshot="last.png")
        self.assertEqual([editor.stopped(), editor.go("stepBack")], [5, 4])
        self.xdotool("windowfocus", "--sync", self.find_window())
        self.xdotool("mousemove", 303, 198, "click", 1, "keydown", "ctrl", "key", "q", "keyup", "ctrl")
        self.assertEqual(editor.exit_code(), 0)
        self.assertRegex(editor.console, r"Ran 1\d ticks")
        self.assertEqual(Picture(self.folder / "last.png").at(WIDTH - 8, 4), PANEL)  # only a frame can take a click

    def test_a_debuggers_step_unpauses_it(self):
        editor = Editor(self.folder, self.environment)
        self.addCleanup(editor.close)
        editor.ask("initialize", adapterID="skulk")
        editor.launch(headless=False, size=f"{WIDTH}x{HEIGHT}", paused=True, ticks=3)
        editor.ask("pause", threadId=1)
        editor.stopped()
        self.assertEqual(editor.value("world:tick()"), "0")
        editor.go("next")
        self.assertEqual(editor.value("world:tick()"), "1")
        self.assertEqual(editor.finish(), 0)

    def test_the_window_resizes(self):
        self.open()
        self.xdotool("windowsize", "--sync", self.window, 400, 250, "key", "space")
        self.wait_for("emit", name="jump")
        picture = self.quit()
        self.assertEqual((picture.width, picture.height), (400, 250))
        self.assert_near(picture.box(PINK), (44, 44, 56, 56))


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("skipped: this needs Xvfb and xdotool")
        sys.exit(1 if os.environ.get("CI") else 77)
    unittest.main()
