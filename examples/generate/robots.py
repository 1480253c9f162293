"""Otto and Pip, two lighthouse keepers on one skeleton. They face +Z, and their left is +X."""

from dataclasses import dataclass

import numpy as np
from glb import Model, Paint, Pose
from numpy import cos, pi, sin
from shapes import blob, drum, hose, lathe, quaternion, ring

BRASS = Paint("#d9a441", 0.35, 0.5)
CREAM = Paint("#eee3cc", 0.4)
RUBBER = Paint("#3a3f4b", 0.7)
SCREEN = Paint("#10151f", 0.25)
SIDES = [("L", 1), ("R", -1)]
ANKLE = 0.08
# Metres a second at which the walk does not slide.
PACE = 0.7


@dataclass
class Build:
    hip: float
    shoulder: float
    neck: float
    stance: float
    span: float
    arm: float
    # Seconds for two steps, and how lively every movement is.
    stride: float
    verve: float
    # Degrees of pitch and yaw towards the other one's face, when standing and when walking.
    nod: float
    glance: float


def skeleton(build: Build, shell: Paint, limb: float) -> Model:
    """The bones, with the arms and legs on them."""
    model = Model()
    model.bone("hips", None, 0, build.hip, 0)
    model.bone("chest", "hips", 0, build.hip + 0.1, 0)
    model.bone("head", "chest", 0, build.neck, 0)
    model.add(RUBBER, drum(limb * 1.6, build.neck - 0.1, build.neck + 0.05), "chest")
    for side, sign in SIDES:
        x, wrist = sign * build.span, build.shoulder - build.arm
        model.bone(f"arm.{side}", "chest", x, build.shoulder, 0)
        model.bone(f"forearm.{side}", f"arm.{side}", x, (build.shoulder + wrist) / 2, 0)
        model.bone(f"hand.{side}", f"forearm.{side}", x, wrist, 0)
        model.add(shell, blob(limb * 3.6, limb * 3.6, limb * 3.6, sides=12).at(x, build.shoulder, 0), f"arm.{side}")
        sleeve = hose(np.linspace((x, wrist, 0), (x, build.shoulder, 0), 12), limb)
        model.add(RUBBER, sleeve, f"arm.{side}", f"forearm.{side}")
        model.add(BRASS, drum(limb * 1.4, wrist - 0.01, wrist + 0.035).at(x, 0, 0), f"hand.{side}")
        model.add(CREAM, blob(limb * 2.2, limb * 3.8, limb * 3.2, 2.4, 12).at(x, wrist - limb * 1.8, 0), f"hand.{side}")
        thumb = blob(limb * 1.2, limb * 2.2, limb * 1.2, sides=8).turned(pitch=-35)
        model.add(CREAM, thumb.at(x - sign * limb * 0.3, wrist - limb * 1.5, limb * 1.7), f"hand.{side}")

        x = sign * build.stance
        model.bone(f"thigh.{side}", "hips", x, build.hip, 0)
        model.bone(f"shin.{side}", f"thigh.{side}", x, (build.hip + ANKLE) / 2, 0)
        model.bone(f"foot.{side}", f"shin.{side}", x, ANKLE, 0)
        leg = hose(np.linspace((x, ANKLE, 0), (x, build.hip, 0), 14), limb * 1.2)
        model.add(RUBBER, leg, f"thigh.{side}", f"shin.{side}")
        model.add(shell, blob(limb * 3.8, 0.12, limb * 6.4, 3, 12).at(x, 0.06, limb * 1.1), f"foot.{side}")
    return model


def face(model: Model, light: Paint, y: float, z: float, apart: float, eye: tuple[float, float], mouth: float) -> None:
    model.bone("eyes", "head", 0, y, z)
    model.bone("mouth", "head", 0, mouth, z)
    for _, sign in SIDES:
        model.add(light, blob(*eye, 0.02, 2.4, 12).at(sign * apart, y, z), "eyes")
    smile = [(x * apart * 0.5, mouth + 0.006 * (x * x - 0.5), z) for x in np.linspace(-1, 1, 7)]
    model.add(light, hose(smile, 0.004, 6), "mouth")


