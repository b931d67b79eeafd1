"""The tools on nested states, interruptions and variants; and a fight's helpers through saves and replays."""
import re
import unittest

from harness import CommandTest, of_kind

BOSS = """return {
  initial = "calm", on = { hurt = "stagger" },
  states = {
    calm = function(self) self:wait(1) return "fight" end,
    fight = { initial = "swing", on = { lost = "calm" }, states = {
      swing = function(self) self:wait(1) return "rest" end,
      rest = function(self) self:wait(1) return "swing" end,
    } },
    flee = { initial = "run", states = { run = {}, hide = {} } },
    stagger = { interrupts = true, run = function(self) self:await("steady") end },
  },
}
"""


class Graph(CommandTest):
    def targets(self, body, before="", role="%s"):
        """The arrows out of a state that has this function, as 'to' or 'to:event'."""
        self.write("imp.lua", f"""local chance = require "skulk.chance" {before}
            return {{ initial = "a", states = {{ b = {{}}, c = {{}}, d = {{}}, ["e f"] = {{}},
              a = {role % f"function(self) {body} end"}
            }} }}""")
        arrows = re.findall(r'"a" -> "(.*)" \[label="(.*)"\]', self.skulk("graph", "imp.lua").stdout)
        return sorted(to if cause == "return" else f"{to}:{cause}" for to, cause in arrows)

    def test_choices(self):
        for body, before in [
            ("return chance.weighted { b = 3, c = 1 }", ""),
            ("return chance.weighted({\n b = f(1, 2), -- d = 1,\n ['c'] = { d = 1 },\n}, 'd'), { d = 1 }", ""),
            ("return chance.best { b = self.mem.d, c = self.mem.x == 'd' and 1 }", ""),
            ("return chance.pick { 'b', [[c]] }", ""),
            ("local next = chance.weighted {\n b = 1,\n c = 2 }\n self:emit('d') return next", ""),
            ("local odds <const> = { b = 1 } odds.c = 2 return chance.weighted(odds)", ""),
            ("local next = 'b' if self.arg then next, self.mem.x = 'c', 'd' end return next", ""),
            ("return chance.weighted(ODDS.late)", "local ODDS = { late = { b = 1, c = 1 }, d = 1 }"),
            ("return PHASES[self.mem.n] or LAST", "local PHASES, LAST = { 'b' }, 'c'"),
            ("return choose(self)", "local function choose(s) return s.arg and choose(s) or (s.mem.x and 'b' or 'c') end"),
            ("if self.arg == 'd' then return 'b' end --[[ return 'd'\n return 'd' ]] return\n'c'", ""),
            ("self:after(1, function() return 'b' end) self:start(rage, 'd')", "local function rage() return 'c' end"),
            ("local function late() return 'b' end self:every(1, late) return 'd' == self.arg or 'c'", ""),
        ]:
            with self.subTest(body):
                self.assertEqual(self.targets(body, before), ["b", "c"])

    def test_what_is_no_choice(self):
        for body in ["return self:steer { b = 1 }", "chance.weighted { b = 1 }", "return 'b' .. self.arg",
                     "local x = 'b' return self.x", "local function unused() return 'b' end", "local x = x return x"]:
            with self.subTest(body):
                self.assertEqual(self.targets(body), [])

    def test_a_timer_in_a_handler_is_not_its_event(self):
        body = "self:after(1, function() return 'b' end) return 'e f'"
        self.assertEqual(self.targets(body, role="{ on = { poke = %s } }"), ["b", "e f:poke"])

    def test_functions_on_one_line(self):
        self.write("imp.lua", "return { initial = 'a', states = { a = function() return 'b' end, "
                              "b = function() return 'a' end } }")
        self.assertEqual(re.findall(r'"(\w)" -> "(\w)"', self.skulk("graph", "imp.lua").stdout), [("a", "b"), ("b", "a")])

    def test_graphviz_has_clusters(self):
        text = self.skulk("graph", self.write("boss.lua", BOSS)).stdout
        cluster = re.search(r"subgraph cluster_2 \{(.*?)\}", text, re.S)[1]
        self.assertEqual(re.findall(r'"(\S+)" \[label', cluster), ["fight", "fight.rest", "fight.swing"])
        self.assertIn('"(start of fight)" -> "fight.swing"', cluster)
        for line in ['"fight" -> "calm" [label="lost"]', '"calm" -> "fight" ', 'label="stagger (interrupts)"']:
            self.assertIn(line, text)

    def test_a_variant_in_mermaid(self):
        self.write("boss.lua", BOSS)
        self.write("king.lua", """return { extends = "boss", states = { fight = { states = {
            rest = function(self) return self.arg and "flee" or self:inherited() end } } } }""")
        text = self.skulk("graph", "king.lua", "--mermaid").stdout
        for part in ['title: "king extends boss"', "s3 --> s5: return", "s3 --> s4: return",
                     'state "fight" as s2 {\n    state "rest" as s3\n    state "swing" as s4\n    [*] --> s4\n  }']:
            self.assertIn(part, text)
        self.assertIn('label="king extends boss"', self.skulk("graph", "king.lua").stdout)


