"""No output replaces an input or another kind of file, and a save is written whatever ends the run."""
import fcntl
import itertools
import os
import signal
import stat
import unittest

from harness import PATIENCE, WINDOWS, CommandTest, of_kind, posix_only, scene_running

MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="%s"/></map>"""
TILESET = '<tileset name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>'
CHATTY = scene_running("while true do self:emit('word', ('x'):rep(500)) self:wait_tick() end")
OUTPUTS = {"--save": "old.sav", "--record": "old.skrec", "--trace": "old.jsonl"}


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("level.tmx", MAP % "stone.tsx")
        self.write("stone.tsx", TILESET)
        self.write("late.lua", "return 1")
        self.write("empty.lua", "")
        self.write("notes.json", '{"tick":60}')
        self.write("scene.lua", "world:load_map('level.tmx')\n" + scene_running("self:wait(1) require('late')"))
        self.skulk("run", "scene.lua", "--ticks", 5, *itertools.chain(*OUTPUTS.items()))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def refused_at_once(self, *flags, says):
        before = self.contents()
        self.refused("run", "scene.lua", "--ticks", 10**12, *flags, says=says)
        self.assertEqual(self.contents(), before)

    def saved_tick(self, scene, save):
        return self.trace(scene, "--load", save, "--ticks", 0)[0]["tick"]

    def test_no_other_file_is_replaced_under_any_name(self):
        for name in sorted(self.contents()):
            os.symlink(name, self.folder / "soft")
            os.link(self.folder / name, self.folder / "hard")
            for flag, spelling in itertools.product(OUTPUTS, [name, "soft", "hard"]):
                if name != OUTPUTS[flag]:
                    with self.subTest(flag=flag, file=name, called=spelling):
                        self.refused_at_once(flag, spelling, says=f"would overwrite {spelling}")
            os.remove(self.folder / "soft")
            os.remove(self.folder / "hard")

    def test_a_replay_and_a_soak_replace_none_either(self):
        before = self.contents()
        for name in ["old.sav", "old.skrec", "level.tmx"]:
            self.refused("replay", "old.skrec", "--trace", name, says="would overwrite")
        self.refused("soak", "scene.lua", "--ticks", 10**12, "--out", "late.lua/found", says="late.lua is not a folder")
        self.assertEqual(self.contents(), before)
        mine = self.write("soak-findings/1-fault-seed-1.skrec", "mine")
        self.refused("soak", self.write("bad.lua", scene_running("error()")), "--seeds", 1, says="would overwrite")
        self.assertEqual((self.folder / mine).read_text(), "mine")

    def test_its_own_kind_and_an_empty_file_are_replaced(self):
        for flag, name in OUTPUTS.items():
            old = (self.folder / name).read_bytes()
            for path in [name, self.write("from-mktemp", "")]:
                self.skulk("run", "scene.lua", "--ticks", 9, "--seed", 1, flag, path,
                           *(["--poses", 1] if flag == "--trace" else []))
                self.assertEqual((self.folder / path).read_bytes()[:8], old[:8])
                self.assertNotEqual((self.folder / path).read_bytes(), old)

    def test_two_outputs_cannot_share_a_file_that_is_not_there_yet(self):
        os.symlink("x", self.folder / "to-x")
        os.symlink(".", self.folder / "here")
        for first, second in itertools.combinations(OUTPUTS, 2):
            for spelling in ["./x", "X" if WINDOWS else "to-x", "here/x", self.folder / "x"]:
                self.refused_at_once(first, "x", second, spelling, says="name the same file")

    def test_an_output_cannot_hide_a_bundled_script(self):
        self.refused_at_once("--trace", "zombie.lua", says="taken for a script")

    def test_a_place_that_cannot_be_written_is_found_before_the_run(self):
        os.symlink("gone/x", self.folder / "astray")
        os.symlink("loop", self.folder / "loop")
        links = [] if WINDOWS else ["astray", "loop"]  # Wine hides a link that leads nowhere
        for flag, path in itertools.product(OUTPUTS, ["gone/x", *links, "late.lua/x", ".", "x" * 300]):
            with self.subTest(flag=flag, path=path):
                self.refused_at_once(flag, path, says="cannot write the")

    @posix_only("modes")
    def test_a_link_and_a_mode_are_kept(self):
        (self.folder / "cloud").mkdir()
        for flag in ["--save", "--record"]:
            link, target = self.folder / f"link{flag}", self.folder / "cloud" / f"kept{flag}"
            os.symlink(f"cloud/{target.name}", link)
            self.skulk("run", "scene.lua", "--ticks", 1, flag, link)
            first = target.read_bytes()
            target.chmod(0o660)
            self.skulk("run", "scene.lua", "--ticks", 2, flag, link)
            self.assertTrue(link.is_symlink())
            self.assertNotEqual(target.read_bytes(), first)
            self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o660)

    @posix_only("flock")
    def test_the_draft_of_a_killed_writer_is_cleared_and_a_living_ones_is_not(self):
        names = [self.write(name, "SKULK") for name in [".skulk-7-0.tmp", ".skulk-8-0.tmp", ".skulk-notes.tmp"]]
        with open(self.folder / names[1], "rb") as living:
            fcntl.flock(living, fcntl.LOCK_EX)
            self.skulk("run", "scene.lua", "--ticks", 1, "--save", "another.sav")
        self.assertEqual(sorted(path.name for path in self.folder.glob("*.tmp")), names[1:])

    def test_a_signal_ends_the_run_with_a_save(self):
        for number in [signal.SIGINT] if WINDOWS else [signal.SIGHUP, signal.SIGTERM]:
            usual = signal.signal(number, signal.SIG_DFL)
            process = self.start("run", self.write("s.lua", CHATTY), "--watch", "--trace", "-", "--save", number.name)
            signal.signal(number, usual)
            while '"tick":3' not in process.stdout.readline():
                self.assertIsNone(process.poll())
            process.send_signal(number)
            process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, 0)
            self.assertGreaterEqual(self.saved_tick("s.lua", number.name), 3)

    @posix_only("SIGHUP")
    def test_a_hang_up_is_ignored_under_nohup(self):
        usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
        process = self.start("run", self.write("s.lua", CHATTY), "--ticks", 2000, "--trace", "-", "--save", "s.sav")
        signal.signal(signal.SIGHUP, usual)
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=PATIENCE)
        self.assertEqual(self.saved_tick("s.lua", "s.sav"), 2000)

    def test_a_closed_pipe_ends_the_run_with_a_save(self):
        for name, flags in [("trace.sav", ["--trace", "-"]), ("account.sav", ["--account"])]:
            process = self.start("run", self.write("s.lua", CHATTY), "--ticks", 10**12, "--save", name, *flags)
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual(process.wait(PATIENCE), 2)
            self.assertGreater(self.saved_tick("s.lua", name), 0)


class LinkedFolders(CommandTest):
    """game/link leads to real/inner, so game/link/.. is real."""

    def setUp(self):
        super().setUp()
        for folder in ["real", "game"]:
            self.write(f"{folder}/scene.lua", scene_running("self:emit(require('lib.word'))"))
            self.write(f"{folder}/lib/word.lua", f"return '{folder}'")
        self.write("real/inner/level.tmx", MAP % "../tiles/stone.tsx")
        self.write("real/tiles/stone.tsx", TILESET)
        os.symlink("../real/inner", self.folder / "game/link")

    def heard(self, *args):
        return [record["name"] for record in of_kind(self.trace(*args, "--ticks", 2), "emit")]

    def test_the_script_that_the_system_would_open_runs(self):
        above_link = ["game" if WINDOWS else "real"]  # Windows folds the path as text
        self.assertEqual(self.heard("game/link/../scene.lua"), above_link)
        self.assertEqual(self.heard("game/lib/../scene.lua"), ["game"])
        self.write("alone/scene.lua", scene_running("self:emit(require('lib.word'))"))
        self.assertEqual(self.heard("alone/scene.lua", "--path", "game/link/.."), above_link)

    @posix_only("`..` to follow a link")
    def test_a_tileset_is_found(self):
        self.skulk("map", "game/link/level.tmx")
        self.write("game/s.lua", "world:load_map('link/../inner/level.tmx')")
        self.skulk("run", "game/s.lua", "--ticks", 1)

    @posix_only("`..` to follow a link")
    def test_a_recording_plays_without_the_link(self):
        self.write("game/s.lua", "world:load_map('link/level.tmx')" + scene_running("self:emit('here')"))
        self.skulk("run", "game/s.lua", "--ticks", 5, "--record", "a.skrec")
        os.remove(self.folder / "game/link")
        self.assertIn("every hash matches", self.skulk("replay", "a.skrec").stdout)


if __name__ == "__main__":
    unittest.main()
