"""Signed distance and volume of overlap as PyTorch functions that have gradients.

Tensors may be on any device, and of any type. They are copied to the CPU, and the result comes back
to their device. `device` names the Vulkan device, as elsewhere in occlide.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch.autograd.function import once_differentiable

from . import _measure
from ._answers import SignedDistances
from ._native import Topology

__all__ = ["overlap_volume", "signed_distance"]

# Nearer than this share of its face's size, rounding hides which way a point lies from the face.
_ON_THE_SURFACE = 1e-4


def signed_distance(
    points: torch.Tensor | ArrayLike,
    vertices: torch.Tensor | ArrayLike,
    faces: torch.Tensor | ArrayLike | Topology,
    *,
    surface_only: bool = False,
    device: str | None = None,
) -> torch.Tensor:
    """The distances of `occlide.signed_distance`, with gradients to `points` and to `vertices`."""
    keywords = {"surface_only": surface_only, "device": device}
    return _SignedDistance.apply(*_tensors(points, vertices), _faces(faces), keywords)


def overlap_volume(
    vertices_a: torch.Tensor | ArrayLike,
    faces_a: torch.Tensor | ArrayLike | Topology,
    vertices_b: torch.Tensor | ArrayLike,
    faces_b: torch.Tensor | ArrayLike | Topology,
    *,
    tolerance: float = 0.05,
    device: str | None = None,
) -> torch.Tensor:
    """The volume of `occlide.overlap`, with gradients to the vertices of both meshes."""
    a, b = _tensors(vertices_a, vertices_b)
    gradients = torch.is_grad_enabled() and (a.requires_grad or b.requires_grad)
    keywords = {"gradients": gradients, "tolerance": tolerance, "device": device}
    return _OverlapVolume.apply(a, b, _faces(faces_a), _faces(faces_b), keywords)


class _SignedDistance(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, points: torch.Tensor, vertices: torch.Tensor, faces: Any, keywords: Any
    ) -> torch.Tensor:
        found = _measure.signed_distance(_array(points), _array(vertices), faces, **keywords)
        context.save_for_backward(points, vertices)
        context.found, context.faces = found, faces
        return _result(found.distance, points, vertices)

    @staticmethod
    @once_differentiable
    def backward(context: Any, upstream: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        """The nearest point is a minimum, so its sliding along the surface adds nothing."""
        (points, vertices), found = context.saved_tensors, context.found
        # Each point's corners, as rows of the vertices of all frames together.
        frames = np.arange(vertices.shape[:-2].numel()).reshape(*vertices.shape[:-2], 1, 1)
        rows = frames * vertices.shape[-2] + np.asarray(context.faces, np.int64)[found.face]
        corners = _array(vertices).reshape(-1, 3)[rows].astype(np.float64)
        of_points = _array(upstream)[..., None] * _outward(_array(points), corners, found)
        of_vertices = None
        if context.needs_input_grad[1]:
            shares = -found.barycentric[..., None] * of_points[..., None, :]
            count = vertices.numel() // 3
            sums = [np.bincount(rows.ravel(), one, count) for one in shares.reshape(-1, 3).T]
            of_vertices = _gradient(np.stack(sums, axis=1).reshape(vertices.shape), vertices)
        return _gradient(of_points, points), of_vertices, None, None


def _outward(
    points: NDArray[Any], corners: NDArray[np.float64], found: SignedDistances
) -> NDArray[np.float64]:
    """The unit direction in which each point's signed distance grows."""
    edges = corners[..., 1:, :] - corners[..., :1, :]
    # Offsets from a corner keep the weights' rounding small far from the origin.
    away = points - corners[..., 0, :] - (found.barycentric[..., 1:, None] * edges).sum(axis=-2)
    away *= np.sign(found.distance)[..., None]
    normals = np.cross(edges[..., 0, :], edges[..., 1, :])
    is_on_surface = np.abs(found.distance) <= _ON_THE_SURFACE * np.abs(edges).max(axis=(-2, -1))
    directions = np.where(is_on_surface[..., None], normals, away)
    lengths = np.linalg.norm(directions, axis=-1, keepdims=True)
    return np.asarray(directions / np.where(lengths > 0, lengths, 1))


class _OverlapVolume(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, a: torch.Tensor, b: torch.Tensor, faces_a: Any, faces_b: Any, keywords: Any
    ) -> torch.Tensor:
        context.found = _measure.overlap(_array(a), faces_a, _array(b), faces_b, **keywords)
        context.save_for_backward(a, b)
        return _result(context.found.volume, a, b)

    @staticmethod
    @once_differentiable
    def backward(context: Any, upstream: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (a, b), found = context.saved_tensors, context.found
        weights = _array(upstream)[..., None, None]
        of_a, of_b = weights * found.gradient_a, weights * found.gradient_b
        return _gradient(of_a, a), _gradient(of_b, b), None, None, None


def _tensors(*values: Any) -> list[torch.Tensor]:
    return [one if torch.is_tensor(one) else torch.from_numpy(np.array(one)) for one in values]


def _faces(faces: Any) -> Any:
    return _array(faces) if torch.is_tensor(faces) else faces


def _array(tensor: torch.Tensor) -> NDArray[Any]:
    tensor = tensor.detach().cpu()
    # NumPy has no bfloat16.
    if tensor.is_floating_point() and tensor.dtype != torch.float64:
        tensor = tensor.float()
    return np.asarray(tensor.numpy())


def _result(values: NDArray[np.float64], *inputs: torch.Tensor) -> torch.Tensor:
    """A tensor like the inputs, or like the one that is off the CPU."""
    inputs = tuple(one for one in inputs if one.device.type != "cpu") or inputs
    dtype = torch.promote_types(inputs[0].dtype, inputs[-1].dtype)
    dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
    return torch.tensor(values, dtype=dtype).to(inputs[0].device)


def _gradient(values: NDArray[Any], of: torch.Tensor) -> torch.Tensor | None:
    """Sums over the axes along which the input was broadcast."""
    if not of.requires_grad:
        return None
    return torch.from_numpy(values).sum_to_size(of.shape).to(of.dtype).to(of.device)
