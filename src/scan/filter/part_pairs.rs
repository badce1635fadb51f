//! Chooses the triangles of one actor that the GPU tests against each other, as [`PartPair`]s.
//!
//! A depth is a distance to the nearest face, so a part that has skin under a coat would be measured
//! to whichever layer is nearer. A clash is therefore taken layer by layer.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec3;

use super::parts::{MeshMaterial, Parts};
use super::triangle_distance::are_within;
use super::{CrossingFilter, length};
use crate::error::{Result, require};
use crate::report::Crossing;
use crate::scan::options::Distance;
use crate::{Part, PartPair};

/// Of the pairs of layers in a clash, only this many are measured: those with the longest curves. Hair has hundreds.
const MOST_PAIRS: usize = 4;

/// What one connected piece of a mesh has of a part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Layer {
    part: usize,
    piece: u32,
    /// An outfit may be sewn to the skin, on the same bone. Only the material tells them apart then.
    material: Option<MeshMaterial>,
    /// It takes in every triangle that the part has any weight on, and not only those where it has most.
    has_margin: bool,
}

/// What has been made for one model so far. The same parts clash again and again.
#[derive(Default)]
pub(super) struct PartCache {
    /// For each part, the triangles that have a corner in it.
    triangles: OnceLock<BTreeMap<usize, Vec<u32>>>,
    layers: Mutex<HashMap<Layer, Part>>,
    pairs: Mutex<HashMap<[Layer; 2], PartPair>>,
}

impl CrossingFilter {
    /// Every two parts of the actor of this index that are no neighbours, for
    /// [`Actors::set_part_pairs`](crate::Actors::set_part_pairs). Each pair comes with its parts, as a [`Subject`](super::Subject) has them.
    ///
    /// Neighbours are near each other both in the skeleton and at rest, so their skin may crease. The options' globs play no part.
    ///
    /// ```
    /// use occlide::scan::{CrossingFilter, Options};
    /// use occlide::scene::Scene;
    /// use occlide::{Config, Measures, World};
    ///
    /// let scene = Scene::open("assets/knight.glb")?;
    /// let filter = CrossingFilter::new(&scene, &Options::default());
    /// let (parts, pairs): (Vec<_>, Vec<_>) = filter.part_pairs(0)?.into_iter().unzip();
    ///
    /// let mut world = World::new(Config::default())?;
    /// let knight = scene.spawn(&mut world)?.ids[0];
    /// world.set_part_pairs(knight, &pairs)?;
    /// world.set_measures(knight, Measures::default().with_depth(true))?;
    /// world.play(knight, "Clumsy", 1.0)?;
    ///
    /// let names = Vec::from_iter(scene.actors[0].model.node_names());
    /// for (pair, [a, b]) in world.test()?.part_pairs(knight).iter().zip(parts) {
    ///     if let Some(found) = &pair.penetration {
    ///         println!("{} and {}: {:.3} deep", names[a], names[b], found.depth);
    ///     }
    /// }
    /// # Ok::<(), occlide::Error>(())
    /// ```
    pub fn part_pairs(&self, actor: usize) -> Result<Vec<([usize; 2], PartPair)>> {
        require!(actor < self.actors.len(), "the scene has no actor {actor}");
        let (parts, near) = (self.parts(actor), self.reach_on(actor, false));
        let whole = |(&part, triangles): (&usize, &Vec<u32>)| {
            Ok((part, Part::of_triangles(&parts.model, triangles)?))
        };
        let all = self.cache(actor).triangles(parts).iter().map(whole);
        let all = all.collect::<Result<Vec<_>>>()?;
        let mut pairs = Vec::new();
        for (index, (one, a)) in all.iter().enumerate() {
            for (other, b) in &all[index + 1..] {
                if !parts.may_crease([*one, *other], near) {
                    pairs.push(([*one, *other], PartPair::new(a, b)?));
                }
            }
        }
        Ok(pairs)
    }

    /// The layers of two parts that cross along a curve, whose sides are in the order of the parts.
    pub(in crate::scan) fn pairs_along(
        &self,
        actor: usize,
        both: [usize; 2],
        curve: &[Crossing],
    ) -> Result<Vec<PartPair>> {
        let (parts, cache) = (self.parts(actor), self.cache(actor));
        let mut by_layers = BTreeMap::<_, (f64, &Crossing)>::new();
        for crossing in curve {
            let pieces = crossing.triangles.map(|triangle| parts.piece_of(triangle));
            let is_sewn = both[0] == both[1] && pieces[0] == pieces[1];
            let layers = [0, 1].map(|side| Layer {
                part: both[side],
                piece: pieces[side],
                material: is_sewn.then(|| parts.mesh_material_of(crossing.triangles[side])),
                // An outfit goes on where the skin's part ends, and its nearest face may lie there.
                has_margin: both[0] == both[1],
            });
            let (size, longest) = by_layers.entry(layers).or_insert((0.0, crossing));
            *size += length(crossing);
            if length(crossing) > length(longest) {
                *longest = crossing;
            }
        }
        let mut by_size = Vec::from_iter(by_layers);
        by_size.sort_by(|(_, one), (_, other)| other.0.total_cmp(&one.0));
        let pair = |&(mut layers, (size, longest)): &([Layer; 2], (f64, &Crossing))| {
            // A bone may weigh most in the middle of a triangle, and at no corner.
            for (layer, triangle) in layers.iter_mut().zip(longest.triangles) {
                layer.has_margin |= !parts.holds(layer.part, triangle);
            }
            let [one, other] = layers.map(|layer| (layer.piece, layer.material));
            if one != other || !parts.are_joined(both) {
                return cache.pair(parts, layers);
            }
            // No two points of a closed curve lie further apart than half its length.
            let reach = Distance::SceneUnits(size / 2.0);
            let reach = parts.in_model_units(reach, self.actors[actor].1);
            cache.fold(parts, layers, longest.triangles, reach)
        };
        by_size.iter().take(MOST_PAIRS).map(pair).collect()
    }

    fn cache(&self, actor: usize) -> &PartCache {
        &self.actors[actor].0.part_cache
    }
}

impl PartCache {
    fn triangles(&self, parts: &Parts) -> &BTreeMap<usize, Vec<u32>> {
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
                && (layer.material).is_none_or(|own| parts.mesh_material_of(triangle) == own)
        };
        if layer.has_margin {
            let all = (0..parts.model.triangles().len() as u32).filter(is_own);
            return (all.filter(|&triangle| parts.moves(layer.part, triangle))).collect();
        }
        let all = self.triangles(parts).get(&layer.part).into_iter().flatten();
        all.copied().filter(is_own).collect()
    }

    fn pair(&self, parts: &Parts, layers: [Layer; 2]) -> Result<PartPair> {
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
    fn fold(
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
