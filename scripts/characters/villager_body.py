"""The villager's skeleton, and his skin from head to toe as one surface, with its weights."""

import numpy as np

from .cage import Cage, Quads
from .rig import Rig, mirrored
from .vectors import Floats, X, Y, floats, smoothstep

ARM_HEIGHT = 1.385
LEG_SPREAD = 0.098
SOLE = 0.006  # leaves room for a shoe

RIG = Rig(
    ("root", None, (0, 0, 0)),
    ("hips", "root", (0, 0.95, 0)),
    ("spine", "hips", (0, 1.07, 0)),
    ("chest", "spine", (0, 1.22, 0)),
    ("neck", "chest", (0, 1.46, 0)),
    ("head", "neck", (0, 1.52, 0)),
    ("shoulder.L", "chest", (0.06, ARM_HEIGHT, 0)),
    ("upper_arm.L", "shoulder.L", (0.195, ARM_HEIGHT, 0)),
    ("forearm.L", "upper_arm.L", (0.45, ARM_HEIGHT, 0)),
    ("hand.L", "forearm.L", (0.7, ARM_HEIGHT, 0)),
    ("thigh.L", "hips", (LEG_SPREAD, 0.89, 0)),
    ("shin.L", "thigh.L", (LEG_SPREAD, 0.49, 0.012)),
    ("foot.L", "shin.L", (LEG_SPREAD, 0.09, 0)),
)

# Each row is a loop of the cage, after the name of the band that leads to it.
# Here: y, half width, half depth, z, and how much higher the front is than the back.
TRUNK = [
    ("", 0.89, 0.185, 0.108, -0.008, 0),
    ("pelvis", 0.95, 0.174, 0.114, -0.008, 0),
    ("pelvis", 1.0, 0.162, 0.106, 0, 0),
    ("waist", 1.05, 0.152, 0.102, 0.004, 0),
    ("torso", 1.13, 0.146, 0.102, 0.006, 0),
    ("torso", 1.23, 0.152, 0.112, 0.006, 0),
    ("torso", 1.32, 0.162, 0.118, 0.004, 0),
    ("torso", 1.385, 0.172, 0.106, 0, 0),
    ("torso", 1.44, 0.16, 0.08, -0.004, 0),
    ("collar", 1.465, 0.066, 0.062, -0.004, -0.008),
    ("neck", 1.5, 0.048, 0.05, 0, -0.008),
    ("face", 1.52, 0.066, 0.076, 0.014, -0.016),
    ("face", 1.545, 0.088, 0.1, 0.014, -0.004),
    ("face", 1.585, 0.1, 0.108, 0.008, 0.022),
    ("face", 1.635, 0.104, 0.106, 0.004, 0.056),
    ("scalp", 1.675, 0.1, 0.098, -0.002, 0.04),
    ("scalp", 1.715, 0.076, 0.076, -0.006, 0.018),
    ("scalp", 1.735, 0.036, 0.038, -0.008, 0.006),
]
ARMPIT_ROW = 6
CROTCH = (0, 0.835, -0.004)
# x, half height, half depth.
ARM = [
    ("sleeve", 0.205, 0.057, 0.058),
    ("sleeve", 0.26, 0.052, 0.054),
    ("sleeve", 0.32, 0.049, 0.051),
    ("sleeve", 0.375, 0.046, 0.047),
    ("sleeve", 0.415, 0.043, 0.044),
    ("sleeve", 0.45, 0.042, 0.043),
    ("sleeve", 0.485, 0.043, 0.044),
    ("sleeve", 0.525, 0.042, 0.044),
    ("sleeve", 0.58, 0.037, 0.04),
    ("sleeve", 0.635, 0.03, 0.034),
    ("cuff", 0.665, 0.027, 0.031),
    ("hand", 0.7, 0.022, 0.028),
    ("hand", 0.745, 0.023, 0.048),
    ("hand", 0.81, 0.018, 0.05),
    ("hand", 0.865, 0.011, 0.036),
]
# y, z, half width, half depth, and the degrees by which the loop turns into the foot.
LEG = [
    ("leg", 0.79, 0, 0.082, 0.094, 0),
    ("leg", 0.71, 0.004, 0.08, 0.087, 0),
    ("leg", 0.63, 0.008, 0.072, 0.076, 0),
    ("leg", 0.575, 0.01, 0.064, 0.067, 0),
    ("leg", 0.53, 0.012, 0.059, 0.061, 0),
    ("leg", 0.49, 0.012, 0.057, 0.059, 0),
    ("leg", 0.45, 0.01, 0.056, 0.058, 0),
    ("leg", 0.405, 0.004, 0.058, 0.061, 0),
    ("leg", 0.34, 0, 0.058, 0.063, 0),
    ("leg", 0.24, 0, 0.046, 0.05, 0),
    ("leg", 0.155, 0, 0.037, 0.04, 0),
    ("ankle", 0.105, 0, 0.034, 0.04, 5),
    ("foot", 0.04, -0.012, 0.044, 0.088, 38),
    ("foot", 0.036, 0.065, 0.048, 0.046, 82),
    ("foot", 0.026, 0.135, 0.054, 0.032, 90),
    ("foot", 0.022, 0.18, 0.036, 0.02, 90),
]


