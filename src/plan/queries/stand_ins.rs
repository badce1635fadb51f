//! Makes each stand-in once, however many probes come near it.

use rustc_hash::FxHashMap;

use super::pending::{StandIn, Target};
use crate::limits;
use crate::plan::actor::registry::Actors;
use crate::plan::actor::state::Actor;
use crate::plan::history::record::Record;
use crate::report::ActorId;

pub(super) struct StandIns {
    pub made: Vec<StandIn>,
    /// So many are pinned already, and come before these.
    first: usize,
    /// Whether the present poses will have passed when a frame takes the probes.
    copies_present: bool,
    /// An index into `made`, for an actor and the bits of a moment.
    known: FxHashMap<(ActorId, Option<u64>), Option<usize>>,
}

impl StandIns {
    pub(super) fn new(actors: &Actors, copies_present: bool) -> Self {
        Self {
            made: Vec::new(),
            first: actors.one_off.pinned.stand_ins.len(),
            copies_present,
            known: FxHashMap::default(),
        }
    }

    /// What holds a posed actor's present pose, if anything can.
    pub(super) fn present(&mut self, actor: &Actor) -> Option<Target> {
        if !self.copies_present {
            return Some(Target::Present(actor.id));
        }
        let index = self.find_or_make(actor.id, None, || Some(actor.untied()))?;
        Some(Target::StandIn(self.first + index))
    }

    /// The same for its pose at a moment between two records.
    pub(super) fn past(
        &mut self,
        actor: &Actor,
        [before, after]: [&Record; 2],
        moment: f64,
    ) -> Option<(Target, &Actor)> {
        let index = self.find_or_make(actor.id, Some(moment.to_bits()), || {
            let mut then = before.recall(after, moment).ok()?;
            then.name.clone_from(&actor.name);
            (then.user_data, then.surface_only) = (actor.user_data, actor.surface_only);
            then.update_pose().ok().map(|()| then)
        })?;
        Some((Target::StandIn(self.first + index), &self.made[index].actor))
    }

    fn find_or_make(
        &mut self,
        original: ActorId,
        moment: Option<u64>,
        make: impl FnOnce() -> Option<Actor>,
    ) -> Option<usize> {
        if let Some(&index) = self.known.get(&(original, moment)) {
            return index;
        }
        if self.first + self.made.len() >= limits::KEPT_POSES {
            return None;
        }
        // Vertices in a buffer of the host's are gone with their frame.
        let actor = make().filter(|one| one.host_bounds.is_none() || one.cpu_vertices.is_some());
        let index = actor.map(|actor| {
            self.made.push(StandIn { actor, original });
            self.made.len() - 1
        });
        self.known.insert((original, moment), index);
        index
    }
}
