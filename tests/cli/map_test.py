"""skulk map, and maps in place of scenes."""
import csv
import os
import shutil
import subprocess
import threading
import unittest

from harness import PATIENCE, SKULK, SOURCE, CommandTest, of_kind, parse_record

REAL_MAPS = SOURCE.parent / "shared" / "maps"


class Maps(CommandTest):
    def setUp(self):
        super().setUp()
        self.keep = self.folder / "my keep é"
        shutil.copytree(SOURCE / "tests/maps/keep", self.keep)
        self.map = self.keep / "keep.tmx"

    def counts(self, *args):
        return parse_record(self.skulk("map", *args, "--json").stdout)

    def test_json_has_the_counts(self):
        wanted = {"orientation": "orthogonal", "tile_layers": 1, "tiles": 24, "objects": 7, "walls": 5, "spawns": 2}
        found = self.counts(self.map)
        self.assertEqual({key: found[key] for key in wanted}, wanted)
        self.assertEqual(self.counts(self.map, "--walls", "barrel")["walls"], 1)

    def test_it_says_why(self):
        account = self.skulk("map", self.map).stdout
        self.assertIn("layer \"WALLS\": tiles are walls, by the layer's name (24)", account)
        self.assertIn("keep.tiled-project", account)
        self.write("bare.tmx", '<map width="1" height="1" tilewidth="8" tileheight="8"/>')
        self.assertIn("the map has no walls", self.skulk("map", "bare.tmx").stdout)
        self.assertIn("the map has no walls", self.skulk("run", "bare.tmx", "--ticks", 1).stderr)

    def test_bad_maps_are_refused(self):
        self.write("cut.tmx", self.map.read_bytes()[:500])
        (self.keep / "parts/stone.tsx").unlink()
        for command in ("map", "run"):
            self.refused(command, "cut.tmx", says="cut short")
            self.refused(command, self.map, says="stone.tsx is missing")

    def test_every_way_of_saving_gives_the_same_world(self):
        def hashes(name):
            return of_kind(self.trace(self.keep / name, "--ticks", 10, "--poses", 5), "hash")

        text = self.map.read_text(encoding="utf-8")
        (self.keep / "WINDOWS.TMX").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        (self.keep / "wide.tmx").write_bytes(text.replace("UTF-8", "UTF-16").encode("utf-16"))
        plain = hashes("keep.tmx")
        self.assertTrue(plain)
        for name in ("keep.tmj", "WINDOWS.TMX", "wide.tmx"):
            self.assertEqual(hashes(name), plain)

    def test_saving_any_of_its_files_restarts_the_world(self):
        process = self.start("run", self.map, "--watch", "--trace", "-")
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)

        def until_spawn(**wanted):
            wanted["kind"] = "spawn"
            self.assertTrue(any(wanted.items() <= parse_record(line).items() for line in process.stdout))

        until_spawn(actor="hall")
        for name in ("keep.tmx", "parts/stone.tsx", "parts/sentry.tx", "keep.tiled-project"):
            with open(self.keep / name, "a", encoding="utf-8") as file:
                file.write("\n")
            until_spawn(actor="hall")
        (self.keep / "barrel.lua").write_text("return { body = { radius = 4 } }")
        until_spawn(type="barrel")

    @unittest.skipIf("no viewer" in subprocess.run([SKULK, "play", "--help"], capture_output=True, text=True,
                                                   check=False).stderr, "this build has no viewer")
    def test_tiles_are_drawn_where_the_images_exist(self):
        def picture():
            self.skulk("play", "turns/turns.tmx", "--ticks", 1, "--size", "400x300", "--screenshot", "shot.png",
                       env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
            return (self.folder / "shot.png").read_bytes()

        shutil.copytree(SOURCE / "tests/maps/turns", self.folder / "turns")
        with_images = picture()
        self.assertEqual(picture(), with_images)
        (self.folder / "turns/sheet.png").unlink()
        self.write("turns/tall.png", "not a picture")
        self.assertNotEqual(picture(), with_images)

    @unittest.skipUnless(REAL_MAPS.exists(), "other people's maps are not part of the repository")
    def test_real_maps_give_their_counts(self):
        with open(REAL_MAPS / "expected.tsv", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            path = REAL_MAPS / row.pop("path")
            if row["orientation"] == "orthogonal":
                found = self.counts(path)
                self.assertEqual({key: str(found[key]) for key in row}, row, path)
                self.skulk("run", path, "--ticks", 2)
            else:
                self.refused("map", path, says=f'"{row["orientation"]}" is not supported')


if __name__ == "__main__":
    unittest.main()
