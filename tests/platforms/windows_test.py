"""What is Windows' own about paths and files. Wine shows this machine's root as drive Z."""
import subprocess
import threading
import unittest

from harness import PATIENCE, SKULK, CommandTest, of_kind, parse_record, parse_trace, scene_running

GAME = "Mes jeux/été 日本 😀"
BEACON = 'return { initial = "a", states = { a = function(self) while true do self:emit("%s") self:wait(0.05) end end } }'


class Windows(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(f"{GAME}/scène.lua", 'world:spawn("beacon")')
        self.write(f"{GAME}/beacon.lua", BEACON % "old")

    def on_drive(self, name):
        return "Z:" + str(self.folder / name).replace("/", "\\")

    def heard(self, *args):
        return {record["name"] for record in of_kind(self.trace(*args, "--ticks", 5), "emit")}

    def test_every_spelling_of_a_path(self):
        whole = self.on_drive(f"{GAME}/scène.lua")
        for path in [f"{GAME}/scène.lua", f".\\{GAME}\\scène.lua".replace("/", "\\"), whole, whole.replace("\\", "/"),
                     "z" + whole[1:], whole[2:], "Z:\\..\\" + whole[3:], "\\\\?\\" + whole, f"{GAME.upper()}/scène.lua"]:
            with self.subTest(path):
                self.assertEqual(self.heard(path), {"old"})

    def test_a_script_is_found_only_in_its_own_case(self):
        self.refused("run", self.write(f"{GAME}/loud.lua", 'world:spawn("Beacon")'), says="Beacon")

    def test_a_path_longer_than_260(self):
        deep = "/".join(["deep" * 20] * 4)
        scene = self.write(f"{deep}/scene.lua", scene_running("self:emit('deep')"))
        self.assertEqual(self.heard(scene, "--save", f"{deep}/a.sav"), {"deep"})
        self.assertTrue((self.folder / deep / "a.sav").exists())

    def test_a_new_game_is_made_checked_and_tested(self):
        game = self.on_drive(f"{GAME}/neuf/jeu")
        self.skulk("new", game)
        self.skulk("check", game + "\\")
        self.assertRegex(self.skulk("test", game).stdout, r"[1-9]\d* passed")

    def test_lines_end_in_a_line_feed(self):
        command = [SKULK, "run", f"{GAME}/scène.lua", "--ticks", "5", "--trace"]
        piped = subprocess.run([*command, "-"], cwd=self.folder, capture_output=True, check=True).stdout
        subprocess.run([*command, self.on_drive(f"{GAME}/tracé.jsonl")], cwd=self.folder, check=True)
        self.assertIn(b"}\n{", piped)
        self.assertNotIn(b"\r", piped)
        self.assertEqual((self.folder / GAME / "tracé.jsonl").read_bytes(), piped)

    def test_a_save_replaces_a_save_and_nothing_else(self):
        scene, save = self.on_drive(f"{GAME}/scène.lua"), self.on_drive(f"{GAME}/sauvé.sav")
        self.write(f"{GAME}/.skulk-7-0.tmp", "what a killed writer left")
        for ticks in [3, 9]:
            self.skulk("run", scene, "--ticks", ticks, "--save", save)
            self.assertEqual(self.trace(f"{GAME}/scène.lua", "--load", save, "--ticks", 0)[0]["tick"], ticks)
        self.refused("run", scene, "--save", f"{GAME}/BEACON.LUA", says="would overwrite")
        self.refused("run", scene, "--save", "new.sav", "--record", "NEW.SAV", says="name the same file")
        self.refused("run", scene, "--save", "NUL", says="not a regular file")
        self.assertEqual(sorted(path.name for path in (self.folder / GAME).iterdir()),
                         ["beacon.lua", "sauvé.sav", "scène.lua"])

    def test_a_recording_hides_its_folders_and_finds_them_again(self):
        self.skulk("run", self.on_drive(f"{GAME}/scène.lua"), "--ticks", 20, "--record", "a.skrec")
        self.assertNotIn(b"Mes jeux", (self.folder / "a.skrec").read_bytes())
        self.assertIn("20 of 20 ticks: every hash matches", self.skulk("replay", "a.skrec").stdout)
        self.write(f"{GAME}/beacon.lua", BEACON % "new")
        self.assertIn("Diverged", self.skulk("replay", "a.skrec", "--against", self.on_drive(GAME), status=1).stdout)

    def test_an_edit_with_carriage_returns_reloads(self):
        game = self.start("run", self.on_drive(f"{GAME}/scène.lua"), "--watch", "--trace", "-")
        watchdog = threading.Timer(PATIENCE, game.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        names = (parse_record(line).get("name") for line in game.stdout)
        self.assertIn("old", names)
        self.write(f"{GAME}/beacon.lua", (BEACON % "new").replace(" while", "\r\nwhile") + "\r\n")
        self.assertIn("new", names)

    def test_a_fault_names_its_file_in_utf_8(self):
        self.write(f"{GAME}/scène.lua", scene_running("error('é')"))
        result = self.skulk("run", f"{GAME}\\scène.lua", "--ticks", 2, "--trace", "-", status=1)
        (fault,) = of_kind(parse_trace(result.stdout), "fault")
        self.assertEqual((fault["file"], fault["line"]), (f"{GAME}/scène.lua", 2))


if __name__ == "__main__":
    unittest.main()
