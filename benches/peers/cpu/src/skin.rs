//! Linear blend skinning.

use std::ops::Range;

use parry3d::glamx::{Affine3A, Vec3A};
use parry3d::math::Vector;
use rayon::prelude::*;

use crate::protocol::{Pose, Shape, Vertex};

/// Large meshes are skinned in runs of this many vertices, so that two actors can use every core.
const VERTICES_PER_TASK: usize = 4096;

/// Writes each of the shape's vertices, posed, to `points`.
pub fn skin(shape: &Shape, pose: &Pose, points: &mut [Vector]) {
    let joints: Vec<_> = pose.joints.iter().map(Affine3A::from_cols_array).collect();
    let skin_vertex = |vertex: &Vertex| -> Vec3A {
        let mut bind = Vec3A::from(vertex.position);
        for &(target, offset) in part(&shape.morphs, &vertex.morphs) {
            bind += Vec3A::from(offset) * pose.morph_weights[target as usize];
        }
        (part(&shape.influences, &vertex.influences).iter())
            .map(|&(joint, weight)| joints[joint as usize].transform_point3a(bind) * weight)
            .sum()
    };
    (points.par_chunks_mut(VERTICES_PER_TASK))
        .zip(shape.vertices.par_chunks(VERTICES_PER_TASK))
        .for_each(|(points, vertices)| {
            for (point, vertex) in points.iter_mut().zip(vertices) {
                *point = skin_vertex(vertex).into();
            }
        });
}

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
