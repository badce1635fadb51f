//! Counts how many of some points can be seen, with occlusion queries. A scan ranks its clashes by it.
//!
//! Each view is one tile of a depth atlas. The triangles that may be in the way write their depths,
//! and then the points are drawn inside a query, which counts those that pass the depth test. Unlike
//! a frame of the detector, this waits for its answer: it is for tools.

mod pipeline;

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::{Mat4, Vec3};

use self::pipeline::VisibilityPipelines;
use super::occlusion::atlas::{DepthAtlas, Tile, most_tiles_per_pass};
use crate::error::Result;
use crate::gpu::{Buffer, CommandPool, Commands, Gpu, MemoryLocation, QueryPool, Timeline};

/// Along a side of a tile.
const PIXELS: u32 = 32;
/// In one render pass.
const MOST_TILES: usize = 128;
/// In one view.
pub(crate) const MOST_POINTS: usize = 32;
const MOST_QUERIES: u32 = (MOST_TILES * MOST_POINTS) as u32;
const COUNT_BYTES: u64 = size_of::<u32>() as u64;

/// Some points, seen from one eye.
pub(crate) struct VisibilityQuery {
    /// To clip space, with depth from 0 (near) to 1.
    pub view_projection: Mat4,
    /// Three for each triangle that may hide a point. Both of its faces do.
    pub corners: Vec<Vec3>,
    /// At most [`MOST_POINTS`].
    pub points: Vec<Vec3>,
}

pub(crate) struct VisibilityCounter {
    atlas: DepthAtlas,
    pipelines: VisibilityPipelines,
    queries: QueryPool,
    vertices: Buffer,
    counts: Buffer,
    pool: CommandPool,
    timeline: Timeline,
    submissions: u64,
    points_per_query: u32,
}

/// Where a view's vertices lie in the buffer, and which queries are its own.
struct Draw {
    view_projection: Mat4,
    corners: Range<u32>,
    points: Range<u32>,
    queries: Range<u32>,
}

impl VisibilityCounter {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut atlas = DepthAtlas::new(gpu)?;
        atlas.reserve(gpu, MOST_TILES, PIXELS)?;
        Ok(Self {
            pipelines: VisibilityPipelines::new(gpu, *atlas.discarding_pass)?,
            atlas,
            queries: QueryPool::new(gpu, "visibility", vk::QueryType::OCCLUSION, MOST_QUERIES)?,
            vertices: vertex_buffer(gpu, 0)?,
            counts: Buffer::new(
                gpu,
                "visibility: counts",
                u64::from(MOST_QUERIES) * COUNT_BYTES,
                vk::BufferUsageFlags::TRANSFER_DST,
                MemoryLocation::GpuToCpu,
            )?,
            pool: CommandPool::new(gpu, "visibility: commands")?,
            timeline: Timeline::new(gpu, "visibility counted")?,
            submissions: 0,
            // Without precise queries only zero and non-zero mean anything, so each point gets its own.
            points_per_query: if gpu.features.occlusion_query_precise {
                MOST_POINTS as u32
            } else {
                1
            },
        })
    }

    /// For each view, how many of its points show. It blocks.
    ///
    /// # Safety
    /// The queue must be this device's, and no other thread may use it.
    pub(crate) unsafe fn count(
        &mut self,
        queue: vk::Queue,
        views: &[VisibilityQuery],
    ) -> Result<Vec<u32>> {
        let mut shown = Vec::with_capacity(views.len());
        for chunk in views.chunks(MOST_TILES) {
            let draws = self.upload(chunk)?;
            // SAFETY: the last submission was waited for, all that this one uses lives in `self`,
            // and the caller vouches for the queue.
            unsafe {
                let buffer = self.pool.begin()?.buffer;
                self.record(Commands::new(self.queries.handle.gpu(), buffer), &draws);
                self.submissions += 1;
                self.pool.submit(queue, &self.timeline, self.submissions)?;
            }
            self.timeline.wait(self.submissions)?;
            let counts: Vec<u32> = bytemuck::pod_collect_to_vec(self.counts.bytes());
            let most = self.points_per_query;
            shown.extend(draws.iter().map(|draw| {
                let own = draw.queries.clone().map(|query| counts[query as usize]);
                own.map(|count| count.min(most)).sum::<u32>()
            }));
        }
        Ok(shown)
    }

    fn upload(&mut self, views: &[VisibilityQuery]) -> Result<Vec<Draw>> {
        let lists = (views.iter()).flat_map(|view| [&view.corners[..], &view.points[..]]);
        let size = lists.map(size_of_val).sum::<usize>() as u64;
        if size > self.vertices.size {
            self.vertices = vertex_buffer(self.queries.handle.gpu(), size + size / 2)?;
        }
        let points_per_query = self.points_per_query;
        let (mut vertices, mut queries) = (0, 0);
        let mut append = |list: &[Vec3]| {
            let start = vertices as usize * size_of::<Vec3>();
            let room = &mut self.vertices.bytes_mut()[start..][..size_of_val(list)];
            room.copy_from_slice(bytemuck::cast_slice(list));
            advance(&mut vertices, list.len() as u32)
        };
        let draw = |view: &VisibilityQuery| Draw {
            view_projection: view.view_projection,
            corners: append(&view.corners),
            points: append(&view.points),
            queries: advance(
                &mut queries,
                (view.points.len().min(MOST_POINTS) as u32).div_ceil(points_per_query),
            ),
        };
        Ok(views.iter().map(draw).collect())
    }

    /// # Safety
    /// No render pass may be active, and the draws must be those of the last upload.
    unsafe fn record(&self, commands: Commands, draws: &[Draw]) {
        let _label = commands.label("visibility");
        let (device, buffer) = (&commands.gpu.device, commands.buffer);
        let queries = draws.last().map_or(0, |draw| draw.queries.end);
        if queries == 0 {
            return;
        }
        let areas = self.atlas.tile_areas(PIXELS).take(draws.len());
        let tile = |(view, area)| Tile {
            pair: 0,
            view,
            area,
        };
        let tiles = Vec::from_iter(areas.enumerate().map(tile));
        let triangles = draws.iter().map(|draw| draw.corners.len() / 3).max();
        let most_tiles = most_tiles_per_pass(commands.gpu, triangles.unwrap_or(0));
        // SAFETY: the pool and the buffer have room for every query, and each is ended before the
        // copy. Submitting makes the host's writes to the vertices visible.
        unsafe {
            self.queries.reset(commands, queries);
            device.cmd_bind_vertex_buffers(buffer, 0, &[*self.vertices.handle], &[0]);
            for (tiles, draws) in tiles.chunks(most_tiles).zip(draws.chunks(most_tiles)) {
                (self.atlas).render(commands, tiles, false, || self.draw(commands, tiles, draws));
            }
            (self.queries).copy(commands, 0..queries, (*self.counts.handle, 0));
            commands.show_copies_to_host();
        }
    }

    /// # Safety
    /// A render pass over the tiles must be active, with the vertices bound and the queries reset.
    unsafe fn draw(&self, commands: Commands, tiles: &[Tile], draws: &[Draw]) {
        let (device, buffer) = (&commands.gpu.device, commands.buffer);
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let look_through = |tile: &Tile, draw: &Draw| {
            let (layout, stage) = (*self.pipelines.layout, vk::ShaderStageFlags::VERTEX);
            let matrix = bytemuck::bytes_of(&draw.view_projection);
            commands.set_viewport(tile.area);
            // SAFETY: the layout has this range.
            unsafe { device.cmd_push_constants(buffer, layout, stage, 0, matrix) };
        };
        // SAFETY: the pipeline suits the pass, and the ranges were uploaded.
        unsafe {
            device.cmd_bind_pipeline(buffer, graphics, *self.pipelines.triangles);
            for (tile, draw) in tiles.iter().zip(draws) {
                look_through(tile, draw);
                device.cmd_draw(buffer, draw.corners.len() as u32, 1, draw.corners.start, 0);
            }
        }
        let step = self.points_per_query;
        // SAFETY: as above, and each query is used once.
        unsafe {
            device.cmd_bind_pipeline(buffer, graphics, *self.pipelines.points);
            for (tile, draw) in tiles.iter().zip(draws) {
                look_through(tile, draw);
                let firsts = draw.points.clone().step_by(step as usize);
                for (query, first) in draw.queries.clone().zip(firsts) {
                    let count = step.min(draw.points.end - first);
                    let points = || device.cmd_draw(buffer, count, 1, first, 0);
                    self.queries.count_samples(commands, query, points);
                }
            }
        }
    }
}

