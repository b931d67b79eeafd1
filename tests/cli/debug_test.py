"""skulk debug, going forwards."""
import contextlib
import random
import re
import unittest

from editor import DebugTest, Refused
from harness import PATIENCE, SOURCE, of_kind, parse_trace, scene_running
from smiths import SMITH, SmithTest


class BreakpointTest(SmithTest):
    def test_a_stop_shows_the_stack_and_its_scopes(self):
        editor = self.stopped_at(4)
        self.assertEqual((editor.stop["reason"], editor.stop["allThreadsStopped"]), ("breakpoint", True))
        frames = editor.frames()
        self.assertEqual([(frame["name"], frame["line"]) for frame in frames], [("strike", 4), ("forge", 15)])
        self.assertEqual(frames[0]["source"]["path"], editor.path("smith.lua"))
        self.assertEqual(list(editor.scopes()), ["Locals", "Upvalues", "mem", "params", "world"])
        self.assertEqual(editor.values(), {"self": "smith#1 'north'", "blow": "1", "force": "10", "...": '{"extra"}'})
        self.assertEqual(editor.values("Upvalues"), {"HEAT": "10"})
        self.assertEqual(editor.values("mem"), {"total": "0"})
        self.assertEqual(editor.values("params"), {"rest": "2"})
        self.assertEqual(editor.values("world")["tick"], "1")
        self.assertEqual(editor.values(frame=frames[1]), {"self": "smith#1 'north'", "blow": "1"})
        actor = editor.variables(editor.evaluate("self")["variablesReference"])
        self.assertEqual((actor["state"]["value"], actor["position"]["value"]), ('"forge"', "0.0, 0.0"))

    def test_conditions_hit_counts_and_messages(self):
        editor = self.stopped_at({"line": 17, "condition": 'blow == 3 and self.name == "north"'},
                                 {"line": 3, "hitCondition": "8"},
                                 {"line": 5, "condition": "blow > 3", "logMessage": "{self.name}: {force} {mem} {no}"})
        self.assertEqual(editor.value("self.name, blow, force"), '"north", 3, 30')
        self.assertEqual((editor.go("continue"), editor.value("self.name, blow")), (3, '"north", 4'))
        self.assertEqual(editor.finish(), 0)
        self.assertEqual(re.findall(r"\w+: 40.*", editor.console)[0][:50], "south: 40 {total = 100} <undefined global 'no': de")
        self.assertEqual(editor.console.count("north\t4\t40\n"), 1)
        self.assertIn("Ran 600 ticks", editor.console)

    def test_a_condition_that_fails_stops_and_says_why(self):
        editor = self.stopped_at({"line": 4, "condition": "blwo == 3"})
        self.assertIn("The condition blwo == 3 failed: undefined global 'blwo'", editor.console)

    def test_what_cannot_be_hit_is_not_verified(self):
        marks = self.editor().mark("smith.lua", 16, 99, {"line": 3, "hitCondition": "often"})
        self.assertEqual([(mark["verified"], mark.get("line")) for mark in marks], [(True, 17), (False, None), (False, 3)])

    def test_a_file_with_a_bom_and_crlf_is_the_same(self):
        self.write("smith.lua", b"\xef\xbb\xbf" + SMITH.replace("\n", "\r\n").encode())
        self.assertEqual(self.stopped_at(16).frames()[0]["line"], 17)

    def test_lines_from_zero_and_uris(self):
        self.write("a b/scene.lua", "local x = 1\nlocal y = 2\n")
        editor = self.editor(linesStartAt1=False, pathFormat="uri")
        uri = "file:///" + editor.path("a%20b/scene.lua").replace("\\", "/").lstrip("/")
        editor.ask("setBreakpoints", source={"path": uri}, breakpoints=[{"line": 1}])
        editor.launch("a b")
        self.assertEqual((editor.stopped(), editor.values()), (1, {"x": "1"}))
        self.assertEqual(editor.frames()[0]["source"]["path"], uri)

    def test_they_follow_a_reload(self):
        editor = self.stopped_at({"line": 16, "condition": "blow == 1 or HEAT ~= 10 or mem.edited"}, watch=True)
        editor.mark("smith.lua", {"line": 16, "condition": "mem.edited"})
        self.write("smith.lua", "-- one\n-- two\n" + SMITH.replace("1, 4", "1, 4000").replace("total = 0", "total = 0, edited = true"))
        editor.ask("continue", threadId=editor.thread)
        self.assertEqual(editor.event("breakpoint")["breakpoint"]["line"], 19)
        self.assertEqual(editor.stopped(), 19)
        self.assertIn("reloaded smith.lua", editor.console)

    def test_after_a_refused_edit_lines_are_the_editors(self):
        editor = self.stopped_at(4, watch=True)
        self.write("smith.lua", "-- one\n-- two\n" + SMITH + "x = = 1\n")
        marks = editor.mark("smith.lua", {"line": 19, "condition": "blow == 2"})
        self.assertEqual([(mark["verified"], mark.get("line")) for mark in marks], [(True, 19)])
        self.assertEqual(editor.go("continue"), 19)
        self.assertIn("smith.lua:", editor.console)
        self.assertTrue(editor.mark("smith.lua", 6)[0]["verified"])
        self.assertEqual((editor.go("continue"), editor.frames()[1]["line"]), (6, 17))

    def test_a_state_that_no_type_has_is_not_verified_until_one_does(self):
        self.write("late.lua", 'return { initial = "lurk", states = { lurk = function() end } }')
        self.write("scene.lua", scene_running('self:wait(0.1)\nworld:spawn("late")') + '\nworld:spawn("smith")')
        editor = self.editor()
        marks = editor.ask("setFunctionBreakpoints", breakpoints=[{"name": name} for name in ("froge", "lurk", "smith:rest")])["breakpoints"]
        editor.launch()
        editor.stopped()
        changed = [editor.event("breakpoint")["breakpoint"] for _ in range(2)]
        self.assertEqual([(mark["id"], mark["verified"]) for mark in changed], [(mark["id"], False) for mark in marks[:2]])
        self.assertEqual(changed[0]["message"], "No type that has been loaded has this state. Did you mean forge?")
        self.assertEqual(editor.value("self.state"), '"lurk"')
        editor.go("continue")
        self.assertEqual(editor.event("breakpoint")["breakpoint"], {"id": marks[1]["id"], "verified": True})
        marks = editor.ask("setFunctionBreakpoints", breakpoints=[{"name": name} for name in ("smith:lurk", "smith.rest", "bob:rest")])["breakpoints"]
        self.assertEqual([mark["verified"] for mark in marks], [False, False, True])

    def test_entering_a_state(self):
        editor = self.editor()
        editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "north:rest"}])
        editor.launch()
        self.assertEqual((editor.stopped(), editor.stop["reason"]), (22, "function breakpoint"))
        self.assertEqual(editor.value("self.name, self.state, mem.total"), '"north", "rest", 100')
        self.assertEqual(editor.go("next"), 23)
        editor = self.editor()
        editor.ask("setExceptionBreakpoints", filters=[], filterOptions=[{"filterId": "state", "condition": "mem.total > 0"}])
        editor.launch()
        editor.stopped()
        self.assertEqual(editor.value("self.name, self.state"), '"south", "rest"')

    def test_a_fault_keeps_its_stack_and_a_crowd_stops_once(self):
        self.write("scene.lua", scene_running("local function f(n)\nreturn n.x.y\nend\nlocal kept = 5\nf({})", 50))
        editor = self.editor()
        editor.ask("setExceptionBreakpoints", filters=["fault"])
        editor.launch()
        self.assertEqual((editor.stopped(), editor.stop["reason"]), (3, "exception"))
        self.assertIn("attempt to index a nil value", editor.ask("exceptionInfo", threadId=editor.thread)["description"])
        self.assertEqual((editor.values(), editor.value("kept", frame=editor.frames()[1])), ({"n": "{}"}, "5"))
        self.assertEqual(editor.finish(), 1)
        self.assertIn("stopped 50 actors", editor.console)

    def test_a_runaway_and_a_scenes_error_stop_too(self):
        for code, status in (scene_running("local n = 7\nwhile true do end"), 1), ("\nlocal n = 7\nerror('no')", 2):
            self.write("scene.lua", code)
            editor = self.editor()
            editor.ask("setExceptionBreakpoints", filters=["fault"])
            editor.launch(limit="turn_work=20000")
            self.assertEqual((editor.stopped(), editor.value("n"), editor.value("tostring(n)")), (3, "7", '"7"'))
            self.assertEqual(editor.finish(), status)

    def test_a_bundled_script_is_served(self):
        self.write("scene.lua", 'world:spawn("zombie")')
        editor = self.editor()
        editor.launch(stopOnEntry=True)
        self.assertEqual((editor.stopped(), editor.stop["reason"]), (1, "entry"))
        editor.go("stepIn")
        source = editor.frames()[0]["source"]
        text = editor.ask("source", sourceReference=source["sourceReference"])["content"]
        self.assertEqual(text, (SOURCE / "scripts/enemies/zombie.lua").read_text())
        line = next(n for n, each in enumerate(text.split("\n"), 1) if each.startswith("return"))
        self.assertTrue(editor.ask("setBreakpoints", source=source, breakpoints=[{"line": line}])["breakpoints"][0]["verified"])
        self.assertEqual(editor.go("continue"), line)


