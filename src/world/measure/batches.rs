//! The loop that takes meshes through all their frames.
//!
//! Each frame is a pose for [`World::test_poses`]. Only the frames of points around a mesh that stands
//! still share a pose, so that they share the work on that mesh too.

use std::ops::Range;

use glam::DVec3;

use super::mesh_frames::{AnimatedMesh, MeshFrames};
use super::point_frames::PointFrames;
use super::shape::Shape;
use super::topology::resident_models;
use crate::detect::frame::settings::Settings;
use crate::error::{Error, Result, require};
use crate::limits;
use crate::plan::actor::registry::Actors;
use crate::report::{ActorId, Method, Report};
use crate::world::World;

/// The most moments in a pose, and the most points that they may have together.
const POSE_MOMENTS: usize = 16;
const POSE_POINTS: usize = limits::POINTS / 4;

/// What is asked about.
pub(super) struct Inputs<'a, const MESHES: usize> {
    pub meshes: [MeshFrames<'a>; MESHES],
    pub points: Option<PointFrames<'a>>,
}

/// One frame of the inputs. A frame with more points than a pose takes is several moments.
pub(super) struct Moment<const MESHES: usize> {
    /// Its place in its pose.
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

    /// Checks all of the inputs. Then it calls `ask` when the actors of a moment are posed, and `answer`
    /// with that moment's report, each once and in order.
    pub(super) fn run_moments<const MESHES: usize, E: From<Error>>(
        &mut self,
        inputs: Inputs<MESHES>,
        settings: Settings,
        mut ask: impl FnMut(&mut Actors, Moment<MESHES>) -> Result<()>,
        mut answer: impl FnMut(&Report, Moment<MESHES>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut actors = self.stand_in_actors()?;
        settings.check(&actors)?;
        let Some(schedule) = Schedule::new(inputs, &mut actors)? else {
            return Ok(());
        };
        // So that a mesh that stands still is posed once.
        let mut posed_frames = [None; MESHES];
        let pose = |actors: &mut Actors, pose: usize| {
            for (moment, frames) in schedule.moments_of(pose) {
                for (side, frame) in frames.into_iter().enumerate() {
                    if posed_frames[side].replace(frame) != Some(frame) {
                        schedule.meshes[side].pose(actors, moment.actors[side], frame)?;
                    }
                }
                ask(actors, moment)?;
            }
            Ok(())
        };
        let receive = |pose: usize, report: Report| {
            if !report.is_complete() {
                let frame = pose * schedule.moments_per_pose / schedule.moments_per_frame;
                return Err(E::from(Error::Invalid(format!(
                    "the frames from {frame} on got no answer: the device's buffers cannot hold the work"
                ))));
            }
            (schedule.moments_of(pose)).try_for_each(|(moment, _)| answer(&report, moment))
        };
        let poses = schedule.moments.div_ceil(schedule.moments_per_pose);
        let own_actors = std::mem::replace(&mut self.actors, actors);
        let own_settings = std::mem::replace(&mut self.settings, settings);
        let outcome = self.test_poses(poses, pose, receive);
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

/// Which frame each mesh has in each moment.
struct Schedule<'a, const MESHES: usize> {
    meshes: Vec<AnimatedMesh<'a>>,
    /// Of the answers.
    shape: Shape,
    points_shape: Shape,
    point_count: usize,
    moments_per_frame: usize,
    moments: usize,
    moments_per_pose: usize,
    /// One for each mesh.
    actors: [ActorId; MESHES],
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
        let moments_per_frame = point_count.div_ceil(POSE_POINTS).max(1);
        let moments = shape.frame_count().saturating_mul(moments_per_frame);
        if moments == 0 {
            return Ok(None);
        }
        let animated: Vec<_> = meshes
            .into_iter()
            .map(AnimatedMesh::new)
            .collect::<Result<_>>()?;

        let mut ids = [ActorId::from(0); MESHES];
        for (side, id) in ids.iter_mut().enumerate() {
            let model = actors.add_model(&animated[side].model);
            *id = actors.spawn(model)?;
            actors.set_surface_only(*id, meshes[side].is_surface_only)?;
        }
        let moments_per_pose = match &animated[..] {
            [only] if only.shape.frame_count() == 1 => {
                (POSE_POINTS / point_count.max(1)).clamp(1, POSE_MOMENTS)
            }
            _ => 1,
        };
        Ok(Some(Self {
            meshes: animated,
            shape,
            points_shape,
            point_count,
            moments_per_frame,
            moments,
            moments_per_pose,
            actors: ids,
        }))
    }

    /// The moments of a pose, each with the frame that each mesh has in it.
    fn moments_of(&self, pose: usize) -> impl Iterator<Item = (Moment<MESHES>, [usize; MESHES])> {
        let indices = pose * self.moments_per_pose..self.moments;
        (0..self.moments_per_pose)
            .zip(indices)
            .map(|(place, index)| {
                let frame_of =
                    |own: &Shape| own.frame_for(index / self.moments_per_frame, &self.shape);
                let frames = std::array::from_fn(|side| frame_of(&self.meshes[side].shape));
                let [mut low, mut high] = [DVec3::INFINITY, DVec3::NEG_INFINITY];
                for (mesh, frame) in self.meshes.iter().zip(frames) {
                    let [min, max] = mesh.bounds(frame);
                    (low, high) = (low.min(min), high.max(max));
                }
                let first_point = index % self.moments_per_frame * POSE_POINTS;
                let points = first_point..self.point_count.min(first_point + POSE_POINTS);
                let moment = Moment {
                    place,
                    actors: self.actors,
                    span: low.distance(high),
                    points: (frame_of(&self.points_shape), points),
                };
                (moment, frames)
            })
    }
}
