"""Replaces every `cover` in a film by the camera of the frame that `shotlist sample --json` printed."""

import json
import re
import sys
from pathlib import Path

film, frame = Path(sys.argv[1]), json.load(sys.stdin)
camera = frame["camera"]
written = f"camera.position = {camera['position']}\ncamera.aim.value = {camera['rotation']}"
text, count = re.subn(r"^camera\.position = \{ cover.*$", written, film.read_text(), flags=re.MULTILINE)
if count == 0:
    sys.exit(f"{film} has no coverage to replace")
film.write_text(text)
