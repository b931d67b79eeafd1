"""The command's flags, panels and requests, under SDL's dummy driver."""
import os
import re
import shutil
import subprocess
import unittest

from harness import PATIENCE, SKULK, SOURCE, of_kind, parse_trace, scene_running
from pictures import GREEN, PANEL, RED, TEAL, WHITE, YELLOW, Picture, PictureTest

YARD = """
require("skulk.looks").apply()
world:grid { cell = 32, rows = { "##########", "#........#", "#........#", "#........#", "##########" } }
world:spawn("puppet", { x = 250, y = 80, tags = { "player" } })
world:spawn("zombie", { name = "zed", x = 60, y = 60 })
world:spawn("guard", { x = 150, y = 100 })
"""
LAMP = """
world:define("lamp", { body = { radius = 8 }, initial = "off", states = {
  off = function(self) self:wait(0.5) return "on" end,
  on = function(self) self:wait(0.5) return "off" end,
} })
world:spawn("lamp")
"""


COUNTER = scene_running("""while true do
  self:wait_tick()
  self.mem.n = (self.mem.n or 0) + 1
  self:emit("n" .. self.mem.n)
  if world:input("save") == self.mem.n then world:emit("play.save", "one") end
  if world:input("load") == self.mem.n then world:emit("play.load", "one") end
end""")


class Command(PictureTest):
    def test_the_trace_is_the_same_as_with_no_window(self):
        flags = ("--seed", 7, "--poses", 10, "--trace", "-")
        self.shoot(YARD, *flags, "--select", "zed", "--overlays", "all", "--panels", "all", ticks=300)
        headless = self.skulk("run", "scene.lua", "--ticks", 300, *flags).stdout
        self.assertEqual(len(of_kind(parse_trace(headless), "hash")), 30)
        self.assertEqual(self.result.stdout, headless)
        drawn = self.play("scene.lua", "--ticks", 300, "--speed", 16, "--size", "200x150", "--overlays", "all", *flags)
        self.assertEqual(drawn.stdout, headless)

    def test_with_no_scene_it_plays_the_folders(self):
        self.write("game/scene.lua", LAMP)
        for args, cwd in (["game"], "."), (["game/"], "."), ([], "game"):
            self.assertIn('"lamp"', self.play("--ticks=1", *args, "--trace", "-", cwd=self.folder / cwd).stdout)

    def test_with_no_scene_at_all_it_opens_the_menu_beside_the_command(self):
        (self.folder / "bin").mkdir()
        command = [shutil.copy(SKULK, self.folder / "bin"), "play", "--ticks", "1", "--trace", "-"]
        options = {"cwd": self.folder, "env": {**os.environ, "SDL_VIDEODRIVER": "dummy"}, "capture_output": True, "text": True}
        self.assertIn("'skulk copy showcase'", subprocess.run(command, check=False, **options).stderr)
        for demos in "demos", "share/skulk/demos":
            shutil.copytree(SOURCE / "demos/menu", self.folder / demos / "menu")
            self.assertIn('"menu"', subprocess.run(command, check=True, **options).stdout)
            shutil.rmtree(self.folder / demos)

    def test_no_display_is_a_clear_error(self):
        blind = {name: value for name, value in os.environ.items()
            if not re.match("(WAYLAND_)?DISPLAY|SDL_|XDG_", name)}
        self.refused("play", self.write("scene.lua", LAMP), says="there is no display", env=blind)

    def test_bad_flags_are_refused(self):
        self.write("scene.lua", LAMP)
        for flags, message in (
            (["--size", "800"], "--size takes WxH"),
            (["--overlays", "sensors,cones"], "--overlays has no 'cones'"),
            (["--speed", "0"], "from 1/16 to 16"),
            (["--select", "nobody"], "no actor had the name, id or type 'nobody'"),
            (["--pause-on", "on"], "--pause-on needs --select"),
            (["--select", "lamp", "--pause-on", "lit"], "lamp has no state 'lit'; it has: off on"),
            (["--font", "scene.lua"], "cannot read the font scene.lua"),
            (["--screenshot", "nowhere/shot.png"], "cannot write the screenshot nowhere/shot.png"),
            (["--screenshot", "scene.lua"], "would overwrite scene.lua"),
        ):
            with self.subTest(flags):
                self.assertIn(message, self.play("scene.lua", "--screenshot", "shot.png", *flags, status=2).stderr)
                self.assertFalse((self.folder / "shot.png").exists())

    def test_a_screenshot_replaces_only_a_screenshot_that_no_map_shows(self):
        self.shoot(LAMP, size="100x100")
        self.assertEqual(self.shoot(LAMP, size="64x64").width, 64)
        self.write("tiles.png", (SOURCE / "demos/castle/tiles.png").read_bytes())
        self.write("level.tmx", '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
                   '<imagelayer name="sky"><image source="shot.png"/></imagelayer></map>')
        for name in ["tiles.png", "./shot.png"]:
            before = (self.folder / name).read_bytes()
            for flag in ["--screenshot", "--save"]:
                said = self.play("level.tmx", "--ticks", 10**12, flag, name, status=2).stderr
                self.assertIn(f"would overwrite {name}", said)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_slot_replaces_only_a_save(self):
        self.write("scene.quick.sav", "mine")
        self.shoot(scene_running('self:wait_tick() world:emit("play.save")'))
        self.assertIn("would overwrite scene.quick.sav", self.said)
        self.assertEqual((self.folder / "scene.quick.sav").read_text(), "mine")

    def test_a_window_that_does_not_open_leaves_the_last_save(self):
        self.shoot(LAMP, "--save", "a.sav")
        before = (self.folder / "a.sav").read_bytes()
        self.play("scene.lua", "--save", "a.sav", "--size", "1", status=2)
        self.assertEqual((self.folder / "a.sav").read_bytes(), before)

    def test_it_runs_with_no_font(self):
        picture = self.shoot(YARD, "--select", "zed", env={"SKULK_FONT": "none"}, size="800x500")
        self.assertIn("there is no font", self.said)
        self.assertTrue(picture.find(GREEN))

    def test_tiny_windows(self):
        self.assertEqual(self.shoot(YARD, "--select", "zed", "--panels", "all", size="64x64").width, 64)

    def test_the_manuals_example_plays(self):
        source = re.search(r"```lua\n(.*?)```", (SOURCE / "docs/viewer.md").read_text(), re.S).group(1)
        self.assertTrue(self.shoot(source, "--input", "down=1", ticks=20).find(RED))
        self.assertNotIn("warning", self.said)


