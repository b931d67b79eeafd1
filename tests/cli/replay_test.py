"""--record and skulk replay."""
import os
import re
import resource
import shutil
import struct
import unittest
import zlib

from harness import SOURCE, CommandTest, of_kind, parse_record, parse_trace

SENTRY = """return {
  params = { speed = 40 }, mem = { side = 1 }, body = { radius = 8 }, initial = "pace",
  states = {
    pace = function(self)
      self.mem.side = -self.mem.side
      self:move_to(self.home_x + 20 * self.mem.side, self.home_y + world:input("drift"), self.params.speed)
      self:emit("turn", { side = self.mem.side })
      return "rest"
    end,
    rest = function(self) self:wait(1) return "pace" end,
  },
}
"""
SCENE = """world:spawn("zombie", { x = 500, y = 500 })
world:spawn("sentry", { name = "north", x = 100, y = 100 })
"""


def chunks_of(data):
    at, chunks = 12, []
    while at < len(data):
        (size,) = struct.unpack_from("<I", data, at)
        chunks.append(data[at + 8 : at + 8 + size])
        at += size + 12
    return chunks


def file_of(chunks):
    """A recording, as docs/formats.md describes one."""
    data = b"SKULKREC" + struct.pack("<I", 2)
    checksum = zlib.crc32(data)
    for entries in chunks:
        for part in (struct.pack("<I", len(entries)), entries):
            checksum = zlib.crc32(part, checksum)
            data += part + struct.pack("<I", checksum)
    return data


