//! Parts of a model, so that one actor can be tested against itself part by part.

mod rest_side;

use std::fmt;
use std::sync::Arc;

use glam::Vec3A;
use rustc_hash::FxHashSet;

pub(crate) use self::rest_side::BuriedSide;
use self::rest_side::RestShape;
#[cfg(feature = "scan")]
pub(crate) use self::rest_side::nearest_on_triangle;
use super::Model;
use super::bvh::BvhNode;
use super::cluster::ClusterTriangle;
use super::pose::Pose;
use crate::error::{Result, require};

/// Some of a model's triangles, such as those of an arm or of a coat. Clones are cheap, and share the data.
#[derive(Clone)]
pub struct Part(pub(crate) Arc<PartData>);

pub(crate) struct PartData {
    /// That of its model's body.
    model: u64,
    /// For each node of the model's BVH. A cluster has a bit for each triangle that is left out.
    /// Any node has all bits if nothing below it belongs to the part.
    pub left_out: Vec<u32>,
    rest: RestShape,
}

impl Part {
    /// The triangles of some bones, which are indices into [`Model::node_names`]. The nodes below them are not included.
    ///
    /// A triangle belongs to the one bone that has the most weight on any of its corners.
    pub fn of_bones(model: &Model, bones: &[usize]) -> Result<Self> {
        let chosen = choose(
            model,
            "node",
            model.node_names().len(),
            bones.iter().copied(),
        )?;
        let joints = &model.data.surface.joints;
        let part = Self::new(model, |leaf, _| {
            chosen[joints[leaf.joint_boxes[0].joint as usize].node]
        });
        let names = || {
            Vec::from_iter(
                bones
                    .iter()
                    .filter_map(|&bone| model.node_names().nth(bone)),
            )
        };
        require!(
            !part.is_empty(),
            "no triangle of {} follows the bones {:?}",
            model.name(),
            names()
        );
        Ok(part)
    }

    /// These triangles, which are indices into [`Model::triangles`].
    pub fn of_triangles(model: &Model, triangles: &[u32]) -> Result<Self> {
        let indices = triangles.iter().map(|&triangle| triangle as usize);
        let chosen = choose(model, "triangle", model.triangle_count(), indices)?;
        require!(
            !triangles.is_empty(),
            "a part of {} has no triangles",
            model.name()
        );
        Ok(Self::new(model, |_, triangle| chosen[triangle as usize]))
    }

    fn new(model: &Model, belongs: impl Fn(&BvhNode, u32) -> bool) -> Self {
        let (data, mut pose) = (&*model.data, Pose::default());
        data.sample(None, &mut pose);
        let palette = Vec::from_iter(data.surface.palette(glam::Affine3A::IDENTITY, &pose.nodes));
        let at_rest = |vertex: u32| -> Vec3A {
            (data.surface).skin_vertex(vertex as usize, &palette, &pose.morph_weights)
        };

        // Walls go first, so that of a face that is doubled back to back the wall is kept.
        let mut members: Vec<(usize, usize, &ClusterTriangle, [u32; 3])> = Vec::new();
        for (index, node) in data.bvh.nodes.iter().enumerate() {
            let Some(cluster) = &node.cluster else {
                continue;
            };
            for (place, triangle) in cluster.triangles.iter().enumerate() {
                if triangle.source.is_some_and(|source| belongs(node, source)) {
                    let corners = triangle
                        .corners
                        .map(|corner| cluster.vertices[usize::from(corner)]);
                    members.push((index, place, triangle, corners));
                }
            }
        }
        members.sort_by_key(|(_, _, triangle, _)| triangle.wall.is_none());
        let mut seen = FxHashSet::default();
        members.retain(|&(.., mut corners)| {
            corners.sort_unstable();
            seen.insert(corners)
        });

        let mut left_out = vec![u32::MAX; data.bvh.nodes.len()];
        for &(node, place, ..) in &members {
            left_out[node] &= !(1 << place);
        }
        // Children come before their parents.
        for (index, node) in data.bvh.nodes.iter().enumerate() {
            if left_out[node.children.clone()]
                .iter()
                .any(|&child| child != u32::MAX)
            {
                left_out[index] = 0;
            }
        }
        let faces =
            (members.iter()).map(|&(.., triangle, corners)| (corners.map(at_rest), triangle.wall));
        Self(Arc::new(PartData {
            model: data.serial,
            left_out,
            rest: RestShape::new(faces),
        }))
    }

    fn is_empty(&self) -> bool {
        self.0.left_out.last() == Some(&u32::MAX)
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Part").finish_non_exhaustive()
    }
}

/// For each of a model's nodes or triangles, whether it is among some.
fn choose(
    model: &Model,
    what: &str,
    count: usize,
    indices: impl Iterator<Item = usize>,
) -> Result<Vec<bool>> {
    let mut chosen = vec![false; count];
    for index in indices {
        require!(index < count, "{} has no {what} {index}", model.name());
        chosen[index] = true;
    }
    Ok(chosen)
}

/// Two parts of one model, for [`Actors::set_part_pairs`](crate::Actors::set_part_pairs).
///
/// A part has no inside, so its depth is how far it has passed the other's surface. The rest pose says which way that
/// is: a hand passes behind a chest, and skin that a coat covers passes out in front of it.
#[derive(Clone, Debug)]
pub struct PartPair {
    pub(crate) parts: [Part; 2],
    /// For each part, where it counts as buried in the other.
    pub(crate) buried_sides: [BuriedSide; 2],
}

impl PartPair {
    /// It compares the two in the rest pose, so make it once.
    pub fn new(a: &Part, b: &Part) -> Result<Self> {
        require!(
            a.0.model == b.0.model,
            "the two parts are of different models"
        );
        Ok(Self {
            parts: [a.clone(), b.clone()],
            buried_sides: [
                a.0.rest.buried_side_in(&b.0.rest),
                b.0.rest.buried_side_in(&a.0.rest),
            ],
        })
    }

    pub(crate) fn is_of(&self, model: &Model) -> bool {
        self.parts[0].0.model == model.data.serial
    }
}
