"""Short sounds from sweeps and noise."""
from __future__ import annotations

import itertools
import math
import random
import struct
import subprocess
import wave
from pathlib import Path

RATE = 22050
Samples = list[float]


def sweep(seconds: float, first: float, last: float, noise: float = 0, swell: float = 0.03, growl: float = 0) -> Samples:
    """From one pitch to another. It is loudest `swell` of the way through, and `growl` is a tremor in hertz."""
    dice, count = random.Random(1), int(seconds * RATE)
    samples, phase, hiss = [], 0.0, 0.0
    for n in range(count):
        along = n / count
        pitch = first * (last / first) ** along
        phase += math.tau * pitch / RATE
        smoothing = min(pitch * 12 / RATE, 1)
        hiss += (dice.uniform(-1, 1) - hiss) * smoothing
        tone = math.sin(phase) + math.sin(2 * phase) / 4 + math.sin(3 * phase) / 3
        loudness = along / swell if along < swell else ((1 - along) / (1 - swell)) ** 2
        tremor = 0.7 + 0.3 * math.cos(math.tau * growl * n / RATE)
        samples.append((tone * (1 - noise) + hiss * noise / math.sqrt(smoothing)) * loudness * tremor)
    return samples


def together(*sounds: Samples) -> Samples:
    return [sum(column) for column in itertools.zip_longest(*sounds, fillvalue=0.0)]


def notes(step: float, *pitches: float) -> Samples:
    return together(*([0.0] * int(n * step * RATE) + sweep(step * 3, pitch, pitch) for n, pitch in enumerate(pitches)))


def write(path: Path, samples: Samples, peak: float) -> None:
    gain = peak * 32767 / max(map(abs, samples))
    plain = path.with_suffix(".wav")
    with wave.open(str(plain), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * gain)) for sample in samples))
    if path != plain:
        subprocess.run(["oggenc", "--quiet", "--serial", "1", "--output", path, plain], check=True)
        plain.unlink()


def arena(folder: Path) -> None:
    write(folder / "slash.wav", sweep(0.13, 1400, 400, noise=1, swell=0.3), 0.2)
    write(folder / "hit.wav", sweep(0.12, 260, 70, noise=0.45), 0.35)
    write(folder / "clang.wav", together(*(sweep(0.25, pitch, pitch) for pitch in (830, 1270, 1990))), 0.25)
    write(folder / "wind_up.ogg", sweep(0.5, 110, 440, noise=0.35, swell=0.85), 0.25)
    write(folder / "cut.wav", sweep(0.2, 700, 120, noise=0.9, swell=0.15), 0.4)
    write(folder / "slam.ogg", sweep(0.6, 110, 30, noise=0.55, swell=0.01), 0.55)
    write(folder / "frost.ogg", notes(0.06, 1568, 2093, 1760, 2637), 0.15)
    write(folder / "roar.ogg", together(sweep(1.3, 130, 60, 0.5, 0.2, 28), sweep(1.2, 190, 85, 0.3, 0.25, 21)), 0.5)


def mine(folder: Path) -> None:
    write(folder / "jump.wav", sweep(0.13, 260, 620), 0.16)
    write(folder / "gem.wav", notes(0.06, 988, 1319, 1976), 0.22)
    write(folder / "stomp.wav", sweep(0.14, 420, 90, noise=0.2), 0.35)
    write(folder / "hurt.wav", sweep(0.25, 330, 110, noise=0.3, growl=30), 0.35)
    write(folder / "screech.wav", sweep(0.3, 1900, 2600, noise=0.15, swell=0.4, growl=40), 0.12)
    write(folder / "win.ogg", notes(0.13, 523, 659, 784, 1047), 0.3)
