//! Makes the layers of a model's parts, and keeps them.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec3;

use super::parts::Parts;
use super::triangle_distance::are_within;
use crate::error::Result;
use crate::sight::faces::MeshMaterial;
use crate::{Part, PartPair};

/// What one connected piece of a mesh has of a part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Layer {
    pub(super) part: usize,
    pub(super) piece: u32,
    /// An outfit may be sewn to the skin, on the same bone. Only the material tells them apart then.
    pub(super) material: Option<MeshMaterial>,
    /// It takes in every triangle that the part has any weight on, and not only those where it has most.
    pub(super) has_margin: bool,
}

/// What has been made for one model so far. The same parts clash again and again.
#[derive(Default)]
pub(super) struct PartCache {
    /// For each part, the triangles that have a corner in it.
    triangles: OnceLock<BTreeMap<usize, Vec<u32>>>,
    layers: Mutex<HashMap<Layer, Part>>,
    pairs: Mutex<HashMap<[Layer; 2], PartPair>>,
}

impl PartCache {
    pub(super) fn triangles(&self, parts: &Parts) -> &BTreeMap<usize, Vec<u32>> {
        self.triangles.get_or_init(|| {
            let mut by_part = BTreeMap::<_, Vec<_>>::new();
            for (corners, triangle) in parts.model.triangles().iter().zip(0..) {
                for vertex in corners {
                    let own = by_part.entry(parts.part_of(parts.node_of(*vertex)));
                    let own = own.or_default();
                    own.extend((own.last() != Some(&triangle)).then_some(triangle));
                }
            }
            by_part
        })
    }

    fn triangles_of(&self, parts: &Parts, layer: Layer) -> Vec<u32> {
        let is_own = |&triangle: &u32| {
            parts.piece_of(triangle) == layer.piece
                && (layer.material).is_none_or(|own| parts.faces.mesh_material_of(triangle) == own)
        };
        if layer.has_margin {
            let all = (0..parts.model.triangles().len() as u32).filter(is_own);
            return (all.filter(|&triangle| parts.moves(layer.part, triangle))).collect();
        }
        let all = self.triangles(parts).get(&layer.part).into_iter().flatten();
        all.copied().filter(is_own).collect()
    }

    pub(super) fn pair(&self, parts: &Parts, layers: [Layer; 2]) -> Result<PartPair> {
        let part = |layer| {
            cached(&self.layers, layer, || {
                Part::of_triangles(&parts.model, &self.triangles_of(parts, layer))
            })
        };
        let make = || PartPair::new(&part(layers[0])?, &part(layers[1])?);
        cached(&self.pairs, layers, make)
    }

    /// The two sides of a fold in one skin: what lies within `reach` of each of two triangles that cross, at rest.
    ///
    /// The rest of that skin is left out, since it lies behind their faces in any pose.
    pub(super) fn fold(
        &self,
        parts: &Parts,
        layers: [Layer; 2],
        crossed: [u32; 2],
        reach: f32,
    ) -> Result<PartPair> {
        let middle = |triangle| parts.at_rest(triangle).iter().sum::<Vec3>() / 3.0;
        let [first, second] = [0, 1].map(|side| {
            let [own, facing] = [crossed[side], crossed[1 - side]];
            let is_near = |&triangle: &u32| {
                let [to_own, to_facing] =
                    [own, facing].map(|one| middle(triangle).distance(middle(one)));
                (layers[0].part != layers[1].part || to_own < to_facing)
                    && are_within(parts.at_rest(triangle), parts.at_rest(own), reach)
            };
            let near = self
                .triangles_of(parts, layers[side])
                .into_iter()
                .filter(is_near);
            Part::of_triangles(&parts.model, &Vec::from_iter(near.chain([own])))
        });
        PartPair::new(&first?, &second?)
    }
}

fn cached<K: Eq + Hash, V: Clone>(
    known: &Mutex<HashMap<K, V>>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(value) = known.get(&key) {
        return Ok(value.clone());
    }
    Ok(known.entry(key).or_insert(make()?).clone())
}
