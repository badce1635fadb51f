//! Casting probes, and asking about points.

use super::pending::{OneOffQueries, PointSet, Target};
use crate::error::Result;
use crate::limits;
use crate::plan::actor::registry::Actors;
use crate::plan::points::check_points;
use crate::plan::probe::Probe;
use crate::report::ActorId;

impl Actors {
    /// Adds probes to the next frame, and returns the index of the first in that frame's
    /// [`Report::probes`](crate::Report::probes). If one is invalid, none is added.
    ///
    /// They are judged against the poses that the actors have when you next submit or record. If the ring
    /// is full then, a later frame takes the probes together with those poses.
    pub fn cast(&mut self, probes: &[Probe]) -> Result<usize> {
        self.cast_sparing(probes, &[])
    }

    /// As [`cast`](Self::cast), for probes that pass through some actors, such as whoever shoots.
    pub fn cast_sparing(&mut self, probes: &[Probe], spared: &[ActorId]) -> Result<usize> {
        let first = self.one_off.probes.len();
        limits::check("probes in a frame", first + probes.len(), limits::PROBES)?;
        for (index, probe) in probes.iter().enumerate() {
            probe.check(index)?;
        }
        for &actor in spared {
            self.get(actor)?;
        }
        self.one_off.probes.extend(probes);
        if !spared.is_empty() && !probes.is_empty() {
            let mut spared = Box::<[_]>::from(spared);
            spared.sort_unstable();
            (self.one_off.spared).push((first..first + probes.len(), spared));
        }
        Ok(first)
    }

    /// Asks the next frame how far some points in world space lie from an actor's surface, and whether inside it.
    /// It returns the index of this set of points in that frame's [`Report::signed_distances`](crate::Report::signed_distances).
    ///
    /// Like probes, points are answered exactly, whatever the method, and keep their pose if the ring is full.
    pub fn ask_signed_distances(&mut self, actor: ActorId, points: &[[f64; 3]]) -> Result<usize> {
        let total = self.one_off.points + points.len();
        limits::check("points in a frame", total, limits::POINTS)?;
        limits::check(
            "sets of points in a frame",
            self.one_off.point_sets.len() + 1,
            limits::PROBES,
        )?;
        check_points(self.placed(actor)?, points)?;
        self.one_off.point_sets.push(PointSet {
            target: Some(Target::Present(actor)),
            points: points.into(),
        });
        self.one_off.points = total;
        Ok(self.one_off.point_sets.len() - 1)
    }

    /// Withdraws the probes, and the points, that no frame has taken yet.
    ///
    /// They wait while the ring is full. A host that wants only its newest answered clears the others first.
    pub fn clear_probes(&mut self) {
        self.one_off = OneOffQueries::default();
    }
}
