"""Compares where Shotlist and Blender put every joint and node of some glTF files, in every clip.

Usage: blender_poses.py SHOTLIST MODEL...
"""

import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Quaternion, Vector

# Limits: a share of the model's reach, and degrees. Blender blends rotations by component, which agrees with glTF's arc
# only on keys and midway between them, and it makes up its own tangents for cubic keys.
ON_KEYS, BETWEEN_KEYS = (1e-5, 0.01), (3e-3, 0.01)
FPS = 1000


def read_gltf(model: Path) -> dict[str, Any]:
    data = model.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]] if data.startswith(b"glTF") else data)


def shotlist_poses(shotlist: str, model: Path, clip: str, bones: list[str], times: list[float]) -> list[dict[str, Any]]:
    film = f"""format = 1
        [[shots]]
        name = "all"
        length = 1000
        [actors.subject]
        model = {{ file = {json.dumps(str(model))}, forward = "-z" }}
        clips = [{{ clip = {json.dumps(clip)}, loop = false }}]
    """
    for index, bone in enumerate(bones):
        film += f'[actors.on{index}]\nparent = {{ actor = "subject", bone = {json.dumps(bone)} }}\n'
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "film.toml")
        file.write_text(film, encoding="utf-8")
        command = [shotlist, "sample", str(file), "--json", *(f"--at={time:.9f}" for time in times)]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [json.loads(line)["actors"] for line in lines]


def blender_pose(name: str) -> tuple[Vector, Quaternion]:
    """In glTF's axes."""
    rigs = [rig for rig in bpy.data.objects if rig.pose and name in rig.pose.bones]
    matrix = rigs[0].matrix_world @ rigs[0].pose.bones[name].matrix if rigs else bpy.data.objects[name].matrix_world
    y_up = Quaternion((1, -1, 0, 0)).normalized()
    return y_up @ matrix.translation, y_up @ matrix.to_quaternion()


def play(action: bpy.types.Action) -> list[float]:
    """Makes an action the only one playing, and gives its key frames."""
    for thing in bpy.data.objects:
        for bone in thing.pose.bones if thing.pose else []:
            bone.matrix_basis.identity()
        if data := thing.animation_data:
            strips = [strip for track in data.nla_tracks for strip in track.strips if strip.action == action]
            data.use_nla, data.action = False, action if strips else None
            if strips:
                data.action_slot = strips[0].action_slot
    curves = [curve for bag in action.layers[0].strips[0].channelbags for curve in bag.fcurves]
    # Keys that every curve spanning them shares.
    frames = [[round(key.co.x, 3) for key in curve.keyframe_points] for curve in curves]
    return sorted(at for at in set().union(*frames) if all(at in own or not own[0] < at < own[-1] for own in frames))


def compare(shotlist: str, model: Path) -> bool:
    gltf = read_gltf(model)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.ops.import_scene.gltf(filepath=str(model), loglevel=50, disable_bone_shape=True, guess_original_bind_pose=False)
    names = {}
    for index, node in enumerate(gltf["nodes"]):
        mesh = gltf["meshes"][node["mesh"]].get("name") or f"Mesh_{node['mesh']}" if "mesh" in node else None
        if "skin" not in node and "camera" not in node:
            names[node.get("name") or str(index)] = node.get("name") or mesh or f"Node_{index}"

    passed = True
    for index, clip in enumerate(gltf["animations"]):
        keys = play(bpy.data.actions[clip.get("name") or f"Anim_{index}"])
        picks = range(0, len(keys) - 1, max(1, len(keys) // 6))
        on_keys, between = [keys[at] for at in picks] + keys[-1:], [(keys[at] + keys[at + 1]) / 2 for at in picks]
        for kind, frames, limits in [("on keys", on_keys, ON_KEYS), ("midway", between, BETWEEN_KEYS)]:
            ours = shotlist_poses(
                shotlist, model, clip.get("name") or str(index), list(names), [at / FPS for at in frames]
            )
            miss, turn, reach, offsets = 0.0, 0.0, 1e-9, {}
            for frame, actors in zip(frames, ours, strict=True):
                bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
                for bone, name in enumerate(names.values()):
                    (position, rotation), actor = blender_pose(name), actors[f"on{bone}"]
                    miss, reach = max(miss, (position - Vector(actor["position"])).length), max(reach, position.length)
                    # Blender gives each bone axes of its own, so only a change in the difference is an error.
                    x, y, z, w = actor["rotation"]
                    offset = Quaternion((w, x, y, z)).inverted() @ rotation
                    change = offsets.setdefault(name, offset).inverted() @ offset
                    turn = max(turn, 114.6 * Vector(change[1:]).length)
            good = miss / reach <= limits[0] and turn <= limits[1]
            passed &= good
            title = f"{model.name} {clip.get('name') or index}, {len(names)} nodes at {len(frames)} times {kind}"
            print(f"{'ok  ' if good else 'FAIL'} {title}: {miss / reach:.1e} of its reach, {turn:.3f} degrees")
    return passed


if __name__ == "__main__":
    results = [compare(sys.argv[1], Path(model).resolve()) for model in sys.argv[2:]]
    sys.exit(0 if results and all(results) else 1)
