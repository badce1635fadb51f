//! What lies below the floor. No frame on the GPU tests that, so it is found here as `scan` finds it.

use occlide::scene::{Scene, Spawned};
use occlide::unstable::sunk_parts;
use occlide::{Actors, Crossing, Result};

use super::rules::Rules;

/// One part of one actor.
pub struct SunkPart {
    pub actor: usize,
    pub part: usize,
    /// Where its triangles pass through the floor, and last the point above its deepest.
    pub curve: Vec<Crossing>,
}

impl SunkPart {
    /// As the actors are posed now. Without a floor in the rules, there are none.
    pub fn all(
        actors: &mut Actors,
        (scene, spawned): (&Scene, &Spawned),
        rules: &mut Rules,
        precision: f32,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        if let Some(height) = rules.options().floor {
            let sieve = rules.sieve(scene);
            for (actor, &id) in spawned.ids.iter().enumerate() {
                let parts = sunk_parts(actors, (id, actor), sieve, height, precision)?;
                all.extend((parts.into_iter()).map(|(part, curve)| Self { actor, part, curve }));
            }
        }
        Ok(all)
    }
}
