//! Cameras that are fitted to what they are to see, so that a few pixels are enough.

use glam::{BVec4A, Mat4, Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::occluders::Occluders;
use super::skinned::SkinnedActor;
use crate::model::aabb::Aabb;

pub struct Frustum {
    pub view_projection: Mat4,
    /// Of the picture, at the distance of what it was fitted to.
    pub area: f32,
}

/// Right, up and forward.
fn axes(forward: Vec3A) -> [Vec3A; 3] {
    let right = forward.any_orthonormal_vector();
    [right, forward.cross(right), forward]
}

impl Frustum {
    /// In perspective. Its sides and far plane hug the points, with a margin.
    pub fn from_eye(eye: Vec3A, points: &[Vec3A], margin: f32) -> Option<Self> {
        let way = Aabb::around(points.iter().copied()).centre() - eye;
        let axes @ [right, up, forward] = axes(way.try_normalize()?);
        let near = 0.02 * way.length();
        let (mut min, mut max, mut far) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0.0_f32);
        for &point in points {
            let seen = Vec3A::from(axes.map(|axis| axis.dot(point - eye)));
            // The points may surround a camera that is very near. What lies far to the side is left out.
            let across = (seen.xy() / seen.z.max(near)).clamp(Vec2::splat(-2.0), Vec2::splat(2.0));
            (min, max, far) = (min.min(across), max.max(across), far.max(seen.z));
        }
        let (middle, far) = (min.midpoint(max), 1.001 * far.max(2.0 * near));
        let half = 0.52 * (max - min) + margin / way.length();
        let row = |axis: Vec3A| axis.extend(-axis.dot(eye));
        let rows = Mat4::from_cols(
            row((right - middle.x * forward) / half.x),
            row((up - middle.y * forward) / half.y),
            (row(forward) - near * Vec4::W) * far / (far - near),
            row(forward),
        );
        rows.is_finite().then(|| Self {
            view_projection: rows.transpose(),
            area: 4.0 * half.element_product() * way.length_squared(),
        })
    }

    /// Orthographic, along a unit direction. Its sides hug the points, and its depth takes in all of `scene`.
    pub fn along(forward: Vec3A, points: &[Vec3A], scene: Aabb) -> Option<Self> {
        let axes = axes(forward);
        let seen = |&point: &Vec3A| axes.map(|axis| axis.dot(point));
        let seen = Aabb::around(points.iter().map(seen));
        let middle = seen.centre().with_z(forward.dot(scene.centre()));
        let half = 1.02 * seen.half_size().with_z(scene.half_size().length());
        let [x, y, z] = [0, 1, 2].map(|axis| axes[axis].extend(-middle[axis]) / half[axis]);
        let rows = Mat4::from_cols(x, y, (z + Vec4::W) / 2.0, Vec4::W);
        rows.is_finite().then(|| Self {
            view_projection: rows.transpose(),
            area: 4.0 * half.x * half.y,
        })
    }

    /// The triangles that lie in it, by frustum culling of clusters and then of triangles.
    ///
    /// An eye that is known to be `outside` the actors needs no backs of their walls, since the fronts come first.
    pub fn occluders(&self, actors: &[&SkinnedActor], outside: Option<Vec3A>) -> Occluders {
        let rows = self.view_projection.transpose();
        let [x, y, z, w] = [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis];
        let planes = [w - z, w + x, w - x, w + y, w - y];
        let is_in_view = |bounds: Aabb| {
            let (centre, half_size) = (bounds.centre().extend(1.0), bounds.half_size().extend(0.0));
            (planes.iter()).all(|plane| plane.dot(centre) + plane.abs().dot(half_size) >= 0.0)
        };
        let (mut occluders, mut outcodes) = (Occluders::default(), Vec::new());
        for actor in actors {
            for cluster in actor.clusters_in(is_in_view) {
                outcodes.clear();
                outcodes.extend(cluster.vertices.iter().map(|vertex| {
                    let clip = self.view_projection * vertex.extend(1.0);
                    let beyond: [BVec4A; 2] = [clip, -clip].map(|way| way.cmpgt(clip.wwww()));
                    beyond[0].bitmask() | beyond[1].bitmask() << 4
                }));
                for &(triangle, face) in &cluster.faces {
                    let face = face.map(usize::from);
                    // All three corners beyond one plane put the triangle out of view.
                    if outcodes[face[0]] & outcodes[face[1]] & outcodes[face[2]] != 0 {
                        continue;
                    }
                    let corners = face.map(|one| cluster.vertices[one]);
                    let is_back = |eye: Vec3A| {
                        actor.faces.wall(triangle).is_some()
                            && actor.outward(triangle, corners).dot(eye - corners[0]) < 0.0
                    };
                    if !outside.is_some_and(is_back) {
                        occluders.add(actor, (triangle, corners), false);
                    }
                }
            }
        }
        occluders
    }
}
