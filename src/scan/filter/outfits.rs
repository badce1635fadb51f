//! Finds which of a model's triangles are dressed, from its rest pose alone.
//!
//! An outfit follows the same bones as the skin under it, so where the two cross, the rule for creases would excuse
//! it. Here a *layer* is a mesh and a material, and "skin" is any layer that lies under another: a shirt under a coat too.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::parts::Parts;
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
/// Skin that is this near to bare skin may slide in and out of a cuff or a seam.
const HEM: f32 = 0.015;
/// Skin that stands out at rest is a hole while it is less than this share of what is covered. More is meant to show.
const MOST_HOLE: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dress {
    Bare,
    /// Under cloth, but near its hem.
    Hem,
    Covered,
}

#[derive(Default)]
pub struct Outfits {
    /// Each layer of skin, with a layer of cloth over it.
    pairs: BTreeSet<[MeshMaterial; 2]>,
    /// For each triangle, unless there are no pairs.
    dress: Vec<Dress>,
}

impl Outfits {
    pub fn new(parts: &Parts) -> Self {
        let (faces, surface) = (&parts.faces, &parts.model.data.surface);
        let all = 0..surface.triangles.len() as u32;
        let layer_of = |triangle| faces.mesh_material_of(triangle);
        let may_be_skin = |triangle| {
            let mesh = &surface.meshes[layer_of(triangle).0];
            mesh.is_skinned || !mesh.morph_targets.is_empty()
        };
        if all.clone().all(|one| layer_of(one) == layer_of(0)) || !all.clone().any(may_be_skin) {
            return Self::default();
        }
        let rest = SkinnedActor::at_rest(faces);
        let cover = |one| may_be_skin(one).then(|| cover_of(&rest, one, parts.height()))?;
        let fitting = Fitting {
            parts,
            covers: all.clone().into_par_iter().map(cover).collect(),
            rest: &rest,
        };

        let (mut is_dressed, mut areas) = (vec![false; all.len()], BTreeMap::<_, f32>::new());
        for patch in patches(parts, |one| fitting.covers[one as usize].is_some()) {
            if fitting.is_dressed(&patch) {
                for (triangle, cover) in fitting.with_covers(&patch) {
                    is_dressed[triangle as usize] = true;
                    let pair = [layer_of(triangle), layer_of(cover)];
                    *areas.entry(pair).or_default() += fitting.area(triangle);
                }
            }
        }
        if areas.is_empty() {
            return Self::default();
        }
        for patch in patches(parts, |one| fitting.covers[one as usize].is_none()) {
            if fitting.is_hole(&patch, &areas) {
                patch
                    .iter()
                    .for_each(|&one| is_dressed[one as usize] = true);
            }
        }
        Self {
            dress: with_hems(parts, &is_dressed, &areas),
            pairs: areas.into_keys().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn dress_of(&self, triangle: u32) -> Dress {
        *self.dress.get(triangle as usize).unwrap_or(&Dress::Bare)
    }

    pub fn lies_over(&self, cloth: MeshMaterial, skin: MeshMaterial) -> bool {
        self.pairs.contains(&[skin, cloth])
    }

    /// Whether a layer lies over any other.
    pub fn is_cloth(&self, layer: MeshMaterial) -> bool {
        self.pairs.iter().any(|[_, cloth]| *cloth == layer)
    }

    /// Which of two triangles is skin, at least so well dressed, while the other is cloth over its layer.
    pub fn skin_side(&self, parts: &Parts, triangles: [u32; 2], least: Dress) -> Option<usize> {
        (0..2).find(|&side| {
            let layer = |side: usize| parts.faces.mesh_material_of(triangles[side]);
            self.dress_of(triangles[side]) >= least && self.lies_over(layer(1 - side), layer(side))
        })
    }
}

/// The rest pose, with what lies over each triangle.
struct Fitting<'a> {
    parts: &'a Parts,
    rest: &'a SkinnedActor<'a>,
    covers: Vec<Option<u32>>,
}

impl Fitting<'_> {
    fn area(&self, triangle: u32) -> f32 {
        area_of(self.parts.at_rest(triangle).map(Into::into))
    }

    fn with_covers(&self, patch: &[u32]) -> impl Iterator<Item = (u32, u32)> {
        (patch.iter()).filter_map(|&one| Some((one, self.covers[one as usize]?)))
    }

