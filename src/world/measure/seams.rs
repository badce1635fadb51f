//! Which vertices are one, as at a seam, and which only meet at times, as lips do.
//!
//! A model welds the vertices that have one bind position, and the GPU then reads only the first of them.

use std::hash::{BuildHasher, Hash};

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::vertices::Vertices;

/// How far a bind position is moved to keep it from another, as a share of the mesh's size.
/// It is just enough for f32, so the inside rule still joins the edges on either side.
const NUDGE: f32 = 2.0 * f32::EPSILON;

/// Each vertex that always coincides with an earlier one, in order, and the first of those.
#[derive(Debug)]
pub(super) struct Seams(Vec<(usize, usize)>);

impl Seams {
    /// Those that hold in every frame, among some vertices that are given in order.
    pub(super) fn find(vertices: &Vertices, mut among: impl Iterator<Item = usize>) -> Self {
        // All start as one, and each frame splits the sets further.
        let first = among.next().unwrap_or_default();
        let mut seams = Self(among.map(|vertex| (vertex, first)).collect());
        for frame in 0..vertices.bounds.len() {
            // Adding zero makes the two zeros one.
            seams.split_by(|vertex| {
                (vertices.position(frame, vertex) + 0.0)
                    .to_array()
                    .map(f64::to_bits)
            });
        }
        seams
    }

    /// Keeps only what holds in some others too.
    pub(super) fn intersect(&mut self, other: &Self) {
        let first_of: FxHashMap<_, _> = other.0.iter().copied().collect();
        self.split_by(|vertex| first_of.get(&vertex).copied().unwrap_or(vertex));
    }

    /// Partition refinement: vertices stay together only if they have the same key.
    fn split_by<K: Eq + Hash>(&mut self, key: impl Fn(usize) -> K) {
        let mut new_firsts = FxHashMap::default();
        self.0.retain_mut(|(vertex, first)| {
            let own = key(*vertex);
            if own != key(*first) {
                *first = *new_firsts.entry((*first, own)).or_insert(*vertex);
            }
            first != vertex
        });
    }

    /// Whether no vertex leaves its twin in any frame.
    pub(super) fn hold_in(&self, vertices: &Vertices) -> bool {
        (0..vertices.bounds.len()).all(|frame| {
            let position = |vertex| vertices.position(frame, vertex);
            (self.0.iter()).all(|&(vertex, first)| position(vertex) == position(first))
        })
    }

    /// The vertices of open edges, in order. Of twins it has the first.
    pub(super) fn rim(&self, triangles: &[[u32; 3]], vertex_count: usize) -> Vec<usize> {
        let mut welded = Vec::from_iter(0..vertex_count);
        for &(vertex, first) in &self.0 {
            welded[vertex] = first;
        }
        // Around any other vertex each neighbour comes twice, so the neighbours' hashes cancel.
        let mut sums = vec![0; vertex_count];
        for triangle in triangles {
            let corners = triangle.map(|vertex| welded[vertex as usize]);
            let [a, b, c] = corners.map(|vertex| FxBuildHasher.hash_one(vertex));
            for (corner, others) in corners.into_iter().zip([b ^ c, c ^ a, a ^ b]) {
                sums[corner] ^= others;
            }
        }
        (0..vertex_count)
            .filter(|&vertex| sums[vertex] != 0)
            .collect()
    }

    /// The greatest distance between twins in another pose.
    pub(super) fn widest_gap_in(&self, pose: &[[f32; 3]]) -> f32 {
        let gap = |&(vertex, first): &(usize, usize)| {
            Vec3::from(pose[vertex]).distance(pose[first].into())
        };
        self.0.iter().map(gap).fold(0.0, f32::max)
    }

    /// Nudges bind positions apart, until only twins share one. They lie within `size` of the origin.
    pub(super) fn unweld_others(&self, bind: &mut [[f32; 3]], size: f32) {
        let place_of = |position: [f32; 3]| position.map(|number| (number + 0.0).to_bits());
        let nudge = (NUDGE * size).max(f32::MIN_POSITIVE);
        let mut twins = self.0.iter().peekable();
        let (mut taken, mut nudges_at) = (FxHashSet::default(), FxHashMap::default());
        for vertex in 0..bind.len() {
            if let Some(&(_, first)) = twins.next_if(|&&(twin, _)| twin == vertex) {
                bind[vertex] = bind[first];
                continue;
            }
            let start = bind[vertex];
            while !taken.insert(place_of(bind[vertex])) {
                let nudges: &mut u32 = nudges_at.entry(place_of(start)).or_default();
                *nudges += 1;
                bind[vertex][0] = start[0] + nudge * *nudges as f32;
            }
        }
    }
}
