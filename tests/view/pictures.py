"""Reads the viewer's screenshots."""
import os
import struct
import zlib

from harness import CommandTest

BLACK, NIGHT, SLATE, GRAY, WHITE = (13, 15, 22), (26, 30, 43), (57, 65, 89), (127, 137, 163), (242, 244, 248)
RED, YELLOW, GREEN, TEAL = (242, 85, 90), (247, 213, 96), (134, 207, 106), (79, 209, 188)
BLUE, PINK, PANEL = (90, 169, 247), (245, 138, 192), (18, 21, 31)


def unfilter(kind, row, above):
    if kind == 2:
        return bytearray((a + b) & 255 for a, b in zip(row, above))
    for i in range(len(row) if kind else 0):
        left, up, corner = (row[i - 3], above[i], above[i - 3]) if i >= 3 else (0, above[i], 0)
        if kind == 1 or (kind == 4 and up == corner):
            guess = left
        elif kind == 3:
            guess = (left + up) // 2
        else:
            guess = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
        row[i] = (row[i] + guess) & 255
    return row


def without_alpha(raw, width):
    """The SDL_image of a package writes an opaque alpha too, and filters no row."""
    rows = []
    for start in range(0, len(raw), 4 * width + 1):
        row = bytearray(raw[start:start + 4 * width + 1])
        assert row[0] == 0 and row[4::4] == b"\xff" * width
        del row[4::4]
        rows.append(row)
    return b"".join(rows)


class Picture:
    def __init__(self, path):
        data, at, packed = path.read_bytes(), 8, b""
        self.width, self.height, depth, colour = struct.unpack(">IIBB", data[16:26])
        assert data[:8] == b"\x89PNG\r\n\x1a\n" and (depth, colour) in [(8, 2), (8, 6)], "not an RGB or RGBA PNG"
        while at < len(data):
            size, name = struct.unpack(">I4s", data[at:at + 8])
            assert zlib.crc32(data[at + 4:at + 8 + size]).to_bytes(4, "big") == data[at + 8 + size:at + 12 + size]
            packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
            at += size + 12
        raw, stride = zlib.decompress(packed), self.width * 3 + 1
        if colour == 6:
            raw = without_alpha(raw, self.width)
        self.rows = [bytearray(stride - 1)]
        for start in range(0, len(raw), stride):
            self.rows.append(unfilter(raw[start], bytearray(raw[start + 1:start + stride]), self.rows[-1]))
        del self.rows[0]

    def at(self, x, y):
        return tuple(self.rows[y][3 * x:3 * x + 3])

    def find(self, colour, box=None):
        """The pixels of exactly that colour, within (left, top, right, bottom)."""
        left, top, right, bottom = box or (0, 0, self.width, self.height)
        wanted, found = bytes(colour), []
        for y in range(top, bottom):
            at = self.rows[y].find(wanted, 3 * left, 3 * right)
            while at >= 0:
                found += [(at // 3, y)] if at % 3 == 0 else []
                at = self.rows[y].find(wanted, at + 1, 3 * right)
        return found

    def box(self, colour, within=None):
        """The box round those pixels, or None."""
        found = self.find(colour, within)
        xs, ys = [x for x, _ in found], [y for _, y in found]
        return (min(xs), min(ys), max(xs) + 1, max(ys) + 1) if found else None


class PictureTest(CommandTest):
    def play(self, scene, *args, **options):
        environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", **options.pop("env", {})}
        return self.skulk("play", scene, *args, env=environment, **options)

    def shoot(self, source, *args, ticks=2, size="400x300", **options):
        """Pictures a scene. What the command said is kept in `said`."""
        self.write("scene.lua", source)
        self.result = self.play("scene.lua", "--ticks", ticks, "--size", size, "--screenshot", "shot.png", *args,
            **options)
        self.said = self.result.stderr
        return Picture(self.folder / "shot.png")

    def assert_near(self, got, wanted, slack=2):
        self.assertIsNotNone(got)
        self.assertTrue(all(abs(a - b) <= slack for a, b in zip(got, wanted)), f"{got} is not near {wanted}")
