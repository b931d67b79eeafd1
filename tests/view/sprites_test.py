"""Pictures, animations, telegraphs and sounds."""
import json
import os
import re
import struct
import subprocess
import unittest
import wave
import zlib

from harness import SKULK, SOURCE
from pictures import BLUE, GREEN, NIGHT, PINK, RED, YELLOW, Picture, PictureTest

STAGE = """
world:show("camera", { x = 0, y = 0, w = 400, h = 300 })
world:show("level", {})
local function doer(run, x, more)
  local states = more or {}
  states.one = run or function() end
  world:define("a" .. (x or ""), { body = { radius = 5, solid = false }, initial = "one", states = states })
  return world:spawn("a" .. (x or ""), { x = x or 100, y = 100 })
end
"""
COLOURS = [RED, GREEN, BLUE, YELLOW]
GRID = """world:show("looks", { a = { image = "strip.png", frame = { 4, 4 }, scale = 5, %s, animations = {
  one = { from = 1, to = 4 }, back = { from = 4, to = 3, loop = false }, two = { frames = { 3, 1 }, fps = 5 } } } })
"""


def png(rows):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    pixels = b"".join(b"\0" + bytes(value for colour in row for value in colour) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2 if len(rows[0][0]) == 3 else 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


class Sprites(PictureTest):
    def setUp(self):
        super().setUp()
        (self.folder / "strip.png").write_bytes(png([[colour for colour in COLOURS for _ in range(4)]] * 4))

    def frames(self, source, ticks):
        """The frame, from 1, that shows so many ticks after the first state began."""
        return [COLOURS.index(self.shoot(STAGE + source, ticks=tick + 1, size="400x300").at(100, 100)) + 1 for tick in ticks]

    def sheet(self, tag, as_hash=False, **fields):
        frames = [{"frame": {"x": 4 * n, "y": 0, "w": 4, "h": 4}, "duration": 200 if n == 1 else 100, **fields}
                  for n in range(4)]
        self.write("sheet.json", json.dumps({"frames": dict(zip("zyxw", frames)) if as_hash else frames,
            "meta": {"image": "strip.png", "frameTags": [{"name": "one", "from": 0, "to": 2, **tag}]}}))
        return 'world:show("looks", { a = { image = "sheet.json", scale = 5 } }) doer()'

    def test_a_picture_is_crisp_and_flips_or_turns(self):
        look = 'world:show("looks", { a = { image = "strip.png", scale = 5, %s } }) doer(function(self) self:face(%s) end)'
        for fields, angle, box in [("", 0, (60, 90, 80, 110)), ("", 3, (120, 90, 140, 110)),
                                   ("flips = false", 3, (60, 90, 80, 110)), ("origin = { 0, 4 }", 3, (80, 80, 100, 100))]:
            self.assertEqual(self.shoot(STAGE + look % (fields, angle)).box(RED), box)
        self.assert_near(self.shoot(STAGE + look % ("turns = true", "math.pi / 2")).box(RED), (90, 60, 110, 80))

    def test_animations_go_by_state_and_by_shown_name(self):
        self.assertEqual(self.frames(GRID % "layer = 0" + "doer()", [5, 6, 23, 24]), [1, 2, 4, 1])
        self.assertEqual(self.frames(GRID % 'states = { one = { animation = "two" } }' + "doer()", [11, 12]), [3, 1])
        shower = 'doer(function(self) self:wait(0.1) while true do self:show("animation", "back") self:wait_tick() end end)'
        self.assertEqual(self.frames(GRID % "layer = 0" + shower, [11, 12, 60]), [4, 3, 3])

    def test_an_animation_runs_on_its_actors_time(self):
        look = GRID % "layer = 0"
        self.assertEqual(self.frames(look + 'doer(function(self) self:set_time_scale("x", 0.5) end)', [11, 12]), [1, 2])
        self.assertEqual(self.frames(look + "doer(function(self) self:pause(0.5) end)", [35, 36]), [1, 2])
        interrupted = """doer(function(self) self:after(0.15, function() return "hit" end) self:wait(9) end, nil,
            { hit = { interrupts = true, run = function(self) self:wait(1) end } })"""
        self.assertEqual(self.frames(look + interrupted, [71, 72]), [2, 3])

    def test_aseprites_tags_and_times(self):
        ticks = [3, 9, 15, 21, 27, 33, 39]
        for tag, as_hash, wanted in [({"direction": "forward"}, True, [1, 2, 2, 3, 1, 2, 2]),
                                     ({"direction": "reverse", "repeat": "1"}, False, [3, 2, 2, 1, 1, 1, 1]),
                                     ({"direction": "pingpong"}, False, [1, 2, 2, 3, 2, 2, 1])]:
            self.assertEqual(self.frames(self.sheet(tag, as_hash), ticks), wanted)
        self.assertEqual(self.frames(self.sheet({"direction": "pingpong_reverse", "repeat": "2"}), [21, 45]), [1, 3])

    def test_a_sheet_that_was_saved_by_notepad(self):
        scene = self.sheet({})
        sheet = json.loads((self.folder / "sheet.json").read_text())
        self.write("sheet.json", "\ufeff" + json.dumps(sheet, indent=1).replace("\n", "\r\n"))
        self.assertEqual(self.frames(scene, [3, 9]), [1, 2])

    def test_a_trimmed_frame_keeps_its_place(self):
        scene = self.sheet({}, spriteSourceSize={"x": 6, "y": 1, "w": 4, "h": 4}, sourceSize={"w": 10, "h": 10})
        self.assertEqual(self.shoot(STAGE + scene).box(RED), (105, 80, 125, 100))

    def test_a_health_bar_sits_on_what_is_drawn(self):
        (self.folder / "tall.png").write_bytes(png([[(0, 0, 0, 0)]] * 6 + [[(*PINK, 255)]] * 14))
        picture = self.shoot(STAGE + """world:show("looks", { a = { image = "tall.png", scale = 5 } })
            doer(function(self) self:show("health", 0.9) end)""")
        self.assertEqual((picture.box(PINK)[1], picture.box(GREEN)[3]), (80, 74))

    def test_check_finds_bad_looks_with_no_window(self):
        self.write("broken.png", "no picture")
        self.write("broken.json", "{")
        self.sheet({"to": 9})
        for look, said in [('image = "gone.png"', "gone.png: it is missing"), ('image = "broken.png"', "broken.png: it is damaged"),
                           ('image = "broken.json"', "broken.json: bad JSON"), ('image = "sheet.json"', "not within its 4 frames"),
                           ('image = "strip.png", frame = { 5, 4 }', "looks.a.frame does not divide"),
                           ('image = "strip.png", animations = { x = { from = 2 } }', "looks.a.animations.x.from"),
                           ('image = "strip.png", states = { one = { animation = "x" } }', "looks.a.states.one.animation"),
                           ('color = "reed"', "looks.a.color")]:
            self.write("scene.lua", 'world:show("looks", { a = { %s } })' % look)
            result = self.skulk("check", "scene.lua", status=1, env={**os.environ, "SDL_VIDEODRIVER": "none"})
            self.assertIn(said, result.stderr)
        self.write("scene.lua", 'world:show("effects", { hit = { kind = "sound", file = "broken.png" } })')
        self.assertIn("broken.png: it is damaged, or is not a WAV", self.skulk("check", "scene.lua", status=1).stderr)
        self.write("scene.lua", GRID % 'moving = "two"')
        self.skulk("check", "scene.lua")

    def test_a_missing_picture_is_a_notice_and_a_saved_one_reloads(self):
        self.write("scene.lua", STAGE + 'world:show("looks", { a = { image = "late.png", scale = 9 } }) doer()')
        command = [SKULK, "play", "scene.lua", "--watch", "--ticks", "90", "--size", "400x300", "--screenshot", "shot.png"]
        with subprocess.Popen(command, cwd=self.folder, env={**os.environ, "SDL_VIDEODRIVER": "dummy"}, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as game:
            self.assertIn("looks.a.image cannot use late.png", game.stderr.readline())
            (self.folder / "late.png").write_bytes(png([[PINK]]))
            game.stderr.read()
        self.assertEqual(Picture(self.folder / "shot.png").at(100, 100), PINK)

    def test_a_telegraph_turns_with_its_actor_and_goes_with_its_state(self):
        scene = STAGE + """world:show("looks", { a = {}, a300 = {} })
            doer(function(self)
              self:face(math.pi / 2) self:telegraph { length = 100, width = 20, color = "white" } self:wait(0.5) return "two"
            end, nil, { two = {} })
            doer(function(self) self:telegraph { radius = 60, angle = 1, seconds = 0.25 } end, 300)"""
        points = [(100, 190), (120, 150), (100, 80), (350, 100), (300, 140)]
        marked = [[self.shoot(scene, ticks=ticks).at(*point) != NIGHT for point in points] for ticks in (15, 16, 31)]
        self.assertEqual(marked, [[True, False, False, True, False], [True] + [False] * 4, [False] * 5])

    def play_sounds(self, script, driver):
        with wave.open(str(self.folder / "beep.wav"), "wb") as beep:
            beep.setparams((1, 2, 44100, 0, "NONE", ""))
            beep.writeframes(struct.pack("<h", 10000) * 4410)
        self.write("scene.lua", STAGE + f"doer(function(self) self:wait(0.1) {script} end)")
        return self.play("scene.lua", "--watch", "--ticks", 40, "--size", "400x300", "--screenshot", "shot.png",
                         env={"SDL_AUDIODRIVER": driver, "SDL_DISKAUDIOFILE": "heard.raw"})

    def test_a_sound_has_a_volume_and_a_place(self):
        self.play_sounds('for _ = 1, 9 do self:emit("view.sound", { file = "beep.wav", volume = 0.5 }) end', "disk")
        if not (self.folder / "heard.raw").exists():
            self.skipTest("this SDL cannot write sound to a file")
        left, right = map(max, zip(*struct.iter_unpack("<hh", (self.folder / "heard.raw").read_bytes())))
        self.assert_near((left, right), (5000, 3250), slack=100)

    def test_ogg_is_heard(self):
        (self.folder / "slam.ogg").write_bytes((SOURCE / "demos/arena/art/slam.ogg").read_bytes())
        self.play_sounds('world:emit("view.sound", "slam.ogg")', "disk")
        if not (self.folder / "heard.raw").exists():
            self.skipTest("this SDL cannot write sound to a file")
        left, right = map(max, zip(*struct.iter_unpack("<hh", (self.folder / "heard.raw").read_bytes())))
        self.assertTrue(left == right > 8000, (left, right))

    def test_the_demos_have_good_looks_and_every_sound(self):
        for demo in SOURCE / "demos/arena", SOURCE / "demos/mine":
            self.skulk("check", demo)
            named = {name for script in demo.glob("*.lua") for name in re.findall(r"art/\w+\.(?:wav|ogg)", script.read_text())}
            self.assertEqual(named, {f"art/{file.name}" for file in demo.glob("art/*") if file.suffix in (".wav", ".ogg")})

    def test_with_no_audio_device_it_plays_on_and_names_a_missing_sound(self):
        said = self.play_sounds('self:emit("view.sound", "beep.wav") self:emit("view.sound", "gone.ogg")', "none").stderr
        self.assertIn("cannot use gone.ogg", said)
        self.assertNotIn("beep", said)


if __name__ == "__main__":
    unittest.main()
