//! What one solve is to clear, and what can keep it from that.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::fix::geometry::layout::PartPair;
use crate::fix::survey::Tick;

/// Clashes that share parts and lie near in time, so that they are mended together or not at all.
#[derive(Clone, Default)]
pub struct Goal {
    /// The ticks at which each pair crosses.
    pub crossings: BTreeMap<PartPair, BTreeSet<Tick>>,
    /// The ticks at which each pair may not: those, and some around them.
    pub spans: BTreeMap<PartPair, Vec<RangeInclusive<Tick>>>,
}

impl Goal {
    pub fn ticks(&self) -> BTreeSet<Tick> {
        self.crossings.values().flatten().copied().collect()
    }

    pub fn forbids(&self, tick: Tick, pair: PartPair) -> bool {
        (self.spans.get(&pair)).is_some_and(|spans| spans.iter().any(|span| span.contains(&tick)))
    }

    pub fn absorb(&mut self, other: &Self) {
        for (&pair, ticks) in &other.crossings {
            self.crossings.entry(pair).or_default().extend(ticks);
        }
        for (&pair, spans) in &other.spans {
            self.spans.entry(pair).or_default().extend_from_slice(spans);
        }
    }
}

/// What stood in the way of a goal. The later here, the nearer a solve came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NoJoint,
    Locks,
    PinnedEnd,
    TurnLimit,
    NoRoom,
    NewClash(PartPair),
    PlantedFoot,
    Grip(PartPair),
    Jerk,
    Movement,
}
