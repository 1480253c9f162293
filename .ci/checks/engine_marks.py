"""Prints, as JSON, where `shotlist probe` puts the heads and hands of the scripted example at several times.

Usage: engine_marks.py SHOTLIST FOLDER, where FOLDER is a copy of examples/parcel. The route is `give`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

shotlist, folder = sys.argv[1], Path(sys.argv[2]).resolve()
TIMES = [1.5, 4, 7.25, 11, 15.5, 19, 22.5, 26]


def ask(*words: object) -> list[dict]:
    printed = subprocess.run([shotlist, *map(str, words), "--json"], check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in printed.splitlines()]


points = {}
for actor in ["hale", "odile", "wren"]:
    bones = ask("info", folder / "models" / f"{actor}.glb")[0]["bones"]
    points |= {f"{actor}-{bone}": (actor, bones[bone]) for bone in ["head", "left-hand", "right-hand"]}

with tempfile.TemporaryDirectory() as work:
    film = Path(work, "marked.toml")
    riders = [f'actors.{name}.parent = {{ actor = "{actor}", bone = "{node}" }}' for name, (actor, node) in points.items()]
    film.write_text("\n".join(["format = 1", f"include = [{json.dumps(str(folder / 'film.toml'))}]", *riders]))
    probes = ask("probe", film, "--choose=give", *(f"--at={time}" for time in TIMES))

marks = [
    {"time": probe["time"], "actor": actor, "node": node, "screen": screen}
    for probe in probes
    for name, (actor, node) in points.items()
    if (screen := probe["actors"][name]["screen"]) and all(0 <= share <= 1 for share in screen)
]
json.dump(marks, sys.stdout)
