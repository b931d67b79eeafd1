"""Commands, flags and help."""
import re
import unittest

from harness import SOURCE, CommandTest


class Usage(CommandTest):
    def commands(self):
        names = re.findall(r"^  (\w+) ", self.skulk("--help").stdout, re.M)
        self.assertLessEqual({"run", "play", "check", "new", "graph", "test"}, set(names))
        has_viewer = "no viewer" not in self.start("play", "--help").communicate()[1]
        return [name for name in names if name != "play" or has_viewer]

    def test_version_is_the_headers(self):
        header = (SOURCE / "runtime/include/skulk/skulk.h").read_text()
        version = re.search(r'#define SKULK_VERSION "(.*)"', header)[1]
        self.assertEqual(self.skulk("--version").stdout, f"skulk {version}\n")

    def test_every_command_has_help(self):
        for command in self.commands():
            text = self.skulk(command, "--help").stdout
            self.assertIn(f"Usage: skulk {command} ", text)
            self.assertEqual(self.skulk("help", command).stdout, text)
            self.assertEqual(self.skulk(command, "--wrong", "-h").stdout, text)

    def test_the_manual_names_every_flag(self):
        manual = (SOURCE / "docs/command.md").read_text() + (SOURCE / "docs/testing.md").read_text()
        for command in ["run", "check", "graph", "soak", "test"]:
            for flag in re.findall(r"^  (--[\w-]+)", self.skulk(command, "--help").stdout, re.M):
                self.assertIn(f"`{flag}", manual)

    def test_mistakes_are_named(self):
        self.write("s.lua", "")
        for args, says in [
            ([], "Usage: skulk COMMAND"),
            (["rnu"], "did you mean 'run'?"),
            (["--verison"], "did you mean '--version'?"),
            (["s.lua"], "'skulk run s.lua'"),
            (["run"], "needs SCENE"),
            (["run", "s.lua", "600"], "'600' is one argument too many"),
            (["run", "s.lua", "--tciks=3"], "did you mean '--ticks'?"),
            (["run", "s.lua", "-ticks", "3"], "did you mean '--ticks'?"),
            (["run", "s.lua", "--\x1b[2J"], r"'--\x1B[2J'"),
            (["run", "s.lua", "--ticks"], "--ticks needs a value"),
            (["run", "s.lua", "--trace", "--stats"], "--trace needs a value"),
            (["run", "s.lua", "--stats=no"], "--stats takes no value"),
            (["run", "s.lua", "--poses", "0"], "1 or more"),
            (["run", "s.lua", "--tick-rate", "1001"], "from 1 to 1000"),
            (["run", "."], ".: it is a folder, not a file"),
            (["run", "s.lua", "--path", "nowhere"], "nowhere: there is no such folder"),
            (["run", "s.lua", "--limit", "max_actor=3"], "did you mean 'max_actors'?"),
            (["run", "s.lua", "--limit", "speed=3"], "heap_bytes"),
            (["run", "s.lua", "--limit", "max_actors"], "NAME=N"),
            (["run", "s.lua", "--limit", "max_actors=4294967296"], "from 1 to 4294967295"),
            (["graph", "s.lua", "--format", "svg"], "graphviz|mermaid"),
        ]:
            with self.subTest(args):
                self.assertEqual(self.refused(*args, says=says).stdout, "")

    def test_numbers_are_strict(self):
        self.write("s.lua", "")
        for text in ["-1", "1.5", "1e3", "10x", " 1", "0x10", "1,000", "18446744073709551616"]:
            for flag in ["--ticks", "--seed"]:
                self.refused("run", "s.lua", flag, text, says=f"not '{text}'")
        for text in ["left", "=1", "left=", "left=nan", "left=1e999", "left=1@", "left=1@-1", "left=1@2.5"]:
            self.refused("run", "s.lua", "--input", text, says=f"not '{text}'")
        self.skulk("run", "s.lua", "--seed", 2**64 - 1)

    def test_flags_go_anywhere_in_either_form(self):
        self.write("-s.lua", "")
        self.assertIn("Ran 3 ticks", self.skulk("run", "--ticks=9", "./-s.lua", "--ticks", "3").stderr)
        self.assertIn("Ran 1 tick ", self.skulk("run", "--ticks=1", "--", "-s.lua").stderr)


if __name__ == "__main__":
    unittest.main()
