"""Checks that two folders of PNGs show the same thing in every part of every frame."""

import pathlib
import subprocess
import sys

COLUMNS, ROWS = 32, 20
# In levels of 255. Two renderers shade a little differently; anything missing or misplaced is far past this.
WORST, MEAN = 40, 5


def patches(file):
    scale = f"scale={COLUMNS}:{ROWS}:flags=area+full_chroma_int+full_chroma_inp"
    command = ["ffmpeg", "-v", "error", "-i", file, "-vf", scale, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout


expected, found = (sorted(pathlib.Path(folder).glob("*.png")) for folder in sys.argv[1:])
failed = not expected or [file.name for file in expected] != [file.name for file in found]
for one, other in zip(expected, found):
    gaps = [abs(a - b) for a, b in zip(patches(one), patches(other), strict=True)]
    worst, mean = max(gaps), sum(gaps) / len(gaps)
    row, column = divmod(gaps.index(worst) // 3, COLUMNS)
    print(f"{one.name}: mean {mean:.1f}, worst {worst} at column {column}, row {row}")
    failed |= worst > WORST or mean > MEAN
if failed:
    sys.exit(f"the pictures differ: expected the same frames, within {MEAN} on average and {WORST} at worst")
