"""Compares what the C# example printed with the command's replay of its take, from the film's source.

Usage: csharp.py SHOTLIST FILM TAKE PRINTED
"""

import json
import subprocess
import sys
from pathlib import Path

shotlist, film, take, printed = sys.argv[1:]
*frames, summary = map(json.loads, Path(printed).read_text().splitlines())


def replayed(command: str, *words: str) -> list[dict]:
    ran = subprocess.run([shotlist, command, film, "--take", take, "--json", *words], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in ran.stdout.splitlines()]


def numbers(pose: dict) -> list[float]:
    return pose["position"] + pose["rotation"]


assert len(frames) > 40
for frame, sample in zip(frames, replayed("sample", *(f"--at={frame['time']}" for frame in frames)), strict=True):
    assert (frame["camera"], frame["fov"]) == (numbers(sample["camera"]), sample["lens"]["fov"]), frame["time"]
    assert frame["actors"] == {name: numbers(actor) for name, actor in sample["actors"].items()}, frame["time"]

story = [f"{event['kind'].title()} {event['name']}" for event in replayed("play") if event["kind"] in ("line", "choice", "cue")]
assert [event for event in summary["events"] if event != "Offer gently"] == story and "Choice sign" in story, summary
assert summary["sounds"] == sum(event.startswith("Line") for event in story), summary
assert summary["posed"] > 1000 and 0 < summary["moved"] <= 1 and summary["framesWithGarbage"] == 0, summary
print(f"{len(frames)} frames have the same bits as `sample`, and none of the frames between made garbage")
