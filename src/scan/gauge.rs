//! Measures a subject in one frame: how deep it goes, and from where to look at it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DVec3, Vec3A};

use super::depth::{Patch, depth};
use super::figure::{Figure, Stage, gap_squared};
use super::runs::Subject;
use super::sieve::{Sieve, length};
use super::viewer::Eye;
use super::visibility::{Survey, directions_around};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::report::Crossing;
use crate::world::World;

/// Of the pairs of connected pieces in a clash, only this many are sounded: those with the longest curves.
const MOST_PAIRS: usize = 3;
/// Soundings for each pair: within one actor, and between two, whose patches are far larger.
const SOUNDINGS: [usize; 2] = [48, 200];
/// A search starts from about this many of the triangles that cross.
const SEEDS: usize = 3;

/// The actors of one frame, each posed once for all the clashes that are measured in it.
pub struct Gauge<'a, 'scene> {
    stage: &'a mut Stage<'scene>,
    sieve: &'a Sieve,
    /// Figures are relative to it, so that f32 lasts far from the world's origin.
    origin: DVec3,
    figures: BTreeMap<usize, Figure>,
}

impl<'a, 'scene> Gauge<'a, 'scene> {
    /// The clashes must be those of one actor, or of it and its neighbours.
    pub fn new(
        stage: &'a mut Stage<'scene>,
        sieve: &'a Sieve,
        seconds: f64,
        actor: usize,
    ) -> Result<Self> {
        stage.set_time(seconds)?;
        Ok(Self {
            origin: stage.placed(actor)?.position,
            stage,
            sieve,
            figures: BTreeMap::new(),
        })
    }

    /// The height of the character that a clash is judged against: not a prop's, and not a level's.
    pub fn height(&mut self, subject: Subject) -> Result<f32> {
        self.pose(subject.actors)?;
        let [one, other] = subject.actors.map(|actor| {
            let figure = &self.figures[&actor];
            let is_rigid = !figure.model.data.surface.is_skinned();
            (is_rigid, self.sieve.parts(actor).height() * figure.scale)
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
                (self.sieve.parts(subject.actors[side])).piece_of(crossing.triangles[side])
            };
            let (size, crossings) = by_pieces.entry([piece(0), piece(1)]).or_default();
            *size += length(crossing);
            crossings.push(crossing);
        }
        let mut pairs = Vec::from_iter(by_pieces.into_values());
        pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
        let soundings = SOUNDINGS[usize::from(subject.parts.is_none())];
        let deepen = |known, (_, curve): &(f64, Vec<&Crossing>)| {
            let patches = [0, 1].map(|side| self.patch(subject, curve, side));
            depth(&patches, known, soundings)
        };
        Ok(pairs.iter().take(MOST_PAIRS).fold(0.0, deepen))
    }

    /// The same for two actors of which one lies inside the other.
    pub fn depth_inside(&mut self, subject: Subject) -> Result<f32> {
        self.pose(subject.actors)?;
        let patches = subject.actors.map(|actor| {
            let shards = self.figures[&actor].shards_in(|_| true).into_iter();
            let clusters = shards.map(|shard| shard.triangles().map(|(_, corners)| corners));
            Patch::new(clusters, Vec::new(), true)
        });
        Ok(depth(&patches, 0.0, SOUNDINGS[1]))
    }

    /// Adds a clash at these points to a survey. From all around only its own actors can hide it,
    /// and from a game's camera any actor can.
    pub fn survey(
        &mut self,
        (world, survey): (&mut World, &mut Survey),
        subject: Subject,
        points: &[DVec3],
        eye: Option<Eye>,
    ) -> Result<()> {
        let height = self.height(subject)?;
        let framed = (points.iter()).filter(|&&point| eye.is_none_or(|eye| eye.frames(point)));
        let framed = Vec::from_iter(framed.map(|&point| self.relative(point)));
        let place = Aabb::around(framed.iter().copied());
        let mut cast = Vec::from(subject.actors);
        let eyes = match eye {
            _ if framed.is_empty() => Vec::new(),
            Some(eye) => {
                let position = eye.position(self.stage)?;
                let position = self.relative(position);
                cast = self.actors_in(place.including(position))?;
                vec![position]
            }
            None => {
                let size = |actor| 2.0 * self.figures[&actor].bounds.half_size().length();
                let distance = size(cast[0]).min(size(cast[1])).max(1.5 * height);
                let directions = directions_around(subject.is_floor);
                Vec::from_iter(directions.map(|direction| place.centre() + distance * direction))
            }
        };
        cast.dedup();
        self.pose(cast.iter().copied())?;
        let figures = Vec::from_iter(cast.iter().map(|actor| &self.figures[actor]));
        survey.add(world, &figures, &eyes, (&framed, points.len()), height)
    }

    fn relative(&self, point: DVec3) -> Vec3A {
        (point - self.origin).as_vec3a()
    }

    fn pose(&mut self, actors: impl IntoIterator<Item = usize>) -> Result<()> {
        for actor in actors {
            if let Entry::Vacant(place) = self.figures.entry(actor) {
                place.insert(self.stage.figure(actor, self.origin)?);
            }
        }
        Ok(())
    }

    fn actors_in(&mut self, region: Aabb) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for actor in 0..self.stage.scene.actors.len() {
            if let Some(corners) = self.stage.bounds(actor)? {
                let bounds = Aabb::around(corners.map(|corner| self.relative(corner)));
                found.extend((gap_squared(bounds, region) == 0.0).then_some(actor));
            }
        }
        Ok(found)
    }

    /// One side of a curve between two connected pieces: the piece or, within one actor, its share of the part.
    fn patch(&self, subject: Subject, curve: &[&Crossing], side: usize) -> Patch {
        let actor = subject.actors[side];
        let (figure, parts) = (&self.figures[&actor], self.sieve.parts(actor));
        let part = subject.parts.map(|parts| parts[side]);
        let [own, facing] = [side, 1 - side].map(|side| curve[0].triangles[side]);
        let (piece, cloth) = (parts.piece_of(own), self.sieve.cloth_of(actor, own));
        // An outfit may be sewn to the skin, on the same bone. Only the material tells them apart then.
        let is_sewn = subject.parts.is_some_and(|[a, b]| a == b) && parts.piece_of(facing) == piece;
        let is_own = |triangle| {
            parts.piece_of(triangle) == piece
                && part.is_none_or(|part| parts.holds(part, triangle))
                && (!is_sewn || self.sieve.cloth_of(actor, triangle) == cloth)
        };
        let joints = &figure.model.data.surface.joints;
        let may_be_own = |node: &BvhNode| {
            let mut moving = (node.joint_boxes.iter()).map(|one| joints[one.joint as usize].node);
            node.mesh as usize == cloth.0
                && part.is_none_or(|part| moving.any(|node| parts.part_of(node) == part))
        };
        // Of a level, only what is near the other actor matters.
        let other = self.figures[&subject.actors[1 - side]].bounds;
        let reach = other.half_size().length_squared();
        let shards = figure.shards_of(may_be_own, |bounds| gap_squared(bounds, other) <= reach);

        let seeds = curve.iter().step_by(curve.len().div_ceil(SEEDS));
        let seeds = seeds.map(|crossing| figure.triangle(crossing.triangles[side]));
        let clusters = shards.iter().map(|shard| {
            (shard.triangles()).filter_map(|(index, corners)| is_own(index).then_some(corners))
        });
        let has_inside = !self.stage.scene.actors[actor].surface_only;
        Patch::new(clusters, seeds.collect(), has_inside)
    }
}
