//! The actors of a frame in which clashes are looked at.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DVec3, Vec3A};

use crate::Actors;
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scene::Spawned;
use crate::sight::skinned::{SkinnedActor, gap_squared};

/// An actor that is scaled flat, or that a clip blows up, counts as at least this share of its box high.
const LEAST_HEIGHT: f32 = 0.05;

/// The actors of one frame, each posed once for all the clashes that are measured in it.
pub struct Figures<'a> {
    pub(super) filter: &'a CrossingFilter,
    /// Skinned vertices are relative to it, so that f32 lasts far from the world's origin. It lies on any floor.
    pub origin: DVec3,
    pub(super) skinned: BTreeMap<usize, SkinnedActor<'a>>,
    pub(super) is_surface_only: BTreeMap<usize, bool>,
}

impl<'a> Figures<'a> {
    /// The clashes must be those of one actor, or of it and its neighbours.
    pub fn new(
        filter: &'a CrossingFilter,
        (actors, spawned): (&mut Actors, &Spawned),
        subject: Subject,
    ) -> Result<Self> {
        let position = actors.placed(spawned.ids[subject.actors[0]])?.position;
        let floor = filter.options.floor.filter(|_| subject.is_floor);
        let mut figures = Self {
            filter,
            origin: position.with_y(floor.unwrap_or(position.y)),
            skinned: BTreeMap::new(),
            is_surface_only: BTreeMap::new(),
        };
        figures.add((actors, spawned), subject.actors)?;
        Ok(figures)
    }

    /// Takes in the actors of these indices, as they are posed now.
    pub fn add(
        &mut self,
        (actors, spawned): (&mut Actors, &Spawned),
        indices: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        for index in indices {
            if let Entry::Vacant(place) = self.skinned.entry(index) {
                let (id, faces) = (spawned.ids[index], &self.filter.parts(index).faces);
                place.insert(SkinnedActor::new(actors, id, faces, self.origin)?);
                (self.is_surface_only).insert(index, actors.get(id)?.surface_only);
            }
        }
        Ok(())
    }

    /// Takes in the actors whose boxes meet a region, and gives their indices.
    pub fn add_within(
        &mut self,
        (actors, spawned): (&mut Actors, &Spawned),
        region: Aabb,
    ) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for (index, &id) in spawned.ids.iter().enumerate() {
            if let Some(corners) = actors.bounds(id)? {
                let bounds = Aabb::around(corners.map(|corner| self.relative(corner.into())));
                found.extend((gap_squared(bounds, region) == 0.0).then_some(index));
            }
        }
        self.add((actors, spawned), found.iter().copied())?;
        Ok(found)
    }

    /// These must have been taken in. One that is named twice in a row comes once.
    pub fn actors(&self, indices: &[usize]) -> Vec<&SkinnedActor<'a>> {
        let distinct = indices.chunk_by(usize::eq).map(|same| same[0]);
        distinct.map(|index| &self.skinned[&index]).collect()
    }

    pub fn relative(&self, point: DVec3) -> Vec3A {
        (point - self.origin).as_vec3a()
    }

    /// The height of the character that a clash is judged against: not a prop's, and not a level's.
    pub(super) fn height(&self, subject: Subject) -> f32 {
        let [one, other] = subject.actors.map(|actor| {
            let parts = self.filter.parts(actor);
            let is_rigid = !parts.model.data.surface.is_skinned();
            let skinned = &self.skinned[&actor];
            let least = LEAST_HEIGHT * 2.0 * skinned.bounds.half_size().max_element();
            (is_rigid, (parts.height() * skinned.scale).max(least))
        });
        let (_, height) = if one < other { one } else { other };
        height.max(f32::MIN_POSITIVE)
    }

    /// The corners near a point of a sunk part and of those that join it, such as a foot with its toes and its shin.
    pub fn limb_near(&self, subject: Subject, point: DVec3, radius: f64) -> Vec<Vec3A> {
        let ([actor, _], [sunk, _]) = (subject.actors, subject.parts.unwrap_or_default());
        let (parts, centre) = (self.filter.parts(actor), self.relative(point));
        let is_near = |bounds| gap_squared(bounds, Aabb::around([centre])) < radius.powi(2) as f32;
        let clusters = self.skinned[&actor].clusters_in(is_near).into_iter();
        let own = clusters
            .flat_map(|cluster| cluster.triangles())
            .filter(|&(triangle, _)| {
                let part =
                    parts.part_of(parts.node_of(parts.model.triangles()[triangle as usize][0]));
                parts.are_joined([part.min(sunk), part.max(sunk)])
            });
        let corners = own.flat_map(|(_, corners)| corners);
        corners
            .filter(|&corner| is_near(Aabb::around([corner])))
            .collect()
    }
}
