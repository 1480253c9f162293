"""People with faces that speak, and no clips: Shotlist makes up the standard ones. They face +Z, and their left is +X."""

from dataclasses import dataclass

import numpy as np
from glb import Model, Paint
from shapes import Mesh, blob, drum, hose, lathe, ring

SIDES = [("L", 1), ("R", -1)]
DARK, WHITE, MOUTH = Paint("#221a1c", 0.3), Paint("#f4efe6", 0.4), Paint("#4a1519", 0.9)
BRASS = Paint("#d9a441", 0.35, 0.4)
# The head's width, height and depth, and how square it is.
HEAD = (0.25, 0.29, 0.25)
SQUARENESS = 2.3
# Each viseme's width and height, in metres. The last is the mouth at rest.
VISEMES = {"aa": (0.058, 0.05), "E": (0.07, 0.03), "I": (0.07, 0.018), "O": (0.042, 0.044), "U": (0.03, 0.026)}
CLOSED = (0.06, 0.006)
# How far each expression lifts the inner and the outer end of a brow, and the corners of the mouth.
EXPRESSIONS = {
    "happy": (0.005, 0.005, 0.013),
    "worried": (0.013, -0.004, -0.008),
    "angry": (-0.012, 0.005, -0.008),
    "surprised": (0.018, 0.014, -0.003),
}


@dataclass
class Build:
    hip: float
    shoulder: float
    girth: float
    skin: Paint
    coat: Paint
    trousers: Paint
    hair: Paint

    @property
    def middle(self) -> float:
        """The height of the middle of the head."""
        return self.shoulder + 0.215


def taper(x: float, bottom: float, top: float, radii: tuple[float, float]) -> Mesh:
    return lathe(list(zip(np.linspace(*radii, 9), np.linspace(bottom, top, 9))), 10).at(x, 0, 0)


def body(build: Build) -> Model:
    model, hip, shoulder, girth = Model(), build.hip, build.shoulder, build.girth
    chain = {"hips": hip, "spine": hip + 0.1, "chest": (hip + shoulder) / 2 + 0.05, "neck": shoulder + 0.04}
    chain["head"] = shoulder + 0.11
    for (name, height), parent in zip(chain.items(), [None, *chain]):
        model.bone(name, parent, 0, height, 0)
    radii = [0, 0.8, 1, 1.01, 1, 0.99, 0.98, 0.97, 0.95, 0.85, 0.55, 0]
    heights = [hip - 0.09, hip - 0.08, *np.linspace(hip - 0.03, shoulder - 0.04, 7), *(shoulder + np.array([0.02, 0.055, 0.07]))]
    trunk = lathe([(girth * radius, height) for radius, height in zip(radii, heights)], 18).scaled(1, 1, 0.72)
    model.add(build.coat, trunk, "chest", "spine")
    model.add(build.skin, drum(0.045, shoulder, shoulder + 0.13), "neck")
    for side, sign in SIDES:
        x, wrist = sign * (girth + 0.02), hip - 0.04
        model.bone(f"upperarm.{side}", "chest", x, shoulder - 0.025, 0)
        model.bone(f"forearm.{side}", f"upperarm.{side}", x, (shoulder + wrist) / 2, 0)
        model.bone(f"hand.{side}", f"forearm.{side}", x, wrist, 0)
        model.add(build.coat, blob(0.112, 0.112, 0.112, sides=10).at(x, shoulder - 0.025, 0), f"upperarm.{side}")
        model.add(build.coat, taper(x, wrist, shoulder - 0.025, (0.04, 0.055)), f"upperarm.{side}", f"forearm.{side}")
        model.add(build.skin, blob(0.05, 0.13, 0.085, 2.4, 10).at(x, wrist - 0.045, 0), f"hand.{side}")
        thumb = blob(0.028, 0.065, 0.028, sides=8).turned(pitch=-35)
        model.add(build.skin, thumb.at(x - sign * 0.008, wrist - 0.035, 0.045), f"hand.{side}")

        x = sign * 0.47 * girth
        model.bone(f"thigh.{side}", "hips", x, hip, 0)
        model.bone(f"shin.{side}", f"thigh.{side}", x, (hip + 0.08) / 2, 0)
        model.bone(f"foot.{side}", f"shin.{side}", x, 0.08, 0)
        model.add(build.trousers, taper(x, 0.07, hip, (0.05, 0.45 * girth)), f"thigh.{side}", f"shin.{side}")
        model.add(DARK, blob(0.11, 0.1, 0.26, 2.8, 10).at(x, 0.05, 0.045), f"foot.{side}")
    model.add(build.skin, blob(*HEAD, SQUARENESS, 24).at(0, build.middle, 0), "head")
    model.add(build.skin, on_face(build, blob(0.036, 0.05, 0.05, sides=10), 0, -0.022), "head")
    for _, sign in SIDES:
        model.add(build.skin, blob(0.03, 0.06, 0.04, sides=8).at(sign * 0.125, build.middle - 0.01, 0), "head")
    features(model, build)
    model.current = "body"
    return model


def on_face(build: Build, mesh: Mesh, x: float, y: float, out: float = 0) -> Mesh:
    """Bends a flat feature round the front of the head."""
    points = mesh.at(x, y, out).points
    inside = (np.abs(points[:, :2] / (np.array(HEAD[:2]) / 2)) ** SQUARENESS).sum(axis=1)
    points[:, 2] += HEAD[2] / 2 * np.clip(1 - inside, 0, 1) ** (1 / SQUARENESS)
    return Mesh(points, mesh.triangles).at(0, build.middle, 0)


