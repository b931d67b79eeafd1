"""The editor annotations in scripts/annotations/ name what the bindings have: no more and no less.

Scripts cannot list an actor's members, so the bindings' own tables are read from their source. The built command then
confirms that it has each annotated member.
"""

import os
import re
import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = "\n".join(path.read_text() for path in sorted((ROOT / "runtime/script").rglob("*.[ch]")))

# Each class, and what comes just before the list of its keys in the bindings.
KEY_LISTS = {
    "skulk.Definition": r"void sk_check_definition_keys\(.*\) \{",
    "skulk.State": r"SkState \*read_state\(.*\) \{",
    "skulk.Body": r"void read_body\(.*\) \{",
    "skulk.Sensor": r"void read_sensor\(.*\) \{",
    "skulk.SpawnOptions": r'"a spawn\'s options",',
    "skulk.WallOptions": r'"a wall",',
    "skulk.ZoneOptions": r'"a zone",',
    "skulk.GridOptions": r'"a grid",',
    "skulk.Hit": r"int push_hit\(.*\) \{",
    "skulk.Shape": r"SkProbe check_shape\(.*\) \{",
    "skulk.Part": r"void read_one_of_several\(.*\) \{",
    "skulk.BulletChoice": r'"a choice of bullets",',
    "skulk.BoundsOptions": r'"the bounds",',
}
SET_APART = {"skulk.Hit": {"other"}}


def read_annotations():
    """Gives each class's fields and each class's methods. A class may be spread over several files."""
    fields, methods = defaultdict(set), defaultdict(set)
    for path in sorted((ROOT / "scripts/annotations").glob("*.lua")):
        current, classes = None, {}
        for line in path.read_text().splitlines():
            if found := re.match(r"---@class (?:\(\w+\) )?([\w.]+)", line):
                current = found[1]
            elif found := re.match(r"---@field (\w+)", line):
                fields[current].add(found[1])
            elif found := re.match(r"local (\w+) = \{\}", line):
                classes[found[1]] = current
            elif found := re.match(r"function (\w+)[:.](\w+)", line):
                methods[classes[found[1]]].add(found[2])
    return fields, methods


FIELDS, METHODS = read_annotations()


def list_after(pattern):
    """The text of the first C initialiser after the pattern."""
    return re.search(pattern + r"(?s:.*?)(?:\[\] =|\[\]\))\s*\{((?s:.*?))\}\)*;", SOURCE)[1]


def strings(text):
    return set(re.findall(r'"(\w+)"', text))


def bound(tables):
    """The names in these luaL_Reg tables."""
    return set().union(*(strings(list_after(rf"(?m)^const luaL_Reg {table}\b")) for table in tables))


def tables_of(name):
    return re.findall(r"\w+", list_after(rf"\*const {name}\b"))


class Annotations(unittest.TestCase):
    def test_actor_methods(self):
        self.assertEqual(METHODS["skulk.Actor"], bound(tables_of("actor_methods")))

    def test_world_methods(self):
        self.assertEqual(METHODS["skulk.World"], bound(tables_of("world_methods")))

    def test_methods_of_everything_else(self):
        others = set(re.findall(r"(?m)^const luaL_Reg (\w+_methods)\b", SOURCE))
        others -= set(tables_of("actor_methods") + tables_of("world_methods"))
        annotated = [names for name, names in METHODS.items() if name not in ("skulk.Actor", "skulk.World")]
        self.assertCountEqual(annotated, [bound([table]) for table in others])

    def test_actor_fields(self):
        self.assertEqual(FIELDS["skulk.Actor"], strings(list_after(r"\*const field_names\b")))

    def test_keys(self):
        for name, pattern in KEY_LISTS.items():
            with self.subTest(name):
                self.assertEqual(FIELDS[name], strings(list_after(pattern)) | SET_APART.get(name, set()))

    def test_the_command_has_every_member(self):
        lines = ['local actor = world:spawn("puppet")']
        for name, value in (("skulk.Actor", "actor"), ("skulk.World", "world")):
            lines += [f'assert(type({value}.{method}) == "function")' for method in sorted(METHODS[name])]
            lines += [f'assert(type({value}.{field}) ~= "function")' for field in sorted(FIELDS[name])]
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder, "scene.lua")
            scene.write_text("\n".join(lines))
            command = [os.environ["SKULK"], "run", scene, "--ticks", "1"]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 0, run.stderr)


if __name__ == "__main__":
    unittest.main()
