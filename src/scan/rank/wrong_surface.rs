//! The surface that a clash has put on the wrong side: it has come out where it should be covered, or sunk where it should show.
//!
//! It is found by a flood fill from the curve of crossing, so the work follows the clash's size and not the model's.

use std::collections::BTreeMap;

use glam::Vec3A;
use rustc_hash::FxHashSet;

use super::cells::{Segment, cells, fan};
use crate::Part;
use crate::model::aabb::Aabb;
use crate::model::part::BuriedSide;
use crate::scan::filter::outfits::{Dress, Outfits};
use crate::sight::casts::{Layer, MOST_POKE, SunkCloth, sunk_cloth};
use crate::sight::skinned::{SkinnedActor, Triangle, area_of};

/// Lengths here are shares of the height. One point speaks for a cell of this size.
const CELL: f32 = 0.04;
/// Nothing counts that has passed an open surface by more than this.
const MOST_PASSED: f32 = 0.2;
/// Where the way to a face is less square to it than this cosine, a point lies past its rim.
const SQUARELY: f32 = 0.5;

/// A piece of wrong surface.
#[derive(Clone, Copy)]
pub struct Facet {
    /// The one of its model that it is a piece of.
    pub triangle: u32,
    pub corners: Triangle,
    /// How far it lies behind the surface that it has passed. It is 0 if it has come out.
    pub sunk: f32,
}

/// One side of a clash.
pub struct Sheet<'a> {
    pub actor: &'a SkinnedActor<'a>,
    /// Whether a triangle belongs to it.
    pub has: &'a dyn Fn(u32) -> bool,
    /// It holds them all, which speeds a search.
    pub part: Option<&'a Part>,
    /// The triangles that the other side crosses, each with its segments.
    pub crossed: BTreeMap<u32, Vec<Segment>>,
}

pub fn total_area(facets: &[Facet]) -> f32 {
    facets.iter().map(|facet| area_of(facet.corners)).sum()
}

impl Sheet<'_> {
    /// What has sunk below height zero.
    pub fn below_floor(&self, height: f32) -> Vec<Facet> {
        let mut region = self.actor.bounds;
        region.max.y = 0.0;
        self.flood((region, f32::MAX), height, |_, point, _| {
            (point.y < 0.0).then_some(0.0)
        })
    }

    /// The skin that was dressed at rest, and now has cloth within it.
    pub fn out_of_cloth(&self, outfits: &Outfits, height: f32) -> Vec<Facet> {
        let layer_of = |triangle| self.actor.faces.mesh_material_of(triangle);
        self.flood(
            (self.actor.bounds, f32::MAX),
            height,
            |triangle, point, outward| {
                let skin = layer_of(triangle);
                let role = |_, other| match layer_of(other) {
                    own if own == skin => Layer::Skin,
                    other if outfits.lies_over(other, skin) => Layer::Cloth,
                    _ => Layer::Other,
                };
                let cloth = || {
                    sunk_cloth(
                        &[self.actor],
                        (point, outward),
                        (MOST_POKE * height, true),
                        role,
                    )
                };
                (outfits.dress_of(triangle) > Dress::Bare && cloth() != SunkCloth::Nowhere)
                    .then_some(0.0)
            },
        )
    }

    /// What lies on the wrong side of another's faces.
    pub fn past(&self, other: &Sheet, side: BuriedSide, height: f32) -> Vec<Facet> {
        let Some(&first) = other.crossed.keys().next() else {
            return Vec::new();
        };
        let on_side = |sign: f32, (region, reach): (Aabb, f32), most_area: f32| {
            let mut hint = first;
            self.flood((region, most_area), height, |_, point, _| {
                let nearest = other.actor.nearest((point, hint), other.part, other.has);
                hint = nearest.triangle;
                (sign * nearest.squareness > SQUARELY && nearest.distance < reach)
                    .then_some(nearest.distance)
            })
        };
        // The back of a flared cuff faces all the world, so what is inside must also lie in its box.
        let (bounds, reach) = (other.bounds(), MOST_PASSED * height);
        let [within, near] = [
            (bounds, f32::MAX),
            (bounds.widened(Vec3A::splat(reach)), reach),
        ];
        match side {
            BuriedSide::Inside => on_side(-1.0, within, f32::MAX),
            BuriedSide::InsideLining => on_side(1.0, within, f32::MAX),
            BuriedSide::Behind => on_side(-1.0, near, f32::MAX),
            BuriedSide::InFront | BuriedSide::Nearer => {
                let behind = on_side(-1.0, near, f32::MAX);
                let in_front = on_side(1.0, near, total_area(&behind));
                match total_area(&in_front) < total_area(&behind) {
                    true => in_front,
                    false => behind,
                }
            }
        }
    }

    fn bounds(&self) -> Aabb {
        let Some(part) = self.part else {
            return self.actor.bounds;
        };
        let mut bounds = Aabb::EMPTY;
        (self.actor).descend(Some(part), &|_| true, &mut |cluster| {
            bounds = bounds.union(cluster.bounds)
        });
        bounds
    }

    /// Spreads from the crossed triangles for as long as `sunk_at` finds something wrong. That is given a triangle,
    /// a point of it and its normal. It stays within a region, and stops once it has an area.
    fn flood(
        &self,
        (region, mut area_left): (Aabb, f32),
        height: f32,
        mut sunk_at: impl FnMut(u32, Vec3A, Vec3A) -> Option<f32>,
    ) -> Vec<Facet> {
        let (mut facets, mut visited) = (Vec::new(), FxHashSet::default());
        let mut take = |triangle: u32| {
            if area_left <= 0.0 || !visited.insert(triangle) || !(self.has)(triangle) {
                return false;
            }
            let (corners, mut is_wrong) = (self.actor.triangle(triangle), false);
            let outward = self.actor.outward(triangle, corners);
            let segments = self.crossed.get(&triangle).map_or(&[][..], Vec::as_slice);
            for cell in cells(corners, segments, CELL * height, region) {
                let middle = cell.iter().sum::<Vec3A>() / cell.len() as f32;
                if let Some(sunk) = sunk_at(triangle, middle, outward) {
                    is_wrong = true;
                    if self.actor.shows_at(triangle, middle) {
                        area_left -= fan(&cell).map(area_of).sum::<f32>();
                        facets.extend(fan(&cell).map(|corners| Facet {
                            triangle,
                            corners,
                            sunk,
                        }));
                    }
                }
            }
            is_wrong
        };
        for &start in self.crossed.keys() {
            self.actor.faces.flood(start, &mut take);
        }
        facets
    }
}
