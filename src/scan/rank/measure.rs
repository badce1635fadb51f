//! Measures a clash in one frame: the height of its character, and the cameras to judge its visibility from.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DVec3, Vec3A};

use super::visibility::{VisibilityBatch, directions_around};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::scan::cpu_skinning::{PosedScene, SkinnedActor, gap_squared};
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scan::options::game_camera::ResolvedViewer;
use crate::world::World;

/// The actors of one frame, each posed once for all the clashes that are measured in it.
pub struct Measurer<'a, 'scene> {
    posed: &'a mut PosedScene<'scene>,
    filter: &'a CrossingFilter,
    /// Skinned vertices are relative to it, so that f32 lasts far from the world's origin.
    origin: DVec3,
    skinned_actors: BTreeMap<usize, SkinnedActor>,
}

impl<'a, 'scene> Measurer<'a, 'scene> {
    /// The clashes must be those of one actor, or of it and its neighbours.
    pub fn new(
        posed: &'a mut PosedScene<'scene>,
        filter: &'a CrossingFilter,
        seconds: f64,
        actor: usize,
    ) -> Result<Self> {
        posed.set_time(seconds)?;
        Ok(Self {
            origin: posed.placed(actor)?.position,
            posed,
            filter,
            skinned_actors: BTreeMap::new(),
        })
    }

    /// The height of the character that a clash is judged against: not a prop's, and not a level's.
    pub fn height(&mut self, subject: Subject) -> Result<f32> {
        self.pose(subject.actors)?;
        let [one, other] = subject.actors.map(|actor| {
            let skinned = &self.skinned_actors[&actor];
            let is_rigid = !skinned.model.data.surface.is_skinned();
            (is_rigid, self.filter.parts(actor).height() * skinned.scale)
        });
        let (_, height) = if one < other { one } else { other };
        Ok(height.max(f32::MIN_POSITIVE))
    }

    /// Adds a clash at these points to a batch. From all around only its own actors can hide it,
    /// and from a game's camera any actor can.
    pub fn queue_visibility(
        &mut self,
        (world, batch): (&mut World, &mut VisibilityBatch),
        subject: Subject,
        points: &[DVec3],
        eye: Option<ResolvedViewer>,
    ) -> Result<()> {
        let height = self.height(subject)?;
        let framed = (points.iter()).filter(|&&point| eye.is_none_or(|eye| eye.frames(point)));
        let framed = Vec::from_iter(framed.map(|&point| self.relative(point)));
        let place = Aabb::around(framed.iter().copied());
        let mut occluders = Vec::from(subject.actors);
        let eyes = match eye {
            _ if framed.is_empty() => Vec::new(),
            Some(eye) => {
                let position = eye.position(self.posed)?;
                let position = self.relative(position);
                occluders = self.actors_in(place.including(position))?;
                vec![position]
            }
            None => {
                let size = |actor| 2.0 * self.skinned_actors[&actor].bounds.half_size().length();
                let distance = size(occluders[0]).min(size(occluders[1])).max(1.5 * height);
                let directions = directions_around(subject.is_floor);
                Vec::from_iter(directions.map(|direction| place.centre() + distance * direction))
            }
        };
        occluders.dedup();
        self.pose(occluders.iter().copied())?;
        let skinned_actors =
            Vec::from_iter(occluders.iter().map(|actor| &self.skinned_actors[actor]));
        batch.add(
            world,
            &skinned_actors,
            &eyes,
            (&framed, points.len()),
            height,
        )
    }

    fn relative(&self, point: DVec3) -> Vec3A {
        (point - self.origin).as_vec3a()
    }

    fn pose(&mut self, actors: impl IntoIterator<Item = usize>) -> Result<()> {
        for actor in actors {
            if let Entry::Vacant(place) = self.skinned_actors.entry(actor) {
                place.insert(self.posed.skinned(actor, self.origin)?);
            }
        }
        Ok(())
    }

    fn actors_in(&mut self, region: Aabb) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for actor in 0..self.posed.scene.actors.len() {
            if let Some(corners) = self.posed.bounds(actor)? {
                let bounds = Aabb::around(corners.map(|corner| self.relative(corner)));
                found.extend((gap_squared(bounds, region) == 0.0).then_some(actor));
            }
        }
        Ok(found)
    }
}
