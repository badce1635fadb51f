//! A clash in one frame, as something to look at: its wrong surface, and points along its curve.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3A};

use super::cells::Segment;
use super::figures::Figures;
use super::wrong_surface::{Facet, Sheet, total_area};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::model::part::BuriedSide;
use crate::report::Crossing;
use crate::scan::filter::length;
use crate::scan::filter::subject::Subject;
use crate::scan::findings::Kind;
use crate::sight::skinned::{area_of, centre_of, gap_squared};

/// Along a curve.
const POINTS: usize = 32;
/// The curve of two neighbours may be only the fringe of a crease, which is no fault. So their wrong surface counts
/// no further from it than this share of its length.
const FRINGE: f32 = 0.25;
/// Of the pairs of pieces that cross between two actors, only this many count: those with the longest curves.
const MOST_PIECE_PAIRS: usize = 4;

/// Its coordinates are those of its [`Figures`].
pub struct Fault {
    /// Never `Rest`, which takes a comparison.
    pub kind: Kind,
    pub facets: Vec<Facet>,
    /// Those where neither surface is cut out.
    pub points: Vec<Vec3A>,
    /// How many points there are in all.
    pub point_count: usize,
    /// That of its character.
    pub height: f32,
    /// A point of it, near its middle.
    pub place: Option<DVec3>,
}

impl Fault {
    pub fn area(&self) -> f32 {
        total_area(&self.facets)
    }

    /// All that a view of it must take in.
    pub fn outline(&self) -> impl Iterator<Item = Vec3A> {
        let corners = self.facets.iter().flat_map(|facet| facet.corners);
        corners.chain(self.points.iter().copied())
    }
}

