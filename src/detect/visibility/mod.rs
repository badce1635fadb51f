//! Finds what a viewer sees, with depth tests and occlusion queries. Ranking, pictures and masks all ask it.
//!
//! Each view is one tile of a depth atlas. The triangles that may be in the way write their depths,
//! and then what is asked about is drawn inside a query, which counts the samples that pass the depth
//! test. Unlike a frame of the detector, this waits for its answer: it is for tools.

mod answers;
mod buffers;
mod pipeline;
pub(crate) mod sight;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};

use self::answers::{place_count, queried_runs};
use self::buffers::SightBuffers;
use self::pipeline::{PUSHED_STAGES, Push, VisibilityPipelines};
use self::sight::{Draw, Role, Seen, Sight, View};
use super::occlusion::atlas::{DepthAtlas, Tile, most_tiles_per_pass};
use crate::error::Result;
use crate::gpu::{CommandPool, Commands, Gpu, QueryPool, Timeline};

/// In one submission. MoltenVK allows a pool no more than twice as many.
const MOST_QUERIES: usize = 4_096;
/// In one submission, so that it stays far below the time after which a driver resets its GPU.
const MOST_TRIANGLES: usize = 4_000_000;
/// In one render pass.
const MOST_TILES: usize = 64;
/// In lavapipe's record of a pass, a draw's change of state takes as much room as this many triangles.
const TRIANGLES_PER_DRAW: usize = 200;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
const WORD_BYTES: usize = size_of::<u32>();

pub(crate) struct VisibilityCounter {
    atlas: DepthAtlas,
    pipelines: VisibilityPipelines,
    queries: QueryPool,
    buffers: SightBuffers,
    pool: CommandPool,
    timeline: Timeline,
    submissions: u64,
    is_precise: bool,
}

/// What some views take.
#[derive(Clone, Copy, Default)]
struct Load {
    queries: usize,
    places: usize,
    triangles: usize,
}

