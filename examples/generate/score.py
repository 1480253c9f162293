"""Music. Notes are MIDI numbers: 60 is middle C."""

import numpy as np
from audio import clock, noise, place, reverberate, strike, swell, tone
from shapes import Array


def hertz(note: float) -> float:
    return 440 * 2 ** ((note - 69) / 12)


def strings(note: float, seconds: float, brightness: float, rise: float = 1.6) -> Array:
    time = clock(seconds)
    sound = np.zeros_like(time)
    for detune in [-0.06, 0.01, 0.07]:
        pitch = hertz(note + detune) * (1 + 0.002 * np.sin(time * (29 + 40 * detune) + note))
        sound += sum(tone(pitch * partial, time) * brightness ** (partial - 1) / partial for partial in range(1, 8))
    return sound * swell(time, rise, min(2, seconds / 2)) / 3


def bell(note: float, decay: float = 0.7) -> Array:
    time = clock(5 * decay)
    partials = [(1, 1), (2, 0.3), (3, 0.1), (4.07, 0.07)]
    rings = [gain * tone(hertz(note) * ratio, time) * strike(time, decay / ratio) for ratio, gain in partials]
    return np.sum(rings, axis=0)


def drum() -> Array:
    time = clock(3)
    return tone(46 + 50 * np.exp(-time / 0.05), time) * strike(time, 0.6) + 0.2 * noise(time, 180, 1.5, 1) * strike(
        time, 0.15
    )


def flyby() -> Array:
    """Seventy seconds that gather from D minor and open into D major, in bars of five seconds."""
    d_minor, b_flat, f, c = [38, 50, 57, 62, 65], [34, 53, 58, 62, 65], [41, 53, 57, 60, 65], [36, 52, 55, 60, 67]
    g_minor, a, d_major = [43, 50, 58, 62, 67], [33, 52, 57, 61, 64], [38, 50, 57, 62, 66, 69]
    chords = [d_minor, d_minor, b_flat, f, c, d_minor, b_flat, g_minor, a, b_flat, c, d_major, d_major]
    force = [0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.75, 0.75, 0.85, 0.9, 1, 1, 0.6]
    mix = np.zeros((len(clock(70)), 2))
    for bar, (chord, level) in enumerate(zip(chords, force)):
        for voice, note in enumerate(chord):
            place(mix, 5 * bar, 0.3 * level * strings(note, 6.8, 0.35 + 0.5 * level), 0.15 * voice * (-1) ** voice)
        for beat in range(16 if 4 <= bar < 12 else 4):
            step = 5 / 16 if 4 <= bar < 12 else 5 / 4
            note = chord[[2, 3, 4, 3, 1, 3, 4, 2][beat % 8]] + 12
            place(mix, 5 * bar + beat * step, (0.09 if beat % 4 else 0.14) * bell(note, 1.4 * step), 0.5 * (-1) ** beat)
        for late in [0.0] if bar in (2, 5, 6, 7, 11) else [0, 1.875, 2.5, 4.375] if 8 <= bar < 11 else []:
            place(mix, 5 * bar + late, 0.7 * level * drum())
    tune = [
        (69, 2),
        (74, 2),
        (77, 3),
        (74, 1),
        (79, 2),
        (74, 2),
        (76, 3),
        (73, 1),
        (74, 2),
        (77, 2),
        (79, 2),
        (76, 2),
        (81, 2),
        (78, 6),
    ]
    at = 25.0
    for note, beats in tune:
        place(mix, at, 0.26 * strings(note, 1.25 * beats + 0.9, 0.6, rise=0.4))
        at += 1.25 * beats
    return reverberate(mix, 0.9, 0.6) * swell(clock(70), 0.5, 5)[:, None]


def waltz() -> Array:
    """A music box over soft strings, for when the lamp is lit."""
    bars = [
        ([41, 57, 60], [72, 77, 81]),
        ([46, 58, 62], [82, 0, 77]),
        ([38, 57, 62], [81, 79, 77]),
        ([36, 55, 64], [79, 0, 0]),
    ]
    bars += [
        ([41, 57, 60], [72, 77, 81]),
        ([46, 58, 62], [86, 0, 82]),
        ([36, 58, 64], [81, 0, 79]),
        ([41, 57, 60], [77, 0, 0]),
    ]
    mix = np.zeros((len(clock(17)), 2))
    for bar, (chord, tune) in enumerate(bars):
        for voice, note in enumerate(chord):
            place(mix, 1.8 * bar, 0.2 * strings(note, 4 if bar == 7 else 2.9, 0.4, rise=0.5), 0.2 * (voice - 1))
        for beat, note in enumerate(tune):
            if note:
                place(mix, 1.8 * bar + 0.6 * beat, 0.35 * bell(note))
    return reverberate(mix, 0.5, 0.45)
