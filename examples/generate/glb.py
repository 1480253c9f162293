"""Writes glTF binaries: coloured meshes, morph targets, a skeleton and clips."""

import json
import struct
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shapes import Array, Mesh

COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
KINDS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

# A bone, the property it animates, and the value.
Pose = dict[tuple[str, str], Array]


@dataclass(frozen=True)
class Paint:
    color: str
    roughness: float = 0.6
    metallic: float = 0.0
    glow: float = 0.0
    flat: bool = False

    def material(self) -> dict[str, Any]:
        srgb = np.array(list(bytes.fromhex(self.color[1:]))) / 255
        linear = np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).round(4).tolist()
        pbr = {"baseColorFactor": [*linear, 1], "roughnessFactor": self.roughness, "metallicFactor": self.metallic}
        if not self.glow:
            return {"pbrMetallicRoughness": pbr}
        pbr["baseColorFactor"] = [0, 0, 0, 1]
        strength = {"KHR_materials_emissive_strength": {"emissiveStrength": self.glow}}
        return {"pbrMetallicRoughness": pbr, "emissiveFactor": linear, "extensions": strength}


@dataclass
class Piece:
    mesh: Mesh
    joints: Array
    weights: Array
    # The same points, as each morph target has them.
    targets: dict[str, Mesh]


