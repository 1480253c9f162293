"""The set. The deck is at y = 0, the sea at y = -1, and the pier runs out along -Z."""

import numpy as np
from glb import Model, Paint
from shapes import Mesh, blob, box, drum, grid, hose, lathe, ring

IRON = Paint("#2b2f3a", 0.5)
ROPE = Paint("#c2a878", 0.9)
TIMBER = Paint("#5a4334", 0.9)
WHITE = Paint("#ece6da")
RED = Paint("#bd3a30")
WINDOW = Paint("#ffbf66", glow=3)
ROCK = Paint("#4a4c63", 1, flat=True)


def rock(random: np.random.Generator, size: float) -> Mesh:
    stone = blob(size, size * 0.7, size * 0.9, sides=7)
    stone.points += size * 0.08 * np.sin(stone.points @ random.normal(0, 6 / size, (3, 3)))
    return stone.turned(yaw=random.uniform(0, 360))


def pier() -> Model:
    model, random = Model(), np.random.default_rng(1)
    planks = [Paint(color, 0.8, flat=True) for color in ["#9a7553", "#8c6a4c", "#a5805c", "#83654d"]]
    for z in np.arange(-2.6, 20, 0.3):
        plank = box(3.8 + random.uniform(0, 0.14), 0.07, 0.28).at(random.uniform(-0.04, 0.04), -0.035, z)
        model.add(planks[random.integers(4)], plank)
    for x in [-1.8, 1.8]:
        model.add(Paint(TIMBER.color, flat=True), box(0.16, 0.25, 22.6).at(x * 0.9, -0.2, 8.6))
        for z in np.arange(-2.5, 20, 2.5):
            model.add(TIMBER, drum(0.11, -1.5, 0.62 + random.uniform(0, 0.1), 10).at(x, 0, z))
            model.add(ROPE, ring(0.115, 0.025, 10).at(x, 0.5, z))
            sag = [(x, 0.5 - 0.8 * t * (1 - t), z + 2.5 * t) for t in np.linspace(0, 1, 9)]
            model.add(ROPE, hose(sag, 0.018, 6))
    for x, z in [(-1.8, 5), (1.8, 10), (-1.8, 15)]:
        model.add(IRON, lathe([(0.07, 0.6), (0.035, 0.9), (0.03, 2.5), (0.1, 2.56), (0, 2.56)], 8).at(x, 0, z))
        model.add(WINDOW, lathe([(0.08, 2.56), (0.12, 2.82)], 8).at(x, 0, z))
        model.add(IRON, lathe([(0, 2.82), (0.19, 2.82), (0.03, 2.96), (0, 3.04)], 8).at(x, 0, z))
    for x, z in [(-1.3, -2.1), (1.35, 6.4), (-1.35, 11.6)]:
        model.add(
            TIMBER, lathe([(0.22, 0), (0.27, 0.2), (0.27, 0.45), (0.22, 0.65), (0.2, 0.65), (0, 0.65)], 14).at(x, 0, z)
        )
        for y in [0.16, 0.49]:
            model.add(IRON, ring(0.258, 0.014, 14).at(x, y, z))
    for level in range(3):
        model.add(ROPE, ring(0.22 - 0.015 * level, 0.03, 14).at(1.25, 0.03 + 0.05 * level, -2))
    model.add(RED, ring(0.2, 0.06, 16).turned(roll=90).at(-1.63, 0.33, 2.5))
    return model


def lighthouse() -> Model:
    """Its lamp is 13 m above its origin."""
    model, random = Model(), np.random.default_rng(2)
    for band in range(5):
        walls = [(2.1 - 0.075 * y, y) for y in (1 + 2.2 * band, 3.2 + 2.2 * band)]
        model.add(RED if band % 2 else WHITE, lathe(walls, 28))
    model.add(IRON, lathe([(1.2, 11.5), (1.9, 12), (1.9, 12.15), (0, 12.15)], 24))
    model.add(IRON, ring(1.85, 0.035, 24).at(0, 12.9, 0))
    for turn in range(0, 360, 30):
        model.add(IRON, hose([(1.85, 12.1, 0), (1.85, 12.9, 0)], 0.03, 4).turned(yaw=turn))
    for turn in range(0, 360, 60):
        model.add(IRON, hose([(1, 12.1, 0), (1, 14, 0)], 0.05, 4).turned(yaw=turn))
    model.add(RED, lathe([(0, 13.95), (1.3, 13.95), (1.25, 14.1), (0.8, 14.7), (0.12, 15.1), (0, 15.9)], 24))
    for y in [4.3, 8.7]:
        model.add(IRON, blob(0.3, 0.9, 0.5, 4, 8).at(2 - 0.075 * y, y, 0).turned(yaw=-30))
    model.add(Paint(WHITE.color, flat=True), box(3.4, 2.4, 4.4).at(0.6, 2.2, 3.6))
    roof = lathe([(0, -2.4), (2.3, -2.4), (2.3, 2.4), (0, 2.4)], 3).turned(pitch=-90).scaled(1, 0.45, 1)
    model.add(Paint(RED.color, flat=True), roof.at(0.6, 3.9, 3.6))
    for z in [2.9, 4.5]:
        model.add(WINDOW, box(0.1, 0.7, 0.6).at(2.3, 2.4, z))
    model.add(ROCK, rock(random, 12).scaled(1, 0.5, 1).at(0, -0.7, 1.5))
    for turn in np.linspace(0, 6.2, 18):
        reach = random.uniform(4.5, 7.5)
        model.add(ROCK, rock(random, random.uniform(2, 4.5)).at(reach * np.cos(turn), -0.7, 1.5 + reach * np.sin(turn)))
    return model