class SteppingTest(SmithTest):
    def test_in_over_and_out(self):
        editor = self.stopped_at(15)
        editor.mark("smith.lua")
        self.assertEqual([editor.go(step) for step in ("stepIn", "next", "stepOut", "next")], [3, 4, 17, 18])
        self.assertEqual((editor.go("next"), editor.value("self.name, world:tick()")), (14, '"north", 121'))
        self.assertEqual([editor.go("next") for _ in range(2)], [15, 17])
        self.assertEqual((editor.go("stepOut"), editor.value("self.name, self.state")), (23, '"north", "rest"'))

    def test_a_sleeping_task_can_be_read_set_and_stepped(self):
        editor = self.stopped_at({"line": 4, "condition": 'self.name == "south"'})
        editor.mark("smith.lua")
        threads = editor.ask("threads")["threads"]
        self.assertEqual([thread["id"] == editor.thread for thread in threads], [True, False])
        self.assertRegex(threads[1]["name"], "^smith#1 'north' in forge: waiting for ")
        editor.thread = threads[1]["id"]
        self.assertEqual((editor.frames()[0]["line"], editor.values()["force"]), (18, "10"))
        editor.value("force = force + 1", "repl")
        self.assertEqual(editor.value("force"), "11")
        self.assertEqual((editor.go("next"), editor.value("self.name")), (14, '"north"'))

    def test_a_coroutine_shows_who_resumed_it(self):
        self.write("scene.lua", scene_running("local co = coroutine.wrap(function(n)\ncoroutine.yield(n)\nend)\nco(4)\nco()"))
        editor = self.editor()
        editor.mark("scene.lua", 3)
        editor.launch()
        editor.stopped()
        self.assertEqual([frame["line"] for frame in editor.frames()], [3, 5])
        self.assertEqual(editor.go("next"), 6)

    def test_a_crowd_gives_a_short_list(self):
        self.write("scene.lua", scene_running("self:wait(0.02)\nself:wait(9)", 10000) + 'world:spawn("doer", { name = "last" })')
        editor = self.editor()
        editor.mark("scene.lua", {"line": 3, "condition": "self.id == 9000 and not self.mem.x"})
        editor.launch()
        editor.stopped()
        names = [thread["name"] for thread in editor.ask("threads")["threads"]]
        self.assertEqual((len(names), names[0], names[-1]), (65, "doer#9000 in act", "and 9937 more"))
        self.assertIn("'last'", names[1])


