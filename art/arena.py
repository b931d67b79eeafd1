"""The arena's pictures."""
from __future__ import annotations

from pathlib import Path

from figures import Figure
from sheets import arc, block, mirrored, moved, outlined, picture, turned, write_grid, write_tagged

HERO = Figure(picture("""
    ..rrr.....
    .r.mMMM...
    ..mMMMMM..
    ..mMsksk..
    ..mmssss..
    .rbbbbbb..
    .rbBBBBb..
    rrbBBBBb..
    rryyygyy..
"""), (2, 3), "dmn", picture(".w.. .wM. .wM. .wM. .wM. .wM. gggg .ss."), (4, -1))

WARDEN = Figure(picture("""
    ...w..............w...
    ...ww...mmmmmm...ww...
    ....ww.mMMMMMMm.ww....
    .....wwmMMMMMMMww.....
    .......mMMkkkkkk......
    .......mMMkekkek......
    .......mMMMMkMMm......
    ..mmmm..mmMMkMm.mmmm..
    .mMMMMmddddddddmMMMMm.
    cmMMMMmmMMMMMMMmMMMMm.
    cmmmmmmMMMMgMMMMmmmmm.
    ccdmmdmMMMgggMMMmdmm..
    ccdmmdmMMMMgMMMMmdmm..
    ccdmmddmMMMMMMMmddmm..
    cccMMcddmmmmmmmdd.....
    ccccccyyyyygyyyyy.....
    ccccccdmmmdrdmmmd.....
    .cccc.dmmmdrdmmmd.....
"""), (4, 5), "dmM", picture("..w... .wMm.. " + ".wMmm. " * 13 + "gggggg ..nn.. .mMMm. .mMMm."), (9, -2), 20)

IMP = Figure(picture("""
    ..w.....w.
    ..wpPPPpw.
    ...PPPPPP.
    p..PPgPPg.
    p..pPPkwk.
    .p.ppPPp..
    ..ppPPPpP.
"""), (1, 2), "ppP")

OGRE = Figure(picture("""
    ......vVVVv.....
    .....vVVVVVV....
    .....vVgkVgk....
    ..vvvvVVVVVV....
    .vVVVvVwkkkwvv..
    vVVVVVvVVVVvVVv.
    vVVvVVVvvvvVVVv.
    vVVvVVVVVVVVvVv.
    vVVvVVVVVVVVvVv.
    .VV.vVVVVVVv....
    ....nnnynnnn....
    ....nn.yy.nn....
"""), (3, 3), "vVV", picture(".yy. ynyy yyyn ynyy .yy. .yn. .nn. .VV."), (7, -2))

HEART = outlined(picture(".rr.rr. rPerrer rreeeer .reeer. ..rer.. ...r..."))


def warden(path: Path) -> None:
    pose = WARDEN.pose
    sweep = moved(arc(21, 10, 120), 6, -11)
    frost = [moved(picture("..T.. .TwT. TwwwT .TwT. ..T.."), x, y) for x, y in ((9, -27), (14, -24), (4, -25))]
    whirl = pose(swing=90) | moved(arc(24, 60, 115), 3, -9)
    write_tagged(path, 64, 52, 37, {
        "idle": WARDEN.idle(),
        "run": WARDEN.walk(150),
        "wind_up": [(pose(swing=0), 120), (pose(1, 1, -0.1, -35), 140), (pose(2, 2, -0.18, -70), 200)],
        "cut": [(sweep | pose(-2, 1, 0.15, 80), 70), (pose(-2, 2, 0.2, 115), 200)],
        "brace": [(pose(step, 2, 0.25, 85), 110) for step in (2, -1)],
        "rush": WARDEN.walk(60, 0.3, 90),
        "frost": [(pose(swing=0) | star, 110) for star in frost],
        "whirl": [(whirl, 80), (pose(bob=1, swing=170), 50), (mirrored(whirl), 80), (pose(bob=1, swing=0), 50)],
        "leap": [(pose(bob=3), 150)] + [(moved(pose(2, 0, -0.1, -60), 0, -up), time) for up, time in
                                        ((5, 120), (9, 550), (4, 120))],
        "land": [(pose(3, 3, 0.2, 120), 700), (pose(bob=1, swing=70), 300)],
        "stagger": [(pose(2, 1, -0.25, -20), 250), (pose(1, 1, -0.1, 0), 250)],
        "dazed": WARDEN.dazed(),
        "roar": [(moved(pose(0, -1, -0.15, -10), x, 0), 60) for x in (0, 1)],
        "fall": [(pose(2, 1, -0.25, -20), 300), (pose(0, 4, 0.1, 120), 500), (WARDEN.fallen(), 100)],
    }, once="wind_up cut leap land stagger fall")


def hero(path: Path) -> None:
    ball = moved(outlined(picture("..mMMM.. .mMMsks. rbmmsss. rbBBBBbn rbBBBBmn .rbygmd. ..rrr...")), 0, 4)
    write_tagged(path, 36, 32, 22, {
        "idle": HERO.idle(),
        "run": HERO.walk(90),
        "slash": [(HERO.pose(1, 0, -0.1, -20), 35), (moved(arc(12, 10, 130), 3, -6) | HERO.pose(-1, 1, 0.2, 100), 120)],
        "roll": [(moved(turned(ball, degrees), 0, -4), 60) for degrees in (0, 90, 180, 270)],
        "dead": [(HERO.fallen(), 100)],
    }, once="slash")


def minion(path: Path, figure: Figure, floor: int) -> None:
    write_tagged(path, 40, 32, floor, {
        "idle": figure.idle(),
        "run": figure.walk(100),
        "wind_up": [(moved(figure.pose(1, 1, -0.25, -50), x, 0), 60) for x in (0, -1)],
        "bite": [(figure.pose(-2, 0, 0.45, 100), 100)],
    })


def draw(folder: Path) -> None:
    warden(folder / "warden.json")
    hero(folder / "hero.json")
    minion(folder / "imp.json", IMP, 20)
    minion(folder / "ogre.json", OGRE, 23)
    write_grid(folder / "heart.png", 10, 10, 8, [HEART] * 3 + [moved(HEART, 0, -1)] * 3)
    shard = outlined(picture("..ttT... tTTTwww. ..ttT..."))
    write_grid(folder / "frost.png", 10, 5, 4, [shard])
    pillar = block(-7, -21, 14, 20, "d") | block(-7, -21, 14, 11, "m") | block(-6, -20, 12, 1, "M")
    for x in (-5, -1, 3):
        pillar |= block(x, -9, 2, 6, "m")
    write_grid(folder / "pillar.png", 16, 28, 22, [outlined(pillar | block(-7, -2, 14, 1, "m"))])
