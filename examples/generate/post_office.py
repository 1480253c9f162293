"""The back room of a post office at night, 7 m by 6 m. Its door is in the wall at −Z."""

import numpy as np
from glb import Model, Paint
from shapes import blob, box, drum, lathe, ring

PLASTER, PANEL = Paint("#d8c9a8", 0.9, flat=True), Paint("#3f5f58", 0.7, flat=True)
OAK, WALNUT = Paint("#a8763f", 0.6, flat=True), Paint("#5a3a24", 0.6, flat=True)
PAPER, CARD = Paint("#efe8d8", 0.9, flat=True), Paint("#b98f5a", 0.9, flat=True)
NIGHT, LAMP = Paint("#27407a", glow=0.7, flat=True), Paint("#ffd9a0", glow=4)


def room() -> Model:
    model, random = Model(writes_flat_normals=True), np.random.default_rng(3)
    for index in range(28):
        boards = Paint(["#7a5634", "#86603b", "#70502f"][index % 3], 0.6, flat=True)
        model.add(boards, box(0.25, 0.1, 6).at(index * 0.25 - 3.375, -0.05, 0))
    model.add(PLASTER, box(7, 0.1, 6).at(0, 3.25, 0))
    for yaw, length, away in [(0, 7, 3), (90, 6, 3.5), (180, 7, 3), (270, 6, 3.5)]:
        parts = [(PLASTER, box(length, 3.2, 0.1).at(0, 1.6, -0.05)), (PANEL, box(length, 1, 0.04).at(0, 0.5, 0))]
        parts += [(WALNUT, box(length, 0.06, 0.08).at(0, height, 0)) for height in (1.02, 2.75)]
        for x in {0: [0.9], 90: [-1.2, 1.2], 180: [-1.8, 1.8], 270: []}[yaw]:
            parts += [(WALNUT, box(1.2, 1.3, 0.06).at(x, 1.85, 0))]
            parts += [(NIGHT, box(0.5, 0.55, 0.07).at(x + a, 1.85 + b, 0)) for a in (-0.28, 0.28) for b in (-0.3, 0.3)]
        if yaw == 0:
            parts += [(WALNUT, box(1.2, 2.25, 0.1).at(-2.1, 1.12, 0)), (OAK, box(1, 2.15, 0.12).at(-2.1, 1.07, 0))]
            parts += [(NIGHT, box(0.6, 0.6, 0.13).at(-2.1, 1.65, 0))]
        if yaw in (180, 270):
            # Pigeon-holes, most with a letter or two in them.
            columns = 6 if yaw == 180 else 12
            parts += [(WALNUT, box(0.3 * columns, 1.25, 0.06).at(0, 1.72, 0.03))]
            parts += [(OAK, box(0.3 * columns, 0.025, 0.26).at(0, 1.1 + 0.25 * row, 0.13)) for row in range(6)]
            for x in 0.3 * (np.arange(columns + 1) - columns / 2):
                parts += [(OAK, box(0.025, 1.27, 0.26).at(x, 1.725, 0.13))]
                for row in np.flatnonzero(random.random(5) < 0.6 * (x < 0.14 * columns)):
                    letter = box(0.02, 0.16, 0.2).turned(roll=random.uniform(-25, 25))
                    parts += [(PAPER, letter.at(x + random.uniform(0.08, 0.22), 1.19 + 0.25 * row, 0.15))]
        for paint, mesh in parts:
            model.add(paint, mesh.at(0, 0, -away).turned(yaw=yaw))
    model.add(WALNUT, box(0.8, 0.05, 1.5).at(2.35, 0.75, -0.9))
    for x, z in [(x, z) for x in (2.02, 2.68) for z in (-1.58, -0.22)]:
        model.add(WALNUT, box(0.06, 0.73, 0.06).at(x, 0.365, z))
    for x, y, z, size in [(2.35, 0.775, -1.3, 0.3), (2.4, 0.775, -0.6, 0.16), (2.9, 0, 2.4, 0.6), (2.9, 0.48, 2.4, 0.4), (-3, 0, 2.4, 0.55)]:
        model.add(CARD, box(size, 0.8 * size, size).turned(yaw=random.uniform(0, 40)).at(x, y + 0.4 * size, z))
    for x, z in [(-1.3, 0.3), (0.7, -0.1)]:
        shade = lathe([(0.26, 2.78), (0.05, 2.95), (0.008, 2.96), (0.008, 3.2)], 16)
        model.add(Paint("#24483e", 0.4), shade.at(x, 0, z))
        model.add(LAMP, blob(0.12, 0.12, 0.12, sides=10).at(x, 2.8, z))
    return model


def stool() -> Model:
    model = Model(writes_flat_normals=True)
    model.add(OAK, drum(0.19, 0.41, 0.46, 16))
    model.add(WALNUT, ring(0.15, 0.012, 12).at(0, 0.18, 0))
    for yaw in (45, 135, 225, 315):
        model.add(WALNUT, drum(0.018, 0, 0.42, 8).at(0, 0, 0.15).turned(yaw=yaw))
    return model


def parcel() -> Model:
    model, string = Model(writes_flat_normals=True), Paint("#b8322a", 0.9, flat=True)
    model.add(CARD, box(0.15, 0.11, 0.19))
    model.add(string, box(0.153, 0.113, 0.012))
    model.add(string, box(0.012, 0.113, 0.193))
    return model
