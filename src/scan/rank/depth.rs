//! Asks the GPU how deep clashes are, for many moments in one frame.
//!
//! Each clash gets its own copies of its posed actors. Two actors share a layer that no other copy has,
//! and the copy of one actor meets nothing, and has only its [pairs of parts](crate::PartPair) tested.

use crate::error::{Result, require};
use crate::plan::actor::state::Actor;
use crate::report::{Crossing, Pair, Report};
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scene::Spawned;
use crate::{ActorId, Actors, Layers, Measures, Penetration, World};

/// A frame has one layer for each clash.
const BATCH_CLASHES: usize = u64::BITS as usize;
/// A frame is full once its copies have this many triangles.
const BATCH_TRIANGLES: usize = 2_000_000;

/// The depths of many clashes, which are measured in batches.
#[derive(Default)]
pub struct DepthBatch {
    /// For each clash, the copies of its one or two actors.
    waiting: Vec<Vec<Actor>>,
    found: Vec<Option<Penetration>>,
}

impl CrossingFilter {
    /// What [`DepthBatch::add`] takes of a clash, as its actors are posed now. Only one within an actor needs its curve.
    pub(in crate::scan) fn copies_for_depth(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        subject: Subject,
        curve: &[Crossing],
    ) -> Result<Vec<Actor>> {
        let [a, b] = subject.actors;
        let mut copies = vec![actors.posed_copy(spawned.ids[a])?];
        copies[0].measures = Measures::default().with_depth(true);
        match subject.parts {
            Some(parts) => copies[0].part_pairs = self.pairs_along(a, parts, curve)?,
            None => copies.push(actors.posed_copy(spawned.ids[b])?),
        }
        Ok(copies)
    }
}

impl DepthBatch {
    pub fn add(&mut self, world: &mut World, copies: Vec<Actor>) -> Result<()> {
        self.waiting.push(copies);
        let sizes = (self.waiting.iter().flatten()).map(|copy| copy.model.triangle_count());
        match self.waiting.len() == BATCH_CLASHES || sizes.sum::<usize>() >= BATCH_TRIANGLES {
            true => self.measure(world),
            false => Ok(()),
        }
    }

    /// For each clash, its deepest point, unless no buried point was found.
    pub fn finish(mut self, world: &mut World) -> Result<Vec<Option<Penetration>>> {
        self.measure(world)?;
        Ok(self.found)
    }

    fn measure(&mut self, world: &mut World) -> Result<()> {
        let clashes = std::mem::take(&mut self.waiting);
        match clashes.is_empty() {
            true => Ok(()),
            false => self.measure_together(world, &clashes),
        }
    }

    /// Where the device has no room for all of them at once, it takes them in halves.
    fn measure_together(&mut self, world: &mut World, clashes: &[Vec<Actor>]) -> Result<()> {
        let tolerance = world.settings().tolerance;
        let (ids, report) = world.aside(|world| {
            world.settings_mut().tolerance = tolerance;
            let ids = clashes.iter().enumerate();
            let ids = ids.map(|(layer, copies)| spawn(world, copies, layer));
            let ids = ids.collect::<Result<Vec<_>>>()?;
            world.test().map(|report| (ids, report))
        })?;
        if report.is_complete() {
            (self.found).extend(ids.iter().map(|ids| deepest(&report, ids)));
            return Ok(());
        }
        require!(
            clashes.len() > 1,
            "a depth of {:?} got no answer: the device's buffers cannot hold the work",
            clashes[0][0].name
        );
        let (first, second) = clashes.split_at(clashes.len() / 2);
        self.measure_together(world, first)?;
        self.measure_together(world, second)
    }
}

fn spawn(actors: &mut Actors, copies: &[Actor], layer: usize) -> Result<Vec<ActorId>> {
    let (layers, mask) = (1 << layer, 1 << layer);
    let spawn = |copy: &Actor| {
        // The original may be among other actors than the world's.
        actors.models.insert(copy.model_id, copy.model.clone());
        actors.spawn_copy(copy, Layers { layers, mask })
    };
    copies.iter().map(spawn).collect()
}

fn deepest(report: &Report, ids: &[ActorId]) -> Option<Penetration> {
    let pairs: &[Pair] = match *ids {
        [a, b] => std::slice::from_ref(report.pair(a, b)?),
        _ => report.part_pairs(ids[0]),
    };
    let found = pairs.iter().filter_map(|pair| pair.penetration.as_deref());
    (found.max_by(|one, other| one.depth.total_cmp(&other.depth))).copied()
}
