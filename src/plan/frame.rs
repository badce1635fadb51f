//! Poses the actors, and chooses the pairs and probes that a frame will test.

use rayon::prelude::*;

use super::actor::Actor;
use super::actors::Actors;
use super::broad_phase::{BroadPhase, NearProbe};
use crate::error::Result;
use crate::report::ActorId;

/// Fewer actors than this are posed sooner than other threads wake.
const ACTORS_PER_TASK: usize = 32;

/// Pairs to test besides those whose boxes overlap.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExtraPairs {
    pub each_with_itself: bool,
    pub watched: Option<(ActorId, ActorId)>,
    pub all: bool,
}

/// Two indices into [`FramePlan::actors`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlannedPair {
    pub a: usize,
    pub b: usize,
    /// It is watched, but cannot collide.
    pub boxes_are_apart: bool,
}

pub(crate) struct FramePlan<'a> {
    /// Every actor, sorted by id.
    pub actors: Vec<&'a Actor>,
    /// Sorted.
    pub pairs: Vec<PlannedPair>,
    /// An index into `pairs`.
    pub watched: Option<usize>,
    pub near_probes: Vec<NearProbe>,
    pub probe_count: usize,
    /// One more than the highest slot of any actor.
    pub slot_count: usize,
}

impl<'a> FramePlan<'a> {
    pub(crate) fn new(scene: &'a mut Actors, extra: ExtraPairs) -> Result<Self> {
        pose_all(&mut scene.slots)?;
        let mut actors: Vec<&Actor> = scene.iter().collect();
        actors.sort_unstable_by_key(|actor| actor.id);

        let broad_phase = BroadPhase::new(&actors, if extra.all { f32::MAX.into() } else { 0.0 });
        let pair = |(a, b)| PlannedPair {
            a,
            b,
            boxes_are_apart: false,
        };
        let mut pairs: Vec<_> = broad_phase.pairs()?.into_iter().map(pair).collect();
        let near_probes = broad_phase.near_probes(&scene.probes)?;

        let shows = |index: &usize| !actors[*index].bounds.is_empty();
        if extra.each_with_itself {
            pairs.extend(
                (0..actors.len())
                    .filter(shows)
                    .map(|index| pair((index, index))),
            );
            pairs.sort_unstable();
        }
        let index_of = |id| {
            actors
                .binary_search_by_key(&id, |actor| actor.id)
                .ok()
                .filter(shows)
        };
        let watched = extra
            .watched
            .and_then(|(one, other)| index_of(one.min(other)).zip(index_of(one.max(other))));
        let watched = watched.filter(|(a, b)| a != b).map(|(a, b)| {
            pairs.binary_search(&pair((a, b))).unwrap_or_else(|place| {
                pairs.insert(
                    place,
                    PlannedPair {
                        a,
                        b,
                        boxes_are_apart: true,
                    },
                );
                place
            })
        });
        Ok(Self {
            actors,
            pairs,
            watched,
            near_probes,
            probe_count: scene.probes.len(),
            slot_count: scene.slots.len(),
        })
    }

    /// From the coordinates of a pair's `b` to those of its `a`.
    pub(crate) fn offset_of(&self, pair: usize) -> glam::Vec3 {
        let [a, b] = self.actors_of(pair);
        (b.position - a.position).as_vec3()
    }

    /// A pair's actors, `a` and then `b`.
    pub(crate) fn actors_of(&self, pair: usize) -> [&'a Actor; 2] {
        [
            self.actors[self.pairs[pair].a],
            self.actors[self.pairs[pair].b],
        ]
    }
}

pub(crate) fn pose_all(slots: &mut [Option<Actor>]) -> Result<()> {
    if slots.len() < 2 * ACTORS_PER_TASK {
        return slots.iter_mut().flatten().try_for_each(Actor::update_pose);
    }
    (slots.par_chunks_mut(ACTORS_PER_TASK))
        .try_for_each(|slots| slots.iter_mut().flatten().try_for_each(Actor::update_pose))
}
