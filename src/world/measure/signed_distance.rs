//! The signed distance from points to a mesh, in each frame of both.

use super::batches::{Inputs, Moment};
use super::mesh_frames::MeshFrames;
use super::point_frames::PointFrames;
use crate::error::{Error, Result};
use crate::plan::actor::registry::Actors;
use crate::report::{Report, SignedDistance};
use crate::world::World;

impl World {
    /// Finds how far any number of points lie from a mesh in each frame, as [`measure`](Self::measure) tests two meshes.
    ///
    /// `receive` is called once for each frame, with an answer for each point.
    pub fn measure_signed_distances<E: From<Error>>(
        &mut self,
        points: PointFrames,
        mesh: MeshFrames,
        mut receive: impl FnMut(&[SignedDistance]) -> Result<(), E>,
    ) -> Result<(), E> {
        let ask = |actors: &mut Actors, moment: Moment<1>| {
            let (frame, own) = moment.points;
            let positions = Vec::from_iter(own.map(|point| points.position(frame, point).into()));
            actors.ask_signed_distances(moment.actors[0], &positions)?;
            Ok(())
        };
        // The answers so far, of a frame whose points take several moments.
        let mut gathered = Vec::new();
        let answer = |report: &Report, moment: Moment<1>| {
            let found = report.signed_distances(moment.place).unwrap_or_default();
            if found.len() == points.count {
                return receive(found);
            }
            gathered.extend_from_slice(found);
            if gathered.len() == points.count {
                receive(&std::mem::take(&mut gathered))?;
            }
            Ok(())
        };
        let inputs = Inputs {
            meshes: [mesh],
            points: Some(points),
        };
        self.run_moments(inputs, self.settings_to_measure(), ask, answer)
    }
}
