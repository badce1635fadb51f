"""The villager's clips. `Squat` shows the fault at his knees, and `Wave` that at an elbow."""

from .motion import Clip, Pose, sway

STANDING: Pose = {
    "hips:move": (0, -0.008, 0),
    "foot.L:move": (0.025, 0, 0),
    "foot.L": (0, 8, 0),
    "foot.R:move": (-0.025, 0, 0),
    "foot.R": (0, -8, 0),
    "shoulder.L": (0, 0, -8),
    "shoulder.R": (0, 0, 8),
    "upper_arm.L": (0, 0, -54),
    "upper_arm.R": (0, 0, 54),
    "forearm.L": (0, -14, 0),
    "forearm.R": (0, 14, 0),
}
SQUATTING: Pose = {
    "hips:move": (0, -0.25, -0.13),
    "hips": (6, 0, 0),
    "spine": (10, 0, 0),
    "chest": (8, 0, 0),
    "head": (-16, 0, 0),
    "shoulder.L": (0, -10, 0),
    "shoulder.R": (0, 10, 0),
    "upper_arm.L": (0, -48, -18),
    "upper_arm.R": (0, 48, 18),
}
HAND_OUT: Pose = {
    "head": (0, -8, 4),
    "shoulder.R": (-20, 0, 0),
    "upper_arm.R": (-55, 0, 20),
    "forearm.R": (0, 65, 0),
}
HAND_IN: Pose = HAND_OUT | {"forearm.R": (0, 98, 0), "hand.R": (0, 12, 0)}

CLIPS = [
    Clip(
        "Idle",
        2,
        STANDING,
        {1: {}},
        [sway("chest", (1.5, 0, 0), 1), sway("head", (0, 6, 0), 1, 0.2)],
    ),
    Clip("Squat", 2, STANDING, {0.85: SQUATTING, 1.15: SQUATTING}),
    Clip(
        "Wave",
        2.4,
        STANDING,
        {0.6: HAND_OUT, 0.9: HAND_IN, 1.2: HAND_OUT, 1.5: HAND_IN, 1.8: HAND_OUT},
    ),
]
