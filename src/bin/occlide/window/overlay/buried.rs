//! The tint on each actor's buried surface, which shows through the other actor.

use occlide::scene::{Scene, Spawned};
use occlide::{Report, Verdict};

use super::filtered::FilteredReport;
use crate::render::Tint;

/// For a pair's first actor, and its second. Both stand out from the glow.
const COLOURS: [[u8; 3]; 2] = [[40, 110, 255], [70, 255, 110]];
const WHOLE_OPACITY: f32 = 0.65;
/// Only a part of a cut triangle is buried.
const CUT_OPACITY: f32 = 0.25;
/// Each takes up to four draws with indices of their own.
const MOST_PAIRS: usize = 64;

/// The tints of the pairs that collide. `drawn` has the ids of the actors that are to be drawn.
pub fn tints(
    (report, filtered): (&Report, &FilteredReport),
    (scene, drawn): (&Scene, &Spawned),
) -> Vec<Tint> {
    let colliding = (filtered.pairs.iter()).filter(|pair| pair.verdict == Verdict::Colliding);
    let surfaces = colliding.filter_map(|pair| {
        let buried = report.pairs()[pair.index].buried_surface.as_deref()?;
        Some((pair.actors, buried))
    });
    let mut tints = Vec::new();
    for (actors, buried) in surfaces.take(MOST_PAIRS) {
        for (lists, opacity) in [(&buried.cut, CUT_OPACITY), (&buried.whole, WHOLE_OPACITY)] {
            for ((actor, list), colour) in actors.into_iter().zip(lists).zip(COLOURS) {
                let all = scene.actors[actor].model.triangles();
                tints.push(Tint {
                    actor: drawn.ids[actor],
                    triangles: list.iter().map(|&index| all[index as usize]).collect(),
                    colour,
                    opacity,
                });
            }
        }
    }
    tints
}
