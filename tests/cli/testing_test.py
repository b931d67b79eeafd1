"""skulk test: how it fails and reports. tests/behaviour/runner_test.lua has the cases that pass."""
import re
import unittest
from xml.etree import ElementTree

from harness import SOURCE, CommandTest

HEAD = 'local t = require "skulk.test"\n'
MIXED = HEAD + r"""t.case("passes", function() end)
t.case("fails <&> # \"\27\n", function() t.equal("\0<", 2) end)
t.case("waits", { skip = "not yet" }, error)
"""
BLINKER = """return { body = { radius = 4 }, mem = { eyes = 2 }, initial = "open", states = {
  open = function(self) self:wait(1) return "shut" end,
  shut = function(self) self:emit("blink") self:wait(5) error("worn out") end } }
"""


class Failures(CommandTest):
    def failure(self, body, options="{}"):
        """The report of a case that must fail. Its body starts on line 3."""
        self.write("blinker.lua", BLINKER)
        case = f't.case("it", {options}, function() local b = world:spawn("blinker")\n{body}\nend)'
        self.write("a_test.lua", HEAD + case)
        report = self.skulk("test", "a_test.lua", status=1).stdout
        self.assertTrue(report.endswith("0 passed, 1 failed.\n"), report)
        return report

    def test_every_check_can_fail_and_names_its_line(self):
        for body, says in [
            ("t.ok(nil, 'a note')", "a note: expected a true value, got nil"),
            ("t.equal(1, '1')", 'expected "1", got 1'),
            ("t.equal(0.1 + 0.2, 0.3)", "expected 0.3, got 0.30000000000000004"),
            ("t.equal({ a = { 1, 2 } }, { a = { 1, 3 } })", "at .a[2]: expected 3, got 2"),
            ("t.equal({ 1 }, { 1, false })", "at [2]: expected false, got nil"),
            ("t.equal({ 1, 2 }, { 1 })", "at [2]: expected nil, got 2"),
            ("t.not_equal({ 1 }, { 1 })", "expected anything but { 1 }"),
            ("t.near(1.1, 1, 0.05)", "give or take 0.05, got 1.1"),
            ("t.near(0 / 0, 1)", "give or take"),
            ("t.between(0, 1, 2)", "expected 1 to 2, got 0"),
            ("t.between(3, 1, 2)", "expected 1 to 2, got 3"),
            ("t.contains('abc', '.')", 'holds ".", got "abc"'),
            ("t.ticks(1) t.in_state(b, 'shut')", 'in state "shut", not "open"'),
            ("t.at(b, 3, 4, 4.9)", "but it is at (0, 0)"),
            ("t.raises(function() end)", "expected an error"),
            ("t.raises(function() error('one') end, 'two')", 'holds "two"'),
            ("t.fail('because')", "because"),
            ("t.run_until(function() end, 1)", "did not come true within 1 s"),
            ("t.run_until_state(b, 'shut', 1)", 'did not reach "shut" within 1 s'),
            ("t.run(2) t.run_until_emit('blink', b, 1)", '"blink" was not emitted within 1 s'),
            ("t.during(2, function() t.in_state(b, 'open') end)", "at tick 61"),
            ("t.ticks(1) local _ = b.mem.nose.length", "attempt to index"),
            ("t.ticks(0.5)", "needs a whole number"),
            ("t.run('1')", 'needs a number here, not "1"'),
            ("t.in_state(nil, 'open')", "needs an actor here, not nil"),
            ("t.events('emits')", "did you mean 'emit'?"),
            ("t.emits(b)", "the actor comes second"),
            ("t.equals(1, 1)", 'has no "equals"'),
            ("t.write('blinker', '')", "needs a file's name"),
            ("t.case('inner', print)", "inside another case"),
            ("t.ticks(1) while true do end", "a_test.lua"),
        ]:
            with self.subTest(body):
                report = self.failure(body)
                self.assertIn("FAIL  a_test.lua:2: it\n      a_test.lua:3: ", report)
                self.assertIn(says, report)

    def test_the_report_shows_what_the_actor_did_and_is_doing(self):
        body = "world:spawn('blinker', { name = 'other', x = 99 }) t.run(2) t.in_state(b, 'open')"
        report = self.failure(body, "{ seed = 5 }")
        for line in [
            "at tick 120, with seed 5", "blinker #1 is in shut at (0, 0)", "(blinker.lua:3)", 'mem: {"eyes":2}',
            "tick 61    blinker #1 goes from open to shut", "tick 61    blinker #1 emits blink",
        ]:
            self.assertIn(line, report)
        self.assertNotIn("other", report)

    def test_a_failure_in_a_helper_names_its_caller(self):
        report = self.failure("local function check() t.ok(false) end\n\ncheck()")
        self.assertIn("a_test.lua:3: expected a true value, got false\n      called from a_test.lua:5\n", report)

    def test_an_error_that_is_no_string(self):
        self.assertIn("error { code = 7 }", self.failure("error({ code = 7 })"))
        self.assertIn("error nil", self.failure("error()"))

    def test_a_fault_fails_the_case_at_once(self):
        report = self.failure("t.run(10)")
        self.assertRegex(report, r"an actor faulted: .*blinker\.lua:3: worn out")
        self.assertIn("at tick 361", report)
        self.assertIn("worn out", self.failure("t.expect_fault('another') t.run(10)"))

    def test_a_fault_in_the_last_line_counts(self):
        bomb = "world:define('bomb', { initial = 'a', states = { a = { exit = function() error('bang') end } } })"
        self.assertIn("bang", self.failure(bomb + " b = world:spawn('bomb') t.ticks(1) b:despawn()"))

    def test_what_is_expected_must_come(self):
        self.assertIn('expected a fault that says "worn"', self.failure("t.expect_fault('worn') t.run(1)"))
        self.assertIn("expected a refused reload", self.failure("t.expect_refused_reload()"))

    def test_a_refused_reload_fails_the_case(self):
        self.assertIn("a reload was refused: blinker.lua:1:", self.failure("t.ticks(1) t.write('blinker.lua', '(')"))

    def test_a_case_that_never_ends(self):
        self.assertIn("not ended after 50 ticks", self.failure("while true do t.ticks(1) end", "{ max_ticks = 50 }"))
        self.assertIn("not ended after 100000 ticks", self.failure("b:despawn() t.run(math.huge)"))
        self.assertIn("stopped before its end", self.failure("coroutine.yield()"))

    def test_an_actor_cannot_advance_time(self):
        define = "world:define('x', { initial = 'a', states = { a = function() t.run(1) end } })"
        self.assertIn("self:wait", self.failure(define + " world:spawn('x') t.run(1)"))

    def test_seeds_name_the_first_that_fails(self):
        body = "t.ok(b:random() < 0.9)"
        seed = int(re.search(r"with seed (\d+)", self.failure(body, "{ seed = 100, seeds = 200 }"))[1])
        self.assertGreater(seed, 100)
        self.failure(body, f"{{ seed = {seed} }}")
        self.write("a_test.lua", f'{HEAD}t.case("it", function() local b = world:spawn("blinker") {body} end)')
        self.skulk("test", ".", "--seed", seed, status=1)
        self.skulk("test", ".", "--seed", seed - 1)


