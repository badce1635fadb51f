//! Gets the queries' results to the verdict and to the CPU, without a wait.
//!
//! The GPU copies them into a buffer, where `shaders/depth/verdict.comp` judges them. The CPU reads a
//! copy of that some frames later. It never asks the pool: on some drivers that blocks even without
//! `VK_QUERY_RESULT_WAIT_BIT`.

use std::ops::Range;

use ash::vk;

use super::atlas::Tile;
use super::inspect::Inspection;
use super::target::{DepthTarget, POOL_QUERIES, view_names};
use super::tiles::{DepthMethod, Painter};
use crate::detect::frame::cast::Cast;
use crate::detect::frame::draws::{Bindings, DrawPass};
use crate::detect::frame::program::{Pass, Program};
use crate::detect::frame::readback::Readback;
use crate::detect::resources::arguments::QueryResults;
use crate::detect::resources::kernels::JUDGE_QUERIES;
use crate::detect::resources::rows::{WORD_BYTES, word_offset};
use crate::detect::resources::tables::TableKind;
use crate::report::{DepthImages, Pair, QueryCounts};

/// A frame's queries: two for each view of each pair.
pub(crate) struct Queries {
    views: usize,
    /// Their place in the state table, and then in the readback buffer.
    first_word: usize,
    bytes: Range<usize>,
    inspection: Option<Inspection>,
}

impl Queries {
    pub(super) fn new(
        program: &mut Program,
        Cast { plan, settings, .. }: Cast,
        target: &DepthTarget,
    ) -> Self {
        let views = view_names(settings).len();
        let count = 2 * views * plan.pairs.len();
        let first_word = program.zeroed_words(count);
        let inspected = plan.watched.zip(
            settings
                .diagnostics
                .inspect_view
                .filter(|&view| view < views),
        );
        Self {
            views,
            first_word: first_word as usize,
            bytes: program.read_words(first_word, count),
            inspection: inspected.map(|(pair, view)| {
                Inspection::new(
                    program,
                    pair,
                    view,
                    settings.resolution(),
                    target.atlas.format,
                )
            }),
        }
    }

    /// Adds the passes that run the four steps in every view of some pairs.
    pub(super) fn run<'a>(
        &self,
        program: &mut Program<'a>,
        cast: Cast<'a>,
        target: &'a DepthTarget,
        method: impl DepthMethod + 'a,
        pairs: Range<usize>,
    ) {
        program.stage("queries");
        let at_once = POOL_QUERIES / (2 * self.views);
        for first in pairs.clone().step_by(at_once) {
            let pairs = first..pairs.end.min(first + at_once);
            program.passes.push(Pass::Draw(Box::new(QueryPass {
                cast,
                target,
                method,
                views: self.views,
                first_word: self.first_word + 2 * self.views * first,
                inspection: self
                    .inspection
                    .clone()
                    .filter(|inspection| pairs.contains(&inspection.pair)),
                pairs,
            })));
        }
    }

    /// Adds the pass that raises `QUERIES_PASSED` for each pair whose queries all counted something.
    pub(super) fn judge(&self, program: &mut Program, pairs: usize) {
        let results = QueryResults {
            counts_word: self.first_word as u32,
            queries_per_pair: 2 * self.views as u32,
        };
        program.run_times(&JUDGE_QUERIES, results, pairs);
    }

    /// Gives each pair its counts, and gives the depth images if they were asked for.
    pub(crate) fn read(&self, readback: Readback, pairs: &mut [Pair]) -> Option<DepthImages> {
        let counts: Vec<[u32; 2]> = readback.read(&self.bytes);
        for (pair, views) in pairs.iter_mut().zip(counts.chunks(self.views)) {
            pair.queries.extend(
                views
                    .iter()
                    .map(|&[a_to_b, b_to_a]| QueryCounts { a_to_b, b_to_a }),
            );
        }
        self.inspection
            .as_ref()
            .map(|inspection| inspection.read(readback))
    }
}

/// As many pairs as the pool has queries for.
struct QueryPass<'a, M> {
    cast: Cast<'a>,
    target: &'a DepthTarget,
    method: M,
    pairs: Range<usize>,
    views: usize,
    first_word: usize,
    inspection: Option<Inspection>,
}

impl<M> QueryPass<'_, M> {
    fn query_count(&self) -> u32 {
        (2 * self.views * self.pairs.len()) as u32
    }
}

impl<M: DepthMethod> DrawPass for QueryPass<'_, M> {
    unsafe fn draw(&self, bindings: &Bindings) {
        let (commands, atlas) = (bindings.commands, &self.target.atlas);
        let areas = atlas.tile_areas(self.cast.settings.resolution());
        let views = self
            .pairs
            .clone()
            .flat_map(|pair| (0..self.views).map(move |view| (pair, view)));
        let tiles: Vec<_> = views
            .zip(areas.clone().cycle())
            .map(|((pair, view), area)| Tile { pair, view, area })
            .collect();
        let painter = Painter::new(bindings, self.target, self.cast, self.method);
        // SAFETY: no render pass is active, the pool has room for every query, and the pipelines are prepared.
        unsafe {
            (commands.gpu.device).cmd_reset_query_pool(
                commands.buffer,
                *self.target.queries,
                0,
                self.query_count(),
            );
            for (page, tiles) in tiles.chunks(areas.len()).enumerate() {
                atlas.render(commands, tiles, false, || {
                    painter.run_steps(tiles, 2 * page * areas.len())
                });
            }
            if let Some(inspection) = &self.inspection {
                inspection.record(&painter);
            }
        }
    }

    unsafe fn copy_results(&self, bindings: &Bindings) {
        let commands = bindings.commands;
        // SAFETY: every query has been ended, and the words were set aside. It is the GPU that waits.
        unsafe {
            commands.gpu.device.cmd_copy_query_pool_results(
                commands.buffer,
                *self.target.queries,
                0,
                self.query_count(),
                bindings.tables.buffer(TableKind::State),
                word_offset(self.first_word),
                WORD_BYTES as u64,
                vk::QueryResultFlags::WAIT,
            );
        }
    }
}
