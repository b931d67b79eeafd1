"""What `skulk test` and `skulk soak` say was never reached, and the soak's random input."""
import re
import unittest
from xml.etree import ElementTree

from harness import SOURCE, CommandTest, of_kind, parse_trace

DOOR = """return { on = { smash = "broken" }, initial = "shut", states = {
  shut = { on = { push = "open", kick = "open" } },
  open = function(self) self:wait(0.1) return "shut" end,
  broken = { initial = "bits", states = { bits = {} } } } }
"""
CASES = """local t = require "skulk.test"
t.case("pushed", function() world:spawn("door"):send("push") t.ticks(3) end)
t.case("shuts", function() world:spawn("door", { state = "open" }) t.run(1) end)
t.case("has props", function()
  world:define("prop", { initial = "a", states = { a = {}, b = {} } })
  t.write("made.lua", "return { initial = 'a', states = { a = {}, b = {} } }")
  world:spawn("prop") world:spawn("made") t.ticks(2)
end)
"""
MISSED = """never reached: door.broken
never taken: door.shut -> open, on kick
door: 2 of 4 states, 2 of 4 transitions
"""
TRAP = """world:spawn("player")
world:define("trap", { body = { radius = 4 }, sensors = { plate = { radius = 20, tag = "player" } }, initial = "set",
  states = { set = { on = { ["plate.enter"] = "sprung" } },
    sprung = function(self)
      repeat self:wait_tick() until world:input("disarm") > 0 and world:input("lean_x") < 0
      error("snap")
    end } })
world:spawn("trap", { x = 300, y = -200 })
"""


class Tests(CommandTest):
    def test_every_case_adds_to_it_and_each_format_stays_valid(self):
        self.write("door.lua", DOOR)
        self.write("a_test.lua", CASES)
        self.assertEqual(self.skulk("test", ".").stdout, "3 passed, 0 failed.\n")
        self.assertEqual(self.skulk("test", ".", "--coverage").stdout, MISSED + "3 passed, 0 failed.\n")
        tap = self.skulk("test", ".", "--coverage", "--tap").stdout
        self.assertTrue(tap.endswith(re.sub("(?m)^(?=.)", "# ", MISSED) + "1..3\n"), tap)
        junit = self.skulk("test", ".", "--coverage", "--junit")
        self.assertEqual((len(ElementTree.fromstring(junit.stdout)[0]), junit.stderr), (3, MISSED))

        self.write("b_test.lua", CASES.replace('"push"', '"kick"'))
        self.assertIn("door: 2 of 4 states, 3 of 4 transitions", self.skulk("test", ".", "--coverage").stdout)


class Soaks(CommandTest):
    def soak(self, scene, *args, status=1):
        return self.skulk("soak", self.write("s.lua", scene), "--seeds", "1..3", "--ticks", 900, *args, status=status)

    def test_a_transition_is_no_finding(self):
        self.write("door.lua", DOOR)
        scene = 'world:spawn("door"):send("push")'
        self.assertEqual(self.soak(scene, "--coverage").stdout, MISSED + "Soaked 3 seeds of 900 ticks: 1 finding.\n")
        self.assertIn("never taken", self.soak(scene, "--coverage", "--allow", "door.broken", status=0).stdout)
        self.assertNotIn("never", self.soak(scene, "--coverage", "--allow", "door", status=0).stdout)

    def test_each_way_of_leaving_a_state_counts_as_taken(self):
        scene = """world:define("it", { initial = "a", states = {
          a = { on = { go = "b" } },
          b = function(self) self:after(0.1, function() return "c" end) self:await("never") end,
          c = { enter = function(self) self:send("poke") end, on = { poke = function(s) s:wait(0.1) return "d" end } },
          d = function(self) self:start(function() return "e" end) self:await("never") end,
          e = { enter = function(self) self:send("hit") end, on = { hit = "flinch" } },
          flinch = { interrupts = true, run = function(self) self:wait(0.1) end } } })
          world:spawn("it"):send("go")"""
        self.assertRegex(self.soak(scene, "--coverage", status=0).stdout, r"\Ait: 6 of 6 states, (\d) of \1 transitions")

    def test_it_says_when_nobody_is_at_the_keys(self):
        idle = self.soak(TRAP)
        self.assertIn("never reached: trap.sprung", idle.stdout)
        self.assertIn("--random-input", idle.stderr)

    def test_random_input_finds_a_fault_that_replays(self):
        report = self.soak(TRAP, "--random-input").stdout
        self.assertEqual(self.soak(TRAP, "--random-input", "--jobs", 1).stdout, report)
        tick, path = re.search(r"snap\n.* at tick (\d+)\n  skulk replay (\S+)", report).groups()
        faults = of_kind(parse_trace(self.skulk("replay", path, "--trace", "-").stdout), "fault")
        self.assertEqual([fault["tick"] for fault in faults], [int(tick)])

    def test_an_input_that_is_given_is_left_alone(self):
        self.soak(TRAP, "--random-input", "--input", "disarm=0", "--stuck", 0, status=0)

    def test_it_fights_the_arena_boss_through_most_of_its_states(self):
        arena = SOURCE / "demos/arena/scene.lua"
        report = self.skulk("soak", arena, "--random-input", "--coverage", "--seeds", "3..4", "--ticks", 4200, status=1)
        reached, states = map(int, re.search(r"warden: (\d+) of (\d+) states", report.stdout).groups())
        self.assertGreater(reached, states / 2)


if __name__ == "__main__":
    unittest.main()
