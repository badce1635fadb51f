//! What the benchmark and the CPU peers' process say to each other, as MessagePack over pipes.
//!
//! The benchmark sends a [`Cast`]. Then, for each frame, it sends a [`Pose`] for each actor and
//! reads an [`Answer`].

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Cast {
    pub shapes: Vec<Shape>,
    pub actors: Vec<Role>,
    /// The pairs that are never tested, the lower index first.
    pub spared: BTreeSet<(usize, usize)>,
    /// Pairs that are apart get a distance, if it is within this.
    pub margin: f32,
}

/// A model without its hidden meshes, and with its seams welded.
#[derive(Default, Serialize, Deserialize)]
pub struct Shape {
    pub vertices: Vec<Vertex>,
    /// A joint, and its weight.
    pub influences: Vec<(u32, f32)>,
    /// A morph target, and what it adds at weight 1.
    pub morphs: Vec<(u32, [f32; 3])>,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct Vertex {
    pub position: [f32; 3],
    pub influences: Range<u32>,
    pub morphs: Range<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Role {
    /// An index into the cast's shapes.
    pub shape: usize,
    pub layers: u64,
    pub mask: u64,
}

/// One actor in one frame, in world space.
#[derive(Serialize, Deserialize)]
pub struct Pose {
    /// The lowest and highest corners of the box that its joints give, if any of it shows.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// Column-major, from bind space.
    pub joints: Vec<[f32; 12]>,
    pub morph_weights: Vec<f32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Answer {
    /// From having the poses to having the pairs. The pipes are left out.
    pub time: Duration,
    /// The actors that collide, the lower index first.
    pub pairs: Vec<(usize, usize)>,
    /// Those that are within the margin.
    pub distances: Vec<((usize, usize), f64)>,
}
