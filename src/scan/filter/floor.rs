//! Finds what sinks below a floor. Only the clusters whose boxes reach it are skinned.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3A};

use super::CrossingFilter;
use super::subject::Subject;
use crate::error::Result;
use crate::plan::actor::precision::Precision;
use crate::report::Crossing;
use crate::scene::Spawned;
use crate::sight::skinned::{SkinnedActor, Triangle};
use crate::{ActorId, Actors};

/// What a clash with the floor has for `b`, and for `b`'s bone and mesh.
pub const FLOOR: &str = "floor";

/// A level plane.
#[derive(Clone, Copy)]
pub struct Floor {
    pub height: f64,
    /// A sole that is no deeper than this stands on it.
    pub tolerance: Precision,
}

/// What of one part is below the floor, in one frame.
#[derive(Default)]
pub struct Sunk {
    pub depth: f32,
    /// The point of the floor above the deepest one, as a crossing of no length.
    above_deepest: Option<Crossing>,
    /// Where its triangles pass through the floor. Both sides of each are the part's.
    waterline: Vec<Crossing>,
}

impl Sunk {
    /// The waterline and the point above the deepest, which is all that shows of a part that is wholly under.
    pub fn into_curve(mut self) -> Vec<Crossing> {
        self.waterline.extend(self.above_deepest);
        self.waterline
    }
}

impl CrossingFilter {
    /// What lies below [`Options::floor`](crate::scan::Options::floor) as the actors are posed now. No frame on the GPU
    /// tests that. `precision` is that of [`Settings`](crate::Settings): what sinks no deeper stands on the floor.
    ///
    /// Each part comes with the segments where it passes through the floor, and last the point above its deepest.
    pub fn below_floor(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        precision: f32,
    ) -> Result<BTreeMap<Subject, Vec<Crossing>>> {
        let mut curves = BTreeMap::new();
        let Some(height) = self.options.floor else {
            return Ok(curves);
        };
        self.require_own(actors, spawned)?;
        let tolerance = Precision::new(precision, actors);
        for (actor, &id) in spawned.ids.iter().enumerate() {
            for (part, sunk) in (Floor { height, tolerance }).sunk_parts(actors, id, actor, self)? {
                curves.insert(Subject::below_floor(actor, part), sunk.into_curve());
            }
        }
        Ok(curves)
    }
}

impl Floor {
    /// Each part of an actor that has sunk. The actor is given by its id, and by its index in the filter's scene.
    pub fn sunk_parts(
        self,
        actors: &mut Actors,
        id: ActorId,
        actor: usize,
        filter: &CrossingFilter,
    ) -> Result<BTreeMap<usize, Sunk>> {
        let mut sunk = BTreeMap::<_, Sunk>::new();
        if !(actors.bounds(id)?).is_some_and(|[min, _]| min[1] < self.height) {
            return Ok(sunk);
        }
        let origin = actors.placed(id)?.position.with_y(self.height);
        let parts = filter.parts(actor);
        let skinned = SkinnedActor::new(actors, id, &parts.faces, origin)?;
        for (triangle, corners) in triangles_below(&skinned) {
            let lowest = Vec3A::from(corners.map(|corner| corner.y)).min_position();
            let node = parts.node_of(parts.model.triangles()[triangle as usize][lowest]);
            if filter.is_ignored(&filter.side(actor, triangle, node)) {
                continue;
            }
            let crossing = |ends| Crossing {
                actors: [id; 2],
                triangles: [triangle; 2],
                nodes: [node; 2],
                ends: in_world(origin, ends),
            };
            let part = sunk.entry(parts.part_of(node)).or_default();
            part.waterline.extend(cut(corners).map(crossing));
            if -corners[lowest].y > part.depth {
                part.depth = -corners[lowest].y;
                part.above_deepest = Some(crossing([corners[lowest].with_y(0.0); 2]));
            }
        }
        let tolerance = self.tolerance.of(actors.get(id)?);
        sunk.retain(|_, part| part.depth > tolerance);
        Ok(sunk)
    }
}

fn triangles_below<'a>(
    skinned: &'a SkinnedActor,
) -> impl Iterator<Item = (u32, Triangle)> + use<'a> {
    let clusters = skinned.clusters_in(|bounds| bounds.min.y < 0.0);
    let triangles = clusters.into_iter().flat_map(|cluster| cluster.triangles());
    triangles.filter(|(_, corners)| corners.iter().any(|corner| corner.y < 0.0))
}

/// Where a triangle passes through height zero.
fn cut([a, b, c]: Triangle) -> Option<[Vec3A; 2]> {
    let edges = [[a, b], [b, c], [c, a]].into_iter();
    let mut ends = (edges.filter(|[from, to]| (from.y < 0.0) != (to.y < 0.0)))
        .map(|[from, to]| from.lerp(to, from.y / (from.y - to.y)));
    Some([ends.next()?, ends.next()?])
}

fn in_world(origin: DVec3, ends: [Vec3A; 2]) -> [[f64; 3]; 2] {
    ends.map(|end| (origin + end.as_dvec3()).into())
}
