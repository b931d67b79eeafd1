"""skulk run: its records, flags and exit statuses."""
import os
import shutil
import subprocess
import unittest

from harness import PATIENCE, CommandTest, of_kind, parse_trace, scene_running

WALKER = """return {
  params = { speed = 60 },
  body = { radius = 4 },
  initial = "walk",
  states = {
    walk = function(self)
      self:set_velocity(self.params.speed, 0)
      self:show("bank", 0.5)
      self:wait(3 * world:dt())
      return "leave"
    end,
    leave = function(self)
      self:emit("bye", "né")
      self:wait_tick()
      self:despawn()
    end,
  },
}
"""
YARD = """world:spawn("walker", { name = "ann", x = 10, y = 20 })
world:define("crate", { body = { radius = 4, type = "static" } })
world:spawn("crate", { x = 100, y = 100 })
"""
CROWD = """world:define("mob", { body = { radius = 8 }, mem = {}, initial = "roam", states = { roam = function(self)
  self.mem[tostring(self:random())] = ("a" < "B") and 1 or 2
  self:move_to(self:random(0, 100), self:random(0, 100), 90)
  self:wait(math.random() / 4)
  return "roam"
end } })
for i = 1, 20 do world:spawn("mob", { x = i % 5 * 20, y = i // 5 * 20 }) end
"""


