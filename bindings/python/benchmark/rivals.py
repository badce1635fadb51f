"""What other libraries answer to the questions of `measures.py`, each by its fastest right way."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import fcl
import igl
import manifold3d
import numpy as np
import warp as wp
from numpy.typing import NDArray

from peers import Floats, Mesh

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False})


def manifold_volume(a: Mesh, b: Mesh) -> float:
    one, other = (
        manifold3d.Manifold(manifold3d.Mesh64(vertices, faces.astype(np.uint64)))
        for vertices, faces in (a, b)
    )
    return float((one ^ other).volume())


def igl_signed_distances(points: Floats, mesh: Mesh) -> Floats:
    """It uses every core. Pseudonormals would be faster, and are wrong where pieces overlap."""
    frames = []
    for asked, vertices in zip(points, mesh.vertices, strict=True):
        distances = np.sqrt(igl.point_mesh_squared_distance(asked, vertices, mesh.faces)[0])
        # Nothing beyond the mesh's box is inside it.
        near = np.flatnonzero(((asked >= vertices.min(0)) & (asked <= vertices.max(0))).all(1))
        if len(near):
            winding = igl.fast_winding_number(vertices, mesh.faces, asked[near])
            distances[near[winding > 0.5]] *= -1
        frames.append(distances)
    return np.array(frames)


def query_points(mesh: Any, points: Any, low: Any, high: Any, distances: Any) -> None:
    index = wp.tid()
    point = points[index]
    if wp.min(wp.min(point - low, high - point)) >= 0.0:
        found = wp.mesh_query_point_sign_winding_number(mesh, point, 1e6)
        sign = found.sign
    else:
        found = wp.mesh_query_point_no_sign(mesh, point, 1e6)
        sign = 1.0
    nearest = wp.mesh_eval_position(mesh, found.face, found.u, found.v)
    distances[index] = sign * wp.length(point - nearest)


# Warp reads its types from the annotations, and they are no types to mypy.
query_points.__annotations__.update(
    mesh=wp.uint64,
    points=wp.array(dtype=wp.vec3),
    low=wp.vec3,
    high=wp.vec3,
    distances=wp.array(dtype=float),
)
QUERY_POINTS = wp.kernel(query_points)


def warp_signed_distances(points: Floats, mesh: Mesh, threads: int) -> Floats:
    """A kernel runs on one core of a CPU, so each thread takes some frames, and refits its tree."""
    distances = np.empty(points.shape[:2], np.float32)

    def run(frames: NDArray[np.int64]) -> None:
        posed = wp.array(mesh.vertices[frames[0]], dtype=wp.vec3, device="cpu")
        indices = wp.array(mesh.faces.ravel(), dtype=wp.int32, device="cpu")
        tree = wp.Mesh(posed, indices, support_winding_number=True)
        for frame in frames:
            vertices = mesh.vertices[frame]
            if frame != frames[0]:
                posed.assign(vertices)
                tree.refit()
            asked = wp.array(points[frame], dtype=wp.vec3, device="cpu")
            out = wp.array(distances[frame], dtype=float, device="cpu", copy=False)
            box = wp.vec3(*vertices.min(0)), wp.vec3(*vertices.max(0))
            wp.launch(QUERY_POINTS, len(asked), [tree.id, asked, *box, out], device="cpu")

    shares = np.array_split(np.arange(len(points)), min(threads, len(points)))
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(run, shares))
    return distances.astype(np.float64)


def fcl_self_intersections(mesh: Mesh) -> list[NDArray[np.int64]]:
    """python-fcl can neither refit a tree nor spare neighbours, and makes an object for each pair.

    Shrinking each triangle by a hair keeps most neighbours from touching, which saves those objects.
    """
    welded = np.unique(mesh.vertices[0], axis=0, return_inverse=True)[1].ravel()[mesh.faces]
    soup = np.arange(mesh.faces.size).reshape(-1, 3)
    frames = []
    for vertices in mesh.vertices:
        corners = vertices[mesh.faces]
        corners += 1e-6 * (corners.mean(axis=1, keepdims=True) - corners)
        tree = fcl.BVHModel()
        tree.beginModel(soup.size, len(soup))
        tree.addSubModel(corners.reshape(-1, 3), soup)
        tree.endModel()
        result, request = fcl.CollisionResult(), fcl.CollisionRequest(num_max_contacts=10**8)
        fcl.collide(fcl.CollisionObject(tree), fcl.CollisionObject(tree), request, result)
        pairs = np.array([(one.b1, one.b2) for one in result.contacts if one.b1 < one.b2], np.int64)
        pairs = pairs.reshape(-1, 2)
        shared = welded[pairs[:, 0], :, None] == welded[pairs[:, 1], None]
        frames.append(pairs[~shared.any(axis=(1, 2))])
    return frames
