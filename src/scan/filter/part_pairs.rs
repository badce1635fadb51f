//! Chooses the triangles of one actor that the GPU tests against each other, as [`PartPair`]s.
//!
//! A depth is a distance to the nearest face, so a part that has skin under a coat would be measured
//! to whichever layer is nearer. A clash is therefore taken layer by layer.

use std::collections::BTreeMap;

use super::part_cache::{Layer, PartCache};
use super::{CrossingFilter, length};
use crate::error::{Result, require};
use crate::report::Crossing;
use crate::scan::options::Distance;
use crate::{Part, PartPair};

/// Of the pairs of layers in a clash, only this many are measured: those with the longest curves. Hair has hundreds.
const MOST_PAIRS: usize = 4;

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
                material: is_sewn.then(|| parts.faces.mesh_material_of(crossing.triangles[side])),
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