/// The next `count` numbers.
fn advance(next: &mut u32, count: u32) -> Range<u32> {
    *next += count;
    *next - count..*next
}

fn vertex_buffer(gpu: &Arc<Gpu>, size: u64) -> Result<Buffer> {
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
    Buffer::new(
        gpu,
        "visibility: vertices",
        size,
        usage,
        MemoryLocation::CpuToGpu,
    )
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::gpu::{Context, Instance, validation_messages};

    #[test]
    fn counts_the_points_that_no_triangle_hides_with_or_without_precise_queries() {
        let context = Context::new(Arc::new(Instance::new(&[], true).unwrap()), None).unwrap();
        let mut counter = VisibilityCounter::new(&Gpu::of(&context).unwrap()).unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        // A wall at depth 0.5 covers the left half. More views than one pass takes.
        let wall = [(0.0, -3.0), (0.0, 3.0), (-6.0, 0.0)].map(|(x, y)| vec3(x, y, 0.5));
        let views = Vec::from_iter((0..MOST_TILES + 9).map(|index| {
            let mut either = || [-1.0, 1.0][random.usize(..2)] * (0.1 + 0.8 * random.f32());
            let point = |_| vec3(either(), either(), 0.5 + 0.5 * either());
            VisibilityQuery {
                view_projection: Mat4::IDENTITY,
                corners: wall.into(),
                points: (0..index % (MOST_POINTS + 1)).map(point).collect(),
            }
        }));
        let shows = |point: &&Vec3| point.x > 0.0 || point.z < 0.5;
        let wanted = (views.iter()).map(|view| view.points.iter().filter(shows).count() as u32);
        let wanted = Vec::from_iter(wanted);
        for points_per_query in [counter.points_per_query, 1] {
            counter.points_per_query = points_per_query;
            // SAFETY: the queue is this test's own.
            let counted = unsafe { counter.count(context.queue, &views) };
            assert_eq!(counted.unwrap(), wanted);
        }
        assert_eq!(validation_messages(), [""; 0]);
    }
}
