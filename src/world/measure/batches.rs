//! The loop that takes meshes through all their frames.
//!
//! One frame alone leaves a GPU idle, and pays for every pass of a submission. So several moments go into
//! each submission, with actors that have a layer to themselves.

use std::ops::Range;

use glam::DVec3;

use super::mesh_frames::{AnimatedMesh, MeshFrames};
use super::point_frames::PointFrames;
use super::shape::Shape;
use super::topology::resident_models;
use crate::detect::frame::settings::Settings;
use crate::error::{Error, Result, require};
use crate::limits;
use crate::plan::actor::placement::Layers;
use crate::plan::actor::registry::Actors;
use crate::report::{ActorId, Method, Report};
use crate::world::World;
use crate::world::playback::{Pace, Playback};

/// The most moments in a batch, and the most triangles and points that they may have together.
const BATCH_MOMENTS: usize = 16;
const BATCH_TRIANGLES: usize = 500_000;
const BATCH_POINTS: usize = limits::POINTS / 4;

/// What is asked about.
pub(super) struct Inputs<'a, const MESHES: usize> {
    pub meshes: [MeshFrames<'a>; MESHES],
    pub points: Option<PointFrames<'a>>,
}

/// One frame of the inputs. A frame with more points than a batch takes is several moments.
pub(super) struct Moment<const MESHES: usize> {
    /// Its place in its batch.
    pub place: usize,
    /// One for each mesh.
    pub actors: [ActorId; MESHES],
    /// The diagonal of the box around all of them.
    pub span: f64,
    /// The frame of the points, and which of its points.
    pub points: (usize, Range<usize>),
}

impl World {
    /// The settings that every question starts from.
    pub(super) fn settings_to_measure(&self) -> Settings {
        Settings {
            method: Method::Exact,
            contacts: false,
            crossings: false,
            self_collision: false,
            ..self.settings.clone()
        }
    }

    /// Checks all of the inputs. Then it calls `ask` when the actors of a moment are posed, perhaps more than
    /// once, and `answer` once for each moment, in order.
    pub(super) fn run_moments<const MESHES: usize, E: From<Error>>(
        &mut self,
        inputs: Inputs<MESHES>,
        settings: Settings,
        ask: impl FnMut(&mut Actors, Moment<MESHES>) -> Result<()>,
        answer: impl FnMut(&Report, Moment<MESHES>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut actors = self.stand_in_actors()?;
        settings.check(&actors)?;
        let Some(schedule) = Schedule::new(inputs, &mut actors)? else {
            return Ok(());
        };
        let steps = schedule.moments.div_ceil(schedule.places.len()) as u64;
        let mut batches = Batches {
            posed_frames: vec![None; actors.slots.len()],
            schedule,
            ask,
            answer,
        };
        let pace = Pace {
            retests: true,
            ..Pace::default()
        };
        let own_actors = std::mem::replace(&mut self.actors, actors);
        let own_settings = std::mem::replace(&mut self.settings, settings);
        let outcome = self.run(0..steps, pace, &mut batches);
        (self.actors, self.settings) = (own_actors, own_settings);
        outcome
    }

    /// No actors yet, but every model that is to stay on the device.
    fn stand_in_actors(&self) -> Result<Actors> {
        require!(
            self.iter().next().is_none(),
            "a world that measures must have no actors"
        );
        let mut actors = Actors::new();
        for model in self.actors.models.values().chain(&resident_models()) {
            actors.add_model(model);
        }
        Ok(actors)
    }
}

/// Which actors play each moment, and in which frames.
struct Schedule<'a, const MESHES: usize> {
    meshes: Vec<AnimatedMesh<'a>>,
    /// Of the answers.
    shape: Shape,
    points_shape: Shape,
    point_count: usize,
    moments_per_frame: usize,
    moments: usize,
    /// The actors for each moment of a batch.
    places: Vec<[ActorId; MESHES]>,
}

