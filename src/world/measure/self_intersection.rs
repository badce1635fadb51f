//! The triangles of one mesh that cross each other, in each frame of its vertices.

use super::batches::{Inputs, Moment};
use super::mesh_frames::MeshFrames;
use crate::detect::frame::settings::Settings;
use crate::error::{Error, Result};
use crate::report::Report;
use crate::world::World;

impl World {
    /// Tests a mesh against itself in each of its frames, as [`measure`](Self::measure) tests two.
    ///
    /// `receive` gets every two triangles that cross or touch and share no corner: the lower first, and sorted.
    /// Corners in one place are shared, whatever their indices, so a seam is no intersection.
    pub fn find_self_intersections<E: From<Error>>(
        &mut self,
        mesh: MeshFrames,
        mut receive: impl FnMut(&[[u32; 2]]) -> Result<(), E>,
    ) -> Result<(), E> {
        let answer = |report: &Report, _: Moment<1>| {
            let both = report.crossings().iter().map(|crossing| crossing.triangles);
            let mut pairs = Vec::from_iter(both.map(|[a, b]| [a.min(b), a.max(b)]));
            pairs.sort_unstable();
            receive(&pairs)
        };
        let inputs = Inputs {
            meshes: [mesh],
            points: None,
        };
        let settings = Settings {
            self_collision: true,
            crossings: true,
            containment: false,
            ..self.settings_to_measure()
        };
        self.run_moments(inputs, settings, |_, _| Ok(()), answer)
    }
}
