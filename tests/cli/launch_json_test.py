"""The launch configurations that `skulk new` and `skulk copy` write."""
import json
import os
import unittest

from editor import DebugTest


class LaunchJson(DebugTest):
    def test_each_one_stops_in_its_game(self):
        for name, command in ("top é", ["new"]), ("side", ["new", "--side-view"]), ("demo", ["copy", "showcase"]):
            self.skulk(*command, name)
            configurations = json.loads((self.folder / name / ".vscode/launch.json").read_text())["configurations"]
            self.assertEqual([each.get("headless", False) for each in configurations], [False, True])
            for each in configurations:
                with self.subTest(game=name, configuration=each["name"]):
                    editor = self.editor({**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"})
                    self.assertEqual((each["type"], each["request"]), ("skulk", "launch"))
                    each["program"] = each["program"].replace("${workspaceFolder}", editor.path(name))
                    editor.ask("setExceptionBreakpoints", filters=["state"])
                    editor.ask("launch", **each)
                    editor.ask("configurationDone")
                    editor.stopped()
                    self.assertIn(name, editor.frames()[0]["source"]["path"])


if __name__ == "__main__":
    unittest.main()
