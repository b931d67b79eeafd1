"""skulk check, new and graph."""
import json
import os
import unittest

from harness import SOURCE, CommandTest, of_kind

DOOR = """return {
  initial = "shut",
  on = { blast = "in \\"bits\\"" },
  states = {
    shut = { on = { knock = "open" } },
    open = function(self) self:wait(1) return "shut" end,
    ['in "bits"'] = {},
  },
}
"""


class Check(CommandTest):
    def test_each_kind_of_file(self):
        self.write("game/door.lua", DOOR)
        self.write("game/scene.lua", 'world:spawn("door") require "parts.helper"')
        self.write("game/parts/helper.lua", "return function() end")
        self.write("game/door_test.lua", 'require("skulk.test").case("is not run", error)')
        self.write("game/types.lua", "---@meta\nGlobal = {}")
        self.write("game/.hidden/broken.lua", "(")
        result = self.skulk("check", "game")
        self.assertEqual((result.stdout, result.stderr), ("Checked 4 files: 0 with errors.\n", ""))

    def test_every_bad_file_is_reported(self):
        self.write("a.lua", "\nlocal = 1")
        self.write("b.lua", DOOR.replace('initial = "shut"', 'initial = "shot"'))
        self.write("c.lua", DOOR)
        self.write("d.lua", '\n\nworld:spawn("nobody")')
        self.write("e_test.lua", "local _ = 1")
        result = self.skulk("check", ".", status=1)
        self.assertEqual(result.stdout, "Checked 5 files: 4 with errors.\n")
        for pattern in [r"a\.lua:2:", r"b\.lua.*shot.*shut", r"d\.lua:3:.*nobody", r"e_test\.lua.*no cases"]:
            self.assertRegex(result.stderr, pattern)

    def test_it_uses_the_script_path(self):
        self.write("enemies/door.lua", DOOR)
        scene = self.write("scene.lua", 'world:spawn("door")')
        self.skulk("check", scene, status=1)
        self.skulk("check", scene, "--path", "enemies")

    def test_nothing_to_check_is_bad_input(self):
        self.refused("check", "missing.lua", says="missing.lua: No such file")
        self.refused("check", ".", says="no file named *.lua")

    def test_a_folder_that_links_to_itself(self):
        self.write("door.lua", DOOR)
        os.symlink(".", self.folder / "again")
        self.assertIn("Checked 1 file:", self.skulk("check", ".").stdout)


