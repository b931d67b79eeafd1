"""Every block of code in the pages on embedding is a run of lines from a file that the tests build or run."""
import re
import textwrap
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FILES = {
    "c": ["demos/embed/headless.c", "demos/embed/rollback.c", "demos/embed/own_physics.c"],
    "cpp": ["demos/embed/game.cpp"],
    "lua": ["demos/embed/host.lua", "demos/embed/scripts/sentry.lua", "demos/embed/scripts/yard.lua",
            "tests/lua_host/hosted_test.lua"],
    "cmake": ["demos/embed/CMakeLists.txt", "tests/package/fetch/CMakeLists.txt", "tests/package/view/CMakeLists.txt"],
    "text": ["tests/embed/account.txt"],
}


def runs(name, length):
    lines = (SOURCE / name).read_text().splitlines(keepends=True)
    return (textwrap.dedent("".join(lines[start:start + length])) for start in range(len(lines)))


class Docs(unittest.TestCase):
    def test_blocks(self):
        names = ("embedding.md", "snapshots.md", "host-bodies.md")
        pages = "".join((SOURCE / "docs" / name).read_text() for name in names)
        # tests/platforms/hosts_test.py runs the blocks that are whole files.
        pages = re.sub(r"^### `[\w.]+`\n\n```.*?^```", "", pages, flags=re.M | re.S)
        blocks = re.findall(r"^```(\w*)\n(.*?)^```", pages, re.M | re.S)
        self.assertEqual({language for language, _ in blocks}, {"sh", *FILES})
        for language, block in blocks:
            if language != "sh":
                found = any(textwrap.dedent(block) in runs(name, block.count("\n")) for name in FILES[language])
                self.assertTrue(found, f"this is not in {' or '.join(FILES[language])}:\n{block}")


if __name__ == "__main__":
    unittest.main()
