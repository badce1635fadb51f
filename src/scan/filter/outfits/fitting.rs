//! How a model's layers lie on each other at rest, found by rays from each triangle.
//!
//! Much is covered that is not dressed: the root of a limb that is plugged into a trunk, a head behind its eyes, and
//! the parts of a robot within each other. This tells those from skin under cloth.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use crate::scan::filter::parts::Parts;
use crate::sight::casts::{Hit, Layer, MOST_POKE, SunkCloth, sunk_cloth};
use crate::sight::faces::MeshMaterial;
use crate::sight::skinned::{SkinnedActor, area_of, centre_of};

/// Lengths here are shares of the height. Cloth lies no further than this over its skin.
const MOST_GAP: f32 = 0.08;
/// A lining lies no further than this under the cloth's outside.
const THICKNESS: f32 = 0.02;
/// An outfit covers at least a square of this side. An eye or a rivet is smaller.
const LEAST_COVERED: f32 = 0.06;
/// The same where skin leaves its cover through the surface and not through an opening, as a doll's ball joint does.
const LEAST_ENCLOSED: f32 = 0.15;
/// A patch goes around a limb if its normals add up to less than this share of its area. A half ball has 0.5.
const WRAPPED: f32 = 0.4;
/// Cloth fits a patch that cannot bend if the cosine between their normals is at least this, on average.
const PARALLEL: f32 = 0.9;
/// Skin that stands out at rest is a hole while it is less than this share of what is covered. More is meant to show.
const MOST_HOLE: f32 = 0.1;

/// For each layer of skin and each layer of cloth over it, how much that covers.
pub type CoveredAreas = BTreeMap<[MeshMaterial; 2], f32>;

pub struct Fitting<'a> {
    parts: &'a Parts,
    rest: SkinnedActor<'a>,
    /// For each triangle, the one that lies over it.
    covers: Vec<Option<u32>>,
    /// The pieces that can change their shape, as skin does and no part of a machine.
    soft_pieces: BTreeSet<u32>,
}

impl<'a> Fitting<'a> {
    /// `None` for a model of one layer, or of rigid meshes alone.
    pub fn new(parts: &'a Parts) -> Option<Self> {
        let (faces, surface) = (&parts.faces, &parts.model.data.surface);
        let all = 0..surface.triangles.len() as u32;
        let may_be_skin = |triangle| {
            let mesh = &surface.meshes[faces.mesh_material_of(triangle).0];
            mesh.is_skinned || !mesh.morph_targets.is_empty()
        };
        let is_other_layer =
            |triangle| faces.mesh_material_of(triangle) != faces.mesh_material_of(0);
        (all.clone().any(is_other_layer) && all.clone().any(may_be_skin)).then(|| {
            let rest = SkinnedActor::at_rest(faces);
            let cover = |one| may_be_skin(one).then(|| cover_of(&rest, one, parts.height()))?;
            Self {
                parts,
                covers: all.into_par_iter().map(cover).collect(),
                soft_pieces: soft_pieces(parts),
                rest,
            }
        })
    }

    /// For each triangle, whether it wears its cover.
    pub fn dressed(&self) -> (Vec<bool>, CoveredAreas) {
        let (mut is_dressed, mut areas) = (vec![false; self.covers.len()], CoveredAreas::new());
        let pair = |(own, cover): (u32, u32)| [own, cover].map(|one| self.layer_of(one));
        let (worn, others): (Vec<_>, Vec<_>) =
            self.patches(true).partition(|one| self.wears_cover(one));
        let pairs =
            BTreeSet::from_iter(worn.iter().flat_map(|one| self.with_covers(one)).map(pair));
        // Scraps of the same skin, such as a mask leaves, are too small to tell by themselves.
        let scraps = others.iter().filter(|patch| {
            self.with_covers(patch)
                .all(|both| pairs.contains(&pair(both)))
                && self.borders(patch)[1] == 0
        });
        for both @ (triangle, _) in worn
            .iter()
            .chain(scraps)
            .flat_map(|one| self.with_covers(one))
        {
            is_dressed[triangle as usize] = true;
            *areas.entry(pair(both)).or_default() += self.area(triangle);
        }
        // A coat over a shirt is over the skin too, which counts once the shirt is hidden.
        let layers = Vec::from_iter(areas.keys().copied());
        for &[skin, between] in &layers {
            let over = layers
                .iter()
                .filter(|&&[under, cloth]| under == between && cloth != skin);
            for &[_, cloth] in over {
                areas.entry([skin, cloth]).or_default();
            }
        }
        (is_dressed, areas)
    }