class Check(CommandTest):
    def test_good_files(self):
        self.write("boss.lua", BOSS)
        self.write("king.lua", 'return { extends = "boss", on = { hit = "fight.rest" } }')
        self.assertEqual(self.skulk("check", ".").stdout, "Checked 2 files: 0 with errors.\n")

    def test_mistakes(self):
        self.write("boss.lua", BOSS)
        for text, pattern in [
            ('return {\n extends = "bos" }', r"bad\.lua:2:.*did you mean 'boss'"),
            ('return {\n extends = "bad" }', r"bad\.lua:2:.*back to itself"),
            ('return { extends = "boss",\n on = { hit = "rest" } }', r"bad\.lua:2:.*did you mean 'fight\.rest'"),
            (BOSS.replace('initial = "swing"', 'initial = "hide"'), r"bad\.lua:\d+:.*'hide'"),
            (BOSS.replace('initial = "calm"', 'initial = "stagger"'), r"bad\.lua:2:.*nothing to interrupt"),
        ]:
            with self.subTest(text):
                self.assertRegex(self.skulk("check", self.write("bad.lua", text), status=1).stderr, pattern)


class Soak(CommandTest):
    def soak(self, scene, *args):
        self.write("boss.lua", BOSS)
        return self.skulk("soak", self.write("s.lua", scene), "--seeds", "1..2", "--ticks", 900, *args, status=1).stdout

    def test_a_parent_speaks_for_the_states_inside_it(self):
        never = r"never reached: (.*)"
        self.assertEqual(re.findall(never, self.soak('world:spawn("boss")')), ["boss.flee", "boss.stagger"])
        scene = 'world:spawn("boss") world:spawn("boss", { state = "flee" })'
        self.assertEqual(re.findall(never, self.soak(scene)), ["boss.flee.hide", "boss.stagger"])
        self.assertEqual(re.findall(never, self.soak(scene, "--allow", "boss.flee")), ["boss.stagger"])

    def test_an_interruption_that_never_ends_is_stuck(self):
        self.assertIn("is stuck in stagger: it has awaited 'steady'", self.soak('world:spawn("boss"):send("hurt")'))


FIGHT = """local health, tokens, waves = require "skulk.health", require "skulk.tokens", require "skulk.waves"
local swings = 0
world:stand_in("bow", 0.2)
world:stand_in("swing", function(self) self:wait(0.3) swings = swings + 1 return swings end)
local thick = health.defence("thick", function(_, amount) return amount / 2 end)
world:define("slime", { params = { size = 3 }, tags = { "enemy" }, initial = "fight",
  mem = { health = health.new(1, { defence = thick }) },
  states = { fight = {
    run = function(self)
      local _ <close> = tokens.take(self, "melee", 2)
      self:perform("bow")
      self:emit("swung", select(2, self:perform("swing")))
      health.damage(self, 1)
      return "fight"
    end,
    exit = function(self)
      local size = self:alive() and 0 or self.params.size - 1
      for _ = 1, size > 0 and 2 or 0 do world:spawn("slime", { params = { size = size } }) end
    end } } })
world:define("director", { initial = "run", on = { death = function(self) self:emit("heard") end }, states = {
  run = function(self)
    health.watch(self, "enemy")
    waves.run(self, { { type = "slime", descendants = true } })
    self:emit("cleared")
  end } })
world:spawn("director")
"""


class Fight(CommandTest):
    def emits(self, *args):
        return [(emit["tick"], emit["name"], emit.get("data")) for emit in of_kind(self.trace("s.lua", *args), "emit")]

    def test_it_goes_on_from_a_save_and_replays(self):
        self.write("s.lua", FIGHT)
        whole = self.emits("--ticks", 400, "--record", "r.skrec")
        names = [name for _, name, _ in whole]
        self.assertEqual([names.count(name) for name in ("swung", "heard", "cleared")], [14, 7, 1])
        self.assertEqual(names[-1], "cleared")
        self.skulk("replay", "r.skrec")
        for edit in ["", "-- edited\n"]:
            for tick in [5, 20, 70, 135, 170]:
                with self.subTest(edit=edit, tick=tick):
                    self.write("s.lua", FIGHT)
                    self.skulk("run", "s.lua", "--ticks", tick, "--save", "a.sksave")
                    self.write("s.lua", edit + FIGHT)
                    rest = self.emits("--load", "a.sksave", "--ticks", 400 - tick)
                    self.assertEqual(rest, [emit for emit in whole if emit[0] > tick])

    def test_an_edited_stand_in_reaches_a_save(self):
        self.skulk("run", self.write("s.lua", FIGHT), "--ticks", 20, "--save", "a.sksave")
        self.write("s.lua", FIGHT.replace('"bow", 0.2', '"bow", 1'))
        self.assertEqual(self.emits("--load", "a.sksave", "--ticks", 90),
                         [(32, "swung", 1), (110, "swung", 2), (110, "died", {})])

    def test_an_edited_defence_reaches_a_save(self):
        self.skulk("run", self.write("s.lua", FIGHT), "--ticks", 20, "--save", "a.sksave")
        self.write("s.lua", FIGHT.replace("amount / 2", "amount"))
        self.assertEqual(self.emits("--load", "a.sksave", "--ticks", 12), [(32, "swung", 1), (32, "died", {})])

    def test_the_fault_says_how_to_do_without_a_host(self):
        self.write("s.lua", FIGHT.replace('world:stand_in("bow", 0.2)', ""))
        self.assertIn("world:stand_in(action, seconds)", self.skulk("run", "s.lua", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