def otto() -> Model:
    build = Build(0.72, 1.3, 1.46, 0.13, 0.32, 0.52, stride=1.25, verve=0.7, nod=13, glance=-30)
    shell, navy = Paint("#3f8f8c", 0.4), Paint("#22304f", 0.7)
    model = skeleton(build, shell, 0.04)
    model.add(shell, blob(0.6, 0.66, 0.48, 2.8, 24).at(0, 1.1, 0), "chest")
    model.add(RUBBER, blob(0.42, 0.24, 0.34, 2.6).at(0, 0.77, 0), "hips")
    model.add(CREAM, drum(0.075, 0, 0.03, 16).turned(pitch=90).at(0, 1.19, 0.22), "chest")
    model.add(BRASS, ring(0.078, 0.012).turned(pitch=90).at(0, 1.19, 0.245), "chest")
    model.add(RUBBER, hose([(0, 1.19, 0.252), (0.035, 1.235, 0.252)], 0.005), "chest")
    for y in [1.04, 0.96]:
        model.add(BRASS, blob(0.04, 0.04, 0.03, sides=8).at(0, y, 0.237), "chest")
    model.add(shell, blob(0.4, 0.31, 0.34, 4, 24).at(0, 1.63, 0), "head")
    model.add(SCREEN, blob(0.33, 0.235, 0.14, 5, 24).at(0, 1.625, 0.108), "head")
    face(model, Paint("#ffb648", glow=2.2), 1.665, 0.178, 0.075, (0.052, 0.05), 1.55)
    for _, sign in SIDES:
        model.add(
            CREAM, blob(0.135, 0.046, 0.04, sides=12).turned(roll=-14 * sign).at(sign * 0.06, 1.597, 0.186), "head"
        )
        model.add(CREAM, blob(0.08, 0.02, 0.025, sides=8).turned(roll=-9 * sign).at(sign * 0.08, 1.713, 0.18), "head")
        model.add(BRASS, drum(0.055, -0.02, 0.02).turned(roll=90).at(sign * 0.205, 1.63, 0), "head")
    model.add(navy, drum(0.175, 1.755, 1.81, 24), "head")
    model.add(CREAM, blob(0.43, 0.09, 0.43, 2, 24).turned(pitch=-6).at(0, 1.825, 0), "head")
    model.add(navy, blob(0.3, 0.018, 0.24).turned(pitch=4).at(0, 1.768, 0.13), "head")
    model.add(BRASS, blob(0.05, 0.035, 0.02, sides=8).at(0, 1.797, 0.178), "head")
    return animate(model, build)


def pip() -> Model:
    build = Build(0.44, 0.8, 0.93, 0.085, 0.195, 0.32, stride=0.8, verve=1.3, nod=-13, glance=38)
    shell, scarf = Paint("#f2a72e", 0.35), Paint("#c8372d", 0.9)
    model = skeleton(build, shell, 0.028)
    model.add(shell, blob(0.38, 0.5, 0.33, 2.3, 24).at(0, 0.66, 0), "chest")
    model.add(CREAM, blob(0.22, 0.26, 0.1, 2.3).at(0, 0.64, 0.125), "chest")
    model.add(scarf, ring(0.1, 0.042).turned(pitch=6).at(0, 0.895, 0), "chest")
    model.add(scarf, blob(0.075, 0.22, 0.03, 3.5, 12).turned(pitch=-22, roll=12).at(0.08, 0.785, 0.155), "chest")
    model.add(CREAM, blob(0.42, 0.34, 0.34, 2.7, 32).at(0, 1.1, 0), "head")
    model.add(SCREEN, blob(0.32, 0.225, 0.16, 3.6, 24).at(0, 1.095, 0.098), "head")
    face(model, Paint("#6fe3ff", glow=2.2), 1.115, 0.175, 0.068, (0.056, 0.082), 1.038)
    for _, sign in SIDES:
        model.add(shell, blob(0.06, 0.13, 0.13, sides=12).at(sign * 0.208, 1.1, 0), "head")
    model.bone("aerial", "head", 0, 1.26, 0)
    model.add(BRASS, lathe([(0.03, 1.26), (0.006, 1.285), (0.005, 1.36)], 8), "aerial")
    model.add(Paint("#ff5a3c", glow=1.6), blob(0.045, 0.045, 0.045, sides=12).at(0, 1.37, 0), "aerial")
    return animate(model, build)


