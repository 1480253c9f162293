"""Compares Shotlist's subtitles with `hb-view`'s drawing of the same words, with a named font and with the machine's.

Usage: writing.py SHOTLIST
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

CJK = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
NOTO = "/usr/share/fonts/truetype/noto/NotoSans{}-Regular.ttf"
# The text, its font and that font's index in its file. 直 and 骨 are drawn differently in Japan and in China.
CASES = {
    "ja": ("直ぐに骨を持って来い", CJK, 0),
    "zh": ("直接把骨头拿来", CJK, 2),
    "ko": ("열쇠를가져왔습니까", CJK, 1),
    "ar": ("هل أحضرت المفتاح", NOTO.format("Arabic"), 0),
    "hi": ("क्या चिट्ठी मिली", NOTO.format("Devanagari"), 0),
    "th": ("น้ำที่นี่เย็นไหม", NOTO.format("Thai"), 0),
}
LEAST_LIKENESS = 0.95


def ink(picture: Image.Image) -> np.ndarray:
    """Its ink at a set size, a little blurred, with a mean of 0 and a length of 1."""
    picture = picture.crop(picture.point(lambda level: level > 128).getbbox())
    levels = np.asarray(picture.resize((400, 48)).filter(ImageFilter.GaussianBlur(1)), dtype=float)
    return (levels - levels.mean()) / np.linalg.norm(levels - levels.mean())


def ours(shotlist: str, language: str, text: str, font: str | None) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        film, out = Path(folder, "film.toml"), Path(folder, "out.png")
        named = f'font = "{font}"' if font else ""
        head = 'format = 1\nsky.color = "#000000"\nshots = [{ name = "a", length = 3 }]'
        film.write_text(f'{head}\n[subtitles.{language}]\nlines = [{{ text = "{text}" }}]\n{named}', encoding="utf-8")
        subprocess.run([shotlist, "check", "--strict", film], check=True, capture_output=True)
        subprocess.run([shotlist, "render", film, "--at=1", "--size=2560x1440", "-o", out], check=True, capture_output=True)
        return Image.open(out).convert("L")


def theirs(text: str, font: str, index: int) -> Image.Image:
    style = ["--background=000000", "--foreground=ffffff", "--font-size=128", "--output-format=png"]
    drawn = subprocess.run(["hb-view", *style, f"--face-index={index}", font, text], check=True, capture_output=True)
    return Image.open(io.BytesIO(drawn.stdout)).convert("L")


passed = True
for language, (text, font, index) in CASES.items():
    # A font that is named is the first of its file, and one of the machine's lends no spaces.
    for named, words in [(font, text)] * (index == 0) + [(None, text.split()[-1])]:
        likeness = float((ink(ours(sys.argv[1], language, words, named)) * ink(theirs(words, font, index))).sum())
        passed &= likeness >= LEAST_LIKENESS
        source = "its own font" if named else "the machine's font"
        print(f"{'ok  ' if likeness >= LEAST_LIKENESS else 'FAIL'} {language} in {source}: {likeness:.3f}")
sys.exit(0 if passed else 1)
