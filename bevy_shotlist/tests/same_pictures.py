"""Checks that two folders of PNGs show the same thing in every part of every frame."""

import pathlib
import subprocess
import sys

COLUMNS, ROWS = 32, 20
# In levels of 255. Two renderers shade a little differently; anything missing or misplaced is far past this.
WORST, MEAN = 40, 5
# Letters and visor marks are too thin to move a patch, so pixels that are this far out are counted too.
STRAY, MOST_STRAYS = 70, 40


def gaps(one, other, scale="null"):
    def pixels(file):
        command = ["ffmpeg", "-v", "error", "-i", file, "-vf", scale, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        return subprocess.run(command, check=True, capture_output=True).stdout

    return [abs(a - b) for a, b in zip(pixels(one), pixels(other), strict=True)]


expected, found = (sorted(pathlib.Path(folder).glob("*.png")) for folder in sys.argv[1:])
if not expected or [file.name for file in expected] != [file.name for file in found]:
    sys.exit("the folders do not hold the same frames")
failed = False
for one, other in zip(expected, found):
    patches = gaps(one, other, f"scale={COLUMNS}:{ROWS}:flags=area+full_chroma_int+full_chroma_inp")
    worst, mean = max(patches), sum(patches) / len(patches)
    row, column = divmod(patches.index(worst) // 3, COLUMNS)
    strays = sum(gap > STRAY for gap in gaps(one, other)[1::3])
    print(f"{one.name}: mean {mean:.1f}, worst {worst} at column {column}, row {row}; {strays} stray pixels")
    failed |= worst > WORST or mean > MEAN or strays > MOST_STRAYS
if failed:
    sys.exit(f"the pictures differ: expected a mean of {MEAN}, a worst of {WORST} and {MOST_STRAYS} strays at most")
