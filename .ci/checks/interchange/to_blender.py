"""Imports exports into Blender, and checks that it sees what the film does. Arguments: FILM GLB, FILM GLB, ..."""

import json
import math
import struct
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from cli import records, require, shotlist

ROWS = 1080
MARK_PIXELS = 0.5
OUTLINE_PIXELS = 1.0
# Of a long film, about this many frames are looked at, besides those at its cuts.
FRAMES = 150


def load(glb: str) -> tuple[float, float]:
    """Opens an export in an empty scene. Returns its frame rate and aspect."""
    data = Path(glb).read_bytes()
    root = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    fps = float(Fraction(root["asset"]["extras"]["shotlist"]["fps"]))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.app.debug_value = 1  # The glTF add-on then logs only warnings.
    # Blender 4.5 misplaces keys at a fractional rate, so the scene has the nearest whole one.
    bpy.context.scene.render.fps = round(fps)
    bpy.ops.import_scene.gltf(filepath=glb, disable_bone_shape=True)
    return fps, root["cameras"][0]["perspective"]["aspectRatio"]


def tagged(key: str) -> dict[str, bpy.types.Object]:
    return {thing["shotlist"][key]: thing for thing in bpy.data.objects if key in thing.get("shotlist", {})}


def pixels(camera: bpy.types.Object, points: np.ndarray, aspect: float) -> np.ndarray:
    """Where Blender's camera puts points of the world, from the top left. Behind it, they are NaN."""
    graph = bpy.context.evaluated_depsgraph_get()
    lens = np.array(camera.evaluated_get(graph).calc_matrix_camera(graph, x=round(10_000 * aspect), y=10_000))
    placed = np.array(camera.matrix_world)
    clip = np.c_[(points - placed[:3, 3]) @ placed[:3, :3], np.ones(len(points))] @ lens.T
    depth = np.where(clip[:, 3:] > 0, clip[:, 3:], np.nan)
    return (0.5 + 0.5 * clip[:, :2] / depth * [1, -1]) * [ROWS * aspect, ROWS]


def vertices(actor: bpy.types.Object) -> np.ndarray:
    """The posed vertices of an actor and its parts, leaving out what is hidden."""
    graph, found = bpy.context.evaluated_depsgraph_get(), [np.empty((0, 3))]
    for thing in [actor, *actor.children_recursive]:
        placed = np.array(thing.matrix_world)
        if thing.type == "MESH" and placed[:3, :3].any():
            points = thing.evaluated_get(graph).data.vertices
            flat = np.empty(3 * len(points), np.float32)
            points.foreach_get("co", flat)
            found.append(flat.reshape(-1, 3) @ placed[:3, :3].T + placed[:3, 3])
    return np.concatenate(found)


def moments(cameras: dict[str, bpy.types.Object], fps: float) -> list[float]:
    """Frames spread over the film, and at each cut the frames and the instants to either side."""
    length = max(camera["shotlist"]["end"] for camera in cameras.values()) * fps
    frames = set(range(0, math.ceil(length), math.ceil(length / FRAMES)))
    for cut in (camera["shotlist"]["start"] * fps for camera in cameras.values()):
        frames |= {math.ceil(cut - 1e-6) - 1, math.ceil(cut - 1e-6), cut - 0.1, cut + 0.1}
    return sorted(frame for frame in frames if 0 <= frame < length)


def go_to(seconds: float) -> None:
    frame = round(seconds * bpy.context.scene.render.fps, 6)
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)


def check_marks(film: str, fps: float, aspect: float) -> str:
    cameras, actors = tagged("shot"), tagged("actor")
    frames = moments(cameras, fps)
    misses: list[tuple[float, str]] = []
    for frame, sample in zip(frames, records("sample", film, *(f"--at={frame / fps:.12f}" for frame in frames)), strict=True):
        go_to(frame / fps)
        seen = {
            name: actor["screen"]
            for name, actor in sample["actors"].items()
            if actor["screen"] and actor["range"] > 0.01 and all(0 <= share <= 1 for share in actor["screen"])
        }
        points = np.array([actors[name].matrix_world.translation for name in seen]).reshape(-1, 3)
        marks = np.array(list(seen.values())).reshape(-1, 2) * [ROWS * aspect, ROWS]
        for camera in (cameras[sample["shot"]], bpy.data.objects["camera"]):
            off = np.nan_to_num(np.linalg.norm(pixels(camera, points, aspect) - marks, axis=1), nan=math.inf)
            misses += [(miss, f"{name} through {camera.name} on frame {frame:g}") for name, miss in zip(seen, off)]
    require(len(misses) > 0, f"{film}: no actor was ever in frame")
    worst, where = max(misses)
    require(worst <= MARK_PIXELS, f"{film}: Blender is {worst:.2f} px from `sample`: {where}")
    return f"{len(misses)} marks within {worst:.3f} px"


def check_outlines(film: str, fps: float, aspect: float) -> str:
    """Checks geometry, scale and skinning by the box of the first few actors, wherever one is wholly in frame."""
    misses: list[tuple[float, str]] = []
    bodies = [(name, actor) for name, actor in tagged("actor").items() if "/" not in name]
    bodies = [(name, actor) for name, actor in bodies if any(thing.type == "MESH" for thing in [actor, *actor.children_recursive])]
    for name, actor in bodies[:8]:
        rows: list[dict[str, Any]] = json.loads(shotlist("track", film, "--actor", name, "--every", 23))["track"]
        for row in rows[:: max(1, len(rows) // 6)]:
            go_to(row["frame"] / fps)
            outline = pixels(bpy.data.objects["camera"], vertices(actor), aspect)
            require(len(outline) > 0, f"{film}: {name} is hidden in Blender on frame {row['frame']}")
            if (outline > 0).all() and (outline < [ROWS * aspect, ROWS]).all():
                off = np.ptp(outline, axis=0) - [row["w"] * ROWS * aspect, row["h"] * ROWS]
                misses.append((np.abs(off).max(), f"{name} on frame {row['frame']}"))
    require(len(misses) > 0, f"{film}: no body was ever wholly in frame")
    worst, where = max(misses)
    require(worst <= OUTLINE_PIXELS, f"{film}: Blender's box is {worst:.2f} px from `track`: {where}")
    return f"{len(misses)} boxes within {worst:.3f} px"


for film, glb in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    fps, aspect = load(glb)
    print(f"Blender: {film}: {check_marks(film, fps, aspect)}, {check_outlines(film, fps, aspect)}", flush=True)
