//! A mesh that is animated by its vertices alone, with no skeleton.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{DVec3, Mat4, Vec3};
use rustc_hash::FxHashMap;

use crate::error::{Result, require};
use crate::limits;
use crate::model::Model;
use crate::model::builder::ModelBuilder;
use crate::model::mesh_input::MeshInput;

/// How many frames are looked at to choose the one that the model is built from.
const CANDIDATE_FRAMES: usize = 16;
/// How far a bind position is moved to keep it from another, as a share of the mesh's size.
const NUDGE: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
enum Positions<'a> {
    Narrow(&'a [[f32; 3]]),
    Wide(&'a [[f64; 3]]),
}

/// A mesh with its vertices in each frame, for [`World::measure`](crate::World::measure).
#[derive(Clone, Copy, Debug)]
pub struct MeshFrames<'a> {
    pub(super) name: &'a str,
    positions: Positions<'a>,
    vertex_count: usize,
    pub(super) triangles: &'a [[u32; 3]],
}

impl<'a> MeshFrames<'a> {
    /// `positions` holds `vertex_count` vertices in world space for each frame in turn. `name`
    /// stands for them in errors.
    pub fn from_f32(
        name: &'a str,
        positions: &'a [[f32; 3]],
        vertex_count: usize,
        triangles: &'a [[u32; 3]],
    ) -> Self {
        Self {
            name,
            positions: Positions::Narrow(positions),
            vertex_count,
            triangles,
        }
    }

    /// The same in f64, which keeps its precision far from the origin.
    pub fn from_f64(
        name: &'a str,
        positions: &'a [[f64; 3]],
        vertex_count: usize,
        triangles: &'a [[u32; 3]],
    ) -> Self {
        Self {
            positions: Positions::Wide(positions),
            ..Self::from_f32(name, &[], vertex_count, triangles)
        }
    }

    pub(super) fn frame_count(&self) -> Result<usize> {
        let (name, each) = (self.name, self.vertex_count);
        let count = match self.positions {
            Positions::Narrow(all) => all.len(),
            Positions::Wide(all) => all.len(),
        };
        require!(
            each > 0 && count.is_multiple_of(each),
            "{name}: {count} positions do not make whole frames of {each} vertices"
        );
        Ok(count / each)
    }

    fn position(&self, frame: usize, vertex: usize) -> DVec3 {
        let index = frame * self.vertex_count + vertex;
        match self.positions {
            Positions::Narrow(all) => Vec3::from(all[index]).as_dvec3(),
            Positions::Wide(all) => all[index].into(),
        }
    }

    /// Whether a triangle has each vertex. The others must not move the centre that all are taken from.
    pub(super) fn used_vertices(&self) -> Vec<bool> {
        let mut used = vec![false; self.vertex_count];
        // The model's builder refuses an index that is out of range.
        for &index in self.triangles.as_flattened() {
            if let Some(is_used) = used.get_mut(index as usize) {
                *is_used = true;
            }
        }
        used
    }

    /// The lowest and highest corners of a frame.
    pub(super) fn bounds(&self, frame: usize, used: &[bool]) -> Result<[DVec3; 2]> {
        let (name, most) = (self.name, f64::from(limits::REACH));
        let [mut min, mut max] = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        for (vertex, &is_used) in used.iter().enumerate() {
            let position = self.position(frame, vertex);
            require!(
                position.abs().cmple(DVec3::splat(most)).all(),
                "{name}: vertex {vertex} of frame {frame} is {position}, which is not finite or not within {most:e}"
            );
            if is_used {
                (min, max) = (min.min(position), max.max(position));
            }
        }
        Ok(if min.is_finite() {
            [min, max]
        } else {
            [DVec3::ZERO; 2]
        })
    }

    /// A frame's vertices, relative to a point near them, where f32 serves.
    pub(super) fn relative(&self, frame: usize, origin: DVec3, used: &[bool]) -> Vec<[f32; 3]> {
        let relative = |vertex: usize| match used[vertex] {
            true => (self.position(frame, vertex) - origin).as_vec3().into(),
            false => [0.0; 3],
        };
        (0..self.vertex_count).map(relative).collect()
    }

    /// A model of the mesh, around the centre of its box. `bounds` has that box in each frame.
    ///
    /// It takes a frame in which the mesh is spread out, since clusters are made of what lies together.
    pub(super) fn model(&self, bounds: &[[DVec3; 2]], used: &[bool]) -> Result<Model> {
        let size = |frame: usize| bounds[frame][0].distance(bounds[frame][1]);
        let candidates = (0..bounds.len()).step_by(bounds.len().div_ceil(CANDIDATE_FRAMES));
        let frame =
            (candidates.max_by(|&one, &other| size(one).total_cmp(&size(other)))).unwrap_or(0);
        let mut bind = self.relative(frame, bounds[frame][0].midpoint(bounds[frame][1]), used);
        self.unweld(&mut bind, bounds.len(), NUDGE * size(frame) as f32);

        let mut builder = ModelBuilder::new(self.name);
        let node = builder.add_node(self.name, Mat4::IDENTITY.to_cols_array());
        builder.add_mesh(node, &MeshInput::new(&bind, self.triangles.as_flattened()))?;
        builder.build()
    }

    /// A model takes vertices with one bind position for one vertex, as at a seam. So those that
    /// only meet in the bind frame, as lips do, are nudged apart, by an amount that follows from their paths.
    fn unweld(&self, bind: &mut [[f32; 3]], frames: usize, nudge: f32) {
        let path = |vertex| (0..frames).map(move |frame| self.position(frame, vertex));
        let mut first_at = FxHashMap::default();
        let mut twins = Vec::from_iter(bind.iter().enumerate().filter_map(|(vertex, position)| {
            // Adding zero makes the two zeros one.
            let place = position.map(|number| (number + 0.0).to_bits());
            let first = *first_at.entry(place).or_insert(vertex);
            (first != vertex).then_some((vertex, first))
        }));
        let mut parting = Vec::new();
        for frame in 0..frames {
            let parts = |&mut (vertex, first): &mut (usize, usize)| {
                self.position(frame, vertex) != self.position(frame, first)
            };
            parting.extend(twins.extract_if(.., parts));
        }
        for (vertex, _) in parting {
            let mut hasher = DefaultHasher::new();
            for position in path(vertex) {
                (position.to_array().map(|number| (number + 0.0).to_bits())).hash(&mut hasher);
            }
            let words: [u16; 4] = bytemuck::cast(hasher.finish());
            for (number, word) in bind[vertex].iter_mut().zip(words) {
                *number += nudge * (1.0 + f32::from(word) / f32::from(u16::MAX));
            }
        }
    }
}
