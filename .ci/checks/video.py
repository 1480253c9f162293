"""Renders a film to MP4, GIF and WAV, and reads each back with ffmpeg. Usage: video.py SHOTLIST"""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

SHOTLIST = os.path.abspath(sys.argv[1])
FILM = """
format = 1
fps = 23.976
sky = { zenith = "#2060d0", horizon = "#e08030", ground = "#209040" }
cues.beep.at = "30f"
sounds.beep = { file = "SOUND", on = "beep" }
[actors.ball]
shape = { sphere = 1 }
color = "#d02020"
position.keys = [{ at = 0, value = [-3, 0, -6] }, { at = 3, value = [3, 0, -6] }]
[[shots]]
name = "only"
length = "72f"
"""
# A rising note matches itself at one delay only.
CHIRP = "0.5*sin(2*PI*(300+1500*t)*t)*sin(2*PI*t)"
time = np.arange(24_000) / 48_000
chirp = 0.5 * np.sin(2 * np.pi * (300 + 1500 * time) * time) * np.sin(2 * np.pi * time)


def run(command: str) -> bytes:
    return subprocess.run(command.split(), check=True, stdout=subprocess.PIPE).stdout


def render(options: str, sound: str = "beep.wav", **how: Any) -> subprocess.CompletedProcess[str]:
    Path("film.toml").write_text(FILM.replace("SOUND", sound))
    command = [SHOTLIST, "render", "film.toml", "--size", "320x180", *options.split()]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **how)


def decode(file: str, options: str, kind: DTypeLike) -> NDArray[np.float64]:
    return np.frombuffer(run(f"ffmpeg -v error -xerror -i {file} {options} -"), kind).astype(float)


def pictures(file: str) -> NDArray[np.float64]:
    options = "-vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24"
    return decode(file, options, np.uint8).reshape(-1, 180 * 320 * 3)


def expect(good: bool, what: str) -> None:
    print("ok  " if good else "FAIL", what)
    if not good:
        sys.exit(1)


def expect_chirp(file: str, start: int, what: str) -> None:
    heard = decode(file, "-af pan=mono|c0=c0 -f f32le", np.float32)
    spectrum = np.fft.rfft(heard) * np.fft.rfft(chirp, len(heard)).conj()
    found = int(np.fft.irfft(spectrum, len(heard)).argmax())
    error = np.std(heard[found : found + len(chirp)] - chirp) / np.std(chirp)
    expect(found == start and error < 0.1, f"{what}: the sound starts on sample {found}, and is {error:.1%} off")


def check_video() -> None:
    render("-o frames/", check=True)
    truth = pictures("frames/%05d.png")
    wanted = {"codec_name": "h264", "r_frame_rate": "24000/1001", "avg_frame_rate": "24000/1001", "nb_frames": "72"}
    wanted |= {
        "chroma_location": "left",
        "color_range": "tv",
        "color_space": "bt709",
        "color_primaries": "bt709",
        "color_transfer": "iec61966-2-1",
    }
    for file, options in [("x264.mp4", "--ffmpeg ffmpeg"), ("own.mp4", "--no-ffmpeg"), ("film.gif", "")]:
        render(f"-o {file} {options}", check=True)
        found = pictures(file)
        worst = 20 * np.log10(255 / np.sqrt(((found - truth) ** 2).mean(axis=1)).max())
        expect(worst > 35, f"{file}: its worst frame is within {worst:.1f} dB of the PNG")
        if file.endswith("mp4"):
            stream = json.loads(run(f"ffprobe -v error -show_streams -of json {file}"))["streams"][0]
            stated = {key: stream.get(key) for key in wanted}
            expect(stated == wanted, f"{file}: {stated}")
    expect_chirp("x264.mp4", 30 * 2002, "x264.mp4")
    expect_chirp("own.mp4", 30 * 2002, "own.mp4")
    expect_chirp("own.wav", 30 * 2002, "own.wav")
    render("-o part.mp4 --frames 25..60", check=True)
    expect_chirp("part.mp4", 5 * 2002, "part.mp4")


def check_levels() -> None:
    """The built-in encoder declares the level that x264 finds for the same size and rate."""
    for size, fps in [("1280x720", 120), ("1920x1080", 120), ("3840x2160", 120)]:
        Path("fast.toml").write_text(f"format = 1\nfps = {fps}\nshots = [{{ name = 'a', length = '2f' }}]")
        levels = []
        for options in ["--ffmpeg ffmpeg", "--no-ffmpeg"]:
            run(f"{SHOTLIST} render fast.toml -o fast.mp4 --size {size} --no-antialias {options}")
            run("ffmpeg -v error -xerror -i fast.mp4 -f null -")
            levels.append(json.loads(run("ffprobe -v error -show_streams -of json fast.mp4"))["streams"][0]["level"])
        expect(levels[0] == levels[1], f"{size} at {fps} fps: x264 and the built-in encoder declare levels {levels}")


def check_sound_formats() -> None:
    for sound, rate in [("a.flac", 96_000), ("a.ogg", 44_100), ("a.mp3", 44_100), ("b.mp3", 22_050), ("a.wav", 11_025)]:
        run(f"ffmpeg -v error -f lavfi -i aevalsrc={CHIRP}:s={rate}:d=0.5 {sound}")
        said = render("-o mix.wav", sound, check=True).stderr
        expect("warning" not in said, f"{sound}: {said.strip()}")
        expect_chirp("mix.wav", 30 * 2002, f"{sound} at {rate} Hz")
        whole = Path(sound).read_bytes()
        Path(sound).write_bytes(whole[: len(whole) * 9 // 10])
        said = render("-o mix.wav", sound, check=True).stderr
        expect(sound in said and "truncated" in said, f"{sound} cut short: {said.splitlines()[0]}")


def check_subtitles() -> None:
    text = "AT&T; 1 < 2 <gasps> <i>so</i> {y:i} I <3 it"
    Path("talk.toml").write_text(FILM.replace("SOUND", "beep.wav") + f"[[subtitles.en]]\nat = 0\nlength = 1\ntext = '{text}'")
    for file in ["talk.srt", "talk.vtt"]:
        run(f"{SHOTLIST} export talk.toml -o {file}")
        line = run(f"ffmpeg -v error -i {file} -f ass -").decode().strip().splitlines()[-1]
        # ffmpeg itself puts a backslash before a brace from WebVTT.
        shown = line.split(",", 9)[9].replace("\u2060", "").replace("\\{", "{").replace("\\}", "}")
        expect(shown == text, f"{file} shows: {shown}")


def check_full_disk() -> None:
    def allow_little() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    def files() -> dict[Path, bytes | None]:
        return {
            path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*") if path.suffix != ".toml"
        }

    before = files()
    for options in ["x264.mp4 --frames 0..30", "own.mp4 --no-ffmpeg", "film.gif", "frames/", "mix.wav"]:
        ran = render(f"-o {options}", preexec_fn=allow_little)
        expect(ran.returncode == 2 and files() == before, f"with no room, nothing changes: {ran.stderr.strip()}")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    run(f"ffmpeg -v error -f lavfi -i aevalsrc={CHIRP}:s=48000:d=0.5 beep.wav")
    check_video()
    check_levels()
    check_sound_formats()
    check_subtitles()
    check_full_disk()
