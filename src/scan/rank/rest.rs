//! What crosses within each actor while it plays no clip, and whether a clash is any worse than that.

use std::collections::BTreeMap;

use super::depth::DepthBatch;
use super::figures::Figures;
use crate::error::Result;
use crate::report::Crossing;
use crate::scan::filter::subject::Subject;
use crate::scan::filter::{CrossingFilter, length};
use crate::scan::track::anchors;
use crate::scan::track::runs::Anchors;
use crate::sight::skinned::PosedScene;
use crate::world::World;

/// A crossing of the rest pose is no worse while it stays within this factor and this share of the height.
const REST_DEPTH: (f64, f64) = (1.25, 0.005);
const REST_SIZE: (f64, f64) = (2.0, 0.05);

#[derive(Default)]
pub struct RestCrossings {
    pub anchors: BTreeMap<Subject, Anchors>,
    extents: BTreeMap<Subject, Extents>,
}

struct Extents {
    size: f64,
    depth: f64,
    /// Of the wrong surface.
    area: f64,
}

impl RestCrossings {
    /// `posed` holds the actors at rest, in which they have these curves.
    pub fn new(
        world: &mut World,
        posed: &mut PosedScene,
        filter: &CrossingFilter,
        curves: BTreeMap<Subject, Vec<Crossing>>,
    ) -> Result<Self> {
        let (mut rest, mut batch) = (Self::default(), DepthBatch::default());
        let within = Vec::from_iter(curves.into_iter().filter(|(one, _)| one.parts.is_some()));
        for own in within.chunk_by(|(one, _), (next, _)| one.actors == next.actors) {
            let figures = Figures::new(filter, posed.actors_and_ids(), own[0].0)?;
            for &(subject, ref curve) in own {
                (rest.anchors).insert(subject, anchors(posed, filter, subject, curve)?);
                let extents = Extents {
                    size: curve.iter().map(length).sum(),
                    depth: 0.0,
                    area: figures.fault(subject, curve)?.area().into(),
                };
                rest.extents.insert(subject, extents);
                let (actors, spawned) = posed.actors_and_ids();
                batch.add(
                    world,
                    filter.copies_for_depth(actors, spawned, subject, curve)?,
                )?;
            }
        }
        for (extents, found) in rest.extents.values_mut().zip(batch.finish(world)?) {
            extents.depth = found.map_or(0.0, |found| found.depth);
        }
        Ok(rest)
    }

    /// The share of this area of wrong surface that the rest pose does not have.
    pub fn new_share(&self, subject: Subject, area: f64) -> f64 {
        let own = self.extents.get(&subject).map_or(0.0, |own| own.area);
        if area > own { 1.0 - own / area } else { 0.0 }
    }

    /// Whether the same parts cross at rest, and this size and depth are no worse.
    pub fn has(&self, subject: Subject, [size, depth]: [f64; 2], height: f64) -> bool {
        let exceeds = |now, then: f64, (factor, share)| now > then.mul_add(factor, share * height);
        self.extents.get(&subject).is_some_and(|own| {
            !exceeds(size, own.size, REST_SIZE) && !exceeds(depth, own.depth, REST_DEPTH)
        })
    }
}
