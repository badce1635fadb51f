//! Matches probes with poses that are not, or will not stay, the actors' own.

use super::pending::{Aimed, Target};
use super::stand_ins::StandIns;
use crate::limits;
use crate::plan::actor::pose_all::pose_all;
use crate::plan::actor::registry::Actors;
use crate::plan::actor::state::Actor;
use crate::plan::broad_phase::candidates::{BroadPhase, NearProbe, comes_near};
use crate::plan::history::record::{reach_of, union};
use crate::plan::probe::Probe;
use crate::report::next_serial;

impl Actors {
    /// Ties the probes and points that wait to the present poses, because their frame was refused.
    pub(crate) fn pin_queries(&mut self) {
        let sets = self.one_off.point_sets.iter().enumerate().rev();
        let loose_sets = Vec::from_iter(sets.map_while(|(index, set)| match set.target {
            Some(Target::Present(actor)) => Some((index, actor)),
            _ => None,
        }));
        if self.one_off.unpinned().next().is_none() && loose_sets.is_empty() {
            return;
        }
        let is_posed = pose_all(self).is_ok();
        let mut stand_ins = StandIns::new(self, true);
        let mut aimed = Aimed::default();
        let probes = Vec::from_iter(self.one_off.unpinned());
        if is_posed {
            aimed = self.aim(&probes, &mut stand_ins);
        } else {
            (aimed.untested).extend(probes.iter().map(|&(index, _)| index));
        }
        let targets = Vec::from_iter(loose_sets.into_iter().filter_map(|(set, actor)| {
            let actor = self.get(actor).ok()?;
            Some((set, is_posed.then(|| stand_ins.present(actor)).flatten()))
        }));

        let (stand_ins, queries) = (stand_ins.made, &mut self.one_off);
        for (set, target) in targets {
            queries.point_sets[set].target = target;
        }
        queries.pinned.near.extend(aimed.near);
        queries.pinned.untested.extend(aimed.untested);
        queries.pinned.stand_ins.extend(stand_ins);
        queries.pinned_probes = queries.probes.len();
    }

    /// Readies the stand-ins for a plan. The actors must have been posed.
    pub(crate) fn recall_moments(&mut self) {
        let late = (self.one_off.unpinned()).filter(|(_, probe)| probe.moment.is_some());
        let mut stand_ins = StandIns::new(self, false);
        let mut recalled = self.aim(&Vec::from_iter(late), &mut stand_ins);
        recalled.stand_ins = stand_ins.made;

        // A plan's actors are sorted by id, and these come last.
        for stand_in in (self.one_off.pinned.stand_ins.iter_mut()).chain(&mut recalled.stand_ins) {
            stand_in.actor.id.generation = next_serial();
        }
        self.one_off.recalled = recalled;
    }

    fn aim(&self, probes: &[(usize, &Probe)], stand_ins: &mut StandIns) -> Aimed {
        let mut aimed = Aimed::default();
        if probes.is_empty() {
            return aimed;
        }
        let (actors, mut pasts) = (Vec::from_iter(self.iter()), Vec::new());
        if probes.iter().any(|(_, probe)| probe.moment.is_some()) {
            pasts.extend((self.keepers()).map(|actor| (self.known_from(actor.id), actor)));
            pasts.sort_by(|one, other| other.0.total_cmp(&one.0));
        }
        let mut has_past = vec![false; self.slots.len()];
        for (_, actor) in &pasts {
            has_past[actor.id.slot as usize] = true;
        }
        let broad_phase = BroadPhase::new(&actors, |index| {
            let history = self.histories.kept.get(&actors[index].id);
            let past = history.filter(|_| !pasts.is_empty());
            let reach = past.and_then(|past| reach_of(past.records.iter().map(|one| &**one)));
            (reach.into_iter().chain(actors[index].world_bounds())).reduce(union)
        });

        let room = limits::PROBE_MEETINGS.saturating_sub(self.one_off.pinned.near.len());
        for &(index, probe) in probes {
            let first = aimed.near.len();
            let mut is_known = self.knows_moment(index, probe, &pasts);
            broad_phase.visit_near(index, probe, |near| {
                let actor = actors[near.actor];
                if !is_known || self.one_off.spares(index, actor.id) {
                    return;
                }
                let moment = probe.moment.filter(|_| has_past[actor.id.slot as usize]);
                match self.meet(index, probe, actor, moment, stand_ins) {
                    Meeting::None => {}
                    Meeting::Near(target, near) => aimed.near.push((target, near)),
                    Meeting::Unknown => is_known = false,
                }
            });
            if !is_known || aimed.near.len() > room {
                aimed.near.truncate(first);
                aimed.untested.push(index);
            }
        }
        aimed
    }

    /// Whether it is known where all that a probe could touch was at its moment.
    /// `pasts` has the actors with a history by the time from which that knows them, the latest first.
    fn knows_moment(&self, index: usize, probe: &Probe, pasts: &[(f64, &Actor)]) -> bool {
        let Some(moment) = probe.moment else {
            return true;
        };
        let is_on_clock = (self.histories.clock)
            .is_some_and(|clock| (clock.first..=clock.latest).contains(&moment));
        let mut unknown = pasts.iter().take_while(|&&(from, _)| from > moment);
        is_on_clock
            && !pasts.is_empty()
            && !unknown.any(|(_, actor)| {
                probe.mask & actor.layers.layers != 0 && !self.one_off.spares(index, actor.id)
            })
    }

    /// Where a probe passes an actor: as it was at a moment, or else as it is.
    fn meet(
        &self,
        index: usize,
        probe: &Probe,
        actor: &Actor,
        moment: Option<f64>,
        stand_ins: &mut StandIns,
    ) -> Meeting {
        let near = |actor: &Actor| NearProbe::of(index, probe, actor);
        let Some(moment) = moment else {
            return near(actor).map_or(Meeting::None, |near| {
                (stand_ins.present(actor)).map_or(Meeting::Unknown, |one| Meeting::Near(one, near))
            });
        };
        let history = self.histories.kept.get(&actor.id);
        // Without records it had not been spawned, or picked up, yet.
        let records = history.and_then(|history| history.around(moment));
        let Some(records) =
            records.filter(|&both| reach_of(both).is_some_and(|reach| comes_near(probe, reach)))
        else {
            return Meeting::None;
        };
        match stand_ins.past(actor, records, moment) {
            Some((target, then)) => {
                near(then).map_or(Meeting::None, |at| Meeting::Near(target, at))
            }
            None => Meeting::Unknown,
        }
    }
}

enum Meeting {
    None,
    Near(Target, NearProbe),
    /// It may be near, and the pose cannot be had.
    Unknown,
}