class Panels(PictureTest):
    def test_the_graph_lights_the_live_state(self):
        def lit(ticks):
            picture = self.shoot(LAMP, "--select", "lamp", ticks=ticks, size="800x500")
            self.assertEqual(picture.at(435, 495), PANEL)
            self.assertTrue(picture.find(WHITE, (0, 0, 430, 430)), "the selection's brackets")
            solid = [x for x, y in picture.find(TEAL, (430, 0, 800, 400))
                if picture.at(x, y + 20) == picture.at(x, y + 1) == TEAL]
            return sum(solid) / len(solid)

        self.assertLess(lit(10), 560)
        self.assertGreater(lit(40), 670)

    def test_pause_on_stops_at_the_very_tick(self):
        self.shoot(LAMP, "--select", "1", "--pause-on", "on", "--trace", "-", "--poses", 1, ticks=500)
        records = parse_trace(self.result.stdout)
        self.assertEqual([record["to"] for record in of_kind(records, "state")], ["off", "on"])
        self.assertEqual(records[-1]["tick"], of_kind(records, "state")[-1]["tick"])

    def test_profile_help_and_list(self):
        self.assertEqual(self.shoot(YARD, "--panels", "profile", size="800x500").at(460, 18), PANEL)
        self.assertEqual(self.shoot(YARD, "--panels", "help", size="800x600").at(400, 44), PANEL)
        self.assertEqual(self.shoot(YARD, "--panels", "inspector", size="800x500").at(435, 250), PANEL)

    def test_contacts_and_paths(self):
        scene = """
            world:show("looks", { a = { color = "pink" } })
            world:show("camera", { x = 0, y = 0, w = 400, h = 300 })
            world:show("level", {})
            world:wall { x = 120, y = 0, w = 20, h = 100 }
            world:define("a", { body = { radius = 8 }, initial = "go", states = { go = function(self)
              if self.id == 1 then self:set_velocity(60, 0) else self:move_to(350, 200, 10) end
            end } })
            world:spawn("a", { x = 105, y = 50 }) world:spawn("a", { x = 50, y = 200 })"""
        plain, overlaid = self.shoot(scene, ticks=30), self.shoot(scene, "--overlays", "contacts,paths", ticks=30)
        self.assertFalse(plain.find(YELLOW))
        self.assertTrue(overlaid.find(YELLOW, (115, 45, 125, 55)))
        self.assertNotEqual([plain.at(200, y) for y in (199, 200)], [overlaid.at(200, y) for y in (199, 200)])


