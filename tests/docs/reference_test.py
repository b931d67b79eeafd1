"""The reference names every call that the bindings, the modules and the headers have, and no other."""
import re
import sys
import unittest

from harness import SOURCE

sys.path.append(str(SOURCE / "tests/annotations"))
from annotations_test import FIELDS, bound, tables_of  # noqa: E402

PAGE = (SOURCE / "docs/reference.md").read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"(?ms)^## {heading}\n(.*?)(?=^## |\Z)", PAGE)[1]


def rows(heading):
    return [row.split(" | ") for row in re.findall(r"(?m)^\| (.*`.*) \|$", section(heading))]


def calls(heading, receiver=""):
    """Those in the first column."""
    return [name for row in rows(heading) for name in re.findall(rf"`{receiver}(\w+)(?:\(| \{{)", row[0])]


def names(text):
    return re.findall(r"`(\w+)`", text)


def found_in(folder, files, pattern):
    return [name for path in SOURCE.glob(f"{folder}/{files}") for name in re.findall(pattern, path.read_text("utf-8"))]


class Reference(unittest.TestCase):
    maxDiff = None

    def test_an_actor(self):
        self.assertCountEqual(calls("An actor"), bound(tables_of("actor_methods")))
        self.assertCountEqual(calls("An actor", "handle:"), bound(["sk_handle_methods"]))
        self.assertEqual(set(names(section("An actor").split("###")[0])), FIELDS["skulk.Actor"])

    def test_the_world(self):
        self.assertCountEqual(calls("The world"), bound(tables_of("world_methods")))

    def test_the_modules(self):
        listed = {re.search(r"skulk\.(\w+)", row[0])[1]: sorted(names(row[1])) for row in rows("Modules")[1:]}
        modules = {path.stem: sorted(found_in("scripts/lib/skulk", path.name, r"(?m)^function \w+\.(\w+)"))
                   for path in SOURCE.glob("scripts/lib/skulk/*.lua")}
        self.assertEqual(listed, {name: functions for name, functions in modules.items() if functions})

    def test_a_host_in_c(self):
        for header in SOURCE.glob("runtime/include/skulk/*.h"):
            listed = [name for row in rows("Hosts") if f"[{header.name}]" in row[1] for name in names(row[2])]
            declared = found_in("runtime/include/skulk", header.name, r"(?m)^SKULK_\w*API[^(]*?\bskulk_(\w+)\(")
            self.assertCountEqual(listed, declared, header.name)

    def test_a_host_in_lua(self):
        annotated = found_in("runtime/module/annotations", "*.lua", r"(?m)^function \w+[:.](\w+)")
        self.assertGreater(len(annotated), 50)
        self.assertEqual(set(annotated) - set(names(section("Hosts"))), set())


if __name__ == "__main__":
    unittest.main()