class Recorded(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("game/sentry.lua", SENTRY)
        self.write("game/scene.lua", SCENE)

    def record(self, *args, **options):
        flags = ["--seed", 9, "--input", "drift=5@100", "--ticks", 300, "--record", "a.skrec"]
        return self.trace("game/scene.lua", *flags, *args, **options)

    def recording(self):
        return (self.folder / "a.skrec").read_bytes()


class Replay(Recorded):
    def test_it_needs_no_scripts_and_gives_the_same_trace(self):
        original = self.record("--poses", 10, "--tick-rate", 50)
        shutil.rmtree(self.folder / "game")
        self.assertEqual(parse_trace(self.skulk("replay", "a.skrec", "--trace", "-", "--poses", 10).stdout), original)
        self.assertIn("300 of 300 ticks: every hash matches", self.skulk("replay", "a.skrec").stdout)
        self.assertIn((SOURCE / "scripts/enemies/zombie.lua").read_bytes(), self.recording())

    def test_seeking_starts_the_trace_later(self):
        original = self.record("--poses", 10)
        result = self.skulk("replay", "a.skrec", "--seek", 200, "--ticks", 50, "--trace", "-", "--poses", 10)
        self.assertEqual(parse_trace(result.stdout), [record for record in original if 200 < record["tick"] <= 250])
        self.refused("replay", "a.skrec", "--seek", 301, says="from 0 to 300")

    def test_faults_limits_and_suggestions_replay(self):
        self.write("game/neighbour.lua", "")
        body = 'self:wait(0.1) world.mem.why = select(2, pcall(require, "neighbor")) while true do end'
        self.write("game/sentry.lua", f'return {{ initial = "a", states = {{ a = function(self) {body} end }} }}')
        original = self.record("--limit", "turn_work=200000", "--poses", 100, status=1)
        self.assertEqual(len(of_kind(original, "fault")), 1)
        self.assertIn(b"neighbour", self.recording())
        shutil.rmtree(self.folder / "game")
        self.assertEqual(parse_trace(self.skulk("replay", "a.skrec", "--trace", "-", "--poses", 100).stdout), original)

    def test_a_map_is_recorded_with_all_its_parts(self):
        shutil.copytree(SOURCE / "tests/maps/keep", self.folder / "keep")
        original = self.trace("keep/keep.tmx", "--ticks", 60, "--poses", 30, "--record", "a.skrec")
        shutil.rmtree(self.folder / "keep")
        self.assertEqual(parse_trace(self.skulk("replay", "a.skrec", "--trace", "-", "--poses", 30).stdout), original)

    def test_a_save_that_was_loaded_is_in_the_recording(self):
        self.skulk("run", "game/scene.lua", "--seed", 4, "--ticks", 100, "--save", "a.sav")
        original = self.record("--load", "a.sav", "--poses", 10)
        self.refused("run", "game/scene.lua", "--record", "b", "--save", "b", says="the same file")
        self.assertIn("behaves as recorded", self.skulk("replay", "a.skrec", "--against", "game").stdout)
        (self.folder / "a.sav").unlink()
        self.assertEqual(parse_trace(self.skulk("replay", "a.skrec", "--trace", "-", "--poses", 10).stdout), original)

    def test_a_mismatch_names_its_tick(self):
        self.write("game/scene.lua", SCENE + 'for i = 1, 100 do world:spawn("puppet", { x = -40 * i }) end')
        paces = [state["tick"] for state in of_kind(self.record(), "state") if state["to"] == "pace"]
        chunks = chunks_of(self.recording())
        self.assertEqual(file_of(chunks), self.recording())
        self.write("b.skrec", file_of([chunk.replace(b"self:wait(1)", b"self:wait(2)") for chunk in chunks]))
        result = self.skulk("replay", "b.skrec", "--trace", "t.jsonl", status=1)
        tick = int(re.search(r"Mismatch at tick (\d+)", result.stdout)[1])
        self.assertTrue(31 <= tick <= 37, tick)
        self.assertEqual(parse_trace((self.folder / "t.jsonl").read_text())[-1], {"tick": tick, "kind": "mismatch"})
        self.write("b.skrec", file_of([chunk.replace(struct.pack("<d", 5), struct.pack("<d", 6)) for chunk in chunks]))
        drifts = next(tick for tick in paces if tick >= 100)
        self.assertIn(f"Mismatch at tick {drifts}:", self.skulk("replay", "b.skrec", status=1).stdout)

    def test_an_old_recording_of_discs_among_walls_keeps_its_last_bits(self):
        result = self.skulk("replay", SOURCE / "tests/samples/walls-1/game.skrec")
        self.assertIn("Replayed 600 of 600 ticks: every hash matches", result.stdout)

    def test_an_old_recording_whose_hashes_differ_still_plays_and_tests_edits(self):
        old = SOURCE / "tests/samples/sines-1/game.skrec"
        result = self.skulk("replay", old, "--trace", "t.jsonl", "--poses", 60, status=1)
        self.assertIn("It is in format 1", result.stdout)
        self.assertEqual(of_kind(parse_trace((self.folder / "t.jsonl").read_text()), "hash")[-1]["tick"], 120)
        result = self.skulk("replay", old, "--against", old.parent)
        self.assertIn("Replayed 120 of 120 ticks: every actor behaves as recorded", result.stdout)
        self.assertEqual(result.stderr.count("is of an older release"), 1)

    def test_a_killed_game_plays_up_to_its_last_second(self):
        game = self.start("run", "game/scene.lua", "--watch", "--record", "a.skrec", "--trace", "-", "--poses", 1)
        seen, stop = [], None
        for line in game.stdout:
            seen.append(parse_record(line))
            if len(seen) == 20:
                self.write("game/sentry.lua", SENTRY.replace("40", "70"))
            if seen[-1]["kind"] == "reload":
                stop = seen[-1]["tick"] + 70
            if stop and seen[-1]["tick"] > stop:
                break
        game.kill()
        game.wait()
        seen += parse_trace(game.stdout.read().rpartition("\n")[0])
        result = self.skulk("replay", "a.skrec", "--trace", "-", "--poses", 1)
        self.assertIn("was cut short", result.stderr)
        replayed = parse_trace(result.stdout)
        self.assertGreaterEqual(replayed[-1]["tick"], seen[-1]["tick"] - 61)
        self.assertEqual(replayed[: len(seen)], seen[: len(replayed)])
        self.assertTrue(of_kind(replayed, "reload"))

    def test_a_tail_of_zeros_is_a_cut(self):
        self.record()
        good = self.recording()
        whole = len(file_of(chunks_of(good)[:3]))
        played = self.skulk("replay", self.write("b.skrec", good[:whole])).stdout
        self.assertRegex(played, r"Replayed [1-9]\d+ of")
        after = len(file_of(chunks_of(good)[:4]))
        for kept in [*range(whole, whole + 10), whole + 100, after - 4, after - 3, after - 1]:
            result = self.skulk("replay", self.write("b.skrec", good[:kept].ljust(len(good), b"\0")))
            self.assertIn("was cut short", result.stderr)
            if good[kept:after].strip(b"\0"):
                self.assertEqual(result.stdout, played)
        self.assertEqual(self.skulk("replay", self.write("b.skrec", good + bytes(4096))).stderr, "")
        hole = good[:whole + 20] + bytes(40) + good[whole + 60:]
        self.refused("replay", self.write("b.skrec", hole), says="does not match its checksum")

    def test_bad_files_are_refused(self):
        self.record()
        good = self.recording()
        chunks = chunks_of(good)
        for data, says in [
            (b"", "it is empty"),
            (SCENE.encode(), "not a Skulk recording"),
            (good[:20], "cut before anything"),
            (good[:8] + b"\3" + good[9:], "needs a newer release"),
            (good[:-30] + b"??" + good[-28:], "does not match its checksum"),
            (file_of(chunks[:1]) + good[len(file_of(chunks[:2])) :], "does not match its checksum"),
            (file_of([chunks[0] + b"\x7f"]), "cannot read"),
        ]:
            self.refused("replay", self.write("b.skrec", data), says=says)
        self.refused("replay", "none.skrec", says="none.skrec")
        self.refused("replay", "game", says="a folder")

    def test_nothing_is_overwritten_by_mistake(self):
        self.record()
        good = self.recording()
        self.refused("run", "game/scene.lua", "--record", "game/sentry.lua", says="is not a recording")
        self.refused("run", "game/none.lua", "--record", "a.skrec", says="no such file")
        self.refused("run", "game/scene.lua", "--record", "a.skrec", "--trace", "a.skrec", says="the same file")
        self.refused("run", "game/scene.lua", "--record", "no/a.skrec", says="cannot write")
        self.refused("replay", "a.skrec", "--trace", "./a.skrec", says="would overwrite")
        self.assertEqual(self.recording(), good)
        self.assertEqual((self.folder / "game/sentry.lua").read_text(), SENTRY)

    def test_a_full_disk_is_an_error_and_what_was_written_plays(self):
        self.record()
        room = len(self.recording())

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        self.refused("run", "game/scene.lua", "--record", "a.skrec", says="the recording ends here", preexec_fn=limit)
        self.assertIn("was cut short", self.skulk("replay", "a.skrec").stderr)

    def test_it_plays_in_a_window(self):
        if "--screenshot" not in self.skulk("replay", "--help").stdout:
            self.skipTest("this build has no viewer")
        ask = 'self:emit("turn", { side = self.mem.side })'
        self.write("game/sentry.lua", SENTRY.replace(ask, 'world:emit("play.restart")'))
        original = self.record("--poses", 50)
        flags = ["--play", "--screenshot", "a.png", "--ticks", 300, "--trace", "-", "--poses", 50]
        result = self.skulk("replay", "a.skrec", *flags, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
        self.assertEqual(of_kind(parse_trace(result.stdout), "hash"), of_kind(original, "hash"))
        self.assertTrue((self.folder / "a.png").exists())


class AbsolutePaths(CommandTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "alice"
        shutil.copytree(SOURCE / "tests/maps/keep", self.home / "secret/levels")
        self.write("alice/secret/game/scene.lua", """world.mem.map = world:load_map("../levels/keep.tmx").path
            world.mem.again = world:load_map("../game/../levels/keep.tmj").path world:spawn("clumsy")""")
        self.write("alice/secret/game/private/word.lua", "return 'old'")
        self.write("alice/toolbox/clumsy.lua", """return { initial = "a", states = { a = function(self)
            self:emit(require("word")) self.mem.why = select(2, pcall(error, "boom", 2))
            self.mem.where = select(2, pcall(function() error("boom") end)) self:wait(0.1) error("fell") end } }""")
        self.game = [self.home / "secret/game/scene.lua", "--path", self.home / "toolbox",
                     "--path", self.home / "secret/game/private", "--ticks", 20]
        self.original = self.trace(*self.game, "--record", "a.skrec", "--save", "a.sav", status=1)

    def assert_anonymous(self, name):
        for word in [self.folder.name, "alice", "secret", "toolbox", "private"]:
            self.assertNotIn(word.encode(), (self.folder / name).read_bytes())

    def test_none_is_recorded_and_it_plays_elsewhere(self):
        self.assert_anonymous("a.skrec")
        self.home.rename(self.folder / "bob")
        result = self.skulk("replay", "a.skrec")
        self.assertIn("every hash matches", result.stdout)
        self.assertIn("/clumsy.lua:3: fell", result.stderr)

    def test_its_maker_sees_the_true_paths(self):
        self.assertEqual(parse_trace(self.skulk("replay", "a.skrec", "--trace", "-").stdout), self.original)

    def test_a_loaded_save_gives_none_away(self):
        self.write("alice/toolbox/clumsy.lua", 'return { initial = "a", states = { a = function() error("x") end } }')
        self.trace(*self.game, "--save", "a.sav", status=1)
        self.trace(*self.game, "--load", "a.sav", "--record", "b.skrec", status=1)
        self.assert_anonymous("b.skrec")
        self.home.rename(self.folder / "bob")
        self.assertIn("every hash matches", self.skulk("replay", "b.skrec").stdout)

    def test_it_is_set_against_a_copy(self):
        self.home.rename(self.folder / "bob")
        self.assertIn("behaves as recorded", self.skulk("replay", "a.skrec", "--against", "bob/secret/game").stdout)
        self.write("bob/secret/game/private/word.lua", "return 'new'")
        self.assertIn("in its emit", self.skulk("replay", "a.skrec", "--against", "bob/secret/game", status=1).stdout)


class Against(Recorded):
    def diverged(self, old, new, *args, file="sentry.lua"):
        text = {"sentry.lua": SENTRY, "scene.lua": SCENE}[file]
        self.write("new/sentry.lua", SENTRY)
        self.assertIn(old, text)
        self.write(f"new/{file}", text.replace(old, new))
        result = self.skulk("replay", "a.skrec", "--against", "new", "--trace", "-", *args, status=1)
        (self.folder / "new" / file).unlink()
        record = parse_trace(result.stdout)[-1]
        self.assertEqual(record["kind"], "diverged")
        self.assertIn(f"Diverged at tick {record['tick']} ", result.stderr)
        return record

    def test_the_first_difference_is_named(self):
        original = self.record()
        rests = of_kind(original, "emit")[0]["tick"]
        for old, new, tick, what in [
            ("speed = 40", "speed = 40.000001", 1, "pose"),
            ("wait(1)", "wait(2)", rests + 60, "state"),
            ("{ side = self.mem.side }", "{ side = 7 }", rests, "emit"),
            ('return "rest"', "self:despawn()", rests, "state"),
            ("self:wait(1)", "self:wait(0.5) self:despawn()", rests + 30, "existence"),
            ("self:wait(1)", "self:wait(0.5) error()", rests + 30, "fault"),
        ]:
            record = self.diverged(old, new)
            self.assertEqual([record[key] for key in ("tick", "id", "actor", "what")], [tick, 2, "north", what])
        record = self.diverged("wait(1)", "wait(2)")
        self.assertEqual((record["recorded"]["state"], record["now"]["state"]), ("pace", "rest"))
        self.assertEqual(self.diverged("x = 100", "x = 101", file="scene.lua")["tick"], 0)

    def test_an_edit_that_changes_no_behaviour_is_no_divergence(self):
        self.record()
        renamed = SENTRY.replace("mem.side", "mem.way").replace("{ side = 1", "{ way = 1")
        self.write("game/sentry.lua", "-- A comment.\n" + renamed)
        for folder in ["game", ".", self.folder / "game"]:
            self.assertIn("behaves as recorded", self.skulk("replay", "a.skrec", "--against", folder).stdout)

    def test_a_difference_in_mem_is_named(self):
        rests = of_kind(self.record(), "emit")[0]["tick"]
        code = ("self.mem.hp = 10 - 1 self.mem.bag = { { gold = 2 } } self.mem.fn = print self.mem.me = self.mem "
                "world.mem.score = 3 world.mem.fn = print self:wait(1)")
        self.write("game/sentry.lua", SENTRY.replace("self:wait(1)", code))
        self.record()
        for old, new, who, key, now in [("- 1", "- 9", 2, "mem.hp", "1"), ("= 2", "= 4", 2, "mem.bag[1].gold", "4"),
                                        ("} }", "}, 5 }", 2, "mem.bag[2]", "5"), ("= 3", "= 6", None, "mem.score", "6")]:
            record = self.diverged("self:wait(1)", code.replace(old, new))
            self.assertEqual([record.get(name) for name in ("tick", "id", "what", "key")], [rests, who, "mem", key])
            self.assertIn(f"now:      {key} is {now}", record["message"])

    def test_a_deleted_script_is_named(self):
        self.write("game/lib/late.lua", "return 1")
        self.write("game/sentry.lua", SENTRY.replace("self:wait(1)", "pcall(require, 'lib.late') self:wait(1)"))
        self.record()
        os.remove(self.folder / "game/lib/late.lua")
        shutil.copytree(self.folder / "game", self.folder / "copy")
        for flags in [["game"], ["copy"], ["."], ["game", "--seek", 200]]:
            self.assertIn("needs game/lib/late.lua", self.skulk("replay", "a.skrec", "--against", *flags, status=1).stderr)
        self.write("copy/sentry.lua", SENTRY)
        self.assertIn("behaves as recorded", self.skulk("replay", "a.skrec", "--against", "copy").stdout)
        for name in ["sentry.lua", "scene.lua"]:
            os.remove(self.folder / "game" / name)
            self.refused("replay", "a.skrec", "--against", "game", says=f"needs game/{name}")

    def test_a_deleted_copy_of_a_bundled_enemy_is_not_needed(self):
        self.write("game/zombie.lua", (SOURCE / "scripts/enemies/zombie.lua").read_text())
        self.record()
        os.remove(self.folder / "game/zombie.lua")
        self.assertIn("behaves as recorded", self.skulk("replay", "a.skrec", "--against", "game").stdout)

    def test_a_bundled_enemy_can_be_replaced(self):
        self.record()
        zombie = (SOURCE / "scripts/enemies/zombie.lua").read_text()
        self.write("new/zombie.lua", re.sub(r" speed = \d+", " speed = 9", zombie))
        result = self.skulk("replay", "a.skrec", "--against", "new", status=1)
        self.assertIn("zombie #1 differs in its pose", result.stdout)

    def test_after_a_seek_the_edit_is_a_reload(self):
        self.record()
        self.assertGreater(self.diverged("speed = 40", "speed = 50", "--seek", 200)["tick"], 200)

    def test_a_folder_that_proves_nothing_is_refused(self):
        self.record()
        self.write("empty/other.lua", "")
        self.refused("replay", "a.skrec", "--against", "empty", says="none of the files")
        self.refused("replay", "a.skrec", "--against", "missing", says="no such folder")
        self.write("game/sentry.lua", "return {")
        self.refused("replay", "a.skrec", "--against", "game", says="sentry.lua:1")


class Coverage(unittest.TestCase):
    """A public call that changes a world must be recorded, and played back."""

    UNRECORDED = {
        "skulk_set_tracking",  # scripts cannot tell
        "skulk_save",
        "skulk_save_bytes",
        "skulk_record",
        "skulk_stop_recording",
        "skulk_recording_bytes",
        "skulk_seek",
        "leap",  # and the next: parts of skulk_seek
        "refill",
        "set_source",  # the player's own
    }

    def test_every_changing_call_is_recorded(self):
        world = SOURCE / "runtime/world"
        changing = 0
        for path in world.rglob("*.c"):
            for name, body in re.findall(r"^\w[^\n(;]*?(\w+)\([^{;]*\) \{\n(.*?)^\}", path.read_text(), re.M | re.S):
                if re.search(r"sk_enter\([^;]*SK_CHANGES", body) and name not in self.UNRECORDED:
                    changing += 1
                    self.assertRegex(body, r"sk_record_call\(|record_and_apply\(", f"{name} is not recorded")
        self.assertGreater(changing, 3)
        player = (world / "record/perform.c").read_text()
        for kind in re.findall(r"SK_CALL_\w+", "".join(path.read_text() for path in world.glob("*.c"))):
            self.assertIn(f"case {kind}:", player)


if __name__ == "__main__":
    unittest.main()
