//! Gets the queries' results to the verdict and to the CPU, without a wait.
//!
//! The GPU copies them into a buffer, where `shaders/occlusion/verdict.comp` judges them. The CPU reads a
//! copy of that some frames later.

use std::ops::Range;

use super::atlas::{Tile, most_tiles_per_pass};
use super::inspect::DepthCapture;
use super::target::{DepthTarget, POOL_QUERIES, view_names};
use super::tiles::{DepthMethod, Painter};
use crate::detect::frame::budget::runs_within;
use crate::detect::frame::draws::{Bindings, DrawPass};
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::{Pass, Program};
use crate::detect::frame::readback::Readback;
use crate::detect::resources::arguments::OcclusionCounts;
use crate::detect::resources::kernels::JUDGE_QUERIES;
use crate::detect::resources::rows::word_offset;
use crate::detect::resources::tables::TableKind;
use crate::report::{DepthImages, Pair, QueryCounts};

/// A frame's queries: two for each pair, in each view, at each resolution.
pub(crate) struct Queries {
    /// From the coarsest to the one that the settings name. A view passes if it does at any.
    resolutions: Vec<u32>,
    views: usize,
    pairs: usize,
    watched: Option<usize>,
    /// Their place in the state table, and then in the readback buffer.
    first_word: usize,
    bytes: Range<usize>,
    inspection: Option<DepthCapture>,
}

/// Some views of some pairs, at one of the resolutions.
#[derive(Clone)]
pub(super) struct TileRange {
    pub level: usize,
    pub views: Range<usize>,
    pub pairs: Range<usize>,
}

impl Queries {
    pub(super) fn new(
        program: &mut Program,
        FrameInputs { plan, settings, .. }: FrameInputs,
        target: &DepthTarget,
        resolutions: Vec<u32>,
    ) -> Self {
        let (views, pairs) = (view_names(settings).len(), plan.pairs.len());
        let count = 2 * resolutions.len() * views * pairs;
        let first_word = program.zeroed_words(count);
        let view = settings.diagnostics.inspect_view;
        let inspected = plan.watched.zip(view.filter(|&view| view < views));
        Self {
            resolutions,
            views,
            pairs,
            watched: plan.watched,
            first_word: first_word as usize,
            bytes: program.read_words(first_word, count),
            inspection: inspected.map(|(pair, view)| {
                DepthCapture::new(
                    program,
                    pair,
                    view,
                    settings.resolution(),
                    target.atlas.format,
                )
            }),
        }
    }

    /// Adds the passes that run the four steps in each of some tiles.
    pub(super) fn run<'a>(
        &self,
        program: &mut Program<'a>,
        inputs: FrameInputs<'a>,
        target: &'a DepthTarget,
        method: impl DepthMethod + 'a,
        tiles: TileRange,
    ) {
        program.stage("queries");
        let at_once = POOL_QUERIES / (2 * tiles.views.len());
        let is_finest = tiles.level + 1 == self.resolutions.len();
        let resolution = self.resolutions[tiles.level];
        let work_of = |pair| tiles.views.len() as u64 * method.work(pair, resolution);
        let runs = tiles.pairs.clone().step_by(at_once).flat_map(|first| {
            let in_pool = first..tiles.pairs.end.min(first + at_once);
            runs_within(inputs.budget.of_submission, in_pool, work_of)
        });
        for pairs in runs {
            let is_inspected = |one: &DepthCapture| {
                is_finest && pairs.contains(&one.pair) && tiles.views.contains(&one.view)
            };
            let word_of = |view| self.first_word + 2 * self.place(tiles.level, view, pairs.start);
            program.passes.push(Pass::Draw(Box::new(QueryPass {
                inputs,
                target,
                method,
                resolution,
                views: tiles.views.clone(),
                first_words: tiles.views.clone().map(word_of).collect(),
                inspection: self.inspection.clone().filter(is_inspected),
                pairs,
            })));
        }
    }

    /// Where a view's two queries are among all. `counts.glsl` has the same.
    fn place(&self, level: usize, view: usize, pair: usize) -> usize {
        (level * self.views + view) * self.pairs + pair
    }

    pub(super) fn counts(&self) -> OcclusionCounts {
        OcclusionCounts {
            counts_word: self.first_word as u32,
            levels: self.resolutions.len() as u32,
            views: self.views as u32,
            pairs: self.pairs as u32,
        }
    }

    /// Adds the pass that raises `QUERIES_PASSED` for each pair whose views all passed.
    pub(super) fn judge(&self, program: &mut Program) {
        program.run_times(&JUDGE_QUERIES, self.counts(), self.pairs);
    }

    /// Gives each pair its counts, and gives the depth images if they were asked for.
    pub(crate) fn read(&self, readback: Readback, pairs: &mut [Pair]) -> Option<DepthImages> {
        let counts: Vec<[u32; 2]> = readback.read(&self.bytes);
        for (index, pair) in pairs.iter_mut().enumerate() {
            pair.queries.extend((0..self.views).map(|view| {
                // A resolution that was not needed has counted nothing.
                let finest_first = (0..self.resolutions.len()).rev();
                let [a_to_b, b_to_a] = finest_first
                    .map(|level| counts[self.place(level, view, index)])
                    .find(|&counts| counts != [0, 0] || self.watched == Some(index))
                    .unwrap_or_default();
                QueryCounts { a_to_b, b_to_a }
            }));
        }
        self.inspection
            .as_ref()
            .map(|inspection| inspection.read(readback))
    }
}

/// As many pairs as the pool has queries for, and as one submission can draw.
struct QueryPass<'a, M> {
    inputs: FrameInputs<'a>,
    target: &'a DepthTarget,
    method: M,
    resolution: u32,
    pairs: Range<usize>,
    views: Range<usize>,
    /// Where each view's results go.
    first_words: Vec<usize>,
    inspection: Option<DepthCapture>,
}

impl<M: DepthMethod> DrawPass for QueryPass<'_, M> {
    fn work(&self) -> u64 {
        let of_view = self
            .pairs
            .clone()
            .map(|pair| self.method.work(pair, self.resolution));
        self.views.len() as u64 * of_view.sum::<u64>()
    }

    unsafe fn draw(&self, bindings: &Bindings) {
        let (commands, atlas) = (bindings.commands, &self.target.atlas);
        let triangles = (self.pairs.clone()).map(|pair| self.method.drawn_triangles(pair));
        let most_tiles = most_tiles_per_pass(commands.gpu, triangles.max().unwrap_or(0));
        let areas = atlas.tile_areas(self.resolution).take(most_tiles);
        let views =
            (self.views.clone()).flat_map(|view| self.pairs.clone().map(move |pair| (pair, view)));
        let tiles: Vec<_> = views
            .zip(areas.clone().cycle())
            .map(|((pair, view), area)| Tile { pair, view, area })
            .collect();
        let painter = Painter::new(bindings, self.target, self.inputs, self.method);
        // SAFETY: no render pass is active, the pool has room for every query, and the pipelines are prepared.
        unsafe {
            self.target.queries.reset(commands, 2 * tiles.len() as u32);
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
        let (pool, of_view) = (&self.target.queries, 2 * self.pairs.len() as u32);
        for (view, &first_word) in (0..).zip(&self.first_words) {
            let to = (
                bindings.tables.buffer(TableKind::State),
                word_offset(first_word),
            );
            // SAFETY: every query has been ended, and the words were set aside.
            unsafe { pool.copy(bindings.commands, view * of_view..(view + 1) * of_view, to) };
        }
    }
}