class ValueTest(SmithTest):
    def test_a_library_shows_what_it_holds(self):
        editor = self.stopped_at(4)
        self.assertEqual(editor.variables(editor.evaluate("math")["variablesReference"])["maxinteger"]["value"], str(2**63 - 1))
        inner = editor.variables(editor.evaluate("{ string }")["variablesReference"])["[1]"]
        self.assertEqual(editor.variables(inner["variablesReference"])["rep"]["value"], "function")
        with self.assertRaisesRegex(Refused, "read-only"):
            editor.value("math.pi = 3", "repl")

    def test_a_big_table_is_paged(self):
        editor = self.stopped_at(4)
        big = editor.evaluate("table.pack(string.byte(('ab'):rep(1200), 1, -1))")
        self.assertEqual((big["result"], big["indexedVariables"]), ("{2401 entries}", 2401))
        page = editor.variables(big["variablesReference"], filter="indexed", start=2398, count=100)
        self.assertEqual({name: each["value"] for name, each in page.items()}, {"[2399]": "97", "[2400]": "98", "n": "2400"})
        self.assertEqual(editor.variables(big["variablesReference"], filter="named"), {})
        first = editor.variables(big["variablesReference"])
        self.assertEqual((len(first), first["..."]["value"]), (1001, "1401 more"))
        self.assertIn("[1001]", editor.variables(first["..."]["variablesReference"]))

    def test_any_key_can_be_shown_and_set(self):
        editor = self.stopped_at(4)
        editor.value(r'mem.t = { ["end"] = 1, ["a\n\xff"] = 2, [self] = { 3 }, [1.5] = 4, [true] = 5, [{}] = 6 }', "repl")
        table = editor.evaluate("mem.t")["variablesReference"]
        names = list(editor.variables(table))
        self.assertEqual(names, ["[1.5] #1", r'["a\n\xff"]', '["end"]', "[true]", "[smith#1 'north']", "[{...}] #6"])
        for number, name in enumerate(names):
            self.assertEqual(editor.ask("setVariable", variablesReference=table, name=name, value=f"-{number} - 1")["value"], str(-number - 1))
        self.assertEqual(editor.value('mem.t[self], mem.t["end"]'), "-5, -3")

    def test_what_is_set_takes_effect_and_is_recorded(self):
        editor = self.stopped_at(4, record="run.skrec", trace="run.jsonl", poses=600)
        editor.mark("smith.lua")
        scopes = editor.scopes()
        for scope, name, value in ("Locals", "force", "7"), ("Upvalues", "HEAT", "HEAT * 100"), ("mem", "total", "1"), ("params", "rest", "0.5"):
            editor.variables(scopes[scope])
            editor.ask("setVariable", variablesReference=scopes[scope], name=name, value=value)
        self.assertEqual(editor.ask("setExpression", expression="world.mem.note", value="'set'")["value"], '"set"')
        editor.mark("smith.lua", 23)
        editor.go("continue")
        self.assertEqual(editor.value("self.name, mem.total, world:tick(), world.mem.note"), '"north", 9008, 121, "set"')
        editor.mark("smith.lua")
        self.assertEqual(editor.finish(), 0)
        replay = self.skulk("replay", "run.skrec", "--trace", "-", "--poses", 600)
        self.assertIn("every hash matches", replay.stderr)
        self.assertEqual(parse_trace(replay.stdout), parse_trace((self.folder / "run.jsonl").read_text()))
        self.assertIn("north\t1\t7\n", replay.stderr)

    def test_what_cannot_be_done_says_why_and_changes_nothing(self):
        editor = self.stopped_at(4, limit="turn_work=50000")
        for code, says in [("(function() while true do end end)()", "work budget"), ("1 +", "unexpected symbol"),
                           ("self:wait(1)", "wait"), ("world:call('skulk.file', 'smith')", "could not be undone"),
                           ("force = 1; mem.total = nil + 1", "arithmetic"), ("force = 1; while true do end", "work budget"),
                           ("force = 1; self:despawn()", "cannot act"), ("mem.f = function() end", "a function cannot be set"),
                           ("mem.f = _KEY", "a function cannot be set"), ("params.typo = 1", "unknown param"), ("1 end, 2, function() return 3", "near")]:
            with self.assertRaisesRegex(Refused, says):
                editor.value(code, "repl")
        with self.assertRaises(Refused):
            editor.value("force = 1", "watch")
        self.assertEqual(editor.value("force, mem, self:alive()"), "10, {total = 0}, true")