def files_in(folder):
    """The visible ones, less the saves that playing leaves."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if name[0] != "." and path.suffix != ".sav"}


class New(CommandTest):
    def test_the_starters_work(self):
        for kind, flags in ("top-down", []), ("side-view", ["--side-view"]):
            game = self.folder / "games" / f"my {kind} é"
            self.skulk("new", f"games/{game.name}", *flags)
            self.assertEqual(files_in(game), files_in(SOURCE / "scripts/starter" / kind))
            self.skulk("check", ".", cwd=game)
            self.assertEqual(self.skulk("test", ".", cwd=game).stdout, "5 passed, 0 failed.\n")
            self.assertNotIn("warning", self.skulk("run", "scene.lua", "--input", "right=1", cwd=game).stderr)

    def test_the_editor_finds_the_annotations(self):
        self.skulk("new", ".")
        folders = json.loads((self.folder / ".luarc.json").read_text())["workspace.library"]
        self.assertEqual(len(folders), 2)
        for folder in folders:
            source = SOURCE / "scripts" / os.path.basename(folder)
            originals = list(source.rglob("*.lua"))
            self.assertTrue(originals, source)
            for original in originals:
                copy = self.folder / folder / original.relative_to(source)
                self.assertEqual(copy.read_bytes(), original.read_bytes())

    def test_a_projects_own_launch_configuration_is_kept(self):
        for command in ["new"], ["copy", "showcase"]:
            self.write(f"{command[0]}/.vscode/launch.json", "mine")
            self.skulk(*command, command[0])
            self.assertEqual((self.folder / command[0] / ".vscode/launch.json").read_text(), "mine")
            self.assertTrue((self.folder / command[0] / "scene.lua").is_file())

    def test_it_writes_nothing_if_any_file_is_in_the_way(self):
        self.write("game/sentry.lua", "mine")
        self.refused("new", "game", says="game/sentry.lua already exists")
        self.assertEqual(os.listdir(self.folder / "game"), ["sentry.lua"])
        self.refused("new", "game/sentry.lua", says="cannot make the folder game/sentry.lua")
        self.assertEqual((self.folder / "game/sentry.lua").read_text(), "mine")


class Copy(CommandTest):
    def test_each_demo_comes_whole_and_plays_as_it_did(self):
        demos = {scene.parent.name for scene in SOURCE.glob("demos/*/scene.lua")} - {"menu"}
        self.assertIn(" ".join(sorted(demos)), self.skulk("copy", "--help").stdout)
        enemies = files_in(SOURCE / "scripts/enemies")
        for name in sorted(demos):
            self.skulk("copy", name)
            copied, original = files_in(self.folder / name), files_in(SOURCE / "demos" / name)
            self.assertLessEqual(original.items(), copied.items())
            self.assertLessEqual(copied.items(), {**enemies, **original}.items())
            traces = [self.trace(folder / name / "scene.lua", "--ticks", 30) for folder in (self.folder, SOURCE / "demos")]
            self.assertEqual(*traces)
            self.skulk("check", name)  # which finds a picture or a sound that was left behind
            spawned = {record["type"] + ".lua" for record in of_kind(traces[0], "spawn")}
            self.assertLessEqual(spawned & enemies.keys(), copied.keys())

    def test_an_enemy_takes_the_bundled_ones_place(self):
        self.write("scene.lua", 'print(world:spawn("zombie").params.speed, world:call("skulk.file", "zombie"))')
        self.assertIn("40\tnil", self.skulk("run", "scene.lua", "--ticks", 1).stderr)
        self.skulk("copy", "zombie")
        self.write("zombie.lua", (self.folder / "zombie.lua").read_text().replace("speed = 40", "speed = 7"))
        self.assertIn("7\tzombie.lua", self.skulk("run", "scene.lua", "--ticks", 1).stderr)

    def test_a_script_is_told_where_a_type_is(self):
        self.write("game/scene.lua", 'print("<" .. tostring(world:call("skulk.file", "foes.bat")) .. ">")')
        self.write("more/foes/bat.lua", "return {}")
        for flags, said in ([], "nil"), (["--path", "more"], "more/foes/bat.lua"), (["--path", self.folder / "more"], "foes/bat.lua"):
            self.assertIn(f"<{said}>", self.skulk("run", "game/scene.lua", "--ticks", 1, *flags).stderr)
        self.write("game/foes/bat.lua", "return {}")
        self.assertIn("<game/foes/bat.lua>", self.skulk("run", "game/scene.lua", "--ticks", 1, "--path", "more").stderr)

    def test_it_writes_nothing_if_any_file_is_in_the_way(self):
        self.write("game/zombie.lua", "mine")
        for name in "zombie", "showcase":
            self.refused("copy", name, "game", says="game/zombie.lua already exists")
        self.assertEqual(os.listdir(self.folder / "game"), ["zombie.lua"])
        self.assertEqual((self.folder / "game/zombie.lua").read_text(), "mine")

    def test_mistakes_are_named(self):
        self.refused("copy", "zombi", says="did you mean 'zombie'?")
        self.refused("copy", "../embed", says="Enemies: guard")
        self.refused("copy", "zombie", "", says="name is empty")
        self.assertEqual(os.listdir(self.folder), [])


class Graph(CommandTest):
    def test_graphviz(self):
        lines = self.skulk("graph", self.write("my doors/door.lua", DOOR)).stdout.splitlines()
        self.assertEqual((lines[0], lines[-1]), ('digraph "door" {', "}"))
        self.assertCountEqual([line.strip() for line in lines if "->" in line], [
            '"(start)" -> "shut";',
            r'"(any)" -> "in \"bits\"" [label="blast"];',
            '"shut" -> "open" [label="knock"];',
            '"open" -> "shut" [label="return"];',
        ])

    def test_mermaid(self):
        text = self.skulk("graph", self.write("door.lua", DOOR), "--format", "mermaid").stdout
        self.assertCountEqual([line.strip() for line in text.splitlines()], [
            "stateDiagram-v2", "direction LR",
            'state "any state" as s0', 'state "in #34;bits#34;" as s1', 'state "open" as s2', 'state "shut" as s3',
            "[*] --> s3", "s0 --> s1: blast", "s3 --> s2: knock", "s2 --> s3: return",
        ])
        self.assertEqual(self.skulk("graph", "door.lua", "--mermaid").stdout, text)

    def test_a_type_by_name(self):
        self.assertIn('"walk" -> "wait"', self.skulk("graph", "zombie").stdout)

    def test_a_missing_file_is_not_taken_for_a_bundled_one(self):
        self.refused("graph", "zombie.lua", says="no such file")

    def test_a_broken_file(self):
        self.assertEqual(self.refused("graph", self.write("door.lua", "\n("), says="door.lua:2:").stdout, "")


if __name__ == "__main__":
    unittest.main()
