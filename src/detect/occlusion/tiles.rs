//! Draws the four steps in the atlas's tiles, with an occlusion query around two of them.

use std::cell::Cell;

use ash::vk;

use super::atlas::Tile;
use super::steps::{DepthState, steps_of};
use super::target::{DepthTarget, view_names};
use crate::detect::frame::budget::PIXELS_PER_UNIT;
use crate::detect::frame::draws::Bindings;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::resources::tables::TableKind;

/// How a method draws an actor.
pub(crate) trait DepthMethod: Copy {
    /// The vertex buffer and the index buffer.
    const BUFFERS: [TableKind; 2];

    /// About how many triangles a view of a pair has, of both its actors.
    fn triangles(self, pair: usize) -> usize;

    /// How many the four steps draw in that view: each actor twice.
    fn drawn_triangles(self, pair: usize) -> usize {
        2 * self.triangles(pair)
    }

    /// The work of the four steps in one view of a pair.
    fn work(self, pair: usize, resolution: u32) -> u64 {
        self.drawn_triangles(pair) as u64 + 4 * u64::from(resolution).pow(2) / PIXELS_PER_UNIT
    }

    /// Draws actor `A` or `B` of a tile's pair.
    ///
    /// # Safety
    /// The atlas's render pass must be active, with this method's buffers and a pipeline of its bound.
    unsafe fn draw(self, bindings: &Bindings, tile: Tile, side: usize);
}

/// A method, drawing into the atlas.
pub(super) struct Painter<'a, M> {
    pub bindings: &'a Bindings<'a>,
    pub target: &'a DepthTarget,
    pub inputs: FrameInputs<'a>,
    method: M,
    bound_pipeline: Cell<vk::Pipeline>,
}

impl<'a, M: DepthMethod> Painter<'a, M> {
    /// Binds the method's buffers.
    pub(super) fn new(
        bindings: &'a Bindings,
        target: &'a DepthTarget,
        inputs: FrameInputs<'a>,
        method: M,
    ) -> Self {
        let (device, buffer) = (&bindings.commands.gpu.device, bindings.commands.buffer);
        let [vertices, indices] = M::BUFFERS.map(|kind| bindings.tables.buffer(kind));
        // SAFETY: the buffer is recording, and these tables have the usages.
        unsafe {
            device.cmd_bind_vertex_buffers(buffer, 0, &[vertices], &[0]);
            device.cmd_bind_index_buffer(buffer, indices, 0, vk::IndexType::UINT32);
        }
        Self {
            bindings,
            target,
            inputs,
            method,
            bound_pipeline: Cell::default(),
        }
    }

    /// Runs the four steps in every tile. Each step covers all tiles, so that state seldom changes.
    /// Each tile takes two queries, from `first_query` on.
    ///
    /// # Safety
    /// The atlas's render pass must have just begun, and the queries must have been reset.
    pub(super) unsafe fn run_steps(&self, tiles: &[Tile], first_query: usize) {
        let commands = self.bindings.commands;
        let views = view_names(self.inputs.settings);
        for (index, step) in steps_of(self.inputs.settings.method).iter().enumerate() {
            // The render pass itself has made the first clear.
            if step.clears && index > 0 {
                // SAFETY: the render pass is active, and no query is.
                unsafe { self.target.atlas.clear_depth(commands, tiles, 1.0) };
            }
            for (place, &tile) in tiles.iter().enumerate() {
                let [a, b] = self
                    .inputs
                    .plan
                    .actors_of(tile.pair)
                    .map(|actor| &actor.name);
                let _label = commands.label(format_args!(
                    "{a} × {b} / view {} / {}",
                    views[tile.view], step.name
                ));
                let query = step
                    .query
                    .map(|which| (first_query + 2 * place + which) as u32);
                // SAFETY: the render pass is active, and each query is used once.
                unsafe {
                    self.bind(step.state, step.depths, tile, step.draws);
                    let draw = || self.draw(tile, step.draws);
                    match query {
                        Some(query) => self.target.queries.count_samples(commands, query, draw),
                        None => draw(),
                    }
                }
            }
        }
    }

    /// Sets the pipeline and the viewport for drawing actor `side` in a tile.
    ///
    /// # Safety
    /// The atlas's render pass must be active.
    pub(super) unsafe fn bind(&self, state: DepthState, depths: [f32; 2], tile: Tile, side: usize) {
        let commands = self.bindings.commands;
        let is_mirrored = self.inputs.plan.actors_of(tile.pair)[side].is_mirrored();
        let pipeline = self
            .target
            .pipeline(self.inputs.settings.method, state, is_mirrored);
        if self.bound_pipeline.replace(pipeline) != pipeline {
            // SAFETY: the pipeline was made for this render pass.
            unsafe {
                commands.gpu.device.cmd_bind_pipeline(
                    commands.buffer,
                    vk::PipelineBindPoint::GRAPHICS,
                    pipeline,
                )
            };
        }
        commands.set_viewport_and_depths(tile.area, depths);
    }

    /// # Safety
    /// `bind` must have been called for this tile and side.
    pub(super) unsafe fn draw(&self, tile: Tile, side: usize) {
        // SAFETY: the render pass is active, with the buffers and a pipeline bound.
        unsafe { self.method.draw(self.bindings, tile, side) };
    }
}
