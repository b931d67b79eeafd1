"""skulk debug, as an editor's user meets it: the console, the lists, and saving in mid-stop."""
import unittest

from smiths import SMITH, SmithTest


class ConsoleTest(SmithTest):
    def test_print_and_return_answer(self):
        editor = self.stopped_at(4)
        for code, answer in [("print(blow, force)", "1\t10"), ("return force", "10"), ("print('a'), print('b') or 3", "a\nb\nnil, 3")]:
            self.assertEqual(editor.value(code, "repl"), answer)
        self.assertEqual((editor.value("print(1)", "watch"), editor.console), ("", ""))
        flood = editor.value("(function() for _ = 1, 200 do print(('x'):rep(999)) end end)()", "repl")
        self.assertEqual(flood.count("x"), 66 * 999)

    def test_each_call_for_an_effect_is_said_to_be_undone(self):
        editor = self.stopped_at(4)
        for code in "tostring(1)", "tostring(2)", "self:teleport(1, 1)", "table.insert(mem, 1)":
            editor.value(code, "repl")
        self.assertEqual(editor.console.count("is undone"), 3)

    def test_an_actors_members_are_read_only_and_its_mem_is_not(self):
        editor = self.stopped_at(4)
        members = editor.variables(editor.evaluate("self")["variablesReference"])
        self.assertEqual(members["home_x"]["value"], "0.0")
        self.assertEqual([name for name, each in members.items() if each["presentationHint"]["attributes"] != ["readOnly"]], [])
        self.assertNotIn("presentationHint", editor.variables(members["mem"]["variablesReference"])["total"])

    def test_actors_with_no_task_are_listed_last(self):
        self.write("coin.lua", "return {}")
        self.write("scene.lua", 'for _ = 1, 99 do world:spawn("coin") end world:spawn("smith") world:spawn("smith")')
        editor = self.stopped_at({"line": 4, "condition": "blow == 2"})
        names = [thread["name"].split()[0] for thread in editor.ask("threads")["threads"]]
        self.assertEqual(names[:3], ["smith#100", "smith#101", "coin#1"])

    def test_lines_follow_a_file_that_is_saved_during_a_stop(self):
        editor = self.stopped_at(3, watch=True)
        self.write("smith.lua", "-- one\n-- two\n" + SMITH.replace("return {", "-- three\nreturn {"))
        editor.mark("smith.lua", 5)
        self.assertEqual(editor.go("next"), 6)
        self.assertEqual([frame["line"] for frame in editor.frames()], [6, 18])
        for _ in range(2):
            self.assertEqual(editor.go("continue"), 5)
        self.assertIn("reloaded", editor.console)


if __name__ == "__main__":
    unittest.main()
