//! What is kept of each actor's past.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::DVec3;

use crate::limits;
use crate::model::Model;
use crate::model::aabb::Aabb;
use crate::plan::actor::state::Start;
use crate::report::{ActorId, ModelId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Histories {
    /// In seconds, of the actors that were given one.
    pub lengths: BTreeMap<ActorId, f64>,
    /// Of those, and of what they carry or have lately carried.
    pub kept: BTreeMap<ActorId, History>,
    /// The actors that have jumped since the latest time.
    pub broken: BTreeSet<ActorId>,
    pub clock: Option<Clock>,
}

/// The times that the host has given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub first: f64,
    pub latest: f64,
    /// An actor of a higher generation has been spawned since the latest.
    pub generation: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Oldest first.
    pub records: VecDeque<Arc<Record>>,
    /// Before its oldest record, the actor was not there or was not carried.
    pub is_absent_before: bool,
    pub length: f64,
    /// Until this time it goes on without a carrier, so that it is known where a thrown sword was.
    pub lasts_until: f64,
}

/// What the host had set on an actor at one time.
#[derive(Debug)]
pub(crate) struct Record {
    pub time: f64,
    pub actor: ActorId,
    pub model: (ModelId, Model),
    pub state: Start,
    pub hidden: Vec<bool>,
    pub host_bounds: Option<Aabb>,
    pub cpu_vertices: Option<Arc<[[f32; 3]]>>,
    /// Its carrier at the same time, and the node.
    pub mount: Option<(Arc<Record>, usize)>,
    /// In world space.
    pub bounds: Option<[DVec3; 2]>,
    /// Whether it came here smoothly from the record before.
    pub is_joined: bool,
}

impl History {
    /// Adds the newest record, and drops those that no moment of the last `length` seconds needs.
    pub(super) fn push(&mut self, record: Arc<Record>) {
        let (records, now, length) = (&mut self.records, record.time, self.length);
        while records.pop_back_if(|last| last.time >= now).is_some() {}
        records.push_back(record);
        while records.len() > limits::HISTORY_RECORDS
            || records.get(1).is_some_and(|next| next.time <= now - length)
        {
            records.pop_front();
            self.is_absent_before = false;
        }
    }

    /// The records on either side of a moment, unless it lies before them all.
    pub(crate) fn around(&self, moment: f64) -> Option<[&Record; 2]> {
        let next = self.records.partition_point(|one| one.time <= moment);
        let before = self.records.get(next.checked_sub(1)?)?;
        Some([before, self.records.get(next).unwrap_or(before)])
    }
}

/// A box that holds an actor all the way through some records.
pub(crate) fn reach_of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Option<[DVec3; 2]> {
    let boxes = records.into_iter().filter_map(|record| record.bounds);
    let [min, max] = boxes.reduce(union)?;
    // A limb swings out of the boxes at its two ends, but by less than the way between them.
    let bulge = min.distance(max);
    Some([min - bulge, max + bulge])
}

pub(crate) fn union(one: [DVec3; 2], other: [DVec3; 2]) -> [DVec3; 2] {
    [one[0].min(other[0]), one[1].max(other[1])]
}
