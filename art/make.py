"""Writes the demos' pictures and sounds: python3 -B art/make.py. It needs oggenc, from vorbis-tools."""
from pathlib import Path

import arena
import mine
import sounds

DEMOS = Path(__file__).resolve().parent.parent / "demos"

arena.draw(DEMOS / "arena/art")
sounds.arena(DEMOS / "arena/art")
mine.draw(DEMOS / "mine/art")
sounds.mine(DEMOS / "mine/art")
