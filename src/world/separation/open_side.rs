//! Whether a body that does not touch a `surface_only` actor is on its open side.
//!
//! A point is behind the surface if the nearest face that rays from it meet shows its back. That
//! is asked of the body's point that is nearest to the surface, and of any piece of the body that
//! is still beyond a face which the body crossed.

use std::cell::OnceCell;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::crossed::Plane;
use crate::plan::actor::state::Actor;
use crate::report::Hit;

/// The most pieces that are looked at behind each plane, the deepest first.
const MOST_PIECES: usize = 8;
/// A ray that meets a face at a smaller sine than this says nothing of its side.
const GRAZING: f64 = 0.05;

/// Rays from one point, as their start and end.
pub(super) type Fan = Vec<[DVec3; 2]>;

/// A triangle's bind positions, as bits.
type Corners = [[u32; 3]; 3];

/// One surface and one body, both where they stood at first.
pub(super) struct OpenSide<'a> {
    surface: &'a Actor,
    /// Each crossed plane, with a vertex of each piece that lies deepest behind it.
    pieces: Vec<(Plane, Vec<DVec3>)>,
    /// Made when a ray first meets a back.
    faces: OnceCell<FxHashSet<Corners>>,
}

impl<'a> OpenSide<'a> {
    pub(super) fn new(surface: &'a Actor, body: &Actor, crossed: &[Plane]) -> Self {
        let mut is_present = vec![false; body.model.triangles().len()];
        (body.present_triangles()).for_each(|triangle| is_present[triangle] = true);
        let pieces = body.model.data.pieces.iter();
        let present = pieces.filter(|piece| is_present[piece.triangle as usize]);
        let points = Vec::from_iter(present.map(|piece| body.world_vertex(piece.vertex)));
        let deepest = |&plane: &Plane| {
            let mut points = points.clone();
            points.sort_by(|one, other| one.dot(plane.front).total_cmp(&other.dot(plane.front)));
            points.truncate(MOST_PIECES);
            (plane, points)
        };
        Self {
            surface,
            pieces: crossed.iter().map(deepest).collect(),
            faces: OnceCell::new(),
        }
    }

    /// Rays from the body's nearest point: to the surface's, which lies on this triangle, and all around.
    pub(super) fn fan_at_gap(&self, [from, to]: [DVec3; 2], triangle: u32) -> Fan {
        let gap = from.distance(to);
        // A ray at an edge could meet either face, or neither.
        let centre = self.surface.world_triangle(triangle).iter().sum::<DVec3>() / 3.0;
        let direct = to.move_towards(centre, gap / 10.0) - from;
        let sign = |corner: usize, bit: usize| if corner >> bit & 1 == 0 { -gap } else { gap };
        let diagonals = (0..8).map(|corner| DVec3::from([0, 1, 2].map(|bit| sign(corner, bit))));
        // From far away those may all miss or graze it.
        let [low, high] = self.surface.world_bounds().unwrap_or([to; 2]);
        let ways = diagonals.chain([direct, low.midpoint(high) - from]);
        ways.map(|way| [from, from + 2.0 * way]).collect()
    }

    /// A ray back through a crossed plane from each piece that is still behind it after a move.
    pub(super) fn fans_at_pieces(&self, moved: DVec3) -> impl Iterator<Item = Fan> {
        self.pieces.iter().flat_map(move |(plane, points)| {
            points.iter().filter_map(move |&point| {
                let from = point + moved;
                let depth = (plane.point - from).dot(plane.front);
                (depth > 0.0).then(|| vec![[from, from + 2.0 * depth * plane.front]])
            })
        })
    }

    /// Whether the point of a fan is behind the surface, from each of its rays that has a hit.
    pub(super) fn is_behind<'h>(&self, hits: impl Iterator<Item = ([DVec3; 2], &'h Hit)>) -> bool {
        let facing = |([from, to], hit): ([DVec3; 2], &'h Hit)| {
            let front = self.surface.front_of(hit.spot.triangle);
            (hit, (to - from).normalize_or_zero().dot(front))
        };
        let clear = hits.map(facing).filter(|(_, sine)| sine.abs() > GRAZING);
        let nearest = clear.min_by(|one, other| one.0.distance.total_cmp(&other.0.distance));
        // A ray that starts in touch cannot tell, and such a place is no use anyway.
        nearest.is_some_and(|(hit, sine)| {
            hit.distance == 0.0 || (sine > 0.0 && !self.is_doubled(hit.spot.triangle))
        })
    }

    /// Whether another face lies back to back with this one, so that both sides are open.
    fn is_doubled(&self, triangle: u32) -> bool {
        let surface = &self.surface.model.data.surface;
        let corners_of = |vertices: [u32; 3]| {
            let position = |vertex: u32| surface.positions[vertex as usize].to_array();
            // Adding zero makes the two zeros one.
            let [a, b, c] = vertices.map(|one| position(one).map(|x| (x + 0.0).to_bits()));
            [a, b, c].min([b, c, a]).min([c, a, b])
        };
        let faces = self.faces.get_or_init(|| {
            let present = self.surface.present_triangles();
            (present.map(|index| corners_of(surface.triangles[index]))).collect()
        });
        let [a, b, c] = surface.triangles[triangle as usize];
        faces.contains(&corners_of([a, c, b]))
    }
}
