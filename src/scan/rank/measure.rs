//! Measures a clash in one frame: its penetration depth, and the cameras to judge its visibility from.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DVec3, Vec3A};

use super::penetration::{TriangleSet, depth};
use super::visibility::{VisibilityBatch, directions_around};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::report::Crossing;
use crate::scan::cpu_skinning::{PosedScene, SkinnedActor, gap_squared};
use crate::scan::filter::subject::Subject;
use crate::scan::filter::{CrossingFilter, length};
use crate::scan::options::game_camera::ResolvedViewer;
use crate::world::World;

/// Of the pairs of connected pieces in a clash, only this many are measured: those with the longest curves.
const MOST_PAIRS: usize = 3;
/// Distance samples for each pair: within one actor, and between two, whose pieces are far larger.
const MOST_SAMPLES: [usize; 2] = [48, 200];
/// A search starts from about this many of the triangles that cross.
const SEEDS: usize = 3;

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

    /// How far the two sides of a curve have gone into each other.
    pub fn depth(&mut self, subject: Subject, curve: &[Crossing]) -> Result<f32> {
        self.pose(subject.actors)?;
        let mut by_pieces = BTreeMap::<_, (f64, Vec<_>)>::new();
        for crossing in curve {
            let piece = |side: usize| {
                (self.filter.parts(subject.actors[side])).piece_of(crossing.triangles[side])
            };
            let (size, crossings) = by_pieces.entry([piece(0), piece(1)]).or_default();
            *size += length(crossing);
            crossings.push(crossing);
        }
        let mut pairs = Vec::from_iter(by_pieces.into_values());
        pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
        let most_samples = MOST_SAMPLES[usize::from(subject.parts.is_none())];
        let deepen = |known, (_, curve): &(f64, Vec<&Crossing>)| {
            let sets = [0, 1].map(|side| self.triangle_set(subject, curve, side));
            depth(&sets, known, most_samples)
        };
        Ok(pairs.iter().take(MOST_PAIRS).fold(0.0, deepen))
    }

    /// The same for two actors of which one lies inside the other.
    pub fn depth_inside(&mut self, subject: Subject) -> Result<f32> {
        self.pose(subject.actors)?;
        let sets = subject.actors.map(|actor| {
            let clusters = self.skinned_actors[&actor]
                .clusters_in(|_| true)
                .into_iter();
            let clusters = clusters.map(|cluster| cluster.triangles().map(|(_, corners)| corners));
            TriangleSet::new(clusters, Vec::new(), true)
        });
        Ok(depth(&sets, 0.0, MOST_SAMPLES[1]))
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

    /// One side of a curve between two connected pieces: the piece or, within one actor, its share of the part.
    fn triangle_set(&self, subject: Subject, curve: &[&Crossing], side: usize) -> TriangleSet {
        let actor = subject.actors[side];
        let (skinned, parts) = (&self.skinned_actors[&actor], self.filter.parts(actor));
        let part = subject.parts.map(|parts| parts[side]);
        let [own, facing] = [side, 1 - side].map(|side| curve[0].triangles[side]);
        let (piece, mesh_material) = (parts.piece_of(own), parts.mesh_material_of(own));
        // An outfit may be sewn to the skin, on the same bone. Only the material tells them apart then.
        let is_sewn = subject.parts.is_some_and(|[a, b]| a == b) && parts.piece_of(facing) == piece;
        let is_own = |triangle| {
            parts.piece_of(triangle) == piece
                && part.is_none_or(|part| parts.holds(part, triangle))
                && (!is_sewn || parts.mesh_material_of(triangle) == mesh_material)
        };
        let joints = &skinned.model.data.surface.joints;
        let may_be_own = |node: &BvhNode| {
            let mut moving = (node.joint_boxes.iter()).map(|one| joints[one.joint as usize].node);
            node.mesh as usize == mesh_material.0
                && part.is_none_or(|part| moving.any(|node| parts.part_of(node) == part))
        };
        // Of a level, only what is near the other actor matters.
        let other = self.skinned_actors[&subject.actors[1 - side]].bounds;
        let reach = other.half_size().length_squared();
        let clusters =
            skinned.clusters_under(may_be_own, |bounds| gap_squared(bounds, other) <= reach);

        let seeds = curve.iter().step_by(curve.len().div_ceil(SEEDS));
        let seeds = seeds.map(|crossing| skinned.triangle(crossing.triangles[side]));
        let clusters = clusters.iter().map(|cluster| {
            (cluster.triangles()).filter_map(|(index, corners)| is_own(index).then_some(corners))
        });
        let has_inside = !self.posed.scene.actors[actor].surface_only;
        TriangleSet::new(clusters, seeds.collect(), has_inside)
    }
}
