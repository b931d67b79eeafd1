"""Pixel art from rows of letters, packed into sprite sheets."""
from __future__ import annotations

import json
import math
import struct
import zlib
from pathlib import Path

Pixels = dict[tuple[int, int], str]
Frame = tuple[Pixels, int]  # and its milliseconds

PALETTE = {
    "k": "14121c", "d": "3b3f54", "m": "7c86a2", "M": "b9c3d6", "w": "f4f1e6", "e": "ff5a4d", "c": "7a2038",
    "r": "c93a45", "o": "e8863a", "O": "ffb563", "y": "a9742f", "g": "ffd75e", "s": "f2bf94", "n": "6b4429",
    "b": "2f5fb3", "B": "5b9bf0", "t": "23998f", "T": "7ff0dc", "p": "c2477f", "P": "f584b4", "v": "5e3d99",
    "V": "9a72d9",
}


def picture(rows: str) -> Pixels:
    """Its origin is under the middle of its last row. A dot is clear."""
    lines = rows.split()
    return {(x - len(lines[0]) // 2, y - len(lines)): letter
            for y, line in enumerate(lines) for x, letter in enumerate(line) if letter != "."}


def moved(pixels: Pixels, dx: int, dy: int) -> Pixels:
    return {(x + dx, y + dy): letter for (x, y), letter in pixels.items()}


def mirrored(pixels: Pixels) -> Pixels:
    return {(-1 - x, y): letter for (x, y), letter in pixels.items()}


def leaning(pixels: Pixels, slope: float) -> Pixels:
    return {(x + round(-y * slope), y): letter for (x, y), letter in pixels.items()}


def turned(pixels: Pixels, degrees: float) -> Pixels:
    """Clockwise, about the origin."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    reach = 2 + max(abs(x) + abs(y) for x, y in pixels)
    sources = {(x, y): (math.floor((x + 0.5) * cos + (y + 0.5) * sin), math.floor((y + 0.5) * cos - (x + 0.5) * sin))
               for x in range(-reach, reach) for y in range(-reach, reach)}
    return {place: pixels[source] for place, source in sources.items() if source in pixels}


def block(x: int, y: int, w: int, h: int, letter: str) -> Pixels:
    return {(x + i, y + j): letter for i in range(w) for j in range(h)}


def arc(radius: int, first: int, last: int, letter: str = "w") -> Pixels:
    """In degrees clockwise from straight up. It thickens toward `last`."""
    return {(round(r * math.sin(math.radians(at))), round(-r * math.cos(math.radians(at)))): letter
            for at in range(first, last) for r in range(radius - 3 * (at - first) // (last - first), radius + 1)}


def outlined(pixels: Pixels) -> Pixels:
    return {(x + dx, y + dy): "k" for x, y in pixels for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))} | pixels


def write_png(path: Path, pixels: Pixels, width: int, height: int) -> None:
    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    rows = "".join("00" + "".join(PALETTE[pixels[x, y]] + "ff" if (x, y) in pixels else "00000000"
                                  for x in range(width)) for y in range(height))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
                     + chunk(b"IDAT", zlib.compress(bytes.fromhex(rows), 9)) + chunk(b"IEND", b""))


def write_grid(path: Path, w: int, h: int, floor: int, frames: list[Pixels]) -> None:
    """One row of frames, each with its origin `floor` pixels from the top."""
    sheet: Pixels = {}
    for n, frame in enumerate(frames):
        placed = moved(frame, w // 2, floor)
        assert all(0 <= x < w and 0 <= y < h for x, y in placed), f"{path}: frame {n + 1} is too large"
        sheet |= moved(placed, n * w, 0)
    write_png(path, sheet, w * len(frames), h)


def write_tagged(path: Path, w: int, h: int, floor: int, tags: dict[str, list[Frame]], once: str = "") -> None:
    """A sheet, and its JSON in Aseprite's format. The tags that `once` names do not loop."""
    frames = [frame for run in tags.values() for frame in run]
    write_grid(path.with_suffix(".png"), w, h, floor, [pixels for pixels, _ in frames])
    places = [{"frame": {"x": n * w, "y": 0, "w": w, "h": h}, "duration": time} for n, (_, time) in enumerate(frames)]
    runs, first = [], 0
    for name, run in tags.items():
        repeat = {"repeat": "1"} if name in once.split() else {}
        runs.append({"name": name, "from": first, "to": first + len(run) - 1, "direction": "forward", **repeat})
        first += len(run)
    places_text, runs_text = (",\n".join("  " + json.dumps(item) for item in items) for items in (places, runs))
    path.write_text(f'{{"frames": [\n{places_text}\n], "meta": {{"image": "{path.stem}.png", '
                    f'"frameTags": [\n{runs_text}\n]}}}}\n')
