"""The dungeon, saved and loaded through the command."""
import shutil
import unittest

from harness import SOURCE, of_kind
from pictures import Picture, PictureTest

DUNGEON = SOURCE / "demos/dungeon/scene.lua"
TURN = 10  # ticks from one key to the next
# He meets a patroller in the corridor, stuns it, kills it, and walks on.
KEYS = ("down down right left down down down right right action right right right right "
        "down down action2 action3 action3").split()
STUNNED = TURN * (KEYS.index("action") + 2)  # a turn after the flash
END = TURN * (len(KEYS) + 1)


def inputs(presses):
    return [f"--input={key}={value}@{tick + delay}" for tick, key in presses for value, delay in ((1, 0), (0, 2))]


PRESSES = [(TURN * turn, key) for turn, key in enumerate(KEYS, 1)]


class DungeonTest(PictureTest):
    def test_a_save_at_any_tick_of_a_turn_plays_on_the_same(self):
        def after(tick, records):
            return [r for r in records if r["tick"] > tick and r["kind"] in ("pose", "emit", "state", "despawn")]

        flags = [DUNGEON, *inputs(PRESSES), "--poses", TURN]
        whole = self.trace(*flags, "--ticks", END)
        self.assertTrue([r for r in of_kind(whole, "pose") if r["tick"] == STUNNED and r["show"].get("variant") == 3])
        self.assertTrue([r for r in of_kind(whole, "emit") if r["tick"] > STUNNED and r["name"] == "died"])
        for tick in range(STUNNED - TURN - 1, STUNNED + 2):
            with self.subTest(tick=tick):
                self.skulk("run", *flags, "--ticks", tick, "--save", "floor.sav")
                rest = self.trace(*flags, "--load", "floor.sav", "--ticks", END - tick)
                self.assertEqual(after(tick, rest), after(tick, whole))

    def test_the_keys_save_and_load_all_that_is_on_the_screen(self):
        shutil.copytree(DUNGEON.parent, self.folder / "dungeon", ignore=shutil.ignore_patterns("*.sav"))

        def picture(presses, ticks):
            """All but the notices at the bottom."""
            self.play("dungeon/scene.lua", *inputs(presses), "--ticks", ticks, "--size=640x400", "--screenshot=end.png")
            return Picture(self.folder / "end.png").rows[:280]

        fresh = picture([(5, "load")], 90)
        saved = picture([*PRESSES[:KEYS.index("action") + 1], (STUNNED, "save")], STUNNED + 90)
        self.assertTrue(saved != fresh)
        self.assertTrue(picture([(5, "load")], 90) == saved)


if __name__ == "__main__":
    unittest.main()