class Model:
    def __init__(self, writes_flat_normals: bool = False) -> None:
        # glTF shades a mesh with no normals flat, which makes a smaller file. Godot does not.
        self.writes_flat_normals = writes_flat_normals
        self.json: dict[str, Any] = defaultdict(list)
        self.buffer = bytearray()
        self.bones: dict[str, Array] = {}
        self.meshes: dict[str, dict[Paint, list[Piece]]] = defaultdict(lambda: defaultdict(list))
        # The mesh that pieces are being added to.
        self.current = "body"

    def index(self, bone: str) -> int:
        return list(self.bones).index(bone)

    def bone(self, name: str, parent: str | None, x: float, y: float, z: float) -> None:
        """Adds a joint at a place in the model."""
        self.bones[name] = np.array([x, y, z], dtype=float)
        offset = self.bones[name] - (self.bones[parent] if parent else 0)
        self.json["nodes"].append({"name": name, "translation": offset.round(5).tolist()})
        if parent:
            self.json["nodes"][self.index(parent)].setdefault("children", []).append(self.index(name))

    def add(self, paint: Paint, mesh: Mesh, bone: str | None = None, below: str | None = None, **targets: Mesh) -> None:
        """Adds a mesh that rides a bone. With `below`, it bends softly over to that bone at the joint's height."""
        count = len(mesh.points)
        joints = np.tile([self.index(bone) if bone else 0, self.index(below) if below else 0, 0, 0], (count, 1))
        share = np.clip(0.5 + (self.bones[below][1] - mesh.points[:, 1]) / 0.16, 0, 1) if below else np.zeros(count)
        lower = np.round(255 * share)
        weights = np.column_stack([255 - lower, lower, np.zeros((count, 2))])
        self.meshes[self.current][paint].append(Piece(mesh, np.where(weights > 0, joints, 0), weights, targets))

    def clip(self, name: str, length: float, pose: Callable[[float], Pose]) -> None:
        """Samples a pose. Scales step, as a display would; translations are cubic; rotations are linear."""
        times = np.linspace(0, length, round(length * 20) + 1)
        poses = [pose(time) for time in times]
        keys = self.accessor(times[:, None].astype(np.float32), bounded=True)
        clip: dict[str, Any] = {"name": name, "channels": [], "samplers": []}
        for bone, path in poses[0]:
            values = np.array([pose[bone, path] for pose in poses])
            if path == "translation":
                values = values + self.json["nodes"][self.index(bone)]["translation"]
                slopes = np.gradient(values, times, axis=0)
                values = np.stack([slopes, values, slopes], axis=1).reshape(-1, 3)
            mode = {"scale": "STEP", "translation": "CUBICSPLINE", "rotation": "LINEAR"}[path]
            clip["channels"].append(
                {"sampler": len(clip["samplers"]), "target": {"node": self.index(bone), "path": path}}
            )
            output = self.accessor(values.astype(np.float32))
            clip["samplers"].append({"input": keys, "output": output, "interpolation": mode})
        self.json["animations"].append(clip)

    def accessor(self, values: NDArray[Any], bounded: bool = False, normalized: bool = False) -> int:
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": values.nbytes})
        self.buffer += values.tobytes() + bytes(-values.nbytes % 4)
        index = len(self.json["accessors"])
        kind = {"componentType": COMPONENTS[values.dtype.name], "type": KINDS[values.shape[1]]}
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if bounded else {}
        scaling = {"normalized": True} if normalized else {}
        self.json["accessors"].append({"bufferView": index, "count": len(values), **kind, **bounds, **scaling})
        return index

    def primitive(self, paint: Paint, pieces: list[Piece], morphs: list[str]) -> dict[str, Any]:
        meshes, joints, weights = zip(*((piece.mesh, piece.joints, piece.weights) for piece in pieces))
        starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
        points = np.vstack([mesh.points for mesh in meshes])
        triangles = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts)])
        a, b, c = points[triangles.T]
        triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12]
        normals = None if paint.flat else np.vstack([mesh.normals() for mesh in meshes])
        if paint.flat and self.writes_flat_normals:
            a, b, c = points[triangles.T]
            faces = np.cross(b - a, c - a)
            faces = np.repeat((faces / np.linalg.norm(faces, axis=1, keepdims=True)).round(5), 3, axis=0)
            corners, shared = np.unique(np.hstack([points[triangles.ravel()], faces]), axis=0, return_inverse=True)
            points, normals, triangles = corners[:, :3], corners[:, 3:], shared.reshape(-1, 3)
        attributes = {"POSITION": self.accessor(points.astype(np.float32), bounded=True)}
        if normals is not None:
            attributes["NORMAL"] = self.accessor(normals.astype(np.float32))
        if self.bones:
            attributes["JOINTS_0"] = self.accessor(np.vstack(joints).astype(np.uint8))
            attributes["WEIGHTS_0"] = self.accessor(np.vstack(weights).astype(np.uint8), normalized=True)
        indices = self.accessor(triangles.reshape(-1, 1).astype(np.uint16))
        self.json["materials"].append(paint.material())
        primitive: dict[str, Any] = {"attributes": attributes, "indices": indices, "material": len(self.json["materials"]) - 1}
        for name in morphs:
            moves = np.vstack([piece.targets.get(name, piece.mesh).points for piece in pieces]) - points
            primitive.setdefault("targets", []).append({"POSITION": self.accessor(moves.astype(np.float32), True)})
        return primitive

    def to_bytes(self) -> bytes:
        file = self.json
        for index, (name, painted) in enumerate(self.meshes.items()):
            morphs = sorted({morph for pieces in painted.values() for piece in pieces for morph in piece.targets})
            primitives = [self.primitive(paint, pieces, morphs) for paint, pieces in painted.items()]
            file["meshes"].append({"primitives": primitives} | ({"extras": {"targetNames": morphs}} if morphs else {}))
            file["nodes"].append({"name": name, "mesh": index} | ({"skin": 0} if self.bones else {}))
        file["scenes"] = [{"nodes": sorted({0, *range(len(self.bones), len(file["nodes"]))})}]
        if self.bones:
            binds = np.tile(np.eye(4).reshape(16), (len(self.bones), 1))
            binds[:, 12:15] = -np.array(list(self.bones.values()))
            matrices = self.accessor(binds.astype(np.float32))
            file["skins"] = [{"joints": list(range(len(self.bones))), "inverseBindMatrices": matrices}]
        file["buffers"] = [{"byteLength": len(self.buffer)}]
        file.update(asset={"version": "2.0"}, scene=0, extensionsUsed=["KHR_materials_emissive_strength"])
        text = json.dumps(file, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
