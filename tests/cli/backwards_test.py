"""skulk debug, going backwards."""
import random
import shutil
import unittest

from editor import Refused
from harness import SOURCE, scene_running
from smiths import SMITH, SmithTest


def place(editor):
    frames = editor.frames()
    return (editor.thread, [(frame["source"]["name"], frame["line"]) for frame in frames], editor.values(),
            editor.value("world:tick(), mem, self:random(), self:position()"))


class BackwardsTest(SmithTest):
    def test_steps_back_retrace_steps_over(self):
        editor = self.stopped_at({"line": 14, "hitCondition": "1"})
        places = []
        while editor.frames()[0]["line"] != 23:
            places.append(place(editor))
            editor.go("next")
        self.assertGreater(len(places), 15)
        printed = editor.console
        for wanted in reversed(places):
            editor.go("stepBack")
            self.assertEqual(place(editor), wanted)
        editor.mark("smith.lua", {"line": 23, "condition": 'self.name == "north"'})
        self.assertEqual(editor.go("continue"), 23)
        self.assertEqual(editor.console, printed)
        self.assertEqual(editor.finish(), 0)
        self.assertEqual([editor.console.count(f"{name}\t{blow}\t") for name in ("north", "south") for blow in range(1, 5)], [1] * 8)

    def test_they_do_so_anywhere_in_a_real_game(self):
        retraced = 0
        for seed in range(4):
            chance, editor = random.Random(seed), self.editor()
            editor.ask("setExceptionBreakpoints", filters=[],
                       filterOptions=[{"filterId": "state", "condition": f"world:tick() > {chance.randrange(200)}"}])
            editor.launch(str(SOURCE / "demos/showcase"), seed=seed, ticks=10**6, input="right=1")
            editor.stopped()
            editor.ask("setExceptionBreakpoints", filters=[])
            editor.go("next")
            for _ in range(15):
                if "description" in editor.stop:  # between two lines
                    editor.go("next")
                    continue
                before = place(editor)
                editor.go("next")
                if editor.thread == before[0] and "description" not in editor.stop and len(editor.frames()) == len(before[1]):
                    after, retraced = place(editor), retraced + 1
                    editor.go("stepBack")
                    self.assertEqual(place(editor), before)
                    editor.go("next")
                    self.assertEqual(place(editor), after)
        self.assertGreater(retraced, 20)

    def test_out_of_a_call_and_back_to_the_start(self):
        editor = self.stopped_at(3)
        self.assertEqual([editor.go("stepBack") for _ in range(2)], [15, 14])
        self.assertEqual((editor.go("stepBack"), editor.frames()[0]["source"]["name"]), (3, "scene.lua"))
        editor.mark("smith.lua")
        self.assertEqual((editor.go("reverseContinue"), editor.stop["reason"]), (1, "entry"))
        self.assertEqual(editor.frames()[0]["source"]["name"], "scene.lua")
        self.assertEqual([editor.go(step) for step in ("stepBack", "next", "next", "stepBack")], [1, 2, 3, 2])
        self.assertEqual((editor.values(), editor.finish()), ({"first": '"north"'}, 0))

    def test_reverse_honours_conditions_and_counts(self):
        editor = self.stopped_at({"line": 3, "hitCondition": "% 3"}, {"line": 17, "logMessage": "passing {blow}"})
        hits = [editor.value("self.name, blow")]
        editor.go("continue")
        hits.append(editor.value("self.name, blow"))
        editor.go("reverseContinue")
        self.assertEqual(editor.value("self.name, blow"), hits[0])
        editor.go("continue")
        self.assertEqual((editor.value("self.name, blow"), editor.console.count("passing")), (hits[1], 5))
        editor.mark("smith.lua", {"line": 4, "condition": 'blow == 1 and self.name == "south"'})
        self.assertEqual((editor.go("reverseContinue"), editor.value("self.name, blow")), (4, '"south", 1'))
        self.assertEqual(editor.stop["reason"], "breakpoint")

    def test_a_value_that_is_set_is_part_of_history(self):
        editor = self.stopped_at({"line": 4, "condition": 'blow == 2 and self.name == "north"'}, record="run.skrec")
        editor.value("force = 500", "repl")
        editor.mark("smith.lua", {"line": 17, "condition": 'blow == 3 and self.name == "north"'})
        editor.go("continue")
        self.assertEqual(editor.value("mem.total"), "540")
        editor.mark("smith.lua", {"line": 4, "condition": 'self.name == "north"'})
        self.assertEqual([(editor.go("reverseContinue"), editor.value("force"))[1] for _ in range(3)], ["30", "500", "10"])
        editor.value("mem.total = 7000", "repl")
        self.assertEqual([(editor.go(step), editor.value("mem.total")) for step in ("stepBack", "next", "next")],
                         [(3, "0"), (4, "7000"), (5, "7010")])
        editor.mark("smith.lua", {"line": 23, "condition": 'self.name == "north"'})
        editor.go("continue")
        self.assertEqual((editor.value("mem.total"), editor.finish()), ("7580", 0))
        self.assertIn("every hash matches", self.skulk("replay", "run.skrec").stdout)

        editor = self.editor()
        editor.launch("run.skrec")
        editor.stopped()
        self.assertEqual(editor.stop["description"], "Paused at the end of the recording")
        self.assertEqual(editor.value("world:tick(), world:find('north').mem.total"), "600, 7580")

    def test_a_scenes_top_level_can_be_rewritten(self):
        editor = self.stopped_at({"line": 17, "condition": "blow == 3"}, record="run.skrec")
        editor.mark("smith.lua")
        editor.mark("scene.lua", 2)
        editor.go("reverseContinue")
        editor.value("first = 'west'", "repl")
        self.assertEqual(editor.finish(), 0)
        self.assertIn("west\t4\t40", editor.console)
        replay = self.skulk("replay", "run.skrec")
        self.assertIn("every hash matches", replay.stdout)
        self.assertEqual(replay.stderr.count("west\t"), 4)

    def test_across_a_reload_it_stops_in_the_old_code(self):
        editor = self.stopped_at(17, watch=True)
        self.write("smith.lua", "-- new\n" + SMITH.replace("1, 4", "1, 4000").replace("total = 0", "total = 0, edited = true"))
        editor.mark("smith.lua", {"line": 18, "condition": "mem.edited"})
        self.assertEqual(editor.go("continue"), 18)
        editor.mark("smith.lua", {"line": 18, "condition": "not mem.edited"})
        self.assertEqual(editor.go("reverseContinue"), 17)
        source = editor.frames()[0]["source"]
        self.assertEqual(editor.ask("source", sourceReference=source["sourceReference"])["content"], SMITH)
        editor.mark("smith.lua", {"line": 18, "condition": "mem.edited"})
        self.assertEqual((editor.go("continue"), editor.console.count("reloaded")), (18, 1))

    def test_back_from_a_scene_that_fails(self):
        self.write("scene.lua", "local n = 1\nn = nil\nprint(n + 1)\n")
        editor = self.editor()
        editor.ask("setExceptionBreakpoints", filters=["fault"])
        editor.launch()
        self.assertEqual([editor.stopped(), editor.go("stepBack"), editor.go("stepBack")], [3, 3, 2])
        self.assertEqual((editor.value("n"), editor.go("continue"), editor.finish()), ("1", 3, 2))
        self.assertEqual(editor.console.count("attempt to perform arithmetic"), 1)

    def test_a_recording_needs_no_scripts_and_finds_those_that_match(self):
        self.write("scene.lua", scene_running("self:wait(3)\nlocal n = 5\nerror('late')"))
        self.skulk("run", self.folder / "scene.lua", "--record", "bug.skrec", status=1)
        shutil.move(self.folder / "scene.lua", self.folder / "scene.old")
        for is_there in False, True:
            editor = self.editor()
            editor.ask("setExceptionBreakpoints", filters=["fault"])
            with self.assertRaisesRegex(Refused, "a recording brings its own"):
                editor.launch("bug.skrec", seed=4)
            editor.launch("bug.skrec", stopOnEntry=True)
            self.assertEqual([editor.stopped(), editor.go("continue"), editor.go("stepBack"), editor.go("stepBack")], [1, 4, 4, 3])
            source = editor.frames()[0]["source"]
            self.assertEqual(("path" in source, "sourceReference" in source), (is_there, not is_there))
            self.write("scene.lua", (self.folder / "scene.old").read_text().replace("\n", "\r\n"))

    def test_a_pause_calls_off_a_search(self):
        self.write("scene.lua", scene_running("while true do\nself:wait_tick()\nend", 20))
        editor = self.editor()
        editor.mark("scene.lua", {"line": 3, "condition": "world:tick() == 500"})
        editor.launch()
        editor.stopped()
        before = place(editor)
        editor.mark("scene.lua", {"line": 3, "condition": "(function() for _ = 1, 1e6 do end end)()"})
        editor.ask("reverseContinue", threadId=editor.thread)
        editor.go("pause")
        self.assertEqual((editor.stop["reason"], place(editor)), ("pause", before))


if __name__ == "__main__":
    unittest.main()
