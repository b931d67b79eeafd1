"""--save and --load: a run that is saved and loaded in a new process does what the uninterrupted run did."""
import os
import random
import resource
import signal
import unittest

from harness import SOURCE, CommandTest, of_kind

RUNNER = """
world:define("runner", { tags = { "player" }, body = { radius = 8 }, initial = "roam", states = { roam = {
  enter = function(self) self.mem.x, self.mem.y = self:random(-140, 140), self:random(-140, 140) end,
  run = function(self) self:move_to(self.mem.x, self.mem.y, 90) return "roam" end,
} } })
for _, box in ipairs { { -176, -176, 352, 16 }, { -176, 160, 352, 16 }, { -176, -160, 16, 320 }, { 160, -160, 16, 320 },
                       { -30, -60, 20, 90 } } do
  world:wall { x = box[1], y = box[2], w = box[3], h = box[4] }
end
world:spawn("runner", { x = 100, y = 100 })
"""
ZOMBIES = RUNNER + """
for i = 1, 6 do
  world:spawn("zombie", { x = -140 + 45 * i, y = -110, params = { wait_time = 0.7, sense_radius = 70, sight = i > 3,
                                                                  grace = i % 2 * 0.4 } })
end
"""
GUARDS = RUNNER + """
world:zone { name = "hall", x = -160, y = -160, w = 320, h = 220 }
world:spawn("guard", { x = -100, y = 100, params = { leg_time = 1, speed = 90 } })
world:spawn("guard", { x = 60, y = -100, params = { turns = "random", speed = 120, charge_speed = 150 } })
world:spawn("guard", { x = 100, y = 0, params = { area = "hall" } })
"""
SHIPS = 'for i = 1, 4 do world:spawn("ship", { x = 90 * i - 220 }) end'
ROUTE = 'world:route("road", { { 0, 0 }, { 100, 0 }, { 100, 70 }, { 30, 130 } })\n'
MOBS = ROUTE + 'for i = 1, 5 do world:spawn("route_mob", { params = { route = "road", speed = 23 * i } }) end'
WAVES = ROUTE + """
world:define("director", { mem = { wave = 0 }, initial = "rest", states = {
  rest = function(self) self:wait(0.8, "rest") return "wave" end,
  wave = {
    enter = function(self)
      self.mem.wave = self.mem.wave + 1
      self.mem.left = 2 + self.mem.wave
      self:emit("wave", self.mem.wave)
    end,
    run = function(self)
      while self.mem.left > 0 do
        self:wait(0.2, "gap")
        world:spawn("route_mob", { params = { route = "road", speed = self:random(80, 160) } })
        self.mem.left = self.mem.left - 1
      end
      return "rest"
    end,
  },
} })
world:spawn("director")
"""
DUNGEON = """
world:grid { cell = 16, rows = { "############", "#..........#", "#.########.#", "#..........#", "############" } }
for _, cell in ipairs { { 2, 2 }, { 11, 2 }, { 11, 4 }, { 2, 4 } } do
  local x, y = world:cell_position(cell[1], cell[2])
  world:marker { x = x, y = y, tag = "connection" }
end
local monster = world:spawn("patroller", { name = "monster", x = 24, y = 24 })
world:define("master", { mem = { turn = 0 }, initial = "play", states = { play = function(self)
  while true do
    self:wait(0.1, "turn")
    self.mem.turn = self.mem.turn + 1
    if self.mem.turn == 4 then monster:send("stun", 10) end
    if self.mem.turn == 40 then monster:send("confuse", 8) end
    if monster:position() == 168 and not self.mem.arrived then
      self.mem.arrived = true
      self:emit("arrived", self.mem.turn)
    end
    world:broadcast("turn")
  end
end } })
world:spawn("master")
"""
END = 480
SAVES = int(os.environ.get("SKULK_TEST_SAVES", "12"))


