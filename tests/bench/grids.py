"""Grids of the kinds in the Moving AI benchmarks, with queries on them: made up, or read from that set's files."""
import pathlib
import random
from typing import NamedTuple

SIDE, QUERIES = 512, 50
Query = tuple[int, int, int, int]
Cells = list[list[bool]]  # true where it is open


class Grid(NamedTuple):
    name: str
    rows: list[str]  # "." is open, and "#" a wall
    queries: list[Query]
    must: float  # the most that a first search may cost, over plain A*


def scattered(dice: random.Random) -> Cells:
    return [[dice.random() >= 0.25 for _ in range(SIDE)] for _ in range(SIDE)]


def rooms(dice: random.Random, size: int = 32) -> Cells:
    cells = [[bool(x % size and y % size) for x in range(SIDE)] for y in range(SIDE)]
    for line in range(size, SIDE, size):
        for start in range(0, SIDE, size):
            cells[line][start + dice.randrange(1, size)] = dice.random() < 0.8
            cells[start + dice.randrange(1, size)][line] = dice.random() < 0.8
    return cells


def noise(dice: random.Random, step: int) -> list[list[float]]:
    """Smooth, with hills about `step` cells wide."""
    knots = [[dice.uniform(-1, 1) for _ in range(SIDE // step + 2)] for _ in range(SIDE // step + 2)]
    wide = [[row[x // step] + (row[x // step + 1] - row[x // step]) * (x % step) / step for x in range(SIDE)] for row in knots]
    return [[a + (b - a) * (y % step) / step for a, b in zip(wide[y // step], wide[y // step + 1])] for y in range(SIDE)]


def battlefield(dice: random.Random) -> Cells:
    """Open country between ragged cliffs."""
    return [[a + 0.3 * b + 0.12 * c < 0.15 for a, b, c in zip(*rows)] for rows in zip(noise(dice, 48), noise(dice, 12), noise(dice, 3))]


def dungeon(dice: random.Random) -> Cells:
    """Winding caves with ragged sides."""
    return [[abs(a + 0.25 * b) + 0.05 * c < 0.16 for a, b, c in zip(*rows)] for rows in zip(noise(dice, 40), noise(dice, 13), noise(dice, 2))]


def largest_part(cells: Cells) -> list[tuple[int, int]]:
    left, largest = {(x, y) for y in range(SIDE) for x in range(SIDE) if cells[y][x]}, []
    while len(left) > len(largest):
        part = [left.pop()]
        for x, y in part:
            for beside in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if beside in left:
                    left.remove(beside)
                    part.append(beside)
        largest = max(largest, part, key=len)
    return sorted(largest)


def made_up() -> list[Grid]:
    grids = []
    for kind, must in ((battlefield, 1), (dungeon, 1), (rooms, 3), (scattered, 3)):
        dice = random.Random(1)
        cells = kind(dice)
        places = largest_part(cells)
        queries = [(*dice.choice(places), *dice.choice(places)) for _ in range(QUERIES)]
        grids.append(Grid(kind.__name__, ["".join(".#"[not cell] for cell in row) for row in cells], queries, must))
    return grids


def read(file: pathlib.Path) -> Grid:
    """NAME.map, with queries spread evenly over the lengths in NAME.map.scen."""
    rows = ["".join(".#"[mark not in ".GS"] for mark in row) for row in file.read_text().split()[7:]]
    lines = [line.split()[-5:] for line in pathlib.Path(f"{file}.scen").read_text().splitlines()[1:] if line.strip()]
    queries = [(int(x), int(y), int(u), int(v)) for x, y, u, v, length in sorted(lines, key=lambda line: float(line[4])) if float(length)]
    queries = [(x, y, u, v) for x, y, u, v in queries if rows[y][x] == rows[v][u] == "."]
    chosen = [queries[i * (len(queries) - 1) // (QUERIES - 1)] for i in range(QUERIES)]
    return Grid(file.stem, rows, chosen, 3 if "room" in file.name or "random" in file.name else 1)
