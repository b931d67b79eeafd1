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
            said.append(self.skulk("play", "turns/turns.tmx", "--ticks", 1, "--size", "400x300", "--screenshot",
                                   "shot.png", env={**os.environ, "SDL_VIDEODRIVER": "dummy"}).stderr)
            return (self.folder / "shot.png").read_bytes()

        shutil.copytree(SOURCE / "tests/maps/turns", self.folder / "turns")
        said = []
        with_images = picture()
        self.assertEqual(picture(), with_images)
        (self.folder / "turns/sheet.png").unlink()
        self.write("turns/tall.png", "not a picture")
        self.assertNotEqual(picture(), with_images)
        for name in ("sheet.png", "tall.png"):
            self.assertEqual([text.count(name) for text in said], [0, 0, 1])

    def test_an_ldtk_project_works_as_a_map_does(self):
        shutil.copytree(SOURCE / "tests/maps/caves", self.folder / "caves")
        project, level = "caves/caves.ldtk", "caves/caves/Deep.ldtkl"
        found = self.counts(project)
        self.assertEqual((found["objects"], found["spawns"], found["routes"]), (3, 1, 1))
        self.assertEqual([(one["name"], one["x"]) for one in found["levels"]], [("Room_1", 0), ("Deep", 64)])
        self.assertEqual(self.counts(project, "--level", "Deep")["objects"], 1)
        self.refused("map", project, "--world", "Moon", says="Moon")
        self.refused("run", level, says="load the .ldtk file")
        for name in (project, level):
            self.refused("run", project, "--ticks", 1, "--trace", name, says="would overwrite")
        self.skulk("run", project, "--ticks", 5, "--record", "caves.skrec", "--save", "caves.sav")
        self.skulk("run", project, "--ticks", 5, "--load", "caves.sav")
        (self.folder / level).unlink()
        self.refused("map", project, says="Deep.ldtkl is missing")
        shutil.rmtree(self.folder / "caves")
        self.skulk("replay", "caves.skrec")

    def test_saving_an_ldtk_project_or_level_restarts_the_world(self):
        shutil.copytree(SOURCE / "tests/maps/caves", self.folder / "caves")
        process = self.start("run", "caves/caves.ldtk", "--watch", "--trace", "-")
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        for name, old, new in (("caves.ldtk", "Zoë", "Ada"), ("caves/Deep.ldtkl", "Pool", "Pond")):
            self.assertTrue(any(parse_record(line).get("actor") == old for line in process.stdout))
            path = self.folder / "caves" / name
            path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        self.assertTrue(any(parse_record(line).get("actor") == "Pond" for line in process.stdout))

    def test_a_missing_picture_is_named(self):
        shutil.copytree(SOURCE / "tests/maps/turns", self.folder / "turns")
        self.assertNotIn("is missing", self.skulk("map", "turns/turns.tmx").stdout)
        (self.folder / "turns/sheet.png").unlink()
        self.assertIn("warning: the picture turns/sheet.png is missing", self.skulk("map", "turns/turns.tmx").stdout)
        self.assertNotIn("sheet.png", self.skulk("run", "turns/turns.tmx", "--ticks", 1).stderr)

    def test_zones_and_dug_cells_survive_a_save(self):
        self.write("pit.tmx", '''<map width="4" height="1" tilewidth="16" tileheight="16">
          <objectgroup name="walls"><object width="64" height="16"/></objectgroup><objectgroup name="zones">
          <object name="z" y="50"><polygon points="0,0 90,0 90,9 9,9 9,90 0,90"/></object></objectgroup></map>''')
        self.write("pit.lua", '''world:load_map("pit.tmx")
          world:spawn("puppet", { x = 60, y = 110 }):set_velocity(-60, 0)
          world:define("digger", { initial = "dig", states = { dig = function(self)
            for n = 0, 99 do
              local column, seen = n * 3 % 4 + 1, ""
              world:set_cell(column, 1, n % 3 == 2 and "#" or ".")
              for x = 8, 56, 16 do seen = seen .. (world:line_of_sight(x, -5, x, 20) and "." or "#") end
              self:emit("seen", seen .. #world:find("z"):sensed("inside"))
              self:wait(0.1)
            end
          end } })
          world:spawn("digger")''')
        whole = of_kind(self.trace("pit.lua", "--ticks", 90), "emit")
        self.assertEqual(whole[0]["data"], ".###0")
        self.assertTrue(any(emit["data"].endswith("1") for emit in whole))
        for cut in (3, 15, 50):
            self.skulk("run", "pit.lua", "--ticks", cut, "--save", "pit.sav")
            rest = of_kind(self.trace("pit.lua", "--ticks", 90 - cut, "--load", "pit.sav"), "emit")
            self.assertEqual(rest, [emit for emit in whole if emit["tick"] > cut])

    @unittest.skipUnless(REAL_MAPS.exists(), "other people's maps are not part of the repository")
    def test_real_maps_give_their_counts(self):
        with open(REAL_MAPS / "expected.tsv", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            path = REAL_MAPS / row.pop("path")
            found = self.counts(path)
            self.assertEqual({key: str(found[key]) for key in row}, row, path)
            self.skulk("run", path, "--ticks", 2)


if __name__ == "__main__":
    unittest.main()
