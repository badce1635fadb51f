//! Says which actors keep a history, and adds to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::record::{Clock, History, Record};
use crate::error::{Result, require};
use crate::plan::actor::pose_all::pose_all;
use crate::plan::actor::registry::Actors;
use crate::plan::actor::state::Actor;
use crate::report::{ActorId, next_serial};

impl Actors {
    /// Has an actor keep the last `seconds` of its past, for probes that name [a moment](crate::Probe::at).
    /// What it carries keeps as much. With 0, which is the default, it keeps none.
    ///
    /// Each call of [`remember`](Self::remember) adds a record of about 0.4 KB. One that was posed by its joints
    /// takes 64 bytes more for each node, and one that was posed by its vertices keeps those.
    pub fn set_history(&mut self, actor: ActorId, seconds: f64) -> Result<()> {
        let name = &self.get(actor)?.name;
        require!(
            seconds.is_finite() && seconds >= 0.0,
            "the history of {name:?} was to be {seconds} seconds long, which is negative or not finite"
        );
        if seconds > 0.0 {
            self.histories.lengths.insert(actor, seconds);
        } else if self.histories.lengths.remove(&actor).is_some() {
            self.histories.kept.remove(&actor);
        }
        Ok(())
    }

    /// The seconds that [`set_history`](Self::set_history) gave.
    pub fn history(&self, actor: ActorId) -> Result<f64> {
        self.get(actor)?;
        Ok(self.histories.lengths.get(&actor).copied().unwrap_or(0.0))
    }

    /// Notes where each actor with a history is and how it is posed, as of `now`: a time in seconds on
    /// your own clock. Call it once a tick, when the actors are posed.
    ///
    /// A time that is not later than the last replaces the records from then on, as after a rollback.
    pub fn remember(&mut self, now: f64) -> Result<()> {
        require!(now.is_finite(), "the time {now} is not finite");
        pose_all(self)?;
        let mut made = BTreeMap::new();
        let records = Vec::from_iter(self.keepers().map(|actor| {
            let record = self.record_of(actor, now, &mut made);
            (record, self.length_due(actor))
        }));

        let mut before = std::mem::take(&mut self.histories.kept);
        for (record, length) in records {
            let actor = record.actor;
            let mut history = before.remove(&actor).unwrap_or_else(|| History {
                is_absent_before: self.starts_absent(actor),
                ..History::default()
            });
            if let Some(length) = length {
                (history.length, history.lasts_until) = (length, now + length);
            }
            history.push(record);
            if now <= history.lasts_until {
                self.histories.kept.insert(actor, history);
            }
        }
        self.histories.broken.clear();
        self.histories.clock = Some(Clock {
            first: (self.histories.clock).map_or(now, |clock| clock.first.min(now)),
            latest: now,
            generation: next_serial(),
        });
        Ok(())
    }

    /// Says that an actor has jumped since the last [`remember`](Self::remember), as in a teleport. A probe
    /// at a moment in between then finds it where it was, and not on a way that it never went.
    pub fn break_history(&mut self, actor: ActorId) -> Result<()> {
        self.get(actor)?;
        self.histories.broken.insert(actor);
        Ok(())
    }

    /// The actors that keep a history.
    pub(crate) fn keepers(&self) -> impl Iterator<Item = &Actor> {
        self.iter().filter(|actor| {
            self.histories.kept.contains_key(&actor.id) || self.length_due(actor).is_some()
        })
    }

    /// The longest that an actor or any of its carriers was given.
    fn length_due(&self, actor: &Actor) -> Option<f64> {
        let lengths = (self.chain(actor)).filter_map(|one| self.histories.lengths.get(&one.id));
        lengths.copied().reduce(f64::max)
    }

    /// The earliest moment at which it is known where such an actor was, or that it was not there.
    pub(crate) fn known_from(&self, actor: ActorId) -> f64 {
        let history = self.histories.kept.get(&actor);
        if history.map_or(self.starts_absent(actor), |history| {
            history.is_absent_before
        }) {
            return f64::NEG_INFINITY;
        }
        let oldest = history.and_then(|history| history.records.front());
        oldest.map_or(f64::INFINITY, |record| record.time)
    }

    /// Whether an actor is new, or has been picked up. That must not leave every shot in the world untested.
    fn starts_absent(&self, actor: ActorId) -> bool {
        !self.histories.lengths.contains_key(&actor)
            || (self.histories.clock).is_some_and(|clock| actor.generation > clock.generation)
    }

    /// Riders share their carrier's record by way of `made`.
    fn record_of(
        &self,
        actor: &Actor,
        time: f64,
        made: &mut BTreeMap<ActorId, Arc<Record>>,
    ) -> Arc<Record> {
        if let Some(record) = made.get(&actor.id) {
            return record.clone();
        }
        let carrier = self.chain(actor).nth(1).zip(actor.mount);
        let last = (self.histories.kept.get(&actor.id)).and_then(|history| history.records.back());
        let replaces_jump = last.is_some_and(|last| last.time == time && !last.is_joined);
        let record = Arc::new(Record {
            time,
            actor: actor.id,
            model: (actor.model_id, actor.model.clone()),
            state: actor.as_start(),
            hidden: actor.hidden.clone(),
            host_bounds: actor.host_bounds,
            cpu_vertices: actor.cpu_vertices.clone(),
            mount: carrier
                .map(|(carrier, mount)| (self.record_of(carrier, time, made), mount.node)),
            bounds: actor.world_bounds(),
            is_joined: !replaces_jump && !self.histories.broken.contains(&actor.id),
        });
        made.insert(actor.id, record.clone());
        record
    }
}
