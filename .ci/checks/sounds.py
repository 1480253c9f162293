"""Encodes sounds with ffmpeg, and compares Shotlist's mix of each with ffmpeg's decoding. Usage: sounds.py SHOTLIST"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SHOTLIST = str(Path(sys.argv[1]).resolve())
SECONDS = 3
CHANNELS = {"mono": 1, "stereo": 2, "3.0": 3, "quad": 4, "4.0": 4, "5.0": 5, "5.1": 6, "6.1": 7, "7.1": 8}

# Each is a file, its layout, and ffmpeg's options for it.
CASES = [
    ("celt.opus", "stereo", "-c:a libopus"),
    ("silk.opus", "mono", "-c:a libopus -b:a 12k -application voip"),
    ("hybrid.ogg", "stereo", "-c:a libopus -b:a 32k -application voip -frame_duration 60"),
    ("opus.mp4", "stereo", "-c:a libopus"),
    ("aac.m4a", "stereo", "-c:a aac -aac_pns 0"),
    ("mono.m4a", "mono", "-c:a aac -aac_pns 0 -movflags faststart"),
    ("adts.aac", "stereo", "-c:a aac -aac_pns 0"),
    ("alac.m4a", "stereo", "-c:a alac"),
    ("ima.wav", "stereo", "-c:a adpcm_ima_wav"),
    ("ms.wav", "mono", "-c:a adpcm_ms"),
    ("16.aiff", "stereo", ""),
    ("24.aif", "mono", "-c:a pcm_s24be"),
    ("rf64.wav", "stereo", "-rf64 always -write_bext 1"),
    ("no-xing.mp3", "stereo", "-q:a 2 -write_xing 0"),
    ("late.ogg", "stereo", "-c:a libvorbis -output_ts_offset 100"),
    ("late.opus", "stereo", "-c:a libopus -output_ts_offset 100"),
    ("5.1.m4a", "5.1", "-c:a alac"),
    *((f"{layout}.wav", layout, "") for layout in CHANNELS),
    *((f"{layout}.flac", layout, "") for layout in ["quad", "4.0", "5.1", "6.1", "7.1"]),
    *((f"{layout}.ogg", layout, "-c:a libvorbis") for layout in ["3.0", "quad", "5.0", "5.1", "6.1", "7.1"]),
    *((f"{layout}.opus", layout, "-c:a libopus") for layout in ["quad", "5.1", "6.1", "7.1"]),
]


def ffmpeg(options: str) -> bytes:
    return subprocess.run(f"ffmpeg -v error -y {options}".split(), check=True, stdout=subprocess.PIPE).stdout


def encode(file: str, layout: str, options: str) -> None:
    """Each channel has a rising note of its own. The noise at the start misleads any guess at a variable rate."""
    note = "0.1*sin(2*PI*({}+40*t)*t)+0.05*random(0)*lt(t\\,0.3)"
    notes = "|".join(note.format(200 + 170 * channel) for channel in range(CHANNELS[layout]))
    ffmpeg(f"-f lavfi -i aevalsrc={notes}:c={layout}:s=48000:d={SECONDS} {options} {file}")


def decode(file: str, layout: str) -> NDArray[np.float32]:
    # ffmpeg folds down by the same shares, unless it is left to scale them. It would lower mono by 3 dB.
    fold = "pan=stereo|c0=c0|c1=c0" if layout == "mono" else "aresample=ochl=stereo:rematrix_maxval=9:osf=flt"
    # Its own Opus decoder resamples speech differently from the reference.
    codec = "-c:a libopus" if b"OpusHead" in Path(file).read_bytes()[:99] else ""
    return np.frombuffer(ffmpeg(f"{codec} -i {file} -af {fold} -f f32le -"), np.float32).reshape(-1, 2)


def compare(file: str, wanted: NDArray[np.float32]) -> bool:
    Path("film.toml").write_text(f"format = 1\nsounds.s.file = '{file}'\nshots = [{{ name = 'a', length = 10 }}]")
    command = [SHOTLIST, "render", "film.toml", "-o", "mix.wav"]
    said = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr
    heard = decode("mix.wav", "stereo")
    # ffmpeg keeps the padding at the end of an MP4's last packet.
    length = SECONDS * 48_000 if file.endswith((".m4a", ".mp4")) else len(wanted)
    wanted = np.pad(wanted[:length], [(0, len(heard) - length), (0, 0)])
    error = np.linalg.norm(heard - wanted) / np.linalg.norm(wanted)
    good = bool(error < 0.01) and "warning" not in said
    print("ok  " if good else "FAIL", f"{file} is {error:.2%} from ffmpeg", "" if good else said)
    return good


def main() -> bool:
    results = []
    for file, layout, options in CASES:
        encode(file, layout, options)
        results.append(compare(file, decode(file, layout)))

    links = [("5.1.ogg", "5.1"), ("late.ogg", "stereo"), ("silk.opus", "mono")]
    Path("chained.ogg").write_bytes(b"".join(Path(file).read_bytes() for file, _ in links))
    results.append(compare("chained.ogg", np.concatenate([decode(*link) for link in links])))

    Path("cover.raw").write_bytes(random.Random(1).randbytes(900 * 900 * 3))
    ffmpeg("-f rawvideo -pix_fmt rgb24 -s 900x900 -i cover.raw cover.png")
    ffmpeg("-i stereo.wav -i cover.png -map 0 -map 1 -c:v copy cover.mp3")
    results.append(compare("cover.mp3", decode("cover.mp3", "stereo")))
    return all(results)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    sys.exit(0 if main() else 1)
