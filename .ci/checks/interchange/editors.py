"""Reads OTIO and EDL exports with OpenTimelineIO, and checks cuts and cues. Arguments: a scratch folder, then films."""

import itertools
import math
import sys
from pathlib import Path

import opentimelineio as otio

from cli import records, require, shotlist

folder = Path(sys.argv[1])
Spans = list[tuple[str, int, int]]


def read(film: object, name: str, fps: float, *options: object) -> otio.schema.Timeline:
    shotlist("export", film, "-o", folder / name, *options)
    return otio.adapters.read_from_file(str(folder / name), **({"rate": fps} if name.endswith(".edl") else {}))


def clips(timeline: otio.schema.Timeline) -> Spans:
    ranges = [(clip.name, clip.range_in_parent()) for clip in timeline.find_clips()]
    return [(name, round(span.start_time.value), round(span.duration.value)) for name, span in ranges]


def markers(timeline: otio.schema.Timeline) -> list[tuple[int, str]]:
    holders = [timeline.tracks, *timeline.find_clips()]
    return sorted((round(marker.marked_range.start_time.value), marker.name) for holder in holders for marker in holder.markers)


def check(film: str) -> None:
    samples = records("sample", film)
    fps = samples[-1]["frame"] / samples[-1]["time"]
    runs = [(shot, list(run)) for shot, run in itertools.groupby(samples, lambda sample: sample["shot"])]
    shots = [(shot, round(run[0]["frame"]), len(run)) for shot, run in runs]
    events = [event for event in records("play", film, "--rate", 60) if event["kind"] == "cue"]
    cues = sorted((min(math.ceil(event["time"] * fps - 1e-6), len(samples) - 1), event["name"]) for event in events)
    for name in ("cut.otio", "cut.edl"):
        timeline = read(film, name, fps)
        require(clips(timeline) == shots, f"{film}: {name} has {clips(timeline)}, not {shots}")
        require(markers(timeline) == cues, f"{film}: {name} marks {markers(timeline)}, not {cues}")
        if film.endswith("portrait.toml"):
            dissolves = [item.out_offset.value for item in timeline.tracks[0] if isinstance(item, otio.schema.Transition)]
            require(dissolves == [15], f"{film}: {name} has dissolves of {dissolves} frames, not one of 15")
    print(f"OpenTimelineIO: {film}: {len(shots)} shots and {len(cues)} cues, by .otio and .edl")


def check_timecode() -> None:
    film = folder / "hour.toml"
    film.write_text('format = 1\nfps = 29.97\nshots = [{ name = "a", length = "107957f" }, { name = "b", length = "9f" }]\n')
    for options, label in [(["--drop-frame"], "01:00:02;05"), ([], "00:59:58:17")]:
        timeline = read(film, "hour.edl", 30_000 / 1001, *options)
        require(label in (folder / "hour.edl").read_text(), f"frame 107957 is not written as {label}")
        require(clips(timeline)[1] == ("b", 107_957, 9), f"{label} is read as {clips(timeline)[1]}")
        start = read(film, "hour.otio", 0, "--start", label).global_start_time
        require(start.value == 107_957, f"--start {label} is {start}")
    print("OpenTimelineIO: frame 107957 at 29.97 is 01:00:02;05 drop and 00:59:58:17 non-drop")


def check_media(film: str) -> None:
    media = folder / "été #2 at 100%.mp4"
    url = read(film, "media.otio", 0, "--media", media).find_clips()[0].media_reference.target_url
    require(url == media.as_uri(), f"{media} is written as {url}")
    print(f"OpenTimelineIO: the media is at {url}")


for film in sys.argv[2:]:
    check(film)
check_timecode()
check_media(sys.argv[2])
