"""The mine's pictures. Each actor's body is in the middle of its frames."""
from __future__ import annotations

from pathlib import Path

from figures import STAR, Figure
from sheets import Pixels, block, moved, outlined, picture, turned, write_grid

MINER = Figure(picture("""
    ...gggg...
    ..gggggww.
    .yyyyyyww.
    ..nsssk...
    ..nsssss..
    ..nnsnnn..
    ..rrnnn...
    .rrbrrb...
    .rrbbbb...
    .ssbBBb...
    ..bbbbb...
"""), (2, 4), "bBn", picture(".MMMM. M.n..M ..n... ..n... ..s..."), (3, -2), 25)

BEETLE = picture("""
    ....vvvv......
    ..vVVwVVvv...w
    .vVVwVVVVVv..w
    vVVVVVVVVVvddw
    vVVVVVVVVVvded
    vvVVVVVVVvvddd
    .vvvvvvvvv.dd.
""")

HOUND = picture("""
    ..........o.o...
    ..........ooo...
    O........oOOOo..
    o........oOekOOk
    .o......ooOOOOOO
    ..oooooooooowkw.
    ..oOOOOOOooooo..
    ..oOOOOOOOOo....
    ..ooooooOOOo....
    ..ooo...ooo.....
""")

BAT = picture("p..p pPPp PgPg pPPp .ww.")
WINGS = [picture("pp.... pPpp.. .pPPp. ..pPPp ....pp ......"), picture("..ppp. pPPPPp p.p.pp ......"),
         moved(picture("....pp ..pPPp .pPPp. pPp... p....."), 0, 3)]
GEM = picture(".tTTTt. tTTTTTt tttTttt .tTTTt. ..tTt.. ...t...")


def on_legs(body: Pixels, places: tuple[int, ...], height: int, letter: str) -> list[Pixels]:
    """Standing, four frames of a walk, and two of lying stunned."""
    def stand(step: int) -> Pixels:
        legs: Pixels = {}
        for n, x in enumerate(places):
            for y in range(height):
                legs[x + (step if n % 2 else -step) * y // (height - 1), y - height] = letter
        return outlined(legs | moved(body, 0, -height + (step == 0)))

    over = turned(stand(1), 180)
    over = moved(over, 0, -max(y for _, y in over))
    top = min(y for _, y in over)
    return [stand(step) for step in (0, 1, 0, -1, 0)] + [over | moved(STAR, x, top) for x in (-4, 4)]


def bat(wing: Pixels) -> Pixels:
    left = moved(wing, -5, 0)
    return outlined(left | {(-1 - x, y): letter for (x, y), letter in left.items()} | moved(BAT, 0, 1))


def draw(folder: Path) -> None:
    miner = [pixels for pixels, _ in MINER.idle() + MINER.walk(0)]
    write_grid(folder / "miner.png", 24, 24, 20,
               miner + [MINER.pose(2, -1, 0, -10), MINER.pose(2, 0, -0.25, 70), MINER.fallen()])
    write_grid(folder / "beetle.png", 20, 24, 18, on_legs(BEETLE, (-5, -2, 1, 4), 3, "m"))
    write_grid(folder / "hound.png", 20, 24, 20, on_legs(HOUND, (-6, -4, 0, 2), 4, "o"))
    write_grid(folder / "bat.png", 20, 16, 9, [bat(wing) for wing in WINGS])
    write_grid(folder / "gem.png", 10, 10, 8,
               [outlined(GEM | {(x - y - 5, y): "w" for y in range(-6, 0) if (x - y - 5, y) in GEM}) for x in (-9, -2, 0, 2)])
    door = block(-7, -20, 14, 20, "n") | block(-8, -22, 16, 3, "y") | block(-5, -19, 10, 19, "g")
    write_grid(folder / "door.png", 18, 32, 24, [outlined(door | block(-3, -17, 6, 17, "w"))])
    lift = block(-23, -5, 46, 4, "m") | block(-23, -5, 46, 1, "M")
    write_grid(folder / "lift.png", 48, 6, 6, [outlined(lift | {(x, -3): "g" for x in range(-20, 22, 8)})])