class Requests(PictureTest):
    def emits(self, scene, ticks, *args):
        flags = ("--ticks", ticks, "--screenshot", "shot.png", "--size", "400x300", "--trace", "-")
        records = parse_trace(self.play(scene, *flags, *args).stdout)
        return [record["name"] for record in of_kind(records, "emit")]

    def test_open_back_and_quit(self):
        self.write("games/menu.lua", scene_running('self:wait_tick() world:emit("play.open", "one two/é.lua")'))
        self.write("games/one two/é.lua", scene_running('self:emit("inner") self:wait_tick() world:emit("play.back")'))
        self.assertEqual(self.emits("games/menu.lua", 6), ["play.open", "inner", "play.back", "play.open"])
        ending = 'world:emit("play.back") world:emit("play.quit") self:wait_tick() self:emit("late")'
        self.write("end.lua", scene_running(ending))
        self.assertEqual(self.emits("end.lua", 50), ["play.back", "play.quit"])

    def test_save_and_load(self):
        self.write("scene.lua", COUNTER)
        self.assertEqual(self.emits("scene.lua", 3, "--input", "load=1"), ["n1", "play.load", "n2"])
        self.emits("scene.lua", 9, "--input", "save=5")
        self.assertTrue((self.folder / "scene.one.sav").exists())
        self.assertEqual(self.emits("scene.lua", 4, "--input", "load=1")[:3], ["n1", "play.load", "n6"])

    def test_an_installed_game_saves_in_the_users_folder(self):
        self.write("game/scene.lua", COUNTER)
        self.folder.chmod(0o777)
        (self.folder / "game").chmod(0o555)
        self.addCleanup((self.folder / "game").chmod, 0o755)
        command = [shutil.copy(SKULK, self.folder), "play", "game/scene.lua", "--input", "save=2", "--screenshot",
            "a.png"]
        environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "XDG_DATA_HOME": str(self.folder / "data")}
        nobody = {"user": 65534} if os.geteuid() == 0 else {}  # root may write anywhere
        subprocess.run(command, cwd=self.folder, env=environment, check=True, timeout=PATIENCE, capture_output=True,
            **nobody)
        self.assertEqual([path.parts[-2:] for path in (self.folder / "data").rglob("*.sav")],
            [("game", "scene.one.sav")])

    def test_restart(self):
        self.write("scene.lua", scene_running('self:emit("begun") self:wait_tick() world:emit("play.restart")'))
        self.assertEqual(self.emits("scene.lua", 5), ["begun", "play.restart"] * 2 + ["begun"])

    def test_a_scene_that_does_not_open_leaves_this_one_playing(self):
        code = 'world:emit("play.open", "gone.lua") self:wait_tick() self:emit("still")'
        self.write("scene.lua", scene_running(code))
        self.assertEqual(self.emits("scene.lua", 5), ["play.open", "still"])
        self.assertTrue(Picture(self.folder / "shot.png").find(RED, (14, 0, 18, 300)))


if __name__ == "__main__":
    unittest.main()
