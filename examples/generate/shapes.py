"""Meshes to build models from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@dataclass
class Mesh:
    points: Array
    triangles: NDArray[np.int64]

    def at(self, x: float, y: float, z: float) -> "Mesh":
        return replace(self, points=self.points + (x, y, z))

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        return replace(self, points=self.points * (x, y, z))

    def turned(self, pitch: float = 0, yaw: float = 0, roll: float = 0) -> "Mesh":
        *axis, w = quaternion(pitch, yaw, roll)
        twice = 2 * np.cross(axis, self.points)
        return replace(self, points=self.points + w * twice + np.cross(axis, twice))

    def normals(self) -> Array:
        """Smooth wherever points coincide, as they do at seams and poles."""
        _, shared = np.unique(self.points.round(6) + 0.0, axis=0, return_inverse=True)
        shared = shared.reshape(-1)
        a, b, c = self.points[self.triangles.T]
        sums = np.zeros_like(self.points)
        np.add.at(sums, shared[self.triangles], np.cross(b - a, c - a)[:, None])
        return sums[shared] / np.linalg.norm(sums[shared], axis=1, keepdims=True)


def quaternion(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Array:
    """Roll about Z, then pitch about X, then yaw about Y, in degrees."""
    halves = np.radians([pitch, yaw, roll]) / 2
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    x, y, z, w = cy * sx, sy * cx, -sy * sx, cy * cx
    return np.array([x * cz + y * sz, y * cz - x * sz, z * cz + w * sz, w * cz - z * sz])


def grid(points: Array, closed: bool = True) -> Mesh:
    """Joins rows of points. Closed rows are rings, running from +Z to +X and stacked upwards."""
    rows, columns, _ = points.shape
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.column_stack([index, index[:, 0]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return Mesh(points.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))


def lathe(profile: Sequence[tuple[float, float]], sides: int = 20) -> Mesh:
    """Turns (radius, height) pairs about the Y axis."""
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return grid(
        np.array([np.column_stack([r * np.sin(turn), np.full(sides, y), r * np.cos(turn)]) for r, y in profile])
    )


def blob(width: float, height: float, depth: float, squareness: float = 2, sides: int = 16) -> Mesh:
    """An ellipsoid at squareness 2, and more of a rounded box above that."""
    ball = lathe([(np.sin(a), -np.cos(a)) for a in np.linspace(0, np.pi, sides * 2 // 3 + 1)], sides)
    ball.points /= np.linalg.norm(ball.points, ord=squareness, axis=1, keepdims=True)
    return ball.scaled(width / 2, height / 2, depth / 2)


def ring(radius: float, tube: float, sides: int = 20) -> Mesh:
    return lathe([(radius + tube * np.sin(a), -tube * np.cos(a)) for a in np.linspace(0, 2 * np.pi, 9)], sides)


def drum(radius: float, bottom: float, top: float, sides: int = 12) -> Mesh:
    """A cylinder with a small chamfer, which keeps its smooth normals honest."""
    edge = min(radius, top - bottom) * 0.15
    lower = [(0, bottom), (radius - edge, bottom), (radius, bottom + edge)]
    return lathe([*lower, (radius, top - edge), (radius - edge, top), (0, top)], sides)


def box(width: float, height: float, depth: float) -> Mesh:
    corner = np.sqrt(0.5)
    cube = lathe([(0, -0.5), (corner, -0.5), (corner, 0.5), (0, 0.5)], 4).turned(yaw=45)
    return cube.scaled(width, height, depth)


def hose(path: ArrayLike, radius: float, sides: int = 8) -> Mesh:
    """An open tube along a path."""
    path = np.array(path, dtype=float)
    along = np.gradient(path, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    front = np.cross(np.eye(3)[np.abs(along).max(axis=0).argmin()], along)
    front /= np.linalg.norm(front, axis=1, keepdims=True)
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)[None, :, None]
    return grid(
        path[:, None] + radius * (front[:, None] * np.cos(turn) + np.cross(along, front)[:, None] * np.sin(turn))
    )
