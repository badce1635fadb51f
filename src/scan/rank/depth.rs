//! Asks the GPU how deep clashes are, for many moments at once.
//!
//! Each clash is a pose of its own, with copies of its one or two posed actors. The copy of one actor
//! has only its [pairs of parts](crate::PartPair) tested.

use crate::error::{Result, require};
use crate::plan::actor::state::Actor;
use crate::report::{Crossing, Report};
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scene::Spawned;
use crate::{Actors, Layers, Measures, Penetration, World};

/// The copies of no more clashes than this are kept waiting.
const MOST_WAITING: usize = 256;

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
            Some(parts) => copies[0].part_pairs = self.pairs_along(a, parts, curve)?.into(),
            None => copies.push(actors.posed_copy(spawned.ids[b])?),
        }
        Ok(copies)
    }
}

impl DepthBatch {
    pub fn add(&mut self, world: &mut World, copies: Vec<Actor>) -> Result<()> {
        self.waiting.push(copies);
        match self.waiting.len() == MOST_WAITING {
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
        let mut present = Vec::new();
        let pose = |actors: &mut Actors, clash: usize| {
            present.drain(..).try_for_each(|id| actors.despawn(id))?;
            for copy in &clashes[clash] {
                // The original may be among other actors than the world's.
                actors.models.insert(copy.model_id, copy.model.clone());
                present.push(actors.spawn_copy(copy, Layers::default())?);
            }
            Ok(())
        };
        let receive = |clash: usize, report: Report| {
            require!(
                report.is_complete(),
                "a depth of {:?} got no answer: the device's buffers cannot hold the work",
                clashes[clash][0].name
            );
            self.found.push(deepest(&report));
            Ok(())
        };
        let tolerance = world.settings().tolerance;
        world.aside(|world| {
            world.settings_mut().tolerance = tolerance;
            world.test_poses(clashes.len(), pose, receive)
        })
    }
}

fn deepest(report: &Report) -> Option<Penetration> {
    let pairs = report.pairs.iter().chain(&report.part_pairs);
    let found = pairs.filter_map(|pair| pair.penetration.as_deref());
    (found.max_by(|one, other| one.depth.total_cmp(&other.depth))).copied()
}
