"""Sound effects and robot voices."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from audio import RATE, clock, noise, reverberate, strike, swell, tone
from shapes import Array

# The first two formants of each vowel, in hertz.
VOWELS = {"a": (750, 1250), "e": (500, 1900), "i": (330, 2250), "o": (480, 850), "u": (340, 800), "y": (380, 2000)}
# Each speaker's pitch in hertz, and the size of their throat.
THROATS = {"Otto": (92, 1.12), "Pip": (300, 0.8)}


def breath() -> Array:
    """Two slow breaths inside a helmet, over the hum of its fan. It loops."""
    time = clock(8)

    def puff(start: float, length: float) -> Array:
        return np.sin(np.pi * np.clip((time % 4 - start) / length, 0, 1)) ** 2

    air = 0.6 * noise(time, 1700, 0.8, 1) * puff(0.1, 1.5) + noise(time, 650, 1, 2) * puff(1.8, 2)
    return air + 0.35 * np.roll(air, 70) + 0.1 * noise(time, 140, 1, 3) + 0.08 * tone(110, time)


def shot() -> Array:
    time = clock(0.9)
    crack = noise(time, 2500, 2, 4) * strike(time, 0.018, 0.0003) + 0.6 * noise(time, 400, 1.5, 5) * strike(time, 0.07)
    thump = 2.2 * tone(55 + 240 * np.exp(-time / 0.025), time) * strike(time, 0.09)
    return reverberate(np.tanh(crack + thump), 0.16, 0.3)


def click() -> Array:
    time = clock(0.2)
    latch = (noise(time, 3200, 1, 6) + tone(1900, time)) * strike(time, 0.004, 0.0002)
    return latch + 0.9 * (noise(time, 1300, 1, 7) + tone(620, time)) * strike(time - 0.045, 0.012, 0.0003)


def tear() -> Array:
    """Metal giving way, and air rushing out after it."""
    time = clock(2.6)
    pitch = 330 * np.exp(-time / 2.2) * (1 + 0.04 * noise(time, 25, 1, 8))
    groan = sum(tone(pitch * ratio, time) / ratio for ratio in [1, 1.59, 2.14, 2.92, 4.3, 5.8])
    ripping = noise(time, 2200, 1.5, 9) * np.clip(noise(time, 45, 1, 10), 0, 2)
    rush = 0.4 * noise(time, 900, 2, 11) * swell(time, 0.5, 1.9)
    thud = 2 * tone(42 + 70 * np.exp(-time / 0.06), time) * strike(time, 0.3)
    return reverberate(np.tanh(0.7 * (groan + ripping) * strike(time, 0.55, 0.02) + thud) + rush, 0.25, 0.3)


def sea() -> Array:
    """It loops."""
    time = clock(10)

    def side(seed: int) -> Array:
        wash = (0.5 + 0.5 * np.sin(2 * np.pi * time / 5 + 0.6 * seed)) ** 2 * (1 + 0.3 * np.sin(2 * np.pi * time / 10))
        return noise(time, 260, 1.5, seed) * (0.6 + 0.4 * wash) + 0.5 * noise(time, 1700, 1.5, seed + 2) * wash

    return np.column_stack([side(0), side(1)])


def step() -> Array:
    time = clock(0.25)
    return (tone(115, time) + 0.5 * tone(243, time)) * strike(time, 0.035) + 0.3 * noise(time, 900, 1.2, 12) * strike(
        time, 0.012
    )


def lamp() -> Array:
    time = clock(2.5)
    clunk = (tone(70, time) + 0.5 * noise(time, 700, 1.5, 13)) * strike(time, 0.07)
    hum = sum(tone((100 - 60 * np.exp(-time / 0.4)) * partial, time) / partial for partial in range(1, 6))
    return reverberate(clunk + 0.15 * hum * swell(time, 0.5, 1.6), 0.35, 0.5)


def horn() -> Array:
    time = clock(4)
    bend = 1 - 0.05 * np.exp(-time / 0.1)
    partials = [tone(pitch * bend * n, time) * 0.68**n for pitch in [87.3, 130.8] for n in range(1, 10)]
    blast = np.sum(partials, axis=0)
    return reverberate(blast * np.clip(np.minimum(time / 0.12, (1.5 - time) / 0.3), 0, 1), 0.6, 0.8)


def babble(text: str, seconds: float, speaker: str) -> Array:
    """Sings the vowels of a line, with a question's rise or a statement's fall."""
    pitch, throat = THROATS[speaker]
    syllables = [run[0] for run in re.findall(r"[aeiouy]+|[.,…] ", re.sub(r"(?<=\w\w[^aeiou\s])e\b", "", text.lower()))]
    time = clock(seconds)
    middles = (np.arange(len(syllables)) + 0.5) * seconds / len(syllables)
    tune = np.random.default_rng(len(text)).uniform(-2, 2.5, len(syllables))
    tune[-1] = 6 if text.endswith("?") else -3
    hertz = pitch * 2 ** (np.interp(time, middles, tune) / 12)
    shapes = np.array([VOWELS.get(vowel, VOWELS["u"]) for vowel in syllables]) / throat
    first, second = (np.interp(time, middles, formant) for formant in shapes.T)
    voice = np.zeros_like(time)
    for partial in range(1, int(3500 / pitch)):
        heard = hertz * partial
        gain = 1 / (1 + ((heard - first) / 110) ** 2) + 0.5 / (1 + ((heard - second) / 160) ** 2) + 0.4 / partial**2
        voice += gain * tone(heard, time)
    progress = time / seconds * len(syllables)
    sounded = np.array([vowel in VOWELS for vowel in syllables])[progress.astype(int)]
    voice *= sounded * np.abs(np.sin(np.pi * progress)) ** 0.8 * (1 + 0.2 * tone(55, time))
    return reverberate(np.append(voice, np.zeros(RATE // 5)), 0.05, 0.15)


def voices(film: Path) -> Iterator[tuple[str, Array]]:
    """A voice for each of a film's subtitles, named after the cue that it starts on."""
    for line in tomllib.loads(film.read_text(encoding="utf-8"))["subtitles"]["en"]["lines"]:
        yield line["at"], babble(line["text"], line["length"] - 0.5, line["speaker"])