impl<'a, const MESHES: usize> Schedule<'a, MESHES> {
    /// Spawns the actors. `None` if there are no frames.
    fn new(
        Inputs { meshes, points }: Inputs<'a, MESHES>,
        actors: &mut Actors,
    ) -> Result<Option<Self>> {
        let all = points.into_iter().chain(meshes.map(|mesh| mesh.vertices));
        let shapes: Result<Vec<_>> = all.map(|one| Ok((one.name, one.shape()?))).collect();
        let shape = Shape::broadcast(shapes?.into_iter())?;
        let (points_shape, point_count) = match points {
            Some(points) => (points.check("point").and(points.shape())?, points.count),
            None => Default::default(),
        };
        let moments_per_frame = point_count.div_ceil(BATCH_POINTS).max(1);
        let moments = shape.frame_count().saturating_mul(moments_per_frame);
        if moments == 0 {
            return Ok(None);
        }
        let animated: Vec<_> = meshes
            .into_iter()
            .map(AnimatedMesh::new)
            .collect::<Result<_>>()?;

        let triangles: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        let affordable = (BATCH_TRIANGLES / triangles).min(BATCH_POINTS / point_count.max(1));
        // Batches of one size leave the fewest places empty in the last.
        let batch = moments.div_ceil(moments.div_ceil(affordable.clamp(1, BATCH_MOMENTS)));
        let models = Vec::from_iter(animated.iter().map(|mesh| actors.add_model(&mesh.model)));
        let mut spawn = |place: usize| -> Result<[ActorId; MESHES]> {
            let mut cast = [ActorId::from(0); MESHES];
            for (side, actor) in cast.iter_mut().enumerate() {
                *actor = actors.spawn(models[side])?;
                let layers = 1 << place;
                let mask = layers;
                actors.set_layers(*actor, Layers { layers, mask })?;
                actors.set_surface_only(*actor, meshes[side].is_surface_only)?;
            }
            Ok(cast)
        };
        // Any number of point sets can share the one actor of a mesh that stands still.
        let places = match &animated[..] {
            [only] if only.shape.frame_count() == 1 => vec![spawn(0)?; batch],
            _ => (0..batch).map(spawn).collect::<Result<_>>()?,
        };
        Ok(Some(Self {
            meshes: animated,
            shape,
            points_shape,
            point_count,
            moments_per_frame,
            moments,
            places,
        }))
    }

    /// The moments of a batch, each with the frame that each mesh has in it.
    fn batch(&self, step: u64) -> impl Iterator<Item = (Moment<MESHES>, [usize; MESHES])> {
        let indices = step as usize * self.places.len()..self.moments;
        (indices.zip(&self.places).enumerate()).map(|(place, (index, &actors))| {
            let frame_of = |own: &Shape| own.frame_for(index / self.moments_per_frame, &self.shape);
            let frames = std::array::from_fn(|side| frame_of(&self.meshes[side].shape));
            let [mut low, mut high] = [DVec3::INFINITY, DVec3::NEG_INFINITY];
            for (mesh, frame) in self.meshes.iter().zip(frames) {
                let [min, max] = mesh.bounds(frame);
                (low, high) = (low.min(min), high.max(max));
            }
            let first_point = index % self.moments_per_frame * BATCH_POINTS;
            let points = first_point..self.point_count.min(first_point + BATCH_POINTS);
            let moment = Moment {
                place,
                actors,
                span: low.distance(high),
                points: (frame_of(&self.points_shape), points),
            };
            (moment, frames)
        })
    }
}

struct Batches<'a, const MESHES: usize, Ask, Answer> {
    schedule: Schedule<'a, MESHES>,
    /// By each actor's slot, so that a mesh that stands still is posed once.
    posed_frames: Vec<Option<usize>>,
    ask: Ask,
    answer: Answer,
}

impl<const MESHES: usize, E, Ask, Answer> Playback for Batches<'_, MESHES, Ask, Answer>
where
    E: From<Error>,
    Ask: FnMut(&mut Actors, Moment<MESHES>) -> Result<()>,
    Answer: FnMut(&Report, Moment<MESHES>) -> Result<(), E>,
{
    type Error = E;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<(), E> {
        // The last batch may have places to spare, whose actors stay hidden.
        for &actor in self.schedule.places.as_flattened() {
            actors.set_hidden(actor, 0, true)?;
        }
        for (moment, frames) in self.schedule.batch(step) {
            for ((mesh, actor), frame) in self.schedule.meshes.iter().zip(moment.actors).zip(frames)
            {
                actors.set_hidden(actor, 0, false)?;
                if self.posed_frames[actor.slot as usize].replace(frame) != Some(frame) {
                    mesh.pose(actors, actor, frame)?;
                }
            }
            (self.ask)(actors, moment)?;
        }
        Ok(())
    }

    fn receive(&mut self, step: u64, report: Report) -> Result<(), E> {
        if !report.is_complete() {
            let frame =
                step as usize * self.schedule.places.len() / self.schedule.moments_per_frame;
            return Err(E::from(Error::Invalid(format!(
                "the frames from {frame} on got no answer: the device's buffers cannot hold the work"
            ))));
        }
        (self.schedule.batch(step)).try_for_each(|(moment, _)| (self.answer)(&report, moment))
    }
}
