//! Draws the four steps in the atlas's tiles, with an occlusion query around two of them.

use std::cell::Cell;
use std::fmt;

use ash::vk;

use super::atlas::Tile;
use super::steps::{DepthState, Step, steps_of};
use super::target::{DepthTarget, view_names};
use crate::detect::frame::draws::Bindings;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::resources::tables::TableKind;
use crate::gpu::Label;

/// How a method draws an actor.
pub(crate) trait DepthMethod: Copy {
    const VERTICES: TableKind;
    const INDICES: Option<TableKind>;
    /// Whether one draw can serve all tiles of a page, in a step that has no query.
    const MERGES_DRAWS: bool;

    /// About how many triangles a view of a pair has, of both its actors.
    fn triangles(self, pair: usize) -> usize;

    /// The part of the atlas that a tile's clip space spans.
    fn viewport(self, tile: Tile) -> vk::Rect2D;

    /// Draws actor `A` or `B` in one tile or, if the method merges draws, in a whole page of them.
    ///
    /// # Safety
    /// The atlas's render pass must be active, with this method's buffers and a pipeline of its bound.
    unsafe fn draw(self, bindings: &Bindings, tiles: &[Tile], side: usize);
}

/// A method, drawing into the atlas.
pub(super) struct Painter<'a, M> {
    pub bindings: &'a Bindings<'a>,
    pub target: &'a DepthTarget,
    pub inputs: FrameInputs<'a>,
    method: M,
    bound_pipeline: Cell<vk::Pipeline>,
    viewport: Cell<(vk::Rect2D, [f32; 2])>,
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
        let vertices = bindings.tables.buffer(M::VERTICES);
        // SAFETY: the buffer is recording, and these tables have the usages.
        unsafe {
            device.cmd_bind_vertex_buffers(buffer, 0, &[vertices], &[0]);
            if let Some(indices) = M::INDICES.map(|kind| bindings.tables.buffer(kind)) {
                device.cmd_bind_index_buffer(buffer, indices, 0, vk::IndexType::UINT32);
            }
        }
        Self {
            bindings,
            target,
            inputs,
            method,
            bound_pipeline: Cell::default(),
            viewport: Cell::default(),
        }
    }

    /// Runs the four steps in every tile of a page. Each step covers all tiles, so that state seldom changes.
    /// Each tile takes two queries, from `first_query` on.
    ///
    /// # Safety
    /// The atlas's render pass must have just begun, and the queries must have been reset.
    pub(super) unsafe fn run_steps(&self, tiles: &[Tile], first_query: usize) {
        let commands = self.bindings.commands;
        for (index, step) in steps_of(self.inputs.settings.method).iter().enumerate() {
            // The render pass itself has made the first clear.
            if step.clears && index > 0 {
                // SAFETY: the render pass is active, and no query is.
                unsafe { self.target.atlas.clear_depth(commands, tiles, 1.0) };
            }
            // A query counts all that its draw covers, so that draw must keep to one tile.
            let merges = M::MERGES_DRAWS && step.query.is_none();
            let tiles_per_draw = if merges { tiles.len() } else { 1 };
            for (place, drawn) in tiles.chunks(tiles_per_draw).enumerate() {
                let _label = self.label(step, drawn);
                let query = step
                    .query
                    .map(|which| (first_query + 2 * place + which) as u32);
                // SAFETY: the render pass is active, and each query is used once.
                unsafe {
                    self.bind(step.state, step.depths, drawn[0], step.draws);
                    let draw = || self.draw(drawn, step.draws);
                    match query {
                        Some(query) => self.target.queries.count_samples(commands, query, draw),
                        None => draw(),
                    }
                }
            }
        }
    }

    fn label(&self, step: &Step, tiles: &[Tile]) -> Label<'a> {
        let FrameInputs { plan, settings, .. } = self.inputs;
        self.bindings.commands.label(fmt::from_fn(|text| {
            let [tile] = tiles else {
                return write!(text, "{} tiles / {}", tiles.len(), step.name);
            };
            let [a, b] = plan.actors_of(tile.pair).map(|actor| &actor.name);
            let view = view_names(settings)[tile.view];
            write!(text, "{a} × {b} / view {view} / {}", step.name)
        }))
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
        let area = self.method.viewport(tile);
        if self.viewport.replace((area, depths)) != (area, depths) {
            commands.set_viewport_and_depths(area, depths);
        }
    }

    /// # Safety
    /// `bind` must have been called for the first of these tiles, and this side.
    pub(super) unsafe fn draw(&self, tiles: &[Tile], side: usize) {
        // SAFETY: the render pass is active, with the buffers and a pipeline bound.
        unsafe { self.method.draw(self.bindings, tiles, side) };
    }
}
