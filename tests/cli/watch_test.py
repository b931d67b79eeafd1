"""skulk run --watch, against real files. Every wait is for a record of the trace."""
import os
import signal
import threading
import time
import unittest

from harness import PATIENCE, WINDOWS, CommandTest, of_kind, parse_record, parse_trace

FOLDER = "my game é"


def beacon(word):
    """Emits its word and a count on every tick. `word` is Lua."""
    return f"""return {{ mem = {{ count = 0 }}, initial = "shine", states = {{ shine = function(self)
  while true do
    self.mem.count = self.mem.count + 1
    self:emit({word}, self.mem.count)
    self:wait_tick()
  end
end }} }}
"""


class Watch(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(f"{FOLDER}/scene.lua", 'world:spawn("beacon")')
        self.file = self.folder / self.write(f"{FOLDER}/beacon.lua", beacon('"v0"'))
        self.records = []

    def replace(self, name, text):
        os.replace(self.folder / self.write("saving.tmp", text), self.folder / FOLDER / name)

    def watch(self, *flags, word="v0"):
        self.process = self.start("run", f"{FOLDER}/scene.lua", "--watch", "--trace", "-", *flags)
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.until(kind="emit", name=word)

    def until(self, **wanted):
        for line in self.process.stdout:
            self.records.append(parse_record(line))
            if wanted.items() <= self.records[-1].items():
                return self.records[-1]
        return self.fail(f"the trace ended without {wanted}: {self.records[-3:]}\n{self.process.stderr.read()}")

    def pass_ticks(self, count):
        """Lets the game run on, so that it sees the files as they are now."""
        until = time.monotonic() + count / 60
        while time.monotonic() < until or count > 0:
            self.until(kind="emit")
            count -= 1

    def stop(self, status=0, how=signal.SIGINT):
        self.process.send_signal(how)
        self.records += parse_trace(self.process.stdout.read())
        errors = self.process.stderr.read()
        self.assertEqual(self.process.wait(), status, errors)
        return errors

    def takes_over(self, word):
        """The new code runs, in the same actor, and its count has neither started again nor skipped."""
        self.until(kind="emit", name=word)
        reload = of_kind(self.records, "reload")[-1]
        self.assertTrue(reload["ok"], reload)
        self.assertEqual(len(of_kind(self.records, "spawn")), 1)
        counts = [record["data"] for record in of_kind(self.records, "emit")]
        self.assertEqual(counts, list(range(1, len(counts) + 1)))
        return reload

    def test_saved_in_place(self):
        self.watch()
        with open(self.file, "r+", encoding="utf-8") as file:
            file.write(beacon('"v1"'))
        self.assertEqual(self.takes_over("v1")["file"], f"{FOLDER}/beacon.lua")
        self.assertIn("beacon.lua", self.stop())

    def test_written_and_renamed(self):
        self.watch()
        for word in ["v1", "v2"]:
            self.replace("beacon.lua", beacon(f'"{word}"'))
            self.takes_over(word)

    def test_truncated_then_written(self):
        self.watch()
        with open(self.file, "w", encoding="utf-8") as file:
            self.pass_ticks(10)
            file.write(beacon('"v1"'))
        self.takes_over("v1")
        self.stop()

    def test_saved_twice_with_one_size_and_time(self):
        self.watch()
        second = int(time.time())
        for word in ["v1", "v2", "v3"]:
            self.file.write_text(beacon(f'"{word}"'))
            os.utime(self.file, (second, second))
            self.takes_over(word)

    def test_briefly_missing(self):
        self.watch()
        self.file.rename(self.folder / "beacon.lua~")
        self.pass_ticks(10)
        self.file.write_text(beacon('"v1"'))
        self.takes_over("v1")
        self.stop()

    def test_saved_with_a_bom_and_crlf(self):
        self.watch()
        self.file.write_bytes(("\ufeff" + beacon('"né"').replace("\n", "\r\n")).encode())
        self.takes_over("né")

    def test_a_save_with_no_change_reloads_nothing(self):
        self.watch()
        self.replace("beacon.lua", beacon('"v0"'))
        self.pass_ticks(20)
        self.assertEqual(of_kind(self.records, "reload"), [])

    def test_a_required_helper(self):
        self.write("lib/voice.lua", 'return function() return "v0" end')
        self.file.write_text('local voice = require "voice"\n' + beacon("voice()"))
        self.watch("--path", "lib")
        self.write("lib/voice.lua", 'return function() return "v1" end')
        self.assertEqual(self.takes_over("v1")["file"], "lib/voice.lua")

    def test_a_broken_save_is_reported_once_and_the_old_code_plays_on(self):
        self.watch()
        self.replace("beacon.lua", "\n\nreturn {{")
        refusal = self.until(kind="reload", ok=False)
        self.assertEqual((refusal["file"], refusal["line"]), (f"{FOLDER}/beacon.lua", 3))
        self.pass_ticks(15)
        self.assertEqual(self.records[-1]["name"], "v0")
        self.assertEqual(of_kind(self.records, "reload"), [refusal])
        self.file.write_text(beacon('"v1"'))
        self.takes_over("v1")
        self.assertEqual(self.stop().count("beacon.lua:3:"), 1)

    def test_the_status_says_whether_a_fault_was_mended(self):
        self.watch()
        self.file.write_text(beacon('error("oops")'))
        self.until(kind="fault")
        self.stop(status=1)

        self.file.write_text(beacon('self.mem.count < 3 and "v0" or error("oops")'))
        self.watch()
        self.until(kind="fault")
        self.file.write_text(beacon('"v1"'))
        self.until(kind="emit", name="v1")
        self.stop(status=0)

    def test_a_changed_scene_restarts_the_world_and_its_inputs(self):
        self.file.write_text(beacon('world:input("on") == 1 and "on" or "off"'))
        self.watch("--input", "on=1@3", word="on")
        self.replace("scene.lua", 'world:spawn("beacon", { name = "new" })')
        self.until(kind="restart")
        start = len(self.records)
        self.assertTrue(self.until(kind="reload")["ok"])
        self.until(kind="emit", name="on", actor="new")
        self.assertEqual(
            [(record["tick"], record.get("name", record["kind"])) for record in self.records[start:]],
            [(0, "spawn"), (0, "reload"), (1, "state"), (1, "off"), (2, "off"), (3, "on")],
        )

    def test_ticks_counts_steps_across_a_restart(self):
        self.watch("--ticks", 1500, "--tick-rate", 1000)
        self.replace("scene.lua", 'world:spawn("beacon") -- new')
        self.records += parse_trace(self.process.stdout.read())
        if not of_kind(self.records, "restart"):
            self.skipTest("this machine was too busy to save the scene in time")
        self.assertEqual(len(of_kind(self.records, "emit")), 1500)

    def test_a_signal_ends_the_run_cleanly(self):
        for how in [signal.SIGINT] if WINDOWS else [signal.SIGINT, signal.SIGTERM]:
            self.watch("--stats")
            self.stop(how=how)
            last_emit, stats = self.records[-2:]
            self.assertEqual((stats["kind"], stats["tick"]), ("stats", last_emit["tick"]))

    def test_it_runs_no_faster_than_real_time(self):
        start = time.monotonic()
        self.skulk("run", f"{FOLDER}/scene.lua", "--watch", "--ticks", 30)
        self.assertGreaterEqual(time.monotonic() - start, 0.5)

    def test_a_recording_with_refused_saves_replays_exactly(self):
        self.watch("--record", "a.skrec")
        for name in "beacon.lua", "scene.lua":
            self.replace(name, "return {")
            self.until(kind="reload", ok=False)
            self.until(kind="emit")
        self.stop()
        self.assertIn("every hash matches", self.skulk("replay", "a.skrec").stdout)


if __name__ == "__main__":
    unittest.main()