def surface() -> Quads:
    cage = Cage()
    trunk = [cage.loop(_trunk_loop(*row[1:])) for row in TRUNK]
    cage.tube(trunk, [row[0] for row in TRUNK[1:]], (0, 0, 0.5, 0.875))
    crotch = cage.loop(floats([CROTCH]))
    for sign, left in ((1, 0.5), (-1, 0.75)):
        mirror = (sign, 1, 1)
        # A loop of the trunk starts at the front, and its fourth point is on the left.
        low, middle, high = ([loop[sign * n] for n in (2, 3, 4)] for loop in trunk[ARMPIT_ROW:][:3])
        cage.open_around(middle[1])
        arm = [[*low, middle[2], *high[::-1], middle[0]]]
        arm += [cage.loop(_arm_loop(*row[1:]) * mirror) for row in ARM]
        cage.tube(arm, [row[0] for row in ARM], (left, 0, 0.25, 0.375), flip=sign < 0)
        leg = [[trunk[0][sign * n] for n in range(7)] + crotch]
        leg += [cage.loop(_leg_loop(*row[1:]) * mirror) for row in LEG]
        cage.tube(leg, [row[0] for row in LEG], (left, 0.375, 0.25, 0.5), flip=sign > 0)
    smooth = cage.quads().subdivided()
    smooth.points[:, 1] = np.maximum(smooth.points[:, 1], SOLE)
    return smooth


def _trunk_loop(y: float, width: float, depth: float, z: float, tilt: float) -> Floats:
    angles = np.radians(30 * np.arange(12))
    side, front = np.sin(angles), np.cos(angles)
    return np.stack([width * side, y + tilt * front, z + depth * front], axis=-1)


def _arm_loop(x: float, height: float, depth: float) -> Floats:
    angles = np.radians(45 * np.arange(-1, 7))
    down, back = np.cos(angles), np.sin(angles)
    return np.stack([np.full(8, x), ARM_HEIGHT - height * down, -depth * back], axis=-1)


def _leg_loop(y: float, z: float, width: float, depth: float, degrees: float) -> Floats:
    angles, tilt = np.radians(45 * np.arange(-1, 7)), np.radians(degrees)
    side, front = width * np.sin(angles), depth * np.cos(angles)
    return np.stack([LEG_SPREAD + side, y + front * np.sin(tilt), z + front * np.cos(tilt)], -1)


def plain_weights(points: Floats) -> Floats:
    """Blends evenly across each joint, as automatic weights do. Indexed [point, bone]."""
    x, y, _ = points.T
    arm = smoothstep(0.03, 0.17, np.abs(x)) * smoothstep(1.22, 1.36, y) * smoothstep(1.5, 1.45, y)
    arm = np.maximum(arm, smoothstep(0.16, 0.23, np.abs(x)) * (y > 1.22))
    leg = smoothstep(1.02, 0.76, y)
    limbs = {
        "shoulder.L": arm,
        "upper_arm.L": arm * smoothstep(0.11, 0.28, np.abs(x)),
        "forearm.L": arm * smoothstep(0.35, 0.55, np.abs(x)),
        "hand.L": arm * smoothstep(0.66, 0.74, np.abs(x)),
        "thigh.L": leg,
        "shin.L": smoothstep(0.61, 0.37, y),
        "foot.L": smoothstep(0.15, 0.06, y),
    }
    # So far each share includes those of the bones below it.
    for name, share in limbs.items():
        if (parent := RIG.parents[name]) in limbs:
            limbs[parent] = limbs[parent] - share

    weights = np.zeros((len(points), len(RIG.names)))
    spine = RIG.chain("hips", "spine", "chest", "neck", "head", blend=0.05)(points)
    for name, share in spine.items():
        weights[:, RIG.names.index(name)] = share * (1 - arm - leg)
    # The two sides share the seat, but nothing below the crotch.
    left = smoothstep(-1, 1, x / (0.005 + 0.06 * smoothstep(0.8, 0.9, y)))
    for name, share in limbs.items():
        weights[:, RIG.names.index(name)] = share * left
        weights[:, RIG.names.index(mirrored(name))] = share * (1 - left)
    return weights


def painted_weights(points: Floats) -> Floats:
    """As a rigger improves them: elbows and kneecaps stay with the upper bone, and so stay pointed.

    Each point there takes the plain weights of a point further up its limb.
    """
    x, y, z = points.T
    elbow = smoothstep(0.1, 0.03, np.abs(np.abs(x) - 0.465)) * smoothstep(0, -0.04, z)
    knee = smoothstep(0.12, 0.03, np.abs(y - 0.475)) * smoothstep(0.012, 0.065, z)
    return plain_weights(
        points - np.outer(0.07 * elbow * np.sign(x), X) + np.outer(0.075 * knee, Y)
    )
