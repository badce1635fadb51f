//! Points whose signed distance from an actor is asked.

use std::sync::Arc;

use glam::DVec3;

use super::actor::state::Actor;
use crate::error::{Result, require};
use crate::limits;

pub(super) fn check_points(actor: &Actor, points: &[[f64; 3]]) -> Result<()> {
    let reach = DVec3::splat(limits::REACH.into());
    for (index, &point) in points.iter().enumerate() {
        require!(
            (DVec3::from(point) - actor.position)
                .abs()
                .cmple(reach)
                .all(),
            "point {index} is {point:?}, which is not finite or not within {:e} of {:?}",
            limits::REACH,
            actor.name
        );
    }
    Ok(())
}

/// A set of points in one frame.
pub(crate) struct PlannedPoints {
    /// An index into the plan's actors. There is none if the actor has gone, or nothing of it shows.
    pub actor: Option<usize>,
    pub points: Arc<[[f64; 3]]>,
}
