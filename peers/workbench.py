"""Blender's half of the preview comparison: `spheres FOLDER` and `room FOLDER` write a model, and
 `render FOLDER` times film.glb."""

import itertools
import os
import statistics
import sys
import time
from pathlib import Path

import bpy


def spheres(folder: Path) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=32, ring_count=16)
    bpy.ops.object.shade_smooth()
    assert len(bpy.context.object.data.loop_triangles) == 960
    material = bpy.data.materials.new("clay")
    material.diffuse_color, material.roughness = (0.6, 0.3, 0.2, 1), 0.5
    material.use_backface_culling = True
    bpy.context.object.data.materials.append(material)
    bpy.ops.export_scene.gltf(filepath=str(folder / "sphere.glb"))


def room(folder: Path) -> None:
    """A floor of slabs and four walls of bricks, 12 m square, all bevelled and under one texture."""
    image = bpy.data.images.new("stone", 1024, 1024)
    image.generated_type = "COLOR_GRID"
    material = bpy.data.materials.new("stone")
    material.use_nodes = True
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
    steps = [1.5 * step - 5.25 for step in range(8)]
    blocks = [((x, y, -0.1), (1.48, 1.48, 0.2)) for x in steps for y in steps]
    for along, height, side in itertools.product(steps, (0.5, 1.5, 2.5, 3.5), (-6.2, 6.2)):
        blocks += [((along, side, height), (1.48, 0.4, 0.98)), ((side, along, height), (0.4, 1.48, 0.98))]
    for location, size in blocks:
        bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=size)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    bpy.context.object.modifiers.new("bevel", "BEVEL").width = 0.05
    bpy.context.object.data.materials.append(material)
    bpy.ops.export_scene.gltf(filepath=str(folder / "room.glb"), export_apply=True)


def render(folder: Path) -> None:
    bpy.ops.import_scene.gltf(filepath=str(folder / "film.glb"), disable_bone_shape=True)
    scene = bpy.context.scene
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.frame_start, scene.frame_end = 0, 47
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "OFF"
    scene.display.shading.show_backface_culling = True
    scene.display.shading.color_type = "TEXTURE"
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
{"spheres": spheres, "room": room, "render": render}[sys.argv[1]](Path(sys.argv[2]))
sys.stdout.flush()
# Once it has drawn with OpenGL, Blender as a module never finishes shutting down.
os._exit(0)