def coast() -> Model:
    """Three ranges of hills round the landward side, each hazier than the last."""
    model, random = Model(), np.random.default_rng(3)
    bearing = np.linspace(-2.25, 1.2, 90)
    taper = np.sin(np.linspace(0, np.pi, 90)) ** 0.6
    for reach, height, color in [(260, 13, "#34405c"), (480, 36, "#4d5276"), (900, 88, "#72658a")]:
        ridge = 0.6 + sum(np.sin(bearing * 4 * k + random.uniform(0, 7)) * 0.25 / k for k in [1, 2.3, 4.1, 7.7])
        slopes = [(reach * 0.9, 0), (reach, 1), (reach * 1.1, 0)]
        rows = [
            np.column_stack([r * np.sin(bearing), up * height * ridge * taper - 1.5, r * np.cos(bearing)])
            for r, up in slopes
        ]
        model.add(Paint(color, glow=0.8), grid(np.array(rows[::-1]), closed=False))
    return model


def boat() -> Model:
    """A small steamer, with its bow at +Z and its waterline at y = 0."""
    model = Model()
    hull = lathe([(0, -0.6), (0.75, -0.4), (0.95, 0.6), (1, 1.1), (0.95, 1.1), (0, 1)], 24).scaled(1.6, 1, 5)
    hull.points[:, 1] *= 1 + 0.028 * np.maximum(hull.points[:, 2], 0) ** 2
    model.add(Paint("#27405f"), hull)
    model.add(Paint(WHITE.color, flat=True), box(2, 1.2, 4.4).at(0, 1.6, -0.6))
    model.add(Paint(WHITE.color, flat=True), box(1.7, 1.1, 1.6).at(0, 2.7, 0.6))
    model.add(Paint(RED.color, flat=True), box(2, 0.12, 2).at(0, 3.3, 0.6))
    model.add(RED, drum(0.42, 2.1, 3.9).at(0, 0, -1.4))
    model.add(IRON, drum(0.44, 3.6, 4.05).at(0, 0, -1.4))
    model.add(IRON, drum(0.05, 1, 5.6, 6).at(0, 0, 2.6))
    model.add(WINDOW, box(1.76, 0.4, 1.1).at(0, 2.85, 0.6))
    model.add(WINDOW, box(1.2, 0.4, 1.66).at(0, 2.85, 0.6))
    for z in np.linspace(-2.2, 1, 5):
        model.add(WINDOW, drum(0.16, -1.03, 1.03, 8).turned(roll=90).at(0, 1.7, z))
    for t in np.linspace(0, 1, 9):
        model.add(WINDOW, blob(0.17, 0.17, 0.17, sides=6).at(0, 5.6 - 4.2 * t - 2 * t * (1 - t), 2.6 - 7.4 * t))
    return model


def lantern() -> Model:
    """It hangs from its origin."""
    model = Model()
    model.add(IRON, ring(0.05, 0.006, 12).turned(pitch=90).at(0, -0.04, 0))
    model.add(IRON, lathe([(0, -0.13), (0.075, -0.13), (0.025, -0.085), (0, -0.08)], 12))
    model.add(WINDOW, lathe([(0.045, -0.27), (0.06, -0.2), (0.048, -0.13)], 12))
    model.add(IRON, drum(0.065, -0.3, -0.265))
    for turn in range(0, 360, 90):
        model.add(IRON, hose([(0.063, -0.27, 0), (0.063, -0.13, 0)], 0.004, 4).turned(yaw=turn))
    return model


def waves() -> Model:
    """Facets that grow with distance, so that they look alike from the pier."""
    model, random = Model(), np.random.default_rng(4)
    water = lathe([(4000, 0), *((2.5 * 1.11**step, 0) for step in range(44, -12, -1)), (0, 0)], 56)
    reach = np.linalg.norm(water.points, axis=1, keepdims=True)
    water.points += random.uniform(-1, 1, water.points.shape) * (0.03, 0.008, 0.03) * np.where(reach < 300, reach, 0)
    water.points[:, 1] = 0.3 * np.tanh(water.points[:, 1] / 0.3)
    model.add(Paint("#ffffff", 0.35, flat=True), water)
    return model


MODELS = [pier, lighthouse, coast, waves, boat, lantern]