class Resuming(CommandTest):
    def resumed(self, tick, *flags):
        self.skulk("run", "scene.lua", "--seed", 7, "--ticks", tick, "--save", "game.sav", *flags)
        records = self.trace("scene.lua", "--load", "game.sav", "--ticks", END - tick, "--poses", 1, *flags)
        self.assertEqual(records[0], {"tick": tick, "kind": "load"})
        return records[1:]

    def check(self, scene, *flags, also=()):
        self.write("scene.lua", scene)
        whole = self.trace("scene.lua", "--seed", 7, "--ticks", END, "--poses", 1, *flags)
        dice = random.Random(scene)
        eventful = sorted({r["tick"] for r in whole if r["kind"] in ("state", "emit") and 1 < r["tick"] < END})
        eves = [tick - 1 for tick in dice.sample(eventful, min(len(eventful), SAVES // 2))]
        for tick in [0, *also, *eves, *dice.sample(range(1, END), SAVES)]:
            wanted, got = [r for r in whole if r["tick"] > tick], self.resumed(tick, *flags)
            difference = next((pair for pair in zip(wanted, got) if pair[0] != pair[1]), None)
            self.assertIsNone(difference, f"saved at tick {tick}")
            self.assertEqual(len(got), len(wanted))
        return whole

    def states(self, records):
        return {record["to"] for record in of_kind(records, "state")}

    def test_zombies(self):
        self.assertLessEqual({"walk", "wait", "chase"}, self.states(self.check(ZOMBIES)))

    def test_zombies_that_navigate_along_a_wall(self):
        self.check(ZOMBIES.replace("wait_time", "navigate = true, wait_time"), also=[69])

    def test_guards(self):
        self.assertLessEqual({"march", "look", "charge"}, self.states(self.check(GUARDS)))

    def test_ships(self):
        self.assertEqual({"approach", "dodge", "coast"}, self.states(self.check(SHIPS)))

    def test_route_mobs(self):
        self.assertIn("stopped", self.states(self.check(MOBS)))

    def test_a_patroller_saved_in_a_stun_arrives_on_the_same_turn(self):
        emits = of_kind(self.check(DUNGEON, also=[25, 26, 50]), "emit")
        self.assertEqual([(record["name"], record["data"]) for record in emits], [("arrived", 20)])

    def test_no_wave_spawns_twice(self):
        waves = [record["data"] for record in of_kind(self.check(WAVES), "emit") if record["name"] == "wave"]
        self.assertEqual(waves, [1, 2, 3, 4, 5])

    def test_a_save_at_a_waves_last_kill(self):
        self.write("imps.lua", """
            world:define("imp", { initial = "s", states = { s = function(self) self:wait(0.5) self:despawn() end } })
            world:define("director", { initial = "s", states = { s = function(self)
              require("skulk.waves").run(self, { { type = "imp" }, { type = "imp", delay = 0.2 }, { type = "imp" } })
            end } })
            world:spawn("director")""")
        whole = self.trace("imps.lua", "--ticks", 200)
        self.assertEqual(len(of_kind(whole, "emit")), 3)
        for cut in (10, 32, 33, 34, 50, 81, 82):
            self.skulk("run", "imps.lua", "--ticks", cut, "--save", "imps.sav")
            rest = self.trace("imps.lua", "--ticks", 200 - cut, "--load", "imps.sav")
            self.assertEqual(*([record for record in records if record["tick"] > cut] for records in (rest, whole)))

    def test_a_crowd_at_two_doors(self):
        self.write("doors.lua", """
            for _, wall in ipairs { { -400, 388 }, { 12, 56 }, { 100, 300 } } do world:wall { x = -8, y = wall[1], w = 16, h = wall[2] } end
            world:spawn("puppet", { params = { radius = 10 } })
            world:define("walker", { params = { square = false, stands = false }, initial = "s",
              body = function(params) return params.square and { w = 14, h = 14 } or { radius = 8 } end,
              states = { s = function(self)
                while not self.params.stands and not self:navigate_to(-self.home_x, self.home_y, 90, { within = 9 }) do end
                self:emit("there")
                if self.id % 3 == 0 then self:despawn() end
              end } })
            world:spawn("walker", { y = 84, params = { stands = true } })
            for i = 0, 23 do
              world:spawn("walker", { x = (i % 2 * 2 - 1) * (50 + i // 8 * 20), y = i // 2 % 4 * 25, params = { square = i % 5 == 0 } })
            end""")
        whole = self.trace("doors.lua", "--ticks", 1500, "--poses", 50)
        self.assertEqual(len(of_kind(whole, "emit")), 25)
        for cut in range(1, 600, 37):
            self.skulk("run", "doors.lua", "--ticks", cut, "--save", "doors.sav")
            rest = self.trace("doors.lua", "--ticks", 1500 - cut, "--load", "doors.sav", "--poses", 50)
            self.assertEqual(*([record for record in records if record["tick"] > cut] for records in (rest, whole)))

    def test_the_player_with_inputs(self):
        self.check('world:wall { x = 90, y = -50, w = 9, h = 400 } world:spawn("player")',
                   "--input", "right=1@20", "--input", "down=1@100", "--input", "right=0@300", also=[19, 20, 99])


class Demos(CommandTest):
    def test_every_demo_loads_exactly(self):
        inputs = [flag for setting in ("right=1@20", "fire=1@30", "down=1@100", "right=0@200") for flag in ("--input", setting)]
        for scene in sorted((SOURCE / "demos").glob("*/scene.lua")):
            flags = ["--path", SOURCE / "scripts" / "enemies", "--poses", 20, *inputs]
            whole = self.trace(scene, "--ticks", END, *flags)
            for tick in random.Random(scene.parent.name).sample(range(END), SAVES // 3):
                with self.subTest(demo=scene.parent.name, tick=tick):
                    self.skulk("run", scene, "--ticks", tick, "--save", "game.sav", *flags)
                    resumed = self.trace(scene, "--load", "game.sav", "--ticks", END - tick, *flags)
                    self.assertEqual(resumed[1:], [record for record in whole if record["tick"] > tick])


class Scenes(CommandTest):
    LEVEL = 'for i = 1, 3 do world:spawn("zombie", { x = 50 * i, y = %d }) end'

    def setUp(self):
        super().setUp()
        for level in (1, 2):
            self.write(f"game/l{level}/scene.lua", self.LEVEL % level)
        self.skulk("run", "game/l1/scene.lua", "--ticks", 5, "--save", "game.sav")

    def loads(self, scene):
        self.assertEqual(self.trace(scene, "--load", "game.sav", "--ticks", 0)[0]["tick"], 5)

    def test_a_save_does_not_load_into_the_next_level(self):
        self.refused("run", "game/l2/scene.lua", "--load", "game.sav", says="it was made in l1/scene.lua, and this is game/l2/scene.lua")
        self.write("expansion/l1/scene.lua", self.LEVEL % 3)
        self.refused("run", "expansion/l1/scene.lua", "--load", "game.sav", says="it was made in game/l1/scene.lua")

    def test_it_loads_after_the_scene_is_rewritten_and_the_game_has_moved(self):
        self.write("game/l1/scene.lua", "world:gravity(0, 9)")
        self.loads("game/l1/scene.lua")
        (self.folder / "game").rename(self.folder / "moved")
        self.loads("moved/l1/scene.lua")
        self.refused("run", "moved/l2/scene.lua", "--load", "game.sav", says="a different scene")

    def test_a_renamed_folder_needs_a_like_scene(self):
        (self.folder / "game/l1").rename(self.folder / "first")
        self.write("first/scene.lua", self.LEVEL % 9)
        self.loads("first/scene.lua")
        self.write("first/scene.lua", "world:gravity(0, 9)")
        self.refused("run", "first/scene.lua", "--load", "game.sav", says="another folder's scene.lua")

    def test_a_save_names_no_folder(self):
        self.assertNotIn(self.folder.name.encode(), (self.folder / "game.sav").read_bytes())


class Files(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("scene.lua", SHIPS)
        self.skulk("run", "scene.lua", "--ticks", 30, "--save", "my gäme.sav")
        self.save = self.folder / "my gäme.sav"

    def test_a_run_may_save_over_what_it_loaded(self):
        self.skulk("run", "scene.lua", "--load", self.save, "--ticks", 5, "--save", self.save)
        self.assertEqual(self.trace("scene.lua", "--load", self.save, "--ticks", 0), [{"tick": 35, "kind": "load"}])

    def test_a_failed_write_leaves_the_last_save(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        before = self.save.read_bytes()
        self.refused("run", "scene.lua", "--save", self.save, says="cannot write", preexec_fn=fill_disk)
        self.assertEqual(self.save.read_bytes(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["my gäme.sav", "scene.lua"])

    def test_what_does_not_fit_is_refused(self):
        self.write("cut.sav", self.save.read_bytes()[:-3])
        self.write("other.lua", "")
        self.refused("run", "scene.lua", "--load", "cut.sav", says="cut.sav: the save is cut short")
        self.refused("run", "scene.lua", "--load", "scene.lua", says="not a Skulk save")
        self.refused("run", "scene.lua", "--load", "absent.sav", says="absent.sav")
        self.refused("run", "other.lua", "--load", self.save, says="different scene: it was made in scene.lua")
        self.refused("run", "scene.lua", "--load", self.save, "--tick-rate", 30, says="tick rate of 60")

    def test_nothing_is_overwritten_by_mistake(self):
        self.refused("run", "scene.lua", "--save", "scene.lua", says="would overwrite")
        self.refused("run", "scene.lua", "--load", self.save, "--trace", self.save, says="would overwrite")

    def test_the_first_releases_saves_of_the_demos_play_on(self):
        for game, wanted in ("showcase", "dodge"), ("defence", "stopped"), ("shooter", "coast"):
            save = SOURCE / "tests/samples/demos-1" / f"{game}.sav"
            records = self.trace(SOURCE / "demos" / game / "scene.lua", "--load", save, "--ticks", 1500)
            self.assertIn(wanted, [record["to"] for record in of_kind(records, "state")], game)

    def test_the_first_releases_waves_go_on_to_the_tick(self):
        sample = SOURCE / "tests/samples/demos-1"
        records = self.trace(sample / "waves.lua", "--load", sample / "waves.sav", "--ticks", 500)
        self.assertEqual([record["tick"] for record in of_kind(records, "spawn")], [121, 181, 336, 336, 336])

    def test_the_sample_of_each_format_still_opens(self):
        samples = sorted((SOURCE / "tests" / "samples").glob("save-*"))
        self.assertTrue(samples)
        for sample in samples:
            records = self.trace(sample / "scene.lua", "--load", sample / "tick-100.sav", "--ticks", 100)
            heard = [f"{r['tick']} {r['name']} {r.get('data', '')}".strip() for r in of_kind(records, "emit")]
            self.assertEqual(heard, (sample / "emits.txt").read_text().splitlines())


if __name__ == "__main__":
    unittest.main()
