//! Whether, how deep and how near two meshes meet, in each frame of their vertices.

use super::batches::{Inputs, Moment};
use super::mesh_frames::MeshFrames;
use crate::error::{Error, Result};
use crate::limits;
use crate::plan::actor::measures::Measures;
use crate::plan::actor::registry::Actors;
use crate::report::{ActorId, Report, Verdict};
use crate::world::World;

/// What [`World::measure`] found in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// Whether the surfaces cross or touch, or a piece of one lies inside the other.
    pub colliding: bool,
    /// As [`Penetration::depth`](crate::Penetration::depth). It is 0 when they are apart, and
    /// NaN for a collision that has none, as when it was not asked for.
    pub depth: f64,
    /// It is 0 when they collide, and infinite when they are farther apart than the margin.
    pub distance: f64,
}

impl World {
    /// Tests two meshes against each other in each of their frames, and blocks until `receive` has
    /// had every answer, in order, or has failed. A mesh with one frame stands still.
    ///
    /// Of `asked` the depth counts, and the margin, which may be infinite. The method is [`Method::Exact`](crate::Method::Exact),
    /// and of the world's settings the precision, tolerance and containment count. The world must have no actors, and is left so.
    pub fn measure<E: From<Error>>(
        &mut self,
        meshes: [MeshFrames; 2],
        asked: Measures,
        mut receive: impl FnMut(Measurement) -> Result<(), E>,
    ) -> Result<(), E> {
        let within = asked.within;
        if within.is_nan() || within < 0.0 {
            return Err(Error::Invalid(format!("the margin {within} is not 0 or more")).into());
        }
        let ask = |actors: &mut Actors, moment: Moment<2>| {
            // No two points of the meshes are farther apart than this, whatever the rounding.
            let farthest = (2.0 * moment.span as f32).min(limits::REACH);
            let measures = Measures::default()
                .with_margin(within.min(farthest))
                .with_depth(asked.depth);
            actors.set_measures(moment.actors[0], measures)
        };
        let inputs = Inputs {
            meshes,
            points: None,
        };
        self.run_moments(inputs, self.settings_to_measure(), ask, |report, moment| {
            receive(measurement(report, moment.actors))
        })
    }
}

fn measurement(report: &Report, [a, b]: [ActorId; 2]) -> Measurement {
    let (colliding, pair) = (
        report.verdict(a, b) == Verdict::Colliding,
        report.pair(a, b),
    );
    let depth = pair.and_then(|pair| Some(pair.penetration.as_ref()?.depth));
    let distance = pair.and_then(|pair| Some(pair.near.as_ref()?.distance));
    Measurement {
        colliding,
        depth: depth.unwrap_or(if colliding { f64::NAN } else { 0.0 }),
        distance: distance.unwrap_or(if colliding { 0.0 } else { f64::INFINITY }),
    }
}