def animate(model: Model, build: Build) -> Model:
    verve = build.verve

    def turn(pose: Pose, bone: str, pitch: float = 0, yaw: float = 0, roll: float = 0) -> None:
        if bone in model.bones:
            pose[bone, "rotation"] = quaternion(pitch, yaw, roll)

    def stand(pose: Pose, drop: float, feet: list[tuple[float, float]]) -> None:
        """Lowers the hips, and bends each knee so that its foot is so far ahead and so far up."""
        pose["hips", "translation"] = np.array([0, -drop, 0])
        for (side, _), (ahead, lift) in zip(SIDES, feet):
            down = build.hip - ANKLE - drop - lift
            lean = np.degrees(np.arctan2(ahead, down))
            bend = np.degrees(np.arccos(min(1, np.hypot(ahead, down) / (build.hip - ANKLE))))
            turn(pose, f"thigh.{side}", -lean - bend)
            turn(pose, f"shin.{side}", 2 * bend)
            turn(pose, f"foot.{side}", lean - bend)

    def speak(pose: Pose, time: float) -> Pose:
        opening = [3.2, 4.2, 1.2, 2.4, 3.6, 1, 4.4, 2.8, 1.4, 3, 2, 1][int(time * 20 + 0.5) * 2 // 3 % 12]
        pose["mouth", "scale"] = np.array([1.1 - 0.09 * opening, opening, 1])
        return pose

    def idle(time: float) -> Pose:
        pose: Pose = {}
        breath = 2 * pi * time / 4
        stand(pose, 0.012 + 0.005 * sin(breath), [(0.02, 0), (-0.02, 0)])
        turn(pose, "chest", 1.2 * sin(breath), 0, verve * sin(breath + 1))
        turn(pose, "head", build.nod + sin(breath - 1), 2 * sin(breath), 3 * verve * sin(breath + 2))
        turn(pose, "aerial", 4 * sin(2 * breath), 0, 7 * sin(breath + 1))
        for side, sign in SIDES:
            turn(pose, f"arm.{side}", 2 * sin(breath), 0, 7 * sign)
            turn(pose, f"forearm.{side}", -14)
        blinking = 1.4 < time % 4 * verve % 3 < 1.4 + 0.11 * verve
        pose["eyes", "scale"] = np.array([1, 0.12 if blinking else 1, 1])
        return pose

    def talk(time: float) -> Pose:
        pose, beat = idle(time), 2 * pi * time / 2
        turn(pose, "head", build.nod + 3 * verve * sin(3 * beat), 4 * sin(beat), 5 * verve * sin(beat / 2))
        turn(pose, "arm.R", -20 - 8 * sin(beat), -15, -14)
        turn(pose, "forearm.R", -70 - 12 * verve * sin(2 * beat))
        turn(pose, "hand.R", 10 * sin(2 * beat - 1), -50)
        return speak(pose, time)

    def walk(time: float, glance: float = 0) -> Pose:
        pose, cycle = idle(0), time / build.stride
        reach, swing = PACE * build.stride / 4, 2 * pi * cycle

        def foot(phase: float) -> tuple[float, float]:
            if phase < 0.5:
                return reach * (1 - 4 * phase), 0
            return -reach * cos(2 * pi * (phase - 0.5)), -0.3 * reach * sin(2 * pi * phase)

        leg = build.hip - ANKLE
        lowest = leg - np.sqrt(leg**2 - reach**2)
        stand(pose, 0.008 + lowest * cos(swing) ** 2, [foot(cycle % 1), foot((cycle + 0.5) % 1)])
        turn(pose, "chest", 3, 5 * verve * cos(swing) + 8 * np.sign(build.glance) * glance, -3 * verve * sin(swing))
        turn(pose, "head", glance * build.nod - 3, glance * build.glance - 4 * verve * cos(swing), 2 * sin(swing))
        turn(pose, "aerial", 14 * sin(2 * swing - 1), 0, 8 * sin(swing - 1))
        for side, sign in SIDES:
            turn(pose, f"arm.{side}", 20 * verve * sign * cos(swing), 0, 8 * sign)
            turn(pose, f"forearm.{side}", -24 + 10 * verve * sign * cos(swing - 0.6))
        return pose

    def point(time: float) -> Pose:
        pose = idle(time)
        turn(pose, "head", -4 + sin(pi * time / 2), 14)
        turn(pose, "arm.L", -100 + 2 * sin(pi * time / 2), 25)
        turn(pose, "forearm.L", -20)
        # The hand stays upright, so that a lantern hangs from it.
        turn(pose, "hand.L", 120)
        return pose

    def wave(time: float) -> Pose:
        pose, beat = idle(time), 2 * pi * time / 0.8
        stand(pose, 0.03 + 0.025 * sin(2 * beat), [(0.02, 0), (-0.02, 0)])
        turn(pose, "chest", 0, 0, -6 - 4 * sin(beat))
        turn(pose, "head", -4, 0, -5 * sin(beat - 0.6))
        turn(pose, "aerial", 0, 0, -20 * sin(beat - 1.4))
        turn(pose, "arm.L", -10, 0, 126 + 10 * sin(beat))
        turn(pose, "forearm.L", 0, 0, 25 + 28 * sin(beat - 0.8))
        return pose

    for act in [idle, talk, point, wave]:
        model.clip(act.__name__, 4, act)
    model.clip("walk", build.stride, walk)
    model.clip("chat", 2 * build.stride, lambda time: speak(walk(time, glance=1), time))
    return model
