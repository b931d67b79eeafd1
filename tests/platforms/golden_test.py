"""usage: golden_test.py [--rewrite] [--peer=SKULK] COMMAND...

Every demo, and each file of scenes/, gives the hash and the trace that golden.txt pins, on any platform. COMMAND is
the skulk command, such as `build/skulk`, `wine skulk.exe` or `node skulk.js`. Saves and recordings are traded both
ways with the peer, which is another platform's command; with none, COMMAND trades with itself."""
import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
GOLDEN = HERE / "golden.txt"
TICKS, SAVED_AT = 600, 250
FLAGS = ["--seed", "7", "--input", "right=1@20", "--input", "up=1@90", "--input", "fire=1@100", "--input", "right=0@200",
         "--input", "up=0@300", "--input", "left=1@320"]
DEMOS = sorted(path.relative_to(SOURCE).as_posix() for path in SOURCE.glob("demos/*/scene.lua"))
SCENES = sorted(path.relative_to(SOURCE).as_posix() for path in HERE.glob("scenes/*.lua"))
TRADED = ["demos/showcase/scene.lua", "demos/castle/scene.lua", "demos/shooter/scene.lua", "demos/gauntlet/scene.lua",
          *SCENES]


def output(command, *args):
    """Status 1 is a faulted actor, which the trace shows."""
    done = subprocess.run([*command, *map(str, args)], cwd=SOURCE, capture_output=True, timeout=600, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(done.args)} ended with {done.returncode}:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def trace(command, scene, ticks, *flags):
    return output(command, "run", scene, *FLAGS, "--ticks", ticks, "--poses", 50, "--trace", "-", *flags)


def last_hash(text):
    return [json.loads(line)["hash"] for line in text.splitlines() if b'"kind":"hash"' in line][-1]


def trading_faults(scene, writer, reader, expected, folder):
    save, recording = folder / "game.sav", folder / "game.skrec"
    trace(writer, scene, SAVED_AT, "--save", save, "--record", recording)
    if last_hash(trace(reader, scene, TICKS - SAVED_AT, "--load", save)) != expected:
        yield f"{scene}: a save of {writer[-1]} goes on differently in {reader[-1]}"
    verdict = output(reader, "replay", recording).decode()
    if verdict != f"Replayed {SAVED_AT} of {SAVED_AT} ticks: every hash matches.\n":
        yield f"{scene}: {reader[-1]} says of a recording of {writer[-1]}: {verdict!r}"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--rewrite", action="store_true")
    parser.add_argument("--peer", default="")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    command = [os.path.abspath(word) if os.path.isfile(word) else word for word in options.command]
    peer = [os.path.abspath(options.peer)] if options.peer else command

    found = {}
    for scene in DEMOS + SCENES:
        text = trace(command, scene, TICKS)
        found[scene] = [last_hash(text), hashlib.sha256(text).hexdigest()[:16]]
    if options.rewrite:
        GOLDEN.write_text("".join(f"{scene} {' '.join(hashes)}\n" for scene, hashes in found.items()))
        return []

    pinned = {scene: hashes for scene, *hashes in map(str.split, GOLDEN.read_text().splitlines())}
    faults = [f"{scene}: the hash and the trace are {found.get(scene)}, and golden.txt has {pinned.get(scene)}"
              for scene in sorted({*found, *pinned}) if found.get(scene) != pinned.get(scene)]
    if faults:
        faults.append("If the game was meant to change, run: python3 tests/platforms/golden_test.py --rewrite BUILD/skulk")
    with tempfile.TemporaryDirectory() as folder:
        for scene in TRADED:
            for writer, reader in [(command, peer)] + [(peer, command)] * (peer != command):
                faults += trading_faults(scene, writer, reader, found[scene][0], Path(folder))
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(main()) or 0)
