//! Which vertices are the same, which edges are open, and which pieces a mesh falls into.
//!
//! Files split vertices at every seam of a texture or a normal, so all of this begins by welding.

use std::hash::{Hash, Hasher};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHasher};

use super::disjoint::DisjointSets;
use super::skeleton::Skeleton;
use super::surface::{Mesh, Surface};

/// One vertex of a connected piece. Where no surfaces cross, it is inside exactly if its piece is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub vertex: u32,
    /// A triangle that has it as a corner.
    pub triangle: u32,
}

/// Adding zero makes the two zeros one.
fn bits(position: Vec3) -> [u32; 3] {
    position.to_array().map(|number| (number + 0.0).to_bits())
}

impl Surface {
    /// For each vertex, the first one of its mesh that has the same bind position.
    pub fn weld_by_position(&self) -> Vec<u32> {
        let mut welded = Vec::with_capacity(self.positions.len());
        for mesh in &self.meshes {
            let mut first_at = FxHashMap::default();
            first_at.reserve(mesh.vertices.len());
            welded.extend(mesh.vertices.clone().map(|vertex| {
                *first_at
                    .entry(bits(self.positions[vertex]))
                    .or_insert(vertex as u32)
            }));
        }
        welded
    }

    /// Whether each mesh is closed: every edge is run along as often in one direction as the other.
    pub fn closed_meshes(&self) -> Vec<bool> {
        let open = open_edges(&self.welded_triangles(&self.weld_by_position()), |_| 0);
        let is_closed = |mesh: &Mesh| open[mesh.triangles.clone()].iter().all(|&edges| edges == 0);
        self.meshes.iter().map(is_closed).collect()
    }

    pub(crate) fn welded_triangles(&self, welded: &[u32]) -> Vec<[u32; 3]> {
        let weld = |corners: &[u32; 3]| corners.map(|vertex| welded[vertex as usize]);
        self.triangles.iter().map(weld).collect()
    }

    /// For each vertex, an earlier or the same one that is in the same place in every pose.
    pub fn weld_by_motion(&self, by_position: &[u32]) -> Vec<u32> {
        let motion = |vertex: usize| {
            let weights = self.influences_of(vertex).iter();
            let morphs = self
                .morphs_of(vertex)
                .iter()
                .filter(|morph| morph.position != Vec3::ZERO);
            (weights.map(|influence| (influence.joint, [influence.weight.to_bits(), 0, u32::MAX])))
                .chain(morphs.map(|morph| (morph.target, bits(morph.position))))
        };
        let mut first_with = FxHashMap::default();
        let weld = |(vertex, &place): (usize, &u32)| {
            if motion(vertex).eq(motion(place as usize)) {
                return place;
            }
            let mut hasher = FxHasher::default();
            motion(vertex).for_each(|term| term.hash(&mut hasher));
            let first = *first_with.entry((place, hasher.finish())).or_insert(vertex);
            if motion(vertex).eq(motion(first)) {
                first as u32
            } else {
                vertex as u32
            }
        };
        by_position.iter().enumerate().map(weld).collect()
    }

    /// For each vertex, a number that those of one connected piece share.
    pub fn piece_numbers(&self) -> Vec<u32> {
        let welded = self.weld_by_position();
        let mut sets = DisjointSets::of_corners(&self.welded_triangles(&welded), welded.len());
        welded.iter().map(|&vertex| sets.root(vertex)).collect()
    }

    /// The connected pieces of every mesh.
    ///
    /// Each is given by a vertex that follows a joint nearest the root, since a clip that scales
    /// such a joint to nothing takes the rest of the piece with it.
    pub(super) fn pieces(&self, by_position: &[u32], skeleton: &Skeleton) -> Vec<Piece> {
        let mut sets =
            DisjointSets::of_corners(&self.welded_triangles(by_position), by_position.len());
        let depths = skeleton.depths();
        let depth_of = |vertex: u32| {
            let joints = self.influences_of(vertex as usize).iter();
            joints
                .map(|one| depths[self.joints[one.joint as usize].node])
                .min()
        };
        let mut piece_of_root = vec![u32::MAX; by_position.len()];
        let mut pieces: Vec<Piece> = Vec::new();
        for (triangle, corners) in (0..).zip(&self.triangles) {
            let place = &mut piece_of_root[sets.root(by_position[corners[0] as usize]) as usize];
            if *place == u32::MAX {
                *place = pieces.len() as u32;
                pieces.push(Piece {
                    vertex: corners[0],
                    triangle,
                });
            }
            let piece = &mut pieces[*place as usize];
            for &vertex in corners {
                if depth_of(vertex) < depth_of(piece.vertex) {
                    *piece = Piece { vertex, triangle };
                }
            }
        }
        pieces
    }
}

