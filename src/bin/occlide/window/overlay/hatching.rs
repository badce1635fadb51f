//! The stripes that mark the two parts of a clash, and leave them their own colours.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use occlide::scene::{Scene, Spawned};
use occlide::unstable::model_data;

use super::rules::Rules;
use crate::render::Hatch;

/// For the first side of a clash, and the second.
const COLOURS: [[u8; 3]; 2] = [[255, 190, 30], [255, 70, 190]];
/// Each is a draw with indices of its own, and more would only be noise.
const MOST_REGIONS: usize = 64;

/// The triangles of one part in one mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region {
    pub actor: usize,
    pub part: usize,
    pub mesh: usize,
}

impl Region {
    /// That of a part, in the mesh that holds a triangle.
    pub fn new(scene: &Scene, actor: usize, part: usize, triangle: u32) -> Self {
        let meshes = &model_data(&scene.actors[actor].model).surface.meshes;
        let mesh = meshes.partition_point(|mesh| mesh.triangles.end <= triangle as usize);
        Self { actor, part, mesh }
    }
}

type Triangles = Arc<[[u32; 3]]>;

#[derive(Default)]
pub struct Hatching {
    pub hatches: Vec<Hatch>,
    /// The triangles of each region that is hatched, by its model's serial, its part and its mesh.
    known: HashMap<(u64, usize, usize), Triangles>,
}

impl Hatching {
    /// Hatches these regions and no others. Each has its side of the clash.
    pub fn follow(
        &mut self,
        regions: &BTreeMap<Region, usize>,
        (scene, spawned): (&Scene, &Spawned),
        rules: &mut Rules,
    ) {
        let before = std::mem::take(self);
        for (&Region { actor, part, mesh }, &side) in regions.iter().take(MOST_REGIONS) {
            let data = model_data(&scene.actors[actor].model);
            let key = (data.serial, part, mesh);
            let find = || {
                let (filter, all) = (
                    rules.filter(scene),
                    data.surface.meshes[mesh].triangles.clone(),
                );
                let own = all.filter(|&triangle| filter.part_has(actor, part, triangle as u32));
                own.map(|triangle| data.surface.triangles[triangle])
                    .collect()
            };
            let triangles = (self.known.entry(key))
                .or_insert_with(|| before.known.get(&key).cloned().unwrap_or_else(find));
            self.hatches.push(Hatch {
                actor: spawned.ids[actor],
                triangles: triangles.clone(),
                colour: COLOURS[side],
                leans_left: side == 1,
            });
        }
    }
}
