"""Animates a camera in Blender, and checks that it arrives by glTF and by .chan. Argument: a scratch folder."""

import math
import sys
from pathlib import Path

import bpy
from mathutils import Euler, Matrix, Quaternion, Vector

from cli import records, require, shotlist

FRAMES = range(1, 41)
Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")
folder = Path(sys.argv[1])


def animate() -> list[tuple[Matrix, float]]:
    """A zooming, rolling camera on a scaled and turning crane. Returns its matrix and angle on every frame."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.app.debug_value = 1  # The glTF add-on then logs only warnings.
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 30, FRAMES[0], FRAMES[-1]
    scene.render.resolution_x, scene.render.resolution_y = 1080, 1920
    crane, camera = bpy.data.objects.new("crane", None), bpy.data.objects.new("eye", bpy.data.cameras.new("lens"))
    for thing in (crane, camera):
        scene.collection.objects.link(thing)
    camera.parent, crane.scale, camera.data.sensor_fit = crane, (2, 2, 2), "VERTICAL"
    for frame, turn, tilt, roll, focal in [(1, 0, 80, 0, 24), (18, 150, 20, 35, 50), (40, 400, -30, -20, 35)]:
        crane.location, crane.rotation_euler = (frame / 10, 1, 0), (0, 0, math.radians(turn))
        camera.location, camera.rotation_euler = (0, -3, frame / 20), (math.radians(tilt), math.radians(roll), 0)
        camera.data.lens = focal
        camera.data.keyframe_insert("lens", frame=frame)
        for thing in (crane, camera):
            thing.keyframe_insert("location", frame=frame)
            thing.keyframe_insert("rotation_euler", frame=frame)
    move = []
    for frame in FRAMES:
        scene.frame_set(frame)
        move.append((Y_UP @ camera.matrix_world, math.degrees(camera.data.angle_y)))
    return move


def degrees_between(a: Quaternion, b: Quaternion) -> float:
    return math.degrees(2 * math.asin(min(1, Vector((a.inverted() @ b)[1:]).length)))


def check(film: Path, move: list[tuple[Matrix, float]]) -> None:
    samples = records("sample", film)
    require(len(samples) == len(move), f"{film.name} has {len(samples)} frames, not {len(move)}")
    for sample, (matrix, fov) in zip(samples, move):
        x, y, z, w = sample["camera"]["rotation"]
        metres = (Vector(sample["camera"]["position"]) - matrix.translation).length
        degrees = max(degrees_between(Quaternion((w, x, y, z)), matrix.to_quaternion()), abs(sample["lens"]["fov"] - fov))
        require(metres < 1e-3 and degrees < 0.01, f"{film.name}, frame {sample['frame']}: {metres} m and {degrees}° out")


move = animate()
bpy.ops.export_scene.gltf(
    filepath=str(folder / "crane.glb"),
    export_cameras=True,
    export_animation_mode="SCENE",
    export_pointer_animation=True,
)
shotlist("import", folder / "crane.glb", "-o", folder / "crane.toml")
check(folder / "crane.toml", move)

# Blender names rotation orders as Nuke does, so its Euler angles stand in for Nuke's.
for order in ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"):
    chan, film = folder / f"{order}.chan", folder / f"{order}.toml"
    rows = [[frame, *m.translation, *map(math.degrees, m.normalized().to_euler(order)), fov] for frame, (m, fov) in zip(FRAMES, move)]
    chan.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    shotlist("import", chan, "-o", film, "--rotation-order", order, "--fps", 30)
    check(film, move)
    chan = folder / f"{order} out.chan"
    shotlist("export", folder / "crane.toml", "-o", chan, "--rotation-order", order)
    for line, (matrix, _) in zip(chan.read_text().splitlines(), move, strict=True):
        turned = Euler([math.radians(float(angle)) for angle in line.split()[4:7]], order).to_quaternion()
        require(degrees_between(turned, matrix.to_quaternion()) < 0.01, f"{order} is not Blender's: {line}")
print("Blender: its camera arrives by glTF, and by .chan in all six rotation orders")