impl Figures<'_> {
    /// Two actors that only touch between two frames have nothing but a point.
    pub fn touch(&self, subject: Subject, point: DVec3) -> Fault {
        Fault {
            kind: Kind::Through,
            facets: Vec::new(),
            points: vec![self.relative(point)],
            point_count: 1,
            height: self.height(subject),
            place: Some(point),
        }
    }

    /// The curve has its sides in the subject's order.
    pub fn fault(&self, subject: Subject, curve: &[Crossing]) -> Result<Fault> {
        let (height, kind) = (self.height(subject), self.filter.kind_of(subject, curve));
        let facets = match (kind, subject.parts) {
            (Kind::Floor, Some([part, _])) => {
                let has = |triangle| self.filter.parts(subject.actors[0]).holds(part, triangle);
                (self.sheet(subject, 0, curve, &has)).below_floor(height)
            }
            (Kind::Outfit, _) => self.skin_out_of_cloth(subject, curve, height),
            (_, Some(parts)) => self.parts_past_each_other(subject, parts, curve, height)?,
            (_, None) => self.pieces_past_each_other(subject, curve, height),
        };
        let along = Vec::from_iter(
            points_along(curve).map(|(point, crossing)| (self.relative(point), crossing)),
        );
        let shows = |&&(point, crossing): &&(Vec3A, &Crossing)| {
            let sides = subject.actors.iter().zip(crossing.triangles);
            (sides.into_iter())
                .all(|(actor, triangle)| self.skinned[actor].shows_at(triangle, point))
        };
        let of_facets = (facets.iter()).map(|one| (centre_of(one.corners), area_of(one.corners)));
        let of_curve = along.iter().map(|&(point, _)| (point, 1.0));
        let place = most_central(of_facets).or_else(|| most_central(of_curve));
        Ok(Fault {
            kind,
            facets,
            points: along
                .iter()
                .filter(shows)
                .map(|&(point, _)| point)
                .collect(),
            point_count: along.len(),
            height,
            place: place.map(|place| self.origin + place.as_dvec3()),
        })
    }

    fn segment(&self, crossing: &Crossing) -> Segment {
        crossing.ends.map(|end| self.relative(end.into()))
    }

    fn sheet<'b>(
        &'b self,
        subject: Subject,
        side: usize,
        curve: impl IntoIterator<Item = &'b Crossing>,
        has: &'b dyn Fn(u32) -> bool,
    ) -> Sheet<'b> {
        let mut crossed = BTreeMap::<_, Vec<_>>::new();
        for crossing in curve {
            (crossed.entry(crossing.triangles[side]).or_default()).push(self.segment(crossing));
        }
        Sheet {
            actor: &self.skinned[&subject.actors[side]],
            has,
            part: None,
            crossed,
        }
    }

    /// A hole is taken whole, though it may span several parts.
    fn skin_out_of_cloth(&self, subject: Subject, curve: &[Crossing], height: f32) -> Vec<Facet> {
        let (actor, mut skin) = (subject.actors[0], self.sheet(subject, 0, [], &|_| true));
        for crossing in curve {
            if let Some(side) = self.filter.skin_side(actor, crossing.triangles) {
                let segments = skin.crossed.entry(crossing.triangles[side]).or_default();
                segments.push(self.segment(crossing));
            }
        }
        skin.out_of_cloth(self.filter.outfits(actor), height)
    }

    /// Layer by layer, as the depth is measured.
    fn parts_past_each_other(
        &self,
        subject: Subject,
        parts: [usize; 2],
        curve: &[Crossing],
        height: f32,
    ) -> Result<Vec<Facet>> {
        let (faces, mut facets) = (&self.filter.parts(subject.actors[0]).faces, Vec::new());
        for pair in self.filter.pairs_along(subject.actors[0], parts, curve)? {
            let has = (pair.parts.each_ref()).map(|part| |triangle| faces.is_in(triangle, part));
            let own =
                (curve.iter()).filter(|one| (0..2).all(|side| has[side](one.triangles[side])));
            let sheets = [0, 1].map(|side| Sheet {
                part: Some(&pair.parts[side]),
                ..self.sheet(subject, side, own.clone(), &has[side])
            });
            for side in 0..2 {
                // Of the two sides of a sheet, a viewer takes the smaller to be the wrong one.
                let buried = match pair.buried_sides[side] {
                    solid @ (BuriedSide::Inside | BuriedSide::InsideLining) => solid,
                    _ => BuriedSide::Nearer,
                };
                facets.extend(sheets[side].past(&sheets[1 - side], buried, height));
            }
        }
        if self.filter.parts(subject.actors[0]).are_neighbours(parts) {
            let ends = curve.iter().flat_map(|crossing| self.segment(crossing));
            let reach = FRINGE * curve.iter().map(length).sum::<f64>() as f32;
            let own = Aabb::around(ends).widened(Vec3A::splat(reach));
            facets.retain(|one| gap_squared(own, Aabb::around([centre_of(one.corners)])) == 0.0);
        }
        Ok(facets)
    }

    /// Piece by piece, since the nearest face of a whole actor may be one that lies within it.
    fn pieces_past_each_other(
        &self,
        subject: Subject,
        curve: &[Crossing],
        height: f32,
    ) -> Vec<Facet> {
        let parts = subject.actors.map(|actor| self.filter.parts(actor));
        // Of faces that are doubled, only the walls tell a side.
        let piece_of = |side: usize, triangle| {
            let is_wall = parts[side].faces.wall(triangle).is_some();
            (parts[side].piece_of(triangle), is_wall)
        };
        let mut by_pieces = BTreeMap::<_, (f64, Vec<_>)>::new();
        for crossing in curve {
            let pieces = [0, 1].map(|side| piece_of(side, crossing.triangles[side]));
            let (size, own) = by_pieces.entry(pieces).or_default();
            *size += length(crossing);
            own.push(crossing);
        }
        let mut by_size = Vec::from_iter(by_pieces);
        by_size.sort_by(|(_, one), (_, other)| other.0.total_cmp(&one.0));
        let mut facets = Vec::new();
        for (pieces, (_, own)) in by_size.into_iter().take(MOST_PIECE_PAIRS) {
            let has = [0, 1].map(|side| move |triangle| piece_of(side, triangle) == pieces[side]);
            let sheets = [0, 1].map(|side| self.sheet(subject, side, own.clone(), &has[side]));
            for (side, other) in [(0, 1), (1, 0)] {
                let buried = match pieces[other] {
                    _ if self.is_surface_only[&subject.actors[other]] => BuriedSide::Behind,
                    (_, true) => BuriedSide::Inside,
                    (_, false) => BuriedSide::Nearer,
                };
                facets.extend(sheets[side].past(&sheets[other], buried, height));
            }
        }
        facets
    }
}

/// Points that are evenly spread along a curve, each with its crossing.
fn points_along(curve: &[Crossing]) -> impl Iterator<Item = (DVec3, &Crossing)> {
    let step = curve.iter().map(length).sum::<f64>() / POINTS as f64;
    let (mut points, mut ahead) = (Vec::new(), step / 2.0);
    for crossing in curve {
        let ([from, to], own) = (crossing.ends.map(DVec3::from), length(crossing));
        while ahead < own && points.len() < POINTS {
            points.push((from.lerp(to, ahead / own), crossing));
            ahead += step;
        }
        ahead -= own;
    }
    if points.is_empty() {
        points.extend(curve.first().map(|first| (first.ends[0].into(), first)));
    }
    points.into_iter()
}

/// Of some points with weights, the one that is nearest to their mean.
fn most_central(points: impl Iterator<Item = (Vec3A, f32)> + Clone) -> Option<Vec3A> {
    let sum = points.clone().map(|(point, weight)| weight * point);
    let mean = sum.sum::<Vec3A>() / points.clone().map(|(_, weight)| weight).sum::<f32>();
    let points = points.map(|(point, _)| point);
    points.min_by(|one, other| one.distance(mean).total_cmp(&other.distance(mean)))
}