class LookingTest(DebugTest):
    EFFECTS = ["self:random()", "math.random(9)", "world:spawn('zombie', { x = 3 })", "table.insert(world.mem, 1)",
               "rawset(mem, 'x', {})", "rawset(params, 'speed', 1)", "world:call('skulk.file', 'zombie')", "tostring({})",
               "('x'):rep(1e6)", "self:despawn()", "self:teleport(5, 5)", "self:emit('e')", "print('looked')", "self.mem.y",
               "self.params", "require('guard')", "require('no_such')", "world:near(0, 0, 900)", "world:wall(0, 0, 9, 9)",
               "self:set_state(self.state)", "world:broadcast('e')", "{ self:position() }", "(function() while 1 do end end)()"]

    def calls(self):
        """Every method of an actor and the world, with arguments that some will take."""
        text = "".join(path.read_text() for path in sorted((SOURCE / "runtime/script/api").glob("*.c")))
        names = sorted(set(re.findall(r'\{"(\w+)", \w+\}', text)))
        return [f"{owner}:{name}({args})" for owner in ("self", "world") for name in names
                for args in ("", "1", "9, 9", "'a'", "self", "1, print")]

    def test_any_call_is_safe_at_any_kind_of_stop(self):
        self.write("part.lua", "local t = {}\nt.x = 1\nreturn t")
        self.write("scene.lua", """world:define("a", { body = function()
            return { radius = 4 } end, initial = "a", states = { a = { run = function(self)
              local part = require "part"
              local guard <close> = setmetatable({}, { __close = function()
                part.x = 2 end })
              self:wait(0.05) assert(self.id == 1) self:despawn() end, exit = function(self)
                self.mem.left = true end } } })
            world:spawn("a") world:spawn("a")""")
        flags = ["--ticks=9", "--poses=1", "--limit=turn_work=100000"]
        chance, calls, editor, stops = random.Random(1), self.calls(), self.editor(), 0
        editor.ask("setExceptionBreakpoints", filters=["fault", "state"])
        editor.mark("scene.lua", 2, 5, 7, 8)
        editor.mark("part.lua", 2)
        editor.launch(args=flags, trace="looked.jsonl")
        while editor.event("stopped", "exited")["event"] == "stopped":
            stops += 1
            for code in self.EFFECTS + chance.sample(calls, 60):
                with contextlib.suppress(Refused):
                    editor.ask("evaluate", expression=code)
            editor.ask("continue")
        self.assertGreaterEqual(stops, 10)
        self.assertEqual(parse_trace((self.folder / "looked.jsonl").read_text()), self.trace("scene.lua", *flags, status=1))

    def test_looking_changes_nothing(self):
        flags = {"ticks": 150, "poses": 1, "path": str(SOURCE / "scripts/enemies"), "limit": "turn_work=200000"}
        scene, calls = str(SOURCE / "demos/showcase/scene.lua"), self.calls()
        plain = self.skulk("run", scene, "--trace", "-", *(f"--{name}={value}" for name, value in flags.items()))
        self.assertEqual(len({record["hash"] for record in parse_trace(plain.stdout) if "hash" in record}), 150)
        for seed in range(3):
            chance, editor = random.Random(seed), self.editor()
            for name in "zombie", "guard", "patroller", "ship":
                marks = [{"line": line, "condition": f"({chance.choice(self.EFFECTS)}) or true",
                          "logMessage": "{%s}" % chance.choice(self.EFFECTS)} for line in chance.sample(range(1, 120), 8)]
                editor.mark(SOURCE / f"scripts/enemies/{name}.lua", *marks)
            editor.ask("setExceptionBreakpoints", filters=["state"])
            editor.launch(scene, trace=f"{seed}.jsonl", stopOnEntry=True, **flags)
            while (stop := editor.event("stopped", "exited"))["event"] == "stopped":
                editor.thread = chance.choice([stop["threadId"], chance.choice(editor.ask("threads")["threads"])["id"]])
                frame = chance.choice(editor.frames())
                for code in chance.sample(self.EFFECTS, 2) + chance.sample(calls, 6):
                    with contextlib.suppress(Refused):
                        editor.value(code, chance.choice(["watch", "hover", "repl"]), frame)
                editor.values(chance.choice(list(editor.scopes(frame))), frame)
                editor.ask(chance.choice(["continue", "continue", "continue", "stepIn", "next", "stepBack"]), threadId=stop["threadId"])
            self.assertEqual((self.folder / f"{seed}.jsonl").read_text(), plain.stdout)
            self.assertNotIn("looked\n", editor.console)


