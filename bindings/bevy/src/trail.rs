//! The way that a sweep went, for drawing.

use bevy::math::{DMat4, DVec3};
use bevy::prelude::*;
use occlide::{ActorId, Actors, Model};

const RUNGS: usize = 9;

/// From the origin of the bone that moved most to its tip, at even fractions of the sweep.
#[derive(Clone, Debug)]
pub(crate) struct Trail(pub [[Vec3; 2]; RUNGS]);

/// A node, and its farthest vertex in its own space.
pub(crate) type Tip = (usize, DVec3);

pub(crate) fn tips_of(model: &Model) -> Vec<Tip> {
    let joints = Vec::from_iter(model.skin_joints());
    let mut tips: Vec<Option<Tip>> = vec![None; joints.len()];
    for (vertex, &position) in model.bind_positions().iter().enumerate() {
        let weights = model.skin_weights(vertex);
        let Some((joint, _)) = weights.max_by(|one, other| one.1.total_cmp(&other.1)) else {
            continue;
        };
        let (node, inverse_bind) = &joints[joint];
        let point =
            DMat4::from_cols_array(inverse_bind).transform_point3(Vec3::from(position).into());
        if tips[joint].is_none_or(|(_, tip)| point.length() > tip.length()) {
            tips[joint] = Some((*node, point));
        }
    }
    tips.into_iter().flatten().collect()
}

impl Trail {
    /// There is none for an actor that has not moved.
    pub(crate) fn of(actors: &mut Actors, actor: ActorId, tips: &[Tip]) -> Option<Self> {
        actors
            .is_moving(actor)
            .ok()
            .filter(|&is_moving| is_moving)?;
        let mut rung = |&(node, tip): &Tip, fraction| {
            let matrix = actors.node_transform_during(actor, node, fraction);
            let matrix = matrix.map_or(DMat4::ZERO, |matrix| DMat4::from_cols_array(&matrix));
            [DVec3::ZERO, tip].map(|point| matrix.transform_point3(point).as_vec3())
        };
        let ways = (tips.iter()).map(|tip| (rung(tip, 0.0)[1].distance(rung(tip, 1.0)[1]), tip));
        let (length, tip) = ways.max_by(|one, other| one.0.total_cmp(&other.0))?;
        let fraction = |index: usize| index as f64 / (RUNGS - 1) as f64;
        (length > 0.0).then(|| Self(std::array::from_fn(|index| rung(tip, fraction(index)))))
    }
}
