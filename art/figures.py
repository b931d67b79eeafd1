"""A figure on two legs, posed by a few numbers."""
from __future__ import annotations

from dataclasses import dataclass

from sheets import Frame, Pixels, block, leaning, moved, outlined, picture, turned

STAR = picture(".g. gwg .g.")


@dataclass
class Figure:
    torso: Pixels
    leg: tuple[int, int]  # its width and height
    leg_colors: str  # far, near, and the feet
    weapon: Pixels | None = None  # pointing up from the hand
    hand: tuple[int, int] = (0, 0)
    rest: int = 30  # the weapon's angle

    def pose(self, stride: int = 0, bob: int = 0, lean: float = 0, swing: int | None = None) -> Pixels:
        """A positive `bob` crouches."""
        (w, h), pixels = self.leg, {}
        for x, step, letter in ((1, -stride, self.leg_colors[0]), (-w - 1, stride, self.leg_colors[1])):
            leg = block(x + step // 2, -h - 1, w, h, letter) | block(x + step, -1, w + 1, 1, self.leg_colors[2])
            pixels |= moved(leg, 0, -1 if step > 0 else 0)
        pixels = outlined(pixels | moved(leaning(self.torso, lean), 0, bob - h))
        if self.weapon:
            weapon = outlined(turned(self.weapon, self.rest if swing is None else swing))
            pixels |= moved(weapon, self.hand[0] + round(-self.hand[1] * lean), self.hand[1] + bob - h)
        return pixels

    def idle(self) -> list[Frame]:
        return [(self.pose(), 500), (self.pose(bob=1), 400)]

    def walk(self, time: int, lean: float = 0, swing: int | None = None) -> list[Frame]:
        reach = self.leg[0] // 2 + 1
        return [(self.pose(step, int(not step), lean, swing), time) for step in (reach, 0, -reach, 0)]

    def dazed(self) -> list[Frame]:
        top = min(y for _, y in self.torso) - self.leg[1] + 1
        return [(self.pose(bob=2, lean=lean, swing=100) | moved(STAR, x, top) | moved(STAR, -x, top + 2), 140)
                for lean, x in ((-0.08, -7), (0, -2), (0.08, 7), (0, 2))]

    def fallen(self) -> Pixels:
        lying = turned(self.pose(swing=0), -90)
        return moved(lying, -min(x for x, _ in lying) // 2, -max(y for _, y in lying))
