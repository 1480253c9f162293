"""Blender's half of the preview comparison: `model FOLDER` writes sphere.glb, and `render FOLDER` times film.glb."""

import os
import statistics
import sys
import time
from pathlib import Path

import bpy


def model(folder: Path) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=32, ring_count=16)
    bpy.ops.object.shade_smooth()
    assert len(bpy.context.object.data.loop_triangles) == 960
    material = bpy.data.materials.new("clay")
    material.diffuse_color, material.roughness = (0.6, 0.3, 0.2, 1), 0.5
    material.use_backface_culling = True
    bpy.context.object.data.materials.append(material)
    bpy.ops.export_scene.gltf(filepath=str(folder / "sphere.glb"))


def render(folder: Path) -> None:
    bpy.ops.import_scene.gltf(filepath=str(folder / "film.glb"))
    scene = bpy.context.scene
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.frame_start, scene.frame_end = 0, 47
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "OFF"
    scene.display.shading.show_backface_culling = True
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    # The cheapest way out of Blender: no tone curve, no dither and no compression.
    scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
    scene.render.image_settings.file_format = "TARGA_RAW"
    scene.render.filepath = str(folder / "frame")

    ends: list[float] = []
    bpy.app.handlers.render_post.append(lambda *_: ends.append(time.perf_counter()))
    bpy.ops.render.render(animation=True)
    print("frames a second:", 1 / statistics.median(after - before for before, after in zip(ends, ends[1:])))


bpy.ops.wm.read_factory_settings(use_empty=True)
{"model": model, "render": render}[sys.argv[1]](Path(sys.argv[2]))
sys.stdout.flush()
# Once it has drawn with OpenGL, Blender as a module never finishes shutting down.
os._exit(0)
