"""Makes the README's moving picture: python3 packaging/picture.py SKULK docs/edit.gif

The game is the one that `skulk new` writes. Each frame is a screenshot of one tick, so the result does not depend on the
machine's speed. ImageMagick draws the lines of the script above it, and Gifsicle joins the frames.
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FILE = "sentry.lua"
NEW_LINE = "        self:every(0.4, function() self:fire { ring = true, speed = 70 } end)"
GOES_ABOVE = "if self:pursue("
INPUTS = ["right=1", "up=1", "up=0@15", "up=1@90", "up=0@148", "right=0@245", "down=1@245", "down=0@362", "left=1@362"]
FIRST, TYPING, TYPED, SAVED, LAST, STEP = 120, 141, 231, 249, 450, 3  # ticks
WIDTH, GAME_HEIGHT, MARGIN, ROW = 960, 540, 14, 20
INDENT = 4  # left out, so that the longest line fits


def run(*command: object) -> None:
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    done = subprocess.run([str(word) for word in command], env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)


def text(row: int, words: str, color: str) -> list[str]:
    indent = len(words) - len(words.lstrip())
    return ["-fill", color, "-annotate", f"+{MARGIN + 8 * indent}+{ROW * (row + 1) + 4}", words.lstrip()]


def editor(lines: list[str], place: int, tick: int) -> list[str]:
    """ImageMagick's arguments that draw the lines round `place` in a strip above the game."""
    line = NEW_LINE.lstrip()
    typed = NEW_LINE[:len(NEW_LINE) - len(line) * max(0, TYPED - tick) // (TYPED - TYPING)]
    new = [] if tick < TYPING else [typed + ("_" if tick < SAVED else "")]
    shown = [*lines[place - 3:place], *new, *lines[place:]][:6]
    status = "" if tick < TYPING else " (edited)" if tick < SAVED else " (saved)"
    arguments = ["-background", "#1b1f2b", "-splice", f"0x{ROW * 7 + MARGIN}", "-font", "DejaVu-Sans-Mono", "-pointsize", "13"]
    arguments += text(0, FILE + status, "#8fd46a" if tick >= SAVED else "#8a93a8")
    for row, words in enumerate(shown):
        arguments += text(row + 1, words[INDENT:], "#ffd24a" if new and row == 3 else "#d5dae6")
    return arguments


def main(skulk: Path, output: Path) -> None:
    run(skulk, "new", "game")
    shutil.copytree("game", "edited")
    lines = Path("game", FILE).read_text(encoding="utf-8").splitlines()
    place = next(number for number, line in enumerate(lines) if GOES_ABOVE in line)
    Path("edited", FILE).write_text("\n".join([*lines[:place], NEW_LINE, *lines[place:], ""]), encoding="utf-8")
    inputs = [f"--input={change}" for change in INPUTS]
    run(skulk, "run", "game/scene.lua", *inputs, "--ticks", LAST, "--record", "game.skrec")

    frames = []
    for tick in range(FIRST, LAST, STEP):
        before = ["play", "game", *inputs, "--ticks", tick]
        after = ["replay", "game.skrec", "--play", "--seek", SAVED, "--against", "edited", "--ticks", tick - SAVED]
        run(skulk, *(after if tick > SAVED else before), "--size", f"{WIDTH}x{GAME_HEIGHT}", "--screenshot", "shot.png")
        frames.append(f"{tick}.miff")
        run("convert", "shot.png", "-alpha", "off", *editor(lines, place, tick), frames[-1])
    # One palette keeps what stands still the same from frame to frame.
    run("convert", *frames[::20], "-append", "+dither", "-colors", "255", "-unique-colors", "palette.png")
    for frame in frames:
        run("convert", frame, "+dither", "-remap", "palette.png", frame + ".gif")
    run("gifsicle", "-O3", "--loop", "--delay", STEP * 100 // 60, *(frame + ".gif" for frame in frames), "--output", output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    paths = [Path(argument).resolve() for argument in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(*paths)