/// The start and the end of edge `3t + n`, which leaves corner `n` of triangle `t`.
pub(super) fn ends_of(triangles: &[[u32; 3]], edge: u32) -> [u32; 2] {
    let (corners, corner) = (triangles[edge as usize / 3], edge as usize % 3);
    [corners[corner], corners[(corner + 1) % 3]]
}

/// Calls `visit` with each set of edges that join the same two vertices and have the same `kind`.
pub(super) fn for_twin_edges(
    triangles: &[[u32; 3]],
    kind: impl Fn(u32) -> u8,
    mut visit: impl FnMut(&[u32]),
) {
    let lower_end = |edge| ends_of(triangles, edge).into_iter().min().unwrap_or(0) as usize;
    let rest_of_key = |&edge: &u32| (ends_of(triangles, edge).into_iter().max(), kind(edge / 3));
    let vertices = triangles
        .as_flattened()
        .iter()
        .max()
        .map_or(0, |&last| last as usize + 1);
    let (mut edges, starts) = group_by(3 * triangles.len() as u32, vertices, lower_end);
    for group in starts.windows(2) {
        let group = &mut edges[group[0] as usize..group[1] as usize];
        group.sort_by_key(rest_of_key);
        group
            .chunk_by(|one, next| rest_of_key(one) == rest_of_key(next))
            .for_each(&mut visit);
    }
}

/// For each triangle, bit `n` is set if no edge of a triangle of its `kind` cancels the one that
/// leaves corner `n`.
pub(super) fn open_edges(triangles: &[[u32; 3]], kind: impl Fn(u32) -> u8) -> Vec<u8> {
    let direction = |&edge: &u32| {
        let [from, to] = ends_of(triangles, edge);
        from.cmp(&to) as i32
    };
    let mut open = vec![0; triangles.len()];
    for_twin_edges(triangles, kind, |twins| {
        let surplus: i32 = twins.iter().map(direction).sum();
        let uncancelled = twins
            .iter()
            .filter(|edge| direction(edge) == surplus.signum());
        for edge in uncancelled.take(surplus.unsigned_abs() as usize) {
            open[*edge as usize / 3] |= 1 << (edge % 3);
        }
    });
    open
}

/// Sorts `0..count` by key, and gives where each key's items start, with `count` at the end.
///
/// A counting sort stays in the cache where a hash map of millions of edges does not.
pub(crate) fn group_by(
    count: u32,
    keys: usize,
    key: impl Fn(u32) -> usize,
) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; keys + 1];
    for item in 0..count {
        starts[key(item)] += 1;
    }
    for key in 0..keys {
        starts[key + 1] += starts[key];
    }
    let mut items = vec![0; count as usize];
    for item in (0..count).rev() {
        let start = &mut starts[key(item)];
        *start -= 1;
        items[*start as usize] = item;
    }
    (items, starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_edges_are_as_many_as_no_opposite_cancels() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let triangles: Vec<_> = (0..12)
                .map(|_| [(); 3].map(|()| random.u32(2..8)))
                .collect();
            let bits = open_edges(&triangles, |_| 0);
            let (mut all, mut open) = ([[0_u32; 8]; 8], [[0; 8]; 8]);
            for (corners, bits) in triangles.iter().zip(bits) {
                for n in 0..3 {
                    let (from, to) = (corners[n] as usize, corners[(n + 1) % 3] as usize);
                    all[from][to] += 1;
                    open[from][to] += u32::from(bits >> n & 1);
                }
            }
            for (from, to) in (0..64).map(|n| (n / 8, n % 8)) {
                assert_eq!(open[from][to], all[from][to].saturating_sub(all[to][from]));
            }
        }
    }
}