    /// Whether a covered patch wears its cover. The root of a limb that is plugged into a trunk does not: it leaves
    /// through the trunk's surface, and follows other bones.
    fn is_dressed(&self, patch: &[u32]) -> bool {
        let (faces, height) = (&self.parts.faces, self.parts.height());
        let area = patch.iter().map(|&one| self.area(one)).sum::<f32>();
        if area < (LEAST_COVERED * height).powi(2) {
            return false;
        }
        let skin = faces.mesh_material_of(patch[0]);
        let (mut borders, mut crossed) = (0, 0);
        for &triangle in patch {
            let is_bare = |&one: &u32| self.covers[one as usize].is_none();
            let bare = faces.neighbours(triangle).filter(is_bare);
            let [from, to] = [triangle, bare.min().unwrap_or(triangle)]
                .map(|one| centre_of(self.rest.triangle(one)));
            if let Some(direction) = (to - from).try_normalize() {
                let is_other = |hit: Hit| faces.mesh_material_of(hit.triangle) != skin;
                let hit = self
                    .rest
                    .cast((from, direction), from.distance(to), is_other);
                (borders, crossed) = (borders + 1, crossed + usize::from(hit.is_some()));
            }
        }
        let part_of = |triangle: u32| {
            let [corner, ..] = self.parts.model.triangles()[triangle as usize];
            self.parts.part_of(self.parts.node_of(corner))
        };
        let alike =
            (self.with_covers(patch)).filter(|&(own, cover)| part_of(own) == part_of(cover));
        let alike = alike.map(|(own, _)| self.area(own)).sum::<f32>();
        3 * crossed <= borders || (alike > area / 2.0 && area > (LEAST_ENCLOSED * height).powi(2))
    }

    /// Whether a bare patch only stands out of its cloth. `areas` says how much each layer covers of each other.
    fn is_hole(&self, patch: &[u32], areas: &BTreeMap<[MeshMaterial; 2], f32>) -> bool {
        let layer_of = |triangle| self.parts.faces.mesh_material_of(triangle);
        let skin = layer_of(patch[0]);
        let role = |_, triangle| match layer_of(triangle) {
            own if own == skin => Layer::Skin,
            other if areas.contains_key(&[skin, other]) => Layer::Cloth,
            _ => Layer::Other,
        };
        let stands_out = |&triangle: &u32| {
            let (corners, reach) = (
                self.rest.triangle(triangle),
                MOST_POKE * self.parts.height(),
            );
            let point = (centre_of(corners), self.rest.outward(triangle, corners));
            sunk_cloth(&[self.rest], point, reach, role) == SunkCloth::Beneath
        };
        let covered = (areas.iter().filter(|(pair, _)| pair[0] == skin)).map(|(_, area)| area);
        patch.iter().map(|&one| self.area(one)).sum::<f32>() < MOST_HOLE * covered.sum::<f32>()
            && patch.iter().all(stands_out)
    }
}

/// The connected patches of some triangles, each within one layer.
fn patches(parts: &Parts, has: impl Fn(u32) -> bool) -> impl Iterator<Item = Vec<u32>> {
    let (faces, count) = (&parts.faces, parts.model.triangle_count());
    let mut is_taken = vec![false; count];
    let all = (0..count as u32).map(move |start| {
        faces.flood(start, |one| {
            has(one)
                && faces.mesh_material_of(one) == faces.mesh_material_of(start)
                && !std::mem::replace(&mut is_taken[one as usize], true)
        })
    });
    all.filter(|patch| !patch.is_empty())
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

fn with_hems(
    parts: &Parts,
    is_covered: &[bool],
    pairs: &BTreeMap<[MeshMaterial; 2], f32>,
) -> Vec<Dress> {
    let (faces, all) = (&parts.faces, 0..is_covered.len() as u32);
    let skins = BTreeSet::from_iter(pairs.keys().map(|[skin, _]| *skin));
    let is_bare =
        |&one: &u32| !is_covered[one as usize] && skins.contains(&faces.mesh_material_of(one));
    let hem = HEM * parts.height();
    let distances = faces.distances(&parts.rest, all.clone().filter(is_bare), hem);
    let dress = |triangle: u32| {
        let centre = parts.at_rest(triangle).iter().sum::<glam::Vec3>() / 3.0;
        let is_near = |&vertex: &u32| {
            distances[vertex as usize] + parts.rest[vertex as usize].distance(centre) < hem
        };
        match is_covered[triangle as usize] {
            false => Dress::Bare,
            true if faces.welded(triangle).iter().any(is_near) => Dress::Hem,
            true => Dress::Covered,
        }
    };
    all.map(dress).collect()
}