class Records(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("walker.lua", WALKER)
        self.write("yard.lua", YARD)

    def test_a_whole_life(self):
        ann = {"id": 1, "actor": "ann"}
        self.assertEqual(self.trace("yard.lua", "--ticks", 10), [
            {"tick": 0, "kind": "spawn", **ann, "type": "walker"},
            {"tick": 0, "kind": "spawn", "id": 2, "type": "crate"},
            {"tick": 1, "kind": "state", **ann, "to": "walk", "cause": "spawn"},
            {"tick": 4, "kind": "state", **ann, "from": "walk", "to": "leave", "cause": "return"},
            {"tick": 4, "kind": "emit", **ann, "name": "bye", "data": "né"},
            {"tick": 5, "kind": "despawn", **ann, "type": "walker"},
        ])

    def test_no_ticks_still_shows_the_scene(self):
        self.assertEqual([record["kind"] for record in self.trace("yard.lua", "--ticks", 0)], ["spawn", "spawn"])

    def test_poses_and_hashes(self):
        self.write("yard.lua", YARD + 'world:define("idea", {}) world:spawn("idea")')
        records = self.trace("yard.lua", "--ticks", 7, "--poses", 2)
        poses = of_kind(records, "pose")
        self.assertEqual([(pose["tick"], pose["id"]) for pose in poses], [(2, 1), (2, 2), (4, 1), (4, 2), (6, 2)])
        for key, value in {"x": 12, "y": 20, "vx": 60, "vy": 0}.items():
            self.assertAlmostEqual(poses[0][key], value)
        self.assertEqual((poses[0]["actor"], poses[0]["state"], poses[0]["show"]), ("ann", "walk", {"bank": 0.5}))
        still = {"vx": 0, "vy": 0, "facing": 0, "show": {}}
        self.assertEqual(poses[1], {"tick": 2, "kind": "pose", "id": 2, "x": 100, "y": 100, **still})
        hashes = of_kind(records, "hash")
        self.assertEqual([record["tick"] for record in hashes], [2, 4, 6])
        self.assertRegex(hashes[0]["hash"], "^[0-9a-f]{16}$")
        self.assertNotEqual(hashes[0]["hash"], hashes[1]["hash"])

    def test_stats_is_the_last_line_and_the_only_one_without_a_trace(self):
        (stats,) = parse_trace(self.skulk("run", "yard.lua", "--ticks", 10, "--stats").stdout)
        self.assertEqual((stats["tick"], stats["kind"], stats["actors"]), (10, "stats", 1))
        self.assertEqual(stats["entered"], {"walk": 1, "leave": 1})
        self.assertGreaterEqual(stats["resumes"], 3)
        self.assertTrue(0 < stats["ms_per_tick"] <= stats["p99_ms"] <= stats["max_ms"], stats)
        self.assertEqual(self.trace("yard.lua", "--stats")[-1]["kind"], "stats")

    def test_stats_of_nothing(self):
        (stats,) = self.trace(self.write("empty.lua", ""), "--ticks", 0, "--stats")
        self.assertEqual((stats["ms_per_tick"], stats["p99_ms"], stats["entered"]), (0, 0, {}))

    def test_with_no_output_flag_there_is_a_summary(self):
        result = self.skulk("run", "yard.lua")
        self.assertEqual(result.stdout, "")
        self.assertEqual(result.stderr, "Ran 600 ticks (10 s of game time): 1 actor alive, 0 faulted.\n")

    def test_account(self):
        self.assertEqual(self.skulk("run", "yard.lua", "--account", "--tick-rate", 10).stdout.splitlines(), [
            '   0.00 s  walker "ann" appears at (10, 20)',
            "   0.00 s  crate #2 appears at (100, 100)",
            '   0.10 s  walker "ann" starts in walk',
            '   0.40 s  walker "ann" goes from walk to leave at (28, 20)',
            '   0.40 s  walker "ann" emits bye "né"',
            '   0.50 s  walker "ann" is gone',
        ])

    def test_json_on_standard_output_is_alone_there(self):
        self.write("yard.lua", YARD + 'print("hello")')
        for flags in [["--trace", "-"], ["--stats"]]:
            result = self.skulk("run", "yard.lua", "--account", *flags)
            self.assertTrue(parse_trace(result.stdout))
            self.assertIn("hello", result.stderr)
            self.assertIn("is gone", result.stderr)

    def test_files_as_people_save_them(self):
        clean = self.trace("yard.lua", "--ticks", 6, "--poses", 1)
        for name, text in [("yard é.lua", YARD), ("walker.lua", WALKER)]:
            self.write(f"my game 敵/{name}", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(self.trace("my game 敵/yard é.lua", "--ticks", 6, "--poses", 1), clean)

    def test_paths_are_searched_in_order(self):
        scene = self.write("level/scene.lua", 'world:emit("found", (require "which"))')
        for name in ["a", "b"]:
            self.write(f"{name}/which.lua", f'return "{name}"')
        self.assertEqual(self.trace(scene, "--path", "b", "--path=a")[0]["data"], "b")
        self.refused("run", scene, says="which")


class Data(CommandTest):
    def emitted(self, expression):
        (record,) = of_kind(self.trace(self.write("s.lua", scene_running(f'self:emit("e", {expression})'))), "emit")
        return record.get("data", "absent")

    def test_numbers_are_exact_and_keep_their_type(self):
        got = self.emitted("{ 0.1, 1 / 3, 2.0, 2, -0.0, 1e300, 5e-324, 2 ^ 53, math.maxinteger, math.mininteger }")
        self.assertEqual(repr(got), repr([0.1, 1 / 3, 2.0, 2, -0.0, 1e300, 5e-324, 2.0**53, 2**63 - 1, -(2**63)]))

    def test_numbers_that_json_lacks(self):
        self.assertEqual(self.emitted("{ 0 / 0, 1 / 0, -1 / 0 }"), ["NaN", "Infinity", "-Infinity"])

    def test_tables(self):
        self.assertEqual(self.emitted("nil"), "absent")
        self.assertEqual(self.emitted("{ {}, { a = { true, false } }, self }"), [{}, {"a": [True, False]}, {"id": 1}])
        self.assertEqual(
            self.emitted('{ "a", [3] = "c", [0.5] = 1, [true] = 2, [self] = 3 }'),
            {"1": "a", "3": "c", "0.5": 1, "true": 2, "#1": 3},
        )

    def test_any_bytes(self):
        text = r'"\"\\\n\t%s\0\27\127\u{85}\u{2028}é😀|\xff\xc0\x80\xed\xa0\x80\xe2\x82"'
        expected = '"\\\n\t%s\0\x1b\x7f\x85\u2028é😀|' + "\ufffd" * 8
        self.assertEqual(self.emitted(f"{{ [{text}] = {text} }}"), {expected: expected})

    def test_script_text_is_harmless_in_a_terminal(self):
        scene = self.write("s.lua", scene_running(r'print("\27[2J") self:emit("\27%n\xff", "\27") error("\27")'))
        for flags in [["--account"], ["--trace", "-"]]:
            result = self.skulk("run", scene, *flags, status=1)
            self.assertIn("%n", result.stdout)
            self.assertNotIn("\x1b", result.stdout + result.stderr)


class Flags(CommandTest):
    def test_inputs_change_on_their_tick(self):
        loop = 'while true do self:emit("x", world:input("x")) self:wait_tick() end'
        scene = self.write("s.lua", 'world:emit("x", world:input("x")) ' + scene_running(loop))
        inputs = ["--input=x=9@4", "--input=x=-0.5@2", "--input=x=1", "--input=x=3@4"]
        emits = of_kind(self.trace(scene, "--ticks", 5, *inputs), "emit")
        self.assertEqual([emit["data"] for emit in emits], [1, 1, -0.5, -0.5, 3, 3])

    def test_limits(self):
        scene = self.write("s.lua", scene_running("for _ = 1, 20000 do end", count=3))
        self.skulk("run", scene)
        self.skulk("run", scene, "--limit", "turn_work=5000", status=1)
        self.refused("run", scene, "--limit", "max_actors=2", says="s.lua:4")


class Trouble(CommandTest):
    def test_a_fault_is_a_record_a_message_and_status_1(self):
        scene = self.write("s.lua", scene_running('self:wait(1) error("oops")'))
        result = self.skulk("run", scene, "--trace", "-", "--stats", status=1)
        records = parse_trace(result.stdout)
        (fault,) = of_kind(records, "fault")
        self.assertEqual((fault["tick"], fault["id"], fault["file"], fault["line"]), (61, 1, "s.lua", 2))
        self.assertIn("oops", fault["message"])
        self.assertIn("s.lua:2: oops", result.stderr)
        self.assertEqual((records[-1]["tick"], records[-1]["faulted"]), (600, 1))

    def test_a_thousand_faults_on_one_line_are_one_message_with_a_count(self):
        for name, delay in [("together", ""), ("spread out", "self:wait(self.id / 200)")]:
            with self.subTest(name):
                scene = self.write("s.lua", scene_running(delay + ' error("oops")', count=1000))
                result = self.skulk("run", scene, "--trace", "-", status=1)
                self.assertEqual(len(of_kind(parse_trace(result.stdout), "fault")), 1000)
                self.assertEqual(result.stderr.count("oops"), 1, result.stderr)
                self.assertIn("s.lua:2: 1000 actors are left stopped here", result.stderr)

    def test_a_scene_that_does_not_load_leaves_the_old_trace(self):
        old = '{"tick":7,"kind":"load"}\n'
        self.write("trace.jsonl", old)
        self.write("broken.lua", "\nlocal = 1")
        (self.folder / "folder").mkdir()
        for scene, says in [("broken.lua", "broken.lua:2:"), ("missing.lua", "missing.lua"), ("folder", "folder")]:
            result = self.refused("run", scene, "--trace", "trace.jsonl", "--stats", says=says)
            self.assertEqual((result.stdout, len(result.stderr.splitlines())), ("", 1), result.stderr)
        self.assertEqual((self.folder / "trace.jsonl").read_text(), old)

    def test_a_trace_never_replaces_a_script(self):
        for name in [self.write("scene", "-- mine"), self.write("enemy.lua", "-- mine")]:
            self.refused("run", "scene", "--trace", f"./{name}", says="would overwrite")
            self.assertEqual((self.folder / name).read_text(), "-- mine")

    def test_a_trace_that_cannot_be_opened(self):
        self.refused("run", self.write("s.lua", CROWD), "--trace", "no/t.jsonl", says="no/t.jsonl: No such file")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk(self):
        scene = self.write("s.lua", CROWD)
        for ticks in [0, 10**12]:
            self.refused("run", scene, "--ticks", ticks, "--trace", "/dev/full", says="No space left")
        with open("/dev/full", "wb") as full:
            for flags in [["--stats"], ["--account"], ["--trace", "-"]]:
                result = self.refused("run", scene, *flags, stdout=full, says="standard output")
                self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def test_a_closed_pipe_ends_the_run(self):
        for flags in [["--trace", "-"], ["--account"]]:
            process = self.start("run", self.write("s.lua", CROWD), "--ticks", 10**12, *flags)
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual(process.wait(PATIENCE), 2)
            self.assertIn("standard output", process.stderr.read())


class Determinism(CommandTest):
    def last_hash(self, *flags, poses=120, **options):
        records = self.trace(self.write("s.lua", CROWD), "--ticks", 120, "--poses", poses, *flags, **options)
        return of_kind(records, "hash")[-1]

    def test_the_seed_alone_decides(self):
        self.assertEqual(self.last_hash("--seed", 7), self.last_hash("--seed", 7))
        self.assertNotEqual(self.last_hash("--seed", 7), self.last_hash("--seed", 8))

    def test_looking_changes_nothing(self):
        self.assertEqual(self.last_hash(), self.last_hash("--stats", "--account", poses=1))
        fast = ["--tick-rate", 1000]
        self.assertEqual(self.last_hash(*fast), self.last_hash(*fast, "--watch"))

    def test_a_run_with_no_trace_is_the_same_run(self):
        watcher = scene_running('self:wait(2) print(("%a %a"):format(world:find("last"):position()))')
        scene = self.write("s.lua", CROWD + 'world:spawn("mob", { name = "last", x = 50, y = 50 })' + watcher)
        traced = self.skulk("run", scene, "--trace", "t.jsonl", "--poses", 1).stderr
        self.assertIn("0x", traced)
        self.assertTrue(self.skulk("run", scene).stderr.startswith(traced))

    def test_a_locale_with_a_decimal_comma(self):
        command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE"]
        if not shutil.which("localedef") or subprocess.run(command, capture_output=True, check=False).returncode:
            self.skipTest("needs localedef and the sources of de_DE")
        german = {**os.environ, "LOCPATH": str(self.folder), "LC_ALL": "de_DE"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german), b",\n")
        self.assertEqual(self.last_hash(env=german), self.last_hash())


if __name__ == "__main__":
    unittest.main()
