"""Runs the code in the README and the tutorial, makes their edits, and checks what they say will happen."""
import re
import unittest

from harness import SOURCE, CommandTest, of_kind


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / page).read_text(encoding="utf-8"), re.M | re.S)


def versions(name, page="docs/tutorial.md"):
    """A block's first line names its file."""
    return [block for block in blocks(page, "lua") if block.startswith(f"-- {name}\n")]


def edited(text, diff):
    before, after = ("".join(line[1:] for line in diff.splitlines(True) if line[0] in marks) for marks in (" -", " +"))
    assert text.count(before) == 1, f"the text to edit is not there just once:\n{before}"
    return text.replace(before, after)


def quoted(text):
    return f"[==[{text}]==]"


GRAZER, CHARGER = versions("boar.lua")
SLOWER, RUNS_HOME, STAMPS, BACKWARD, MISSPELT, NO_COLON = blocks("docs/tutorial.md", "diff")
BOAR = edited(CHARGER, STAMPS)
REFUSAL, FAULT = (" ".join(block.split()) for block in blocks("docs/tutorial.md", "text"))
ZOMBIE = (SOURCE / "scripts/enemies/zombie.lua").read_text(encoding="utf-8")


class Tutorial(CommandTest):
    def case(self, code):
        self.write("case_test.lua", f'local t = require "skulk.test"\nt.case("as told", function()\n{code}\nend)\n')
        self.skulk("test", "case_test.lua")

    def play(self, boar, *flags, **options):
        self.write("boar.lua", boar)
        self.write("pen.lua", *versions("pen.lua"))
        return self.trace("pen.lua", "--ticks", 900, *flags, **options)

    def test_the_readmes_watchdog_bites_and_goes_home(self):
        self.write("watchdog.lua", *versions("watchdog.lua", "README.md"))
        self.case("""
            local dog, player = world:spawn("watchdog", { x = 0, y = 0 }), t.player(80, 0)
            t.run_until_emit("bite", dog)
            player:teleport(1000, 0)
            t.run(3)
            t.at(dog, 0, 0)""")

    def test_the_zombie_takes_its_edits_in_mid_chase(self):
        readme = (SOURCE / "README.md").read_text(encoding="utf-8")
        for line in SLOWER.splitlines():
            self.assertIn(f"`{line[1:].strip(' ,')}`", readme)
        self.case(f"""
            t.write("zombie.lua", {quoted(ZOMBIE)})
            local zombie = world:spawn("zombie", {{ x = 0, y = 0 }})
            t.player(90, 0)
            t.run(0.25)
            t.near(zombie:velocity(), 60, 1)
            t.write("zombie.lua", {quoted(edited(ZOMBIE, SLOWER))})
            t.run(0.25)
            t.near(zombie:velocity(), 20, 1)
            t.write("zombie.lua", {quoted(edited(ZOMBIE, RUNS_HOME))})
            t.run_until_emit("attack")
            t.run(0.1)
            t.near(zombie:velocity(), -200, 1)""".replace("zombie:velocity()", "(zombie:velocity())"))

    def test_the_first_boar_only_grazes(self):
        states = {record["to"] for record in of_kind(self.play(GRAZER, "--input", "right=1"), "state")}
        self.assertEqual(states, {"play", "graze", "rest"})

    def test_the_later_boars_gore_and_pass_their_tests(self):
        self.write("boar_test.lua", *versions("boar_test.lua"))
        for boar in CHARGER, BOAR:
            names = [emit["name"] for emit in of_kind(self.play(boar, "--input", "right=1"), "emit")]
            self.assertEqual([name for name in names if name != "view.text"][0], "gore")
            self.skulk("test", "boar_test.lua")

    def test_the_boar_keeps_its_count_through_an_edit_below_and_not_above(self):
        above = BOAR.replace("charge_speed = 240", "charge_speed = 200")
        for new, stamps, velocity in (edited(BOAR, BACKWARD), "1, 2, 3", -360), (above, "1, 2, 1, 2, 3", 320):
            self.case(f"""
                t.write("boar.lua", {quoted(BOAR)})
                local boar = world:spawn("boar", {{ x = 0, y = 0 }})
                t.player(100, 0)
                t.run_until_state(boar, "charge")
                t.run(0.75)
                t.write("boar.lua", {quoted(new)})
                t.run_until(function() return boar:velocity() ~= 0 end)
                t.near((boar:velocity()), {velocity}, 1)
                local stamps = {{}}
                for n, emit in ipairs(t.emits("view.text")) do stamps[n] = emit.data end
                t.equal(stamps, {{ {stamps} }})""")

    def test_each_boar_can_replace_the_last_in_any_state(self):
        changes = [(GRAZER, CHARGER, state) for state in ("graze", "rest")]
        changes += [(CHARGER, BOAR, state) for state in ("graze", "rest", "charge", "dazed")]
        for old, new, state in changes:
            self.case(f"""
                t.write("boar.lua", {quoted(old)})
                local boar = world:spawn("boar", {{ x = 300, y = 300 }})
                local player = t.player({400 if state in ("charge", "dazed") else 2000}, 300)
                t.run_until_state(boar, "{state}")
                t.write("boar.lua", {quoted(new)})
                t.run(1)
                if boar.state == "charge" then t.run_until_state(boar, "dazed") end
                t.ok(boar:distance_to(player) < 1800)
                player:teleport(2000, 300)
                t.run_until_state(boar, "rest")
                t.at(boar, 300, 300, 60)""")

    def test_the_errors_are_as_shown(self):
        self.write("boar.lua", edited(BOAR, MISSPELT))
        self.assertIn(REFUSAL, self.skulk("check", "boar.lua", status=1).stderr)
        faults = of_kind(self.play(edited(BOAR, NO_COLON), "--input", "right=1", status=1), "fault")
        self.assertEqual([fault["message"] for fault in faults], [FAULT])

    def test_the_whole_files_on_other_pages_run(self):
        self.write("scene.lua", *versions("scene.lua", "docs/viewer.md"))
        states = of_kind(self.trace("scene.lua", "--input", "right=1"), "state")
        self.assertIn("chase", [record["to"] for record in states])
        self.write("zombie_test.lua", "".join(blocks("docs/testing.md", "lua")))
        self.assertIn("2 passed", self.skulk("test", "zombie_test.lua").stdout)


if __name__ == "__main__":
    unittest.main()
