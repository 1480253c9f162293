"""Has Blender write a character as FBX and OBJ in several axes and units, and compares what Shotlist makes of each.

Joints are compared as `sample` gives them, and vertices as they come back from `export`.

Usage: blender_fbx.py SHOTLIST MODEL.glb
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
from blender_poses import blender_pose, shotlist_poses
from mathutils import Vector
from mathutils.kdtree import KDTree

FRAMES = [0, 5, 11]
FPS = 24
# In metres.
LIMIT = 2e-4
VARIANTS: dict[str, dict[str, Any]] = {
    "y-up-centimetres.fbx": {},
    "z-up-metres.fbx": {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL"},
    "x-forward.FBX": {"axis_forward": "X", "apply_scale_options": "FBX_SCALE_UNITS"},
}


def vertices(frame: int) -> list[Vector]:
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in bpy.context.scene.objects if thing.type == "MESH"]
    return [mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices]


def open_gltf(file: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.ops.import_scene.gltf(filepath=str(file), loglevel=50, disable_bone_shape=True)


def farthest(points: list[Vector], others: list[Vector]) -> float:
    """The greatest distance from a point to the nearest of the others."""
    tree = KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


def exported(shotlist: str, model: Path, clips: str) -> Path:
    film, out = model.with_suffix(".toml"), model.with_suffix(".glb")
    actor = f'model = {{ file = "{model.name}", forward = "-z" }}\n{clips}'
    film.write_text(f'format = 1\nshots = [{{ name = "all", length = 1 }}]\n[actors.subject]\n{actor}\n')
    subprocess.run([shotlist, "export", str(film), "-o", str(out)], check=True, capture_output=True)
    return out


def judge(title: str, miss: float) -> bool:
    print(f"{'ok  ' if miss <= LIMIT else 'FAIL'} {title}: within {miss:.1e} m")
    return miss <= LIMIT


def compare(shotlist: str, source: Path, folder: Path) -> bool:
    open_gltf(source)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, FRAMES[-1] + 1
    # A blend shape that swells the largest mesh as the clip plays.
    body = max((thing for thing in scene.objects if thing.type == "MESH"), key=lambda thing: len(thing.data.vertices))
    body.shape_key_add(name="Basis")
    swell = body.shape_key_add(name="Swell")
    for point in swell.data:
        point.co.x *= 1.3
    for frame, value in [(0, 0), (FRAMES[-1], 1)]:
        swell.value = value
        swell.keyframe_insert("value", frame=frame)

    bones = [bone.name for rig in scene.objects if rig.pose for bone in rig.pose.bones]
    shapes, joints = [], []
    for frame in FRAMES:
        shapes.append(vertices(frame))
        joints.append([blender_pose(bone)[0] for bone in bones])
    assert max((a - b).length for a, b in zip(joints[0], joints[1], strict=True)) > 10 * LIMIT, "nothing moves"
    bpy.ops.wm.obj_export(filepath=str(folder / "still.obj"))
    take = {"bake_anim_use_nla_strips": False, "bake_anim_use_all_actions": False, "bake_anim_simplify_factor": 0}
    for name, options in VARIANTS.items():
        bpy.ops.export_scene.fbx(filepath=str(folder / name), check_existing=False, **take, **options)

    results = []
    for name in [*VARIANTS, "still.obj"]:
        model, is_still = folder / name, name.endswith(".obj")
        if not is_still:
            info = json.loads(subprocess.run([shotlist, "info", model, "--json"], check=True, capture_output=True).stdout)
            assert "Swell" in info["morphs"], info
            poses = shotlist_poses(shotlist, model, "0", bones, [frame / FPS for frame in FRAMES])
            misses = [
                (Vector(actors[f"on{bone}"]["position"]) - position).length
                for actors, positions in zip(poses, joints, strict=True)
                for bone, position in enumerate(positions)
            ]
            results.append(judge(f"{name}, {len(bones)} joints", max(misses)))
        open_gltf(exported(shotlist, model, "" if is_still else "clips = [{ clip = 0, loop = false }]"))
        for frame, shape in list(zip(FRAMES, shapes, strict=True))[-1 if is_still else 0 :]:
            ours = vertices(frame)
            results.append(judge(f"{name}, frame {frame}", max(farthest(ours, shape), farthest(shape, ours))))
    return all(results)


with tempfile.TemporaryDirectory() as work:
    passed = compare(sys.argv[1], Path(sys.argv[2]).resolve(), Path(work))
sys.exit(0 if passed else 1)