def features(model: Model, build: Build) -> None:
    model.bone("eyes", "head", 0, build.middle + 0.018, HEAD[2] / 2)
    model.current = "features"

    def mouth(width: float, height: float, corners: float = 0) -> Mesh:
        lips = blob(width, height, 0.005, sides=16)
        lips.points[:, 1] += (corners + 0.003) * (2 * lips.points[:, 0] / width) ** 2
        return on_face(build, lips, 0, -0.066 - 0.4 * height, 0.001)

    shapes = {f"viseme_{name}": mouth(*size) for name, size in VISEMES.items()}
    moods = {name: mouth(*CLOSED, lifts[2]) for name, lifts in EXPRESSIONS.items()}
    model.add(MOUTH, mouth(*CLOSED), "head", None, **shapes, **moods)
    for _, sign in SIDES:
        for paint, (width, height), out in [(WHITE, (0.046, 0.04), 0.0), (DARK, (0.025, 0.029), 0.003)]:
            opened, shut = (on_face(build, blob(width, height * share, 0.008, sides=12), sign * 0.05, 0.018, out) for share in (1, 0.08))
            model.add(paint, opened, "head", blink=shut)

        def brow(inner: float, outer: float, sign: int = sign) -> Mesh:
            hairs = blob(0.055, 0.012, 0.01, sides=8)
            hairs.points[:, 1] += np.interp(sign * hairs.points[:, 0], [-0.027, 0.027], [inner, outer - 0.003])
            return on_face(build, hairs, sign * 0.052, 0.055)

        model.add(build.hair, brow(0, 0), "head", None, **{name: brow(*lifts[:2]) for name, lifts in EXPRESSIONS.items()})


def hair(model: Model, build: Build, length: float) -> None:
    model.current = "hair"
    model.add(build.hair, blob(0.268, 0.15, 0.262, 2.3, 18).turned(pitch=-22).at(0, build.middle + 0.088, -0.012), "head")
    model.add(build.hair, blob(0.266, length, 0.19, 2.4, 16).at(0, build.middle + 0.11 - length / 2, -0.05), "head")


def buttons(model: Model, build: Build) -> None:
    for down in (0.08, 0.17, 0.26):
        model.add(BRASS, blob(0.024, 0.024, 0.016, sides=8).at(0, build.shoulder - down, 0.7 * build.girth), "chest")


def hale() -> Model:
    navy, grey = Paint("#2c3f6b", 0.8), Paint("#c9c6c0", 0.9)
    build = Build(0.88, 1.44, 0.215, Paint("#dba483"), navy, Paint("#232b40", 0.8), grey)
    model = body(build)
    buttons(model, build)
    model.add(WHITE, ring(0.052, 0.018).at(0, build.shoulder + 0.065, 0), "chest")
    for _, sign in SIDES:
        whiskers = blob(0.058, 0.02, 0.02, sides=10).turned(roll=-14 * sign)
        model.add(grey, on_face(build, whiskers, sign * 0.027, -0.05, 0.004), "head")
    hair(model, build, 0.17)
    model.current = "cap"
    model.add(navy, drum(0.135, 0.1, 0.19, 20).at(0, build.middle, -0.005), "head")
    model.add(DARK, blob(0.2, 0.014, 0.15).at(0, build.middle + 0.108, 0.1), "head")
    model.add(BRASS, blob(0.04, 0.035, 0.014, sides=8).at(0, build.middle + 0.15, 0.13), "head")
    return model


def odile() -> Model:
    build = Build(0.78, 1.28, 0.185, Paint("#a8704e"), Paint("#8a3550", 0.9), Paint("#3d3540", 0.9), Paint("#ded9d6", 0.9))
    model = body(build)
    model.add(Paint("#eadcc0", 0.9), ring(0.062, 0.022).turned(pitch=12).at(0, build.shoulder + 0.055, 0.005), "chest")
    buttons(model, build)
    hair(model, build, 0.2)
    model.add(build.hair, blob(0.12, 0.11, 0.12, sides=12).at(0, build.middle + 0.15, -0.09), "head")
    model.current = "glasses"
    for _, sign in SIDES:
        model.add(BRASS, on_face(build, ring(0.034, 0.0025, 16).turned(pitch=90), sign * 0.05, 0.016, 0.012), "head")
    return model


def wren() -> Model:
    build = Build(0.8, 1.27, 0.155, Paint("#f0c0a0"), Paint("#e0a526", 0.6), Paint("#3f5a52", 0.9), Paint("#a8461f", 0.8))
    model = body(build)
    scarf = Paint("#2f8a86", 0.9)
    model.add(scarf, ring(0.06, 0.03).turned(pitch=8).at(0, build.shoulder + 0.06, 0), "chest")
    model.add(scarf, blob(0.06, 0.24, 0.025, 3.5, 10).turned(pitch=-10).at(0.05, build.shoulder - 0.06, 0.112), "chest")
    hair(model, build, 0.26)
    tail = [(0, build.middle + 0.08 - 0.2 * along**2, -0.13 - 0.09 * along) for along in np.linspace(0, 1, 6)]
    model.add(build.hair, hose(tail, 0.03), "head")
    return model


def figure() -> Model:
    """The stand-in that `shotlist new` gives each speaker. It is pale, to take an actor's `color`."""
    pale, dim = Paint("#f2f2f2"), Paint("#9c9c9c", 0.9)
    build = Build(0.85, 1.38, 0.175, pale, Paint("#c8c8c8", 0.9), dim, Paint("#555555", 0.9))
    model = body(build)
    hair(model, build, 0.18)
    return model
