//! The volume that two meshes share, and its gradients, in each frame of their vertices.

use super::batches::Inputs;
use super::mesh_frames::MeshFrames;
use crate::detect::frame::settings::Settings;
use crate::error::{Error, Result};
use crate::plan::actor::measures::Measures;
use crate::report::{Overlap, Verdict};
use crate::world::World;

impl World {
    /// Finds the overlap of two meshes in each of their frames, as [`measure`](Self::measure) finds their depth.
    ///
    /// The volume and the gradients are zero where they are apart. Of the world's settings the tolerance counts.
    pub fn measure_overlaps<E: From<Error>>(
        &mut self,
        meshes: [MeshFrames; 2],
        with_gradients: bool,
        mut receive: impl FnMut(&Overlap) -> Result<(), E>,
    ) -> Result<(), E> {
        let asked = Measures::default()
            .with_volume(true)
            .with_gradients(with_gradients);
        let counts = meshes.map(|mesh| usize::from(with_gradients) * mesh.vertices.count);
        let everywhere = |number: f32| Overlap {
            volume: number.into(),
            gradients: counts.map(|count| vec![[number; 3]; count]),
        };
        let inputs = Inputs {
            meshes,
            points: None,
        };
        let settings = Settings {
            containment: true,
            ..self.settings_to_measure()
        };
        self.run_moments(
            inputs,
            settings,
            |actors, moment| actors.set_measures(moment.actors[0], asked),
            |report, moment| {
                let [a, b] = moment.actors;
                match report.pair(a, b).and_then(|pair| pair.overlap.as_deref()) {
                    Some(overlap) => receive(overlap),
                    // A collision that has no measure is not passed off as none.
                    None if report.verdict(a, b) == Verdict::Colliding => {
                        receive(&everywhere(f32::NAN))
                    }
                    None => receive(&everywhere(0.0)),
                }
            },
        )
    }
}
