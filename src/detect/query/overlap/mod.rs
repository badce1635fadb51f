//! How much two actors overlap. The buried surface is found once, and each measure is taken from it.
//!
//! | Module | Finds |
//! |---|---|
//! | `buried` | The triangles of each actor that lie inside the other |
//! | `push` | The direction that shrinks the overlap fastest, from the curves around them |
//! | `depth` | Their deepest point |
//! | `volume` | The space between them, and its gradient at each vertex |

mod buried;
mod depth;
pub(crate) mod push;
pub(crate) mod volume;

use self::buried::BuriedSurfaces;
use self::volume::Volumes;
use super::contain::Judged;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::List;
use crate::detect::resources::constants::OVERLAPS;
use crate::detect::resources::records::QueryResult;
use crate::plan::actor::measures::Measures;
use crate::report::{Pair, Penetration, Verdict};

pub(crate) struct Overlaps {
    /// The pairs that ask how much, sorted.
    asked: Vec<(usize, Measures)>,
    surfaces: BuriedSurfaces,
    volumes: Option<Volumes>,
}

impl Overlaps {
    /// `None` if no pair asks how much.
    pub(crate) fn new(program: &mut Program, inputs: FrameInputs) -> Option<Self> {
        let asked = inputs.plan.measured.iter().copied();
        let asked = Vec::from_iter(asked.filter(|(_, asked)| asked.asks_how_much()));
        (!asked.is_empty()).then(|| Self {
            surfaces: BuriedSurfaces::new(program, inputs),
            volumes: Volumes::new(program, inputs),
            asked,
        })
    }

    /// Measures each pair of a batch that asks and overlaps.
    pub(crate) fn find(&self, program: &mut Program, batch: &Judged, results: List) {
        let bvh = batch.bvh();
        let Some(surface) = self.surfaces.find(program, bvh, results) else {
            return;
        };
        if let Some(volumes) = &self.volumes {
            volumes.find(program, bvh, &surface);
        }
        depth::find(program, bvh, &surface, results);
    }

    /// The penetration at a pair's deepest point, if it has asked for that.
    pub(crate) fn read_depth(
        &self,
        readback: Readback,
        frame: &PastFrame,
        result: &QueryResult,
    ) -> Option<Penetration> {
        let pair = result.task as usize;
        let place = self
            .asked
            .binary_search_by_key(&pair, |&(pair, _)| pair)
            .ok()?;
        // A curve that ends at a surface's rim is closed on that surface, and any other on what is buried.
        let closing_point = result.start.lerp(result.end, result.time);
        // Without an area, the shortest way out from the deepest point serves.
        let mut push = self
            .surfaces
            .pushes
            .read(readback, result.task, closing_point)
            .unwrap_or(result.normal);
        // The curves do not know on which side of a part the other is buried.
        if pair >= frame.first_part_pair && push.dot(result.normal) < 0.0 {
            push = -push;
        }
        self.asked[place].1.depth.then(|| Penetration {
            depth: result.start.as_dvec3().distance(result.end.as_dvec3()),
            deepest: frame.actors_of(result.task)[0].in_world(result.start),
            push: push.into(),
        })
    }

    /// Gives the pairs that overlap their volumes and their buried surfaces. `flags` has a word for each pair.
    pub(crate) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        flags: &[u32],
        pairs: &mut [Pair],
    ) {
        for &(index, asked) in &self.asked {
            let pair = &mut pairs[index];
            if pair.verdict == Verdict::Colliding && flags[index] & OVERLAPS != 0 {
                let volumes = self.volumes.as_ref().filter(|_| asked.asks_volume());
                pair.overlap = volumes.map(|all| all.read(readback, frame, index, asked).into());
                pair.buried_surface = asked.buried_surface.then(Box::default);
            }
        }
        self.surfaces.read(readback, frame, pairs);
    }
}