impl VisibilityCounter {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let occlusion = vk::QueryType::OCCLUSION;
        Ok(Self {
            atlas: DepthAtlas::new(gpu)?,
            pipelines: VisibilityPipelines::new(gpu)?,
            queries: QueryPool::new(gpu, "visibility", occlusion, MOST_QUERIES as u32)?,
            buffers: SightBuffers::new(gpu)?,
            pool: CommandPool::new(gpu, "visibility: commands")?,
            timeline: Timeline::new(gpu, "visibility counted")?,
            submissions: 0,
            is_precise: gpu.features.occlusion_query_precise,
        })
    }

    /// Renders each view, and blocks. No view may need more than [`MOST_QUERIES`].
    ///
    /// # Safety
    /// The queue must be this device's, and no other thread may use it. To locate, the device must
    /// have `fragmentStoresAndAtomics`.
    pub(crate) unsafe fn look(&mut self, queue: vk::Queue, sight: &Sight) -> Result<Seen> {
        let gpu = Arc::clone(self.queries.handle.gpu());
        self.atlas.reserve(&gpu, MOST_TILES, sight.pixels)?;
        self.buffers.upload(sight)?;
        let (mut seen, mut waiting) = (Seen::default(), &sight.views[..]);
        while !waiting.is_empty() {
            let (count, load) = self.first_submission(waiting);
            let views;
            (views, waiting) = waiting.split_at(count);
            // SAFETY: the caller vouches for the queue and the feature.
            unsafe { self.submit(queue, (views, sight.pixels), load) }?;
            let bytes = self.buffers.readback.buffer.bytes();
            let bytes = &bytes[..(load.queries + load.places) * WORD_BYTES];
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
            let results = words.split_at(load.queries);
            seen.add((sight, views), results, self.is_precise);
        }
        Ok(seen)
    }

    /// How many of these views go into one submission, and what they take.
    fn first_submission(&self, views: &[View]) -> (usize, Load) {
        let mut total = Load::default();
        for (count, view) in views.iter().enumerate() {
            let more = self.with_view(total, view);
            if count > 0 && (more.queries > MOST_QUERIES || more.triangles > MOST_TRIANGLES) {
                return (count, total);
            }
            total = more;
        }
        (views.len(), total)
    }

    fn with_view(&self, so_far: Load, view: &View) -> Load {
        (view.draws.iter()).fold(so_far, |load, draw| self.with_draw(load, draw))
    }

    fn with_draw(&self, so_far: Load, draw: &Draw) -> Load {
        Load {
            queries: so_far.queries + queried_runs(draw, self.is_precise).count(),
            places: so_far.places + place_count(draw),
            triangles: so_far.triangles + draw.corners.len() / 3 + TRIANGLES_PER_DRAW,
        }
    }

    /// Renders some views of the last upload, and waits until their results can be read.
    ///
    /// # Safety
    /// As for [`look`](Self::look).
    unsafe fn submit(
        &mut self,
        queue: vk::Queue,
        (views, pixels): (&[View], u32),
        load: Load,
    ) -> Result<()> {
        let buffers = &mut self.buffers;
        buffers.places.reserve(load.places * WORD_BYTES)?;
        (buffers.readback).reserve((load.queries + load.places) * WORD_BYTES)?;
        let bound = [&buffers.cut_outs, &buffers.places].map(|one| {
            let whole = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
            [whole.buffer(one.handle())]
        });
        let writes =
            (bound.each_ref()).map(|one| vk::WriteDescriptorSet::default().buffer_info(one));
        // SAFETY: both are storage buffers, and none is too large to bind.
        let set = unsafe { self.pipelines.set_layout.set("visibility", &writes) }?;
        let (draws, pass) = (
            views.iter().flat_map(|view| &view.draws),
            *self.atlas.discarding_pass,
        );
        let pipelines = draws.map(|draw| self.pipelines.get(&draw.role, pass));
        let pipelines = pipelines.collect::<Result<Vec<_>>>()?;
        // SAFETY: the last submission was waited for, all that this one uses outlives the wait below,
        // and the caller vouches for the queue.
        unsafe {
            let buffer = self.pool.begin()?.buffer;
            let commands = Commands::new(self.queries.handle.gpu(), buffer);
            self.record(commands, (views, pixels), load, (set.handle, &pipelines));
            self.submissions += 1;
            self.pool.submit(queue, &self.timeline, self.submissions)?;
        }
        self.timeline.wait(self.submissions)
    }

    /// # Safety
    /// No render pass may be active. The buffers must have room for the load, and there must be a pipeline for each draw.
    unsafe fn record(
        &self,
        commands: Commands,
        (views, pixels): (&[View], u32),
        load: Load,
        (set, pipelines): (vk::DescriptorSet, &[vk::Pipeline]),
    ) {
        let _label = commands.label("visibility");
        let (device, buffer) = (&commands.gpu.device, commands.buffer);
        let (places, readback) = (self.buffers.places.handle(), self.buffers.readback.handle());
        let [query_bytes, place_bytes] =
            [load.queries, load.places].map(|n| (n * WORD_BYTES) as u64);
        let locating = Access::SHADER_READ | Access::SHADER_WRITE;
        // SAFETY: the pool and the buffers have room. Submitting makes the host's writes visible, and
        // the host has waited for the submission that last used any of this.
        unsafe {
            self.queries.reset(commands, load.queries as u32);
            if place_bytes > 0 {
                device.cmd_fill_buffer(buffer, places, 0, place_bytes, 0);
                let filled = (Stage::TRANSFER, Access::TRANSFER_WRITE);
                commands.barrier(filled, (Stage::FRAGMENT_SHADER, locating));
            }
            device.cmd_bind_vertex_buffers(buffer, 0, &[self.buffers.corners.handle()], &[0]);
            let layout = *self.pipelines.layout;
            device.cmd_bind_descriptor_sets(buffer, GRAPHICS, layout, 0, &[set], &[]);
        }

        let triangles = (views.iter()).map(|view| self.with_view(Load::default(), view).triangles);
        let most_tiles = most_tiles_per_pass(commands.gpu, triangles.max().unwrap_or(0));
        let areas = self.atlas.tile_areas(pixels).take(most_tiles);
        let tiles = Vec::from_iter(areas.enumerate().map(|(view, area)| Tile {
            pair: 0,
            view,
            area,
        }));
        let (mut pipelines, mut taken) = (pipelines.iter(), Load::default());
        for views in views.chunks(tiles.len()) {
            let mut placed = Vec::new();
            for (view, tile) in views.iter().zip(&tiles) {
                for (draw, &pipeline) in view.draws.iter().zip(&mut pipelines) {
                    placed.push((pipeline, tile.area, (view, draw), taken));
                    taken = self.with_draw(taken, draw);
                }
            }
            // All tiles share each pipeline, once all that hides has been drawn.
            placed.sort_by_key(|&(pipeline, _, (_, draw), _)| {
                (!matches!(draw.role, Role::Hide { .. }), pipeline)
            });
            let draw_all = || {
                for alike in placed.chunk_by(|one, next| one.0 == next.0) {
                    // SAFETY: the pipeline suits the pass.
                    unsafe { device.cmd_bind_pipeline(buffer, GRAPHICS, alike[0].0) };
                    for &(_, area, draw, taken) in alike {
                        commands.set_viewport(area);
                        // SAFETY: the pass is active, and each draw has queries and places of its own.
                        unsafe { self.draw(commands, draw, taken) };
                    }
                }
            };
            // SAFETY: no pass is active, and the tiles are the atlas's.
            unsafe { (self.atlas).render(commands, &tiles[..views.len()], false, draw_all) };
        }

        // SAFETY: each query has ended, and the readback has room for the counts and then the places.
        unsafe {
            if load.queries > 0 {
                (self.queries).copy(commands, 0..load.queries as u32, (readback, 0));
            }
            if place_bytes > 0 {
                let copied = (Stage::TRANSFER, Access::TRANSFER_READ);
                commands.barrier((Stage::FRAGMENT_SHADER, Access::SHADER_WRITE), copied);
                commands.copy((places, 0), (readback, query_bytes), place_bytes);
            }
            commands.show_copies_to_host();
        }
    }

    /// # Safety
    /// A render pass must be active, with all bound. The queries and places after those `taken` must have been reset.
    unsafe fn draw(&self, commands: Commands, (view, draw): (&View, &Draw), taken: Load) {
        let (device, buffer) = (&commands.gpu.device, commands.buffer);
        let cut_out = match &draw.role {
            Role::Hide { cut_out, .. } => cut_out.as_ref(),
            _ => None,
        };
        let push = Push {
            view_projection: view.view_projection.to_cols_array(),
            first_word: cut_out.map_or(0, |image| self.buffers.first_word_of(image)),
            size: cut_out.map_or([0; 2], |image| image.size),
            first_corner: draw.corners.start,
            first_place: taken.places as u32,
        };
        let (layout, push) = (*self.pipelines.layout, bytemuck::bytes_of(&push));
        // SAFETY: the layout has this range, the corners were uploaded, and each query is used once.
        unsafe {
            let draw_run = |run: std::ops::Range<u32>| {
                device.cmd_draw(buffer, run.len() as u32, 1, run.start, 0);
            };
            device.cmd_push_constants(buffer, layout, PUSHED_STAGES, 0, push);
            if matches!(draw.role, Role::Hide { .. } | Role::Locate) {
                draw_run(draw.corners.clone());
            }
            for (query, run) in (taken.queries as u32..).zip(queried_runs(draw, self.is_precise)) {
                (self.queries).count_samples(commands, query, || draw_run(run));
            }
        }
    }
}
