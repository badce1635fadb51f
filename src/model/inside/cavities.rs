//! Tells a cavity from an outline or a solid that is inside out. All three were given facing inward.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::faces::Faces;
use super::shells::Shell;

/// A cavity's walls are at least this thick, as a share of its size.
const THINNEST_WALL: f64 = 1e-4;

/// An outline stands off from its body by less than this share of its size.
const WIDEST_OUTLINE: f32 = 0.1;

/// Turns each cavity inward, and drops each shell that is only the outline or the back of another.
pub(super) fn carve(faces: &Faces, shells: &mut Vec<Shell>) {
    let is_inward = |shell: &Shell| shell.inward_share > 0.5;
    if !shells.iter().any(is_inward) {
        return;
    }

    let place = |shell: &Shell| {
        let [low, high] = [shell.bounds.min, shell.bounds.max];
        [low.x, low.y, low.z, high.x, high.y, high.z]
    };
    let bodies = shells.iter().filter(|shell| !is_inward(shell));
    let bodies = RTree::bulk_load(
        bodies
            .map(|shell| GeomWithData::new(place(shell), shell.bounds))
            .collect(),
    );
    let hugs_a_body = |shell: &Shell| {
        let size = 2.0 * shell.bounds.half_size().max_element();
        bodies.nearest_neighbor(&place(shell)).is_some_and(|body| {
            let gaps = [
                body.data.min - shell.bounds.min,
                shell.bounds.max - body.data.max,
            ];
            let allowed = -(THINNEST_WALL as f32) * size..WIDEST_OUTLINE * size;
            gaps.iter()
                .flat_map(|gap| gap.to_array())
                .all(|gap| allowed.contains(&gap))
        })
    };
    shells.retain(|shell| !(is_inward(shell) && hugs_a_body(shell)));
    if !shells.iter().any(is_inward) {
        return;
    }

    // A shell with any outward face may hold a cavity. Its own outermost points lie outside it.
    let solids = Solids::new(
        faces,
        shells
            .iter()
            .filter(|shell| shell.inward_share < 1.0 - 1e-9),
    );
    for shell in shells.iter_mut().filter(|shell| is_inward(shell)) {
        if outermost_points(faces, shell).all(|point| solids.hold(point)) {
            for (_, is_reversed) in &mut shell.faces {
                *is_reversed = !*is_reversed;
            }
        }
    }
}

/// A point just beyond the shell at each end of each axis.
fn outermost_points(faces: &Faces, shell: &Shell) -> impl Iterator<Item = DVec3> {
    let centre = shell.bounds.centre().as_dvec3();
    let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    ways.filter_map(move |way| {
        let corners = shell
            .faces
            .iter()
            .flat_map(|&(triangle, _)| faces.corners(triangle, false));
        let farthest = corners.max_by(|one, other| one.dot(way).total_cmp(&other.dot(way)))?;
        Some(farthest + (farthest - centre) * THINNEST_WALL)
    })
}

/// A triangle, whether it is reversed, and its box across the line of sight.
type PlacedFace = GeomWithData<Rectangle<[f64; 2]>, (u32, bool)>;

/// Outward-facing triangles, found by where they lie across a line of sight.
struct Solids<'a> {
    faces: &'a Faces<'a>,
    tree: RTree<PlacedFace>,
}

/// The line of sight is slanted, so that it meets no edge of a model that was built on a grid.
fn across(point: DVec3) -> DVec2 {
    point.xy() + point.z * DVec2::new(0.137_035_999, 0.091_596_559)
}

impl<'a> Solids<'a> {
    fn new<'s>(faces: &'a Faces<'a>, shells: impl Iterator<Item = &'s Shell>) -> Self {
        let entries = shells.flat_map(|shell| &shell.faces).map(|&face| {
            let corners = faces
                .corners(face.0, face.1)
                .map(|corner| across(corner).to_array());
            GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&corners)), face)
        });
        Self {
            faces,
            tree: RTree::bulk_load(entries.collect()),
        }
    }

    /// Whether the line leaves a solid on its way from the point, in either direction. One of the two
    /// may go out through an opening.
    fn hold(&self, point: DVec3) -> bool {
        let (mut ahead, mut behind) = (0, 0);
        for entry in self
            .tree
            .locate_in_envelope_intersecting(&AABB::from_point(across(point).into()))
        {
            let corners = self
                .faces
                .corners(entry.data.0, entry.data.1)
                .map(|corner| corner - point);
            let [a, b, c] = corners.map(across);
            let shares = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let facing =
                i32::from(shares.min_element() > 0.0) - i32::from(shares.max_element() < 0.0);
            if shares.abs().dot(corners.map(|corner| corner.z).into()) > 0.0 {
                ahead += facing;
            } else {
                behind -= facing;
            }
        }
        ahead > 0 || behind > 0
    }
}
