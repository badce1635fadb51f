//! Finds the walls' open edges, and puts a cap on each small opening.
//!
//! A point's winding number needs every open edge of the shells around it, but of a closed shell
//! only what lies on one ray. A flat cap leaves the points that exceed one half as they were.

use rustc_hash::FxHashMap;

use super::faces::Faces;
use super::wall::{Cap, Wall};
use crate::model::aabb::Aabb;
use crate::model::disjoint::DisjointSets;
use crate::model::topology::{ends_of, open_edges};

/// An opening is small if it is less than this share of its piece across.
const SMALL: f32 = 0.25;

/// Marks the edges that stay open, and gives the caps, sorted by their vertices.
pub(super) fn close(faces: &Faces, walls: &mut [Option<Wall>]) -> Vec<Cap> {
    let wound = |(&[a, b, c], wall): (&[u32; 3], &Option<Wall>)| match wall {
        Some(wall) if wall.is_reversed => [a, c, b],
        Some(_) => [a, b, c],
        None => [a; 3],
    };
    let triangles: Vec<_> = faces.triangles.iter().zip(&*walls).map(wound).collect();
    let open = open_edges(&triangles, |triangle| {
        walls[triangle as usize].map_or(0, |wall| wall.group)
    });
    let is_open = |edge: &u32| open[*edge as usize / 3] >> (edge % 3) & 1 == 1;
    let edges: Vec<_> = (0..3 * triangles.len() as u32).filter(is_open).collect();
    if edges.is_empty() {
        return Vec::new();
    }

    let vertices = faces.points.len();
    let mut pieces = DisjointSets::of_corners(&triangles, vertices);
    let mut rims = DisjointSets::new(vertices);
    let ends = || edges.iter().map(|&edge| ends_of(&triangles, edge));
    ends().for_each(|[from, to]| rims.join(from, to, false));
    let piece_sizes = sizes(faces, &mut pieces, 0..vertices as u32);
    let rim_sizes = sizes(faces, &mut rims, ends().flatten());

    let mut caps = Vec::new();
    for (&edge, [from, to]) in edges.iter().zip(ends()) {
        let Some(wall) = &mut walls[edge as usize / 3] else {
            continue;
        };
        let hub = rims.root(from);
        if rim_sizes[&hub] >= SMALL * piece_sizes[&pieces.root(from)] {
            let corner = edge % 3;
            wall.open_edges |= 1 << if wall.is_reversed { 2 - corner } else { corner };
        } else if hub != from && hub != to {
            let wall = Wall {
                group: wall.group,
                is_reversed: false,
                open_edges: 0,
            };
            caps.push(Cap {
                corners: [hub, to, from],
                wall,
            });
        }
    }
    caps.sort_by_key(|cap| cap.corners);
    caps
}

/// The diagonal of the box around each set of these vertices, by its root.
fn sizes(
    faces: &Faces,
    sets: &mut DisjointSets,
    vertices: impl Iterator<Item = u32>,
) -> FxHashMap<u32, f32> {
    let mut boxes = FxHashMap::default();
    for vertex in vertices {
        let around = boxes.entry(sets.root(vertex)).or_insert(Aabb::EMPTY);
        *around = around.including(faces.points[vertex as usize]);
    }
    boxes
        .into_iter()
        .map(|(root, around)| (root, around.half_size().length()))
        .collect()
}