    /// The skin that is bare only since it stands out of its cloth.
    pub fn holes(&self, areas: &CoveredAreas) -> Vec<u32> {
        let is_hole = |patch: &Vec<u32>| {
            let skin = self.layer_of(patch[0]);
            let role = |_, triangle| match self.layer_of(triangle) {
                own if own == skin => Layer::Skin,
                other if areas.contains_key(&[skin, other]) => Layer::Cloth,
                _ => Layer::Other,
            };
            let stands_out = |&triangle: &u32| {
                let point = (self.centre(triangle), self.outward(triangle));
                let reach = MOST_POKE * self.parts.height();
                sunk_cloth(&[&self.rest], point, (reach, false), role) == SunkCloth::Beneath
            };
            let covered = (areas.iter().filter(|(pair, _)| pair[0] == skin)).map(|(_, area)| area);
            self.area_of(patch) < MOST_HOLE * covered.sum::<f32>()
                && self.is_soft(patch)
                && patch.iter().all(stands_out)
        };
        self.patches(false).filter(is_hole).flatten().collect()
    }

    /// The dressed triangles that their cloth crosses: an edge of one goes through the other.
    pub fn crossed(&self, is_dressed: &[bool], areas: &CoveredAreas) -> BTreeSet<u32> {
        let wears = |skin: u32, cloth| {
            is_dressed[skin as usize]
                && areas.contains_key(&[skin, cloth].map(|one| self.layer_of(one)))
        };
        let cloths = BTreeSet::from_iter(areas.keys().map(|[_, cloth]| *cloth));
        let all = (0..is_dressed.len() as u32).into_par_iter();
        let all =
            all.filter(|&one| is_dressed[one as usize] || cloths.contains(&self.layer_of(one)));
        let crossed = all.flat_map_iter(|own| {
            let [a, b, c] = self.rest.triangle(own);
            [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter_map(move |edge| {
                    let other =
                        self.between(edge, |other| wears(own, other) || wears(other, own))?;
                    Some(if wears(own, other) { own } else { other })
                })
        });
        crossed.collect()
    }

    fn wears_cover(&self, patch: &[u32]) -> bool {
        let (area, height) = (self.area_of(patch), self.parts.height());
        if area < (LEAST_COVERED * height).powi(2) {
            return false;
        }
        let mean = |of: &dyn Fn(u32, u32) -> f32| {
            let weighed = self
                .with_covers(patch)
                .map(|(own, cover)| self.area(own) * of(own, cover));
            weighed.sum::<f32>() / area
        };
        let [borders, crossed] = self.borders(patch);
        if !self.is_soft(patch) {
            let cosine = mean(&|own, cover| self.outward(own).dot(self.outward(cover)));
            return crossed == 0 && cosine > PARALLEL;
        }
        if 3 * crossed <= borders {
            return true;
        }
        // A sleeve may be closed at its cuff. It then goes around much of a limb, and follows the same bones.
        let part_of = |triangle: u32| {
            let [corner, ..] = self.parts.model.triangles()[triangle as usize];
            self.parts.part_of(self.parts.node_of(corner))
        };
        let normals = patch.iter().map(|&one| self.area(one) * self.outward(one));
        area > (LEAST_ENCLOSED * height).powi(2)
            && normals.sum::<Vec3A>().length() < WRAPPED * area
            && mean(&|own, cover| f32::from(part_of(own) == part_of(cover))) > 0.5
    }

    /// How many triangles of a covered patch lie beside an uncovered one, and for how many the cover passes between the two.
    fn borders(&self, patch: &[u32]) -> [usize; 2] {
        let skin = self.layer_of(patch[0]);
        let steps = patch.iter().filter_map(|&triangle| {
            let mut around = self.parts.faces.neighbours(triangle);
            let bare = around.find(|&one| self.covers[one as usize].is_none())?;
            Some([triangle, bare].map(|one| self.centre(one)))
        });
        steps.fold([0, 0], |[borders, crossed], step| {
            let cover = self.between(step, |one| self.layer_of(one) != skin);
            [borders + 1, crossed + usize::from(cover.is_some())]
        })
    }

    fn is_soft(&self, patch: &[u32]) -> bool {
        self.soft_pieces.contains(&self.parts.piece_of(patch[0]))
    }

    /// A wanted triangle that a segment passes through.
    fn between(&self, [from, to]: [Vec3A; 2], is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let ray = (from, (to - from).try_normalize()?);
        let hit = self
            .rest
            .cast(ray, from.distance(to), |hit| is_wanted(hit.triangle));
        Some(hit?.triangle)
    }

    /// The connected patches of the triangles that are covered, or of those that are not. Each lies in one layer.
    fn patches(&self, is_covered: bool) -> impl Iterator<Item = Vec<u32>> {
        let mut is_taken = vec![false; self.covers.len()];
        let all = (0..self.covers.len() as u32).map(move |start| {
            self.parts.faces.flood(start, |one| {
                self.covers[one as usize].is_some() == is_covered
                    && self.layer_of(one) == self.layer_of(start)
                    && !std::mem::replace(&mut is_taken[one as usize], true)
            })
        });
        all.filter(|patch| !patch.is_empty())
    }

    fn with_covers(&self, patch: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        (patch.iter()).filter_map(|&one| Some((one, self.covers[one as usize]?)))
    }

    fn layer_of(&self, triangle: u32) -> MeshMaterial {
        self.parts.faces.mesh_material_of(triangle)
    }

    fn corners(&self, triangle: u32) -> [Vec3A; 3] {
        self.parts.at_rest(triangle).map(Into::into)
    }

    fn centre(&self, triangle: u32) -> Vec3A {
        centre_of(self.corners(triangle))
    }

    fn outward(&self, triangle: u32) -> Vec3A {
        self.rest.outward(triangle, self.corners(triangle))
    }

    fn area(&self, triangle: u32) -> f32 {
        area_of(self.corners(triangle))
    }

    fn area_of(&self, patch: &[u32]) -> f32 {
        patch.iter().map(|&one| self.area(one)).sum()
    }
}

/// The triangle of another layer that lies over one and faces the same way. A limb that is merely beside it faces it.
fn cover_of(rest: &SkinnedActor, triangle: u32, height: f32) -> Option<u32> {
    let layer_of = |triangle| rest.faces.mesh_material_of(triangle);
    let (own, corners) = (layer_of(triangle), rest.triangle(triangle));
    let ray = (centre_of(corners), rest.outward(triangle, corners));
    let is_other = |hit: Hit| layer_of(hit.triangle) != own;
    let first = rest.cast(ray, MOST_GAP * height, is_other)?;
    let reach = first.distance + THICKNESS * height;
    let outside = (Some(first).filter(|hit| hit.is_leaving))
        .or_else(|| rest.cast(ray, reach, |hit| hit.is_leaving && is_other(hit)))?;
    Some(outside.triangle)
}

fn soft_pieces(parts: &Parts) -> BTreeSet<u32> {
    let surface = &parts.model.data.surface;
    let bends = |&triangle: &u32| {
        let corners = surface.triangles[triangle as usize].map(|vertex| vertex as usize);
        corners.iter().any(|&vertex| {
            surface.influences_of(vertex) != surface.influences_of(corners[0])
                || (surface.morphs_of(vertex).iter()).any(|morph| morph.position != Vec3::ZERO)
        })
    };
    let soft = (0..surface.triangles.len() as u32).filter(bends);
    soft.map(|triangle| parts.piece_of(triangle)).collect()
}
