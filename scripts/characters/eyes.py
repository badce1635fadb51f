"""The cartoon eye that the knight and the dragon have."""

import numpy as np

from .model import Part
from .paint import Mask, Texels, coats
from .rig import Weights
from .shapes import ball
from .vectors import Bools, Vec3, floats, length, turn, unit


def eyes(centre: Vec3, radii: Vec3, angles: Vec3, iris: str, weights: Weights) -> Part:
    """A pair of eyes, given the left one. They squint a little, so as to look ahead."""

    def disc(x: float, y: float, size: float) -> Mask:
        direction = unit(floats((x, y, 1)))
        to_sphere = turn(angles) / floats(radii)

        def mask(t: Texels) -> Bools:
            points = np.stack([t.x, t.y, t.z], axis=-1) - floats(centre)
            return length(points @ to_sphere - direction) < size

        return mask

    paint = coats(
        "#ffffff",
        (iris, disc(-0.2, 0, 0.7)),
        ("#151a2e", disc(-0.2, 0, 0.5)),
        ("#ffffff", disc(0.02, 0.32, 0.19)),
    )
    return Part(ball(radii, 16).placed(centre, angles), paint, weights, texels=112, paired=True)
