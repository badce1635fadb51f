//! Finds which of a model's triangles are dressed, from its rest pose alone.
//!
//! An outfit follows the same bones as the skin under it, so where the two cross, the rule for creases would excuse
//! it. Here a *layer* is a mesh and a material, and "skin" is any layer that lies under another: a shirt under a coat too.

mod fitting;

use std::collections::BTreeSet;

use glam::Vec3;

use self::fitting::{CoveredAreas, Fitting};
use super::parts::Parts;
use crate::sight::faces::MeshMaterial;

/// Skin within this share of the height of bare skin, or of a seam, may slide in and out of its cloth.
const HEM: f32 = 0.015;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dress {
    Bare,
    /// Under cloth, but near its hem or a seam.
    Hem,
    Covered,
}

#[derive(Default)]
pub struct Outfits {
    pairs: CoveredAreas,
    /// For each triangle, unless there are no pairs.
    dress: Vec<Dress>,
}

impl Outfits {
    pub fn new(parts: &Parts) -> Self {
        let Some(fitting) = Fitting::new(parts) else {
            return Self::default();
        };
        let (mut is_dressed, pairs) = fitting.dressed();
        if pairs.is_empty() {
            return Self::default();
        }
        // Where cloth crosses the skin at rest, it is sewn on or rooted there, unless that is around a hole.
        let mut seams = fitting.crossed(&is_dressed, &pairs);
        for triangle in fitting.holes(&pairs) {
            is_dressed[triangle as usize] = true;
            for one in parts.faces.neighbours(triangle) {
                seams.remove(&one);
            }
        }

        let (faces, all) = (&parts.faces, 0..is_dressed.len() as u32);
        let skins = BTreeSet::from_iter(pairs.keys().map(|[skin, _]| *skin));
        let bare = (all.clone()).filter(|&one| {
            !is_dressed[one as usize] && skins.contains(&faces.mesh_material_of(one))
        });
        let hem = HEM * parts.height();
        let distances = faces.distances(&parts.rest, bare.chain(seams.iter().copied()), hem);
        let dress = |triangle: u32| {
            let centre = parts.at_rest(triangle).iter().sum::<Vec3>() / 3.0;
            let is_near = |&vertex: &u32| {
                distances[vertex as usize] + parts.rest[vertex as usize].distance(centre) < hem
            };
            match is_dressed[triangle as usize] {
                false => Dress::Bare,
                true if seams.contains(&triangle) || faces.welded(triangle).iter().any(is_near) => {
                    Dress::Hem
                }
                true => Dress::Covered,
            }
        };
        Self {
            dress: all.map(dress).collect(),
            pairs,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn dress_of(&self, triangle: u32) -> Dress {
        *self.dress.get(triangle as usize).unwrap_or(&Dress::Bare)
    }

    pub fn lies_over(&self, cloth: MeshMaterial, skin: MeshMaterial) -> bool {
        self.pairs.contains_key(&[skin, cloth])
    }

    /// Whether a layer lies over any other.
    pub fn is_cloth(&self, layer: MeshMaterial) -> bool {
        self.pairs.keys().any(|[_, cloth]| *cloth == layer)
    }

    /// Which of two triangles is skin, at least so well dressed, while the other is cloth over its layer.
    pub fn skin_side(&self, parts: &Parts, triangles: [u32; 2], least: Dress) -> Option<usize> {
        (0..2).find(|&side| {
            let layer = |side: usize| parts.faces.mesh_material_of(triangles[side]);
            self.dress_of(triangles[side]) >= least && self.lies_over(layer(1 - side), layer(side))
        })
    }
}