class SessionTest(SmithTest):
    def test_nothing_but_the_protocol_is_on_the_stream(self):
        editor = self.editor()
        editor.launch(args=["--trace", "-", "--stats", "--account"], ticks=2, seed=3, speed=2, input=["a=1", "b=2"])
        self.assertEqual(editor.exit_code(), 0)
        records = parse_trace("\n".join(re.findall(r"^\{.*", editor.console, re.M)))
        self.assertEqual((len(of_kind(records, "spawn")), len(of_kind(records, "stats"))), (2, 1))

    def test_a_bad_configuration_is_refused(self):
        editor = self.editor()
        for arguments, says in [({}, 'needs a "program"'), ({"program": "none.lua"}, "none.lua"),
                                ({"program": "scene.lua", "ticks": "many"}, "--ticks takes a whole number"),
                                ({"program": "scene.lua", "args": ["--sed", "1"]}, "did you mean '--seed'"),
                                ({"program": "scene.lua", "tickRate": 30}, 'did you mean "tick-rate"'),
                                ({"program": "scene.lua", "sead": 1}, 'did you mean "seed"'),
                                ({"program": "scene.lua", "headless": 1}, "true or false"),
                                ({"program": "scene.lua", "cwd": "nowhere"}, "no folder")]:
            with self.assertRaisesRegex(Refused, says):
                editor.ask("launch", **arguments)
        self.write("deep/bad.lua", "local = 1")
        editor.launch("bad.lua", cwd="deep")
        self.assertEqual(editor.exit_code(), 2)
        self.assertIn("bad.lua:1:", editor.console)
        self.write("deep/good.lua", "print 'mended'")
        editor.ask("restart", arguments={"program": "good.lua", "cwd": "deep", "headless": True})
        self.assertEqual((editor.exit_code(), editor.console.count("mended\n")), (0, 1))

    def test_pause_restart_and_terminate(self):
        editor = self.stopped_at({"line": 3, "hitCondition": "2"}, ticks=10**15, save="end.sav")
        editor.ask("restart")
        editor.stopped()
        self.assertEqual(editor.value("self.name, blow"), '"south", 1')
        editor.ask("continue", threadId=editor.thread)
        with self.assertRaisesRegex(Refused, "not stopped"):
            editor.frames()
        editor.ask("pause", threadId=editor.ask("threads")["threads"][0]["id"])
        editor.stopped()
        self.assertEqual((editor.stop["reason"], editor.value("self.type")), ("pause", '"smith"'))
        editor.ask("terminate")
        self.assertEqual(editor.exit_code(), 0)
        self.skulk("run", "scene.lua", "--load", "end.sav", "--ticks", 1)
        editor.ask("disconnect")
        self.assertEqual(editor.process.wait(PATIENCE), 0)

    def test_no_debug_never_stops(self):
        editor = self.editor()
        editor.mark("smith.lua", 3)
        editor.launch(noDebug=True)
        self.assertEqual(editor.exit_code(), 0)

    def test_files_are_whole_however_the_editor_goes(self):
        for leave in lambda editor: editor.ask("disconnect"), lambda editor: editor.process.stdin.close():
            editor = self.stopped_at({"line": 3, "condition": "blow == 2"}, record="run.skrec")
            editor.go("stepBack")
            leave(editor)
            self.assertEqual(editor.process.wait(PATIENCE), 0)
            replay = self.skulk("replay", "run.skrec")
            self.assertEqual((replay.stdout, "cut short" in replay.stderr), ("Replayed 61 of 61 ticks: every hash matches.\n", False))

    def test_a_malformed_message_gets_an_error_or_a_clean_end(self):
        editor = self.stopped_at(4)
        for body in b"[]", b'{"type":"request"}', b'{"type":"request","command":"goto"}', b'{"type":"request","command":"next","arguments":3}':
            editor.write_body(body)
            self.assertRaises(Refused, editor.response)
        for command in "next", "stackTrace", "variables", "evaluate", "setVariable", "setBreakpoints", "source", "attach":
            self.assertRaises(Refused, editor.ask, command, threadId=-5, variablesReference=10**12, source=[])
        editor.write_body(b"{\xff")
        self.assertEqual(editor.value("force"), "10")
        self.assertIn("not valid JSON", editor.console)
        for data, says in (b"hello\r\n", "must begin with a header"), (b"Content-Length: 99999999999999999999\r\n", "MB at most"):
            editor = self.stopped_at(4)
            editor.write(data)
            editor.event("terminated")
            self.assertIn(says, editor.console)
            self.assertEqual(editor.process.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