class Files(CommandTest):
    def test_folders_are_searched_in_order_and_filtered(self):
        for name in ["b_test.lua", "a é/z_test.lua"]:
            self.write(f"tests/{name}", "\ufeff" + MIXED.replace("\n", "\r\n"))
        self.write("tests/helper.lua", "error()")
        self.assertEqual(self.skulk("test", "tests", "--filter", "pass", "--verbose").stdout.splitlines(), [
            "ok    tests/a é/z_test.lua:2: passes", "ok    tests/b_test.lua:2: passes", "2 passed, 0 failed.",
        ])
        self.assertEqual(self.skulk("test", "tests/b_test.lua", "--list", "--filter=s").stdout.count("b_test.lua:"), 3)
        self.refused("test", "tests", "--filter", "absent", says="no case has 'absent'")

    def test_a_long_path_is_named_in_full(self):
        name = self.write("a long folder name/" * 5 + "a_test.lua", HEAD + "t.case('it', function() t.fail() end)")
        self.assertIn(f"FAIL  {name}:2: it\n      {name}:2: failed", self.skulk("test", name, status=1).stdout)

    def test_a_file_that_cannot_be_run_does_not_stop_the_others(self):
        self.write("z_test.lua", HEAD + "t.case('passes', function() end)")
        for text, says in [
            (HEAD, "a_test.lua: it has no cases"),
            (HEAD + "(", "a_test.lua:2:"),
            (HEAD + "t.case('it', { sede = 1 }, print)", ":2: a case has no option 'sede'; did you mean 'seed'?"),
            (HEAD + "t.case('it', { seeds = 0 }, print)", "'seeds' must be"),
            (HEAD + "t.case('it', print) t.run(1)", "only the function of a t.case"),
        ]:
            self.write("a_test.lua", text)
            report = self.refused("test", ".", says=says).stdout
            self.assertEqual(report, "1 passed, 0 failed, 1 file could not be run.\n")

    def test_no_files(self):
        self.refused("test", ".", says="no file named *_test.lua")
        self.refused("test", "missing_test.lua", says="missing_test.lua")

    def test_a_test_is_not_a_scene(self):
        self.refused("run", self.write("a_test.lua", MIXED), says="run it with `skulk test`")

    def test_a_case_can_name_script_folders(self):
        self.write("enemies/blinker.lua", BLINKER)
        case = "t.case('it', { path = '../enemies' }, function() world:spawn('blinker') end)"
        self.write("tests/a_test.lua", HEAD + case)
        self.skulk("test", "tests")

    def test_the_manuals_examples_pass(self):
        blocks = re.findall(r"```lua\n(.*?)```", (SOURCE / "docs/testing.md").read_text(), re.S)
        self.assertEqual(self.skulk("test", self.write("a_test.lua", "".join(blocks))).stdout, "2 passed, 0 failed.\n")


