"""skulk soak."""
import os
import pty
import re
import signal
import subprocess
import unittest

from harness import SKULK, SOURCE, CommandTest, of_kind, parse_trace, posix_only


def scene_of(states, more=""):
    return (
        f'world:define("imp", {{ body = {{ radius = 4 }}, initial = "a", states = {{ {states} }} }})\n'
        f'world:spawn("imp") world:wall {{ x = 10, y = -99, w = 9, h = 198 }} {more}\n'
    )


class Soak(CommandTest):
    def soak(self, states, *args, more="", status=1):
        self.write("s.lua", scene_of(states, more))
        return self.skulk("soak", "s.lua", "--seeds", "1..20", "--ticks", 900, *args, status=status).stdout

    def test_the_bundled_enemies_are_sound(self):
        result = self.skulk("soak", SOURCE / "tests/soak/enemies.lua", "--seeds", "1..6")
        self.assertEqual((result.stdout, result.stderr), ("Soaked 6 seeds of 3600 ticks: nothing found.\n", ""))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_rare_fault_leaves_a_recording(self):
        states = 'a = function(self) self:wait(2) if self:random() < 0.2 then error("rare") end end'
        report = self.soak(states)
        self.assertEqual(self.soak(states, "--jobs", 1), report)
        faulting = [seed for seed in range(1, 21) if self.start("run", "s.lua", "--seed", seed).wait()]
        self.assertIn(f"rare\n  in {len(faulting)} seeds; first in seed {faulting[0]}, at tick 121", report)
        replay = self.skulk("replay", re.search(r"skulk replay (\S+)", report)[1], "--trace", "-")
        self.assertEqual([fault["tick"] for fault in of_kind(parse_trace(replay.stdout), "fault")], [121])

    def test_a_scene_that_fails_for_some_seeds_is_a_finding(self):
        fails = 'assert(math.random() > 0.3, "unlucky")'
        self.write("s.lua", fails)
        good = next(seed for seed in range(1, 21) if not self.start("run", "s.lua", "--seed", seed).wait())
        self.assertIn("unlucky", self.skulk("soak", "s.lua", "--seeds", f"{good}..40", "--ticks", 1, status=1).stdout)

    def test_stuck_actors(self):
        for states in [
            "a = function(self) self:set_velocity(30, 0) end",
            "a = function(self) while true do self:move_to(50, 0, 40) end end",
            'a = function(self) self:move_to(50, 0, 40) return "b" end, b = function(s) s:wait(0.3) return "a" end',
            'a = function(self) self:wait(1) return "b" end, b = function(self) self:await("never") return "a" end',
        ]:
            self.assertRegex(self.soak(states), r"\Astuck: imp #1 is stuck in .*\n.*\n.*skrec.*\nSoaked.*1 finding\.")
            self.soak(states, "--stuck", 0, status=0)

    def test_flicker(self):
        states = 'a = function(self) self:wait(T) return "b" end, b = function(self) self:wait(T) return "a" end'
        report = self.soak(states.replace("T", "0.02"))
        self.assertRegex(report, r"\Aflicker: imp #1 flickers between a and b.*\n.*\n.*\nSoaked")
        self.soak(states.replace("T", "0.02"), "--allow", "imp.b", status=0)
        self.soak(states.replace("T", "0.1"), status=0)

    def test_states_never_reached(self):
        states = 'a = function(self) return self:random() < 0.2 and "b" or nil end, b = {}, c = {}'
        self.assertEqual(self.soak(states).splitlines()[:-1], ["never reached: imp.c"])
        self.soak(states, "--allow", "imp.c", status=0)

    def test_honest_habits_are_no_finding(self):
        for states in [
            'a = function(self) while true do self:await("hit") end end',
            'a = function(self) self:wait_tick() return "a" end',
            'a = function() return "b" end, b = function(self) self:wait(0.2) return "a" end',
            "a = function(self) self:wait(12) self:move_to(50, 0, 400) end",
            'a = function(self) self:set_velocity(30, 0) self:every(1, function() self:emit("dig") end) end',
            'a = function(self) while true do self:pursue(world:find("prey"), 40) end end',
        ]:
            self.soak(states, more='world:spawn("puppet", { name = "prey", x = 60 })', status=0)

    def test_bad_input(self):
        self.write("s.lua", "")
        for seeds in ["5..1", "..3", "1...3", "x", "0..18446744073709551615"]:
            self.refused("soak", "s.lua", "--seeds", seeds, says="--seeds takes")
        self.refused("soak", "none.lua", says="no such file")
        self.assertIn("1 seed ", self.skulk("soak", "s.lua", "--seeds", 2**64 - 1).stdout)

    @posix_only("a pseudo-terminal")
    def test_a_terminal_shows_progress_and_an_interrupt_keeps_the_findings(self):
        self.write("s.lua", scene_of('a = function() error("early") end, b = {}'))
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        command = [SKULK, "soak", "s.lua", "--seeds", "1..99999999"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=theirs, text=True) as process:
            try:
                shown = b""
                while b"/99999999" not in shown:
                    shown += os.read(ours, 999)
            finally:
                process.send_signal(signal.SIGINT)
            report = process.communicate()[0]
        self.assertRegex(report, r"early\n.*\n.*skrec.*\nInterrupted after \d+ seeds?.*1 finding\.")


if __name__ == "__main__":
    unittest.main()
