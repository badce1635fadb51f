//! Whether, how deep and how near two meshes meet, in each frame of their vertices.
//!
//! One pair alone leaves a GPU idle, and pays for every pass of a frame. So several moments go into
//! each frame of the ring, as pairs of actors that each have a layer to themselves.

use glam::DVec3;

use super::World;
use super::mesh_frames::MeshFrames;
use super::playback::{Pace, Playback};
use crate::error::{Error, Result, require};
use crate::limits;
use crate::plan::actor::measures::Measures;
use crate::plan::actor::placement::Layers;
use crate::plan::actor::registry::Actors;
use crate::report::{ActorId, Method, Report, Verdict};

/// The most moments in a batch, and the most triangles that they may have together.
const BATCH_MOMENTS: usize = 16;
const BATCH_TRIANGLES: usize = 500_000;

/// What [`World::measure`] found in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// Whether the surfaces cross or touch, or a piece of one lies inside the other.
    pub colliding: bool,
    /// As [`Penetration::depth`](crate::Penetration::depth). It is 0 when they are apart, and
    /// NaN for a collision that has none, as when it was not asked for.
    pub depth: f64,
    /// It is 0 when they collide, and infinite when they are farther apart than the margin.
    pub distance: f64,
}

impl World {
    /// Tests two meshes against each other in each of their frames, and blocks until `receive` has
    /// had every answer, in order, or has failed. A mesh with one frame stands still.
    ///
    /// The margin of `asked` may be infinite. The method is [`Method::Exact`], and of the world's
    /// settings the precision and containment count. The world must have no actors, and is left so.
    pub fn measure<E: From<Error>>(
        &mut self,
        meshes: [MeshFrames; 2],
        asked: Measures,
        receive: impl FnMut(Measurement) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(mut batches) = MomentBatches::new(self, meshes, asked, receive)? else {
            return Ok(());
        };
        let steps = batches.frames.div_ceil(batches.pairs.len()) as u64;
        let pace = Pace {
            retests: true,
            ..Pace::default()
        };
        let settings = self.settings.clone();
        (self.settings.method, self.settings.contacts) = (Method::Exact, false);
        std::mem::swap(&mut self.actors, &mut batches.actors);
        let outcome = self.run(0..steps, pace, &mut batches);
        (self.actors, self.settings) = (batches.actors, settings);
        outcome
    }
}

struct MomentBatches<'a, F> {
    meshes: [MeshFrames<'a>; 2],
    /// Each mesh's box in each of its frames.
    bounds: [Vec<[DVec3; 2]>; 2],
    /// For each mesh, whether a triangle has each vertex.
    used: [Vec<bool>; 2],
    frames: usize,
    asked: Measures,
    /// They stand in for the world's own during the run.
    actors: Actors,
    /// One for each moment of a batch.
    pairs: Vec<[ActorId; 2]>,
    receive: F,
}

impl<'a, F> MomentBatches<'a, F> {
    /// Checks all of the input before any of it is tested. `None` if there are no frames.
    fn new(
        world: &World,
        meshes: [MeshFrames<'a>; 2],
        asked: Measures,
        receive: F,
    ) -> Result<Option<Self>> {
        require!(
            world.iter().next().is_none(),
            "a world that measures must have no actors"
        );
        let within = asked.within;
        require!(within >= 0.0, "the margin {within} is not 0 or more");
        let [a, b] = meshes;
        let frames = match (a.frame_count()?, b.frame_count()?) {
            (1, frames) | (frames, 1) => frames,
            (of_a, of_b) => {
                require!(
                    of_a == of_b,
                    "{} has {of_a} frames, and {} has {of_b}",
                    a.name,
                    b.name
                );
                of_a
            }
        };
        if frames == 0 {
            return Ok(None);
        }
        let used = meshes.map(|mesh| mesh.used_vertices());
        let bounds_of = |mesh: MeshFrames, used: &[bool]| -> Result<Vec<_>> {
            (0..mesh.frame_count()?)
                .map(|frame| mesh.bounds(frame, used))
                .collect()
        };
        let bounds = [bounds_of(a, &used[0])?, bounds_of(b, &used[1])?];
        let mut actors = Actors::new();
        let models = [
            a.model(&bounds[0], &used[0])?,
            b.model(&bounds[1], &used[1])?,
        ];
        let [model_a, model_b] = models.map(|model| actors.add_model(&model));
        let affordable = BATCH_TRIANGLES / (a.triangles.len() + b.triangles.len());
        let pairs = (0..affordable.clamp(1, BATCH_MOMENTS).min(frames))
            .map(|_| Ok([actors.spawn(model_a)?, actors.spawn(model_b)?]))
            .collect::<Result<_>>()?;
        Ok(Some(Self {
            meshes,
            bounds,
            used,
            frames,
            asked,
            actors,
            pairs,
            receive,
        }))
    }

    fn pose_pair(&self, actors: &mut Actors, pair: [ActorId; 2], frame: usize) -> Result<()> {
        let [mut low, mut high] = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        for (side, actor) in pair.into_iter().enumerate() {
            let (mesh, bounds) = (self.meshes[side], &self.bounds[side]);
            let [min, max] = bounds[frame % bounds.len()];
            (low, high) = (low.min(min), high.max(max));
            let centre = min.midpoint(max);
            actors.set_position(actor, centre.into())?;
            // The model of a mesh that stands still has its vertices already.
            if bounds.len() > 1 {
                actors.set_vertices(actor, &mesh.relative(frame, centre, &self.used[side]))?;
            }
        }
        // No two points of the meshes are farther apart than this, whatever the rounding.
        let farthest = (2.0 * low.distance(high) as f32).min(limits::REACH);
        let measures = Measures::default()
            .with_margin(self.asked.within.min(farthest))
            .with_depth(self.asked.depth);
        actors.set_measures(pair[0], measures)
    }
}

impl<E: From<Error>, F: FnMut(Measurement) -> Result<(), E>> Playback for MomentBatches<'_, F> {
    type Error = E;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<(), E> {
        for (place, &pair) in self.pairs.iter().enumerate() {
            let frame = step as usize * self.pairs.len() + place;
            // The last batch may have pairs to spare. They are in no layer.
            let layers = u64::from(frame < self.frames) << place;
            for actor in pair {
                actors.set_layers(
                    actor,
                    Layers {
                        layers,
                        mask: layers,
                    },
                )?;
            }
            if frame < self.frames {
                self.pose_pair(actors, pair, frame)?;
            }
        }
        Ok(())
    }

    fn receive(&mut self, step: u64, report: Report) -> Result<(), E> {
        let frames = step as usize * self.pairs.len()..self.frames;
        for (frame, &pair) in frames.zip(&self.pairs) {
            (self.receive)(measurement(&report, pair, frame)?)?;
        }
        Ok(())
    }
}

fn measurement(report: &Report, [a, b]: [ActorId; 2], frame: usize) -> Result<Measurement> {
    let (verdict, pair) = (report.verdict(a, b), report.pair(a, b));
    require!(
        verdict != Verdict::Untested,
        "frame {frame} got no answer: the device's buffers cannot hold the work"
    );
    let colliding = verdict == Verdict::Colliding;
    let depth = pair.and_then(|pair| Some(pair.penetration.as_ref()?.depth));
    let distance = pair.and_then(|pair| Some(pair.near.as_ref()?.distance));
    Ok(Measurement {
        colliding,
        depth: depth.unwrap_or(if colliding { f64::NAN } else { 0.0 }),
        distance: distance.unwrap_or(if colliding { 0.0 } else { f64::INFINITY }),
    })
}