class Formats(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a_test.lua", MIXED)
        self.write("b_test.lua", "(")

    def test_text(self):
        self.assertIn("\n1 passed, 1 failed, 1 skipped.\n", self.skulk("test", "a_test.lua", status=1).stdout)

    def test_tap(self):
        lines = self.skulk("test", "a_test.lua", "b_test.lua", "--tap", status=2).stdout.splitlines()
        self.assertEqual([line for line in lines if not line.startswith("# ")], [
            "TAP version 13",
            "ok 1 - a_test.lua: passes",
            r'not ok 2 - a_test.lua: fails <&> \# "\x1B\n',
            "ok 3 - a_test.lua: waits # SKIP not yet",
            "not ok 4 - b_test.lua: loads",
            "1..4",
        ])
        self.assertEqual(lines[3], r'# a_test.lua:3: expected 2, got "\0<"')

    def test_junit(self):
        first, second = ElementTree.fromstring(self.skulk("test", ".", "--format=junit", status=2).stdout)
        self.assertEqual([first.get(key) for key in ["tests", "failures", "errors", "skipped"]], ["3", "1", "0", "1"])
        self.assertEqual([[outcome.tag for outcome in case] for case in first], [[], ["failure"], ["skipped"]])
        self.assertEqual(first[1].get("name"), r'fails <&> # "\x1B')
        self.assertEqual(first[1][0].get("message"), r'a_test.lua:3: expected 2, got "\0<"')
        self.assertEqual((second.get("errors"), second[0][0].tag), ("1", "error"))


if __name__ == "__main__":
    unittest.main()
