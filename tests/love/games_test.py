"""Makes games with the folder that SKULK_LOVE names, far from the checkout, and runs them in the real LÖVE."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
MODULE = Path(os.environ["SKULK_LOVE"]).resolve()
SPEAKER = 'return { initial = "talk", states = { talk = function(self) while true do print "%s" self:wait(0.1) end end } }'
HELLO = """local world = assert(require("skulk").create())
    assert(world:add_path(".") and world:spawn("speaker") and world:step())"""


class Games(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="skulk é 日本 ")
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        self.game = self.root / "game"
        self.saves = self.root / "data/love/game"
        (self.root / "data").mkdir()
        shutil.copytree(MODULE, self.game)
        self.write(conf=(HERE / "driver.lua").read_text(), speaker=SPEAKER % "hello")

    def write(self, **files):
        for name, text in files.items():
            (self.game / f"{name}.lua").write_text(text)

    def zipped(self):
        return Path(shutil.make_archive(str(self.root / "game"), "zip", self.game)).rename(self.root / "game.love")

    def start(self, *command, window=False, cwd=None):
        return subprocess.Popen([*["xvfb-run", "-a"] * window, *command], cwd=cwd or self.root, text=True,
                                env={**os.environ, "DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_DATA_HOME": str(self.root / "data")},
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def finish(self, process, status=0):
        try:
            said, complained = process.communicate(timeout=300)
        finally:
            process.kill()
        self.assertEqual(process.returncode, status, said + complained)
        return complained if status else said

    def love(self, game, status=0, **options):
        return self.finish(self.start("love", game, **options), status)

    def unpacked(self):
        return list(self.saves.glob("skulk-unpacked/*"))

    def test_the_tests_of_the_lua_module_pass(self):
        shutil.copytree(SOURCE / "tests/lua_host", self.game, dirs_exist_ok=True)
        for test in sorted(self.game.glob("*_test.lua")):
            self.write(main=f'love.filesystem.load("luajit.lua")(".", "{test.name}")')
            self.assertIn(" passed, 0 failed", self.love(self.game, cwd=SOURCE / "tests/lua_host"))

    def test_a_folder_unpacks_nothing_and_the_module_may_lie_deeper(self):
        (self.game / "lib").mkdir()
        for name in ("skulk.lua", "skulk-love"):
            (self.game / name).rename(self.game / "lib" / name)
        self.write(main=HELLO.replace('"skulk"', '"lib.skulk"'))
        self.assertEqual((self.love(self.game), self.unpacked()), ("hello\n", []))
        self.write(main=f'love.filesystem.setRequirePath("lib/?.lua") {HELLO}')
        self.assertEqual(self.love(self.zipped()), "hello\n")

    def test_a_zip_has_its_scripts_and_maps(self):
        shutil.copytree(SOURCE / "tests/maps/keep", self.game / "levels/keep")
        (self.game / "scripts").mkdir()
        shutil.copy(SOURCE / "tests/maps/keep/sentry.lua", self.game / "scripts")
        (self.game / "scripts/scene.lua").write_text('world:load_map("../levels/keep/keep.tmx")')
        self.write(main="""local world = assert(require("skulk").create { log = function() end })
            assert(world:load_scene("./scripts/scene.lua") and world:advance(0.2))
            print(#world:poses(), world:hash(), select(2, world:spawn("sentri")))""")
        from_disk = self.finish(self.start("luajit", "main.lua", cwd=self.game))
        self.assertRegex(from_disk, r"^[1-9].*did you mean.*sentry")
        archive = self.zipped()
        shutil.rmtree(self.game)
        self.assertEqual(self.love(archive), from_disk)

    def test_a_fused_game(self):
        self.write(main=f"assert(love.filesystem.isFused()) {HELLO}")
        fused = self.root / "fused"
        fused.write_bytes(Path(shutil.which("love")).read_bytes() + self.zipped().read_bytes())
        fused.chmod(0o755)
        self.assertEqual(self.finish(self.start(fused)), "hello\n")

    def test_an_unpacked_library_is_kept_mended_and_replaced_under_a_running_game(self):
        self.write(main=f'{HELLO} io.stdout:flush() io.read() assert(world:spawn("speaker") and world:step())')
        archive = self.zipped()
        for game in [self.start("love", archive) for _ in range(3)]:
            self.assertEqual(self.finish(game), "hello\n" * 2)
        (first,) = self.unpacked()
        written = first.stat().st_mtime_ns
        self.love(archive)
        self.assertEqual(first.stat().st_mtime_ns, written)
        first.write_bytes(first.read_bytes()[:5000])
        running = self.start("love", archive)
        self.assertEqual(running.stdout.readline(), "hello\n")

        (library,) = self.game.glob("skulk-love/*.so")
        library.write_bytes(library.read_bytes() + b"a newer one")
        self.love(self.zipped())
        self.assertEqual([path.read_bytes() == library.read_bytes() for path in self.unpacked()], [True])
        self.assertEqual(self.finish(running), "hello\n")

    def test_what_stops_the_library_loading_is_named(self):
        self.write(main=HELLO)
        self.saves.mkdir(parents=True)
        (self.saves / "skulk-unpacked").touch()
        self.assertIn("skulk: cannot unpack", self.love(self.zipped(), status=1))
        next(self.game.glob("skulk-love/*.so")).unlink()
        self.assertRegex(self.love(self.game, status=1), "cannot load skulk-love/skulk-Linux.*no such file")

    def test_a_folder_reloads_twice_in_a_second_and_reads_nothing_at_rest(self):
        os.utime(self.game / "speaker.lua", (1e9, 1e9))
        self.write(main=f"""local heard, reads, read = nil, 0, love.filesystem.read
            function love.filesystem.read(path) reads = reads + 1 return read(path) end
            local world = assert(require("skulk").create {{ log = function(level, text)
              if level == "print" then heard = text end
            end }})
            assert(world:add_path(".") and world:spawn("speaker"))
            local function play(frames, word)
              for _ = 1, frames do
                assert(world:watch() and world:step())
                if word and heard:find(word) then return print(word) end
                love.timer.sleep(0.01)
              end
            end
            play(20)
            reads = 0
            play(20)
            print(reads)
            for _, word in ipairs {{ "first", "again" }} do
              local file = io.open(love.filesystem.getSource() .. "/speaker.lua", "w")
              file:write(([[{SPEAKER}]]):format(word))
              file:close()
              play(1000, word)
            end""")
        self.assertEqual(self.love(self.game).split(), ["0", "first", "again"])

    def test_saves_and_recordings_go_to_the_save_folder_and_may_be_shipped(self):
        read = """assert(world:load("quick.sav"))
            print(world:tick(), assert(skulk.replay { path = "run.rec" }):get_timeline().length)"""
        start = 'local skulk = require "skulk" local world = assert(skulk.create())'
        self.write(main=f"""{start} assert(world:record {{ path = "run.rec" }} and world:advance(0.11))
            assert(world:save("quick.sav") and world:step() and world:stop_recording()) {read}""")
        self.assertEqual(self.love(self.game), "6\t7\n")
        for name in ("quick.sav", "run.rec"):
            (self.saves / name).rename(self.game / name)
        self.write(main=f"{start} {read}")
        self.assertEqual(self.love(self.zipped()), "6\t7\n")

    def test_a_restart_and_a_thread_have_worlds_of_their_own(self):
        self.write(main=f"""{HELLO}
            local thread = love.thread.newThread([[{HELLO}]])
            thread:start()
            thread:wait()
            assert(not thread:getError(), thread:getError())
            local again = love.filesystem.getInfo("again")
            love.filesystem.write("again", "")
            function love.run() return function() return again and 0 or "restart" end end""")
        self.assertEqual(self.love(self.zipped()), "hello\n" * 4)

    def test_the_overlay_draws_and_leaves_the_graphics_as_they_were(self):
        self.write(main="""local g, world = love.graphics, assert(require("skulk").create())
            world:add_wall { x = 20.5, y = 20.5, w = 40, h = 40 }
            world:spawn("puppet", { x = 100.5, y = 100, params = { radius = 10 } })
            local function lit(options)
              local canvas = g.newCanvas(200, 200)
              g.setColor(0, 0, 0, 0)
              canvas:renderTo(function() world:draw_overlay(options) end)
              assert(select(4, g.getColor()) == 0 and g.getLineJoin() == "miter")
              local picture = canvas:newImageData()
              local function at(x, y) return select(4, picture:getPixel(x, y)) > 0.3 end
              print(at(20, 40), at(110, 100), at(40, 40))
            end
            lit()
            lit { layers = { "walls" } }
            print(select(2, pcall(world.draw_overlay, world, { layer = {} })):match("cannot be 'layer'"), g.getStackDepth())""")
        self.assertEqual(self.love(self.game, window=True), "true\ttrue\tfalse\ntrue\tfalse\tfalse\ncannot be 'layer'\t0\n")

    def test_the_demo_from_a_zip(self):
        shutil.copytree(SOURCE / "demos/love", self.game, dirs_exist_ok=True)
        self.write(conf=(self.game / "conf.lua").read_text() + (HERE / "driver.lua").read_text(),
                   play=(HERE / "warehouse.lua").read_text())
        self.assertEqual(self.love(self.zipped(), window=True), "played\n")


if __name__ == "__main__":
    unittest.main()
