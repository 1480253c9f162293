"""A very small synthesiser."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from shapes import Array

RATE = 32_000


def clock(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def tone(hertz: ArrayLike, time: Array) -> Array:
    """A sine whose pitch may change."""
    return np.sin(2 * np.pi * np.cumsum(np.broadcast_to(hertz, time.shape)) / RATE)


def strike(time: Array, decay: float, attack: float = 0.002) -> Array:
    """Rises, dies away, and is silent at both ends."""
    return np.clip(time / attack, 0, 1) * np.exp(-np.abs(time) / decay) * np.clip((time[-1] - time) / 0.02, 0, 1)


def swell(time: Array, rise: float, fall: float) -> Array:
    return np.sin(np.pi / 2 * np.clip(np.minimum(time / rise, (time[-1] - time) / fall), 0, 1)) ** 2


def noise(time: Array, centre: float, octaves: float, seed: int) -> Array:
    """A band of noise at unit loudness. It is made in one Fourier transform, so it loops without a seam."""
    hertz = np.fft.rfftfreq(len(time), 1 / RATE) + 1
    band = np.exp(-((np.log2(hertz / centre) / octaves) ** 2)) / np.sqrt(hertz)
    sound = np.fft.irfft(np.fft.rfft(np.random.default_rng(seed).normal(size=len(time))) * band, len(time))
    return sound / sound.std()


def place(mix: Array, at: float, sound: Array, pan: float = 0) -> None:
    """Adds a mono sound to a stereo mix."""
    part = mix[round(at * RATE) :][: len(sound)]
    part += sound[: len(part), None] * np.sqrt([1 - pan, 1 + pan])


def reverberate(sound: Array, decay: float, wet: float) -> Array:
    """Puts a mono or stereo sound in a room, and keeps its length."""
    time = clock(6 * decay)
    dry = sound.reshape(len(sound), -1)
    room = np.column_stack([noise(time, 1200, 3, side) * strike(time, decay, 0.03) for side in range(dry.shape[1])])
    size = 1 << (len(dry) + len(room)).bit_length()
    echo = np.fft.irfft(np.fft.rfft(dry, size, axis=0) * np.fft.rfft(room, size, axis=0), size, axis=0)[: len(dry)]
    mixed = dry + echo * wet * dry.std() / echo.std()
    return mixed * np.clip(np.arange(len(dry), 0, -1) / (RATE * decay), 0, 1)[:, None]


def save(file: Path, sound: Array) -> None:
    """Writes Ogg Vorbis, with the peak 3 dB below full scale."""
    file.parent.mkdir(parents=True, exist_ok=True)
    samples = (0.7 * sound / np.abs(sound).max()).astype("<f4").reshape(len(sound), -1)
    source = f"-f f32le -ar {RATE} -ac {samples.shape[1]} -i -"
    options = f"-loglevel error -y {source} -c:a libvorbis -q:a 2 -fflags +bitexact -flags +bitexact"
    subprocess.run(["ffmpeg", *options.split(), file], input=samples.tobytes(), check=True)
