//! Works out, once for each model, which triangles can enclose anything and which way they face.
//!
//! The GPU then sums the generalised winding number over those triangles alone: the walls.
//!
//! 1. `faces`: a triangle that is doubled counts once.
//! 2. `joins`: triangles that meet along an edge join, within a mesh or across meshes.
//! 3. `shells`: what is joined is a shell, and is wound one way. A shell that is flat or gently
//!    curved is dropped.
//! 4. `cavities`: a shell faces outward, unless it was given facing inward within another. One that
//!    was given facing inward closely around another is an outline, and is dropped.
//! 5. `rims`: a small opening gets a cap. The edges of a large one stay open.

mod cavities;
mod faces;
mod joins;
mod rims;
mod shells;
pub(crate) mod wall;

use glam::Affine3A;

use self::faces::Faces;
use self::wall::{Cap, WALL_GROUPS, Wall};
use super::spatial;
use super::surface::Surface;

pub(super) struct Enclosure {
    /// For each of the surface's triangles.
    pub walls: Vec<Option<Wall>>,
    /// In the order of their meshes.
    pub caps: Vec<Cap>,
}

impl Enclosure {
    /// `triangles` are the surface's, with the vertices welded that always coincide.
    pub(super) fn new(
        surface: &Surface,
        triangles: &[[u32; 3]],
        rest_palette: &[Affine3A],
    ) -> Self {
        let faces = Faces::new(surface, triangles, rest_palette);
        let mut shells = shells::find(&faces);
        cavities::carve(&faces, &mut shells);

        let mut placed: Vec<_> = shells.iter().map(|shell| (shell.bounds, shell)).collect();
        let groups = placed.len().min(WALL_GROUPS);
        let mut walls = vec![None; triangles.len()];
        for (group, (shells, _)) in (0..).zip(spatial::split_evenly((&mut placed, groups), 1)) {
            for &(triangle, is_reversed) in shells.iter().flat_map(|(_, shell)| &shell.faces) {
                walls[triangle as usize] = Some(Wall {
                    group,
                    is_reversed,
                    open_edges: 0,
                });
            }
        }
        let caps = rims::close(&faces, &mut walls);
        Self { walls, caps }
    }
}
