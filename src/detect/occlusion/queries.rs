//! Gets the queries' results to the verdict and to the CPU, without a wait.
//!
//! The GPU copies them into a buffer, where `shaders/occlusion/verdict.comp` judges them. The CPU reads a
//! copy of that some frames later.

use std::ops::Range;

use super::inspect::DepthCapture;
use super::pages::Pages;
use super::target::{DepthTarget, POOL_QUERIES, view_names};
use super::tiles::{DepthMethod, Painter};
use crate::detect::frame::budget::runs_within;
use crate::detect::frame::draws::{Bindings, DrawPass};
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::pass::Pass;
use crate::detect::frame::program::Program;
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

    /// Adds the passes that run the four steps in each tile of some pages. `level` is their resolution's index.
    pub(super) fn run<'a>(
        &self,
        program: &mut Program<'a>,
        inputs: FrameInputs<'a>,
        target: &'a DepthTarget,
        method: impl DepthMethod + 'a,
        level: usize,
        pages: &Pages,
    ) {
        program.stage("queries");
        let at_once = POOL_QUERIES / (2 * pages.tiles_per_page);
        let is_finest = level + 1 == self.resolutions.len();
        let work_of = |page| (pages.part(page..page + 1)).work(|pair| method.triangles(pair));
        let runs = (0..pages.count()).step_by(at_once).flat_map(|first| {
            let in_pool = first..pages.count().min(first + at_once);
            runs_within(inputs.budget.of_submission, in_pool, work_of)
        });
        for pages in runs.map(|run| pages.part(run)) {
            program.passes.push(Pass::Draw(Box::new(QueryPass {
                inputs,
                target,
                method,
                first_word: self.first_word + 2 * self.place(level, pages.tiles.start),
                inspection: self.inspection.clone().filter(|_| is_finest),
                pages,
            })));
        }
    }

    /// Where a tile's two queries are among all. `counts.glsl` has the same.
    fn place(&self, level: usize, tile: usize) -> usize {
        level * self.pairs * self.views + tile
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
                    .map(|level| counts[self.place(level, index * self.views + view)])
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

/// As many pages as the pool has queries for, and as one submission can draw.
struct QueryPass<'a, M> {
    inputs: FrameInputs<'a>,
    target: &'a DepthTarget,
    method: M,
    pages: Pages,
    /// Where the results go.
    first_word: usize,
    inspection: Option<DepthCapture>,
}

impl<M: DepthMethod> DrawPass for QueryPass<'_, M> {
    fn work(&self) -> u64 {
        self.pages.work(|pair| self.method.triangles(pair))
    }

    unsafe fn draw(&self, bindings: &Bindings) {
        let (commands, atlas) = (bindings.commands, &self.target.atlas);
        let (tiles, tiles_per_page) = (self.pages.lay_out(self.target), self.pages.tiles_per_page);
        let painter = Painter::new(bindings, self.target, self.inputs, self.method);
        // SAFETY: no render pass is active, the pool has room for every query, and the pipelines are prepared.
        unsafe {
            self.target.queries.reset(commands, 2 * tiles.len() as u32);
            for (page, tiles) in tiles.chunks(tiles_per_page).enumerate() {
                atlas.render(commands, tiles, false, || {
                    painter.run_steps(tiles, 2 * page * tiles_per_page)
                });
            }
            if let Some(inspection) = &self.inspection
                && let Some(&tile) = tiles.iter().find(|tile| inspection.shows(tile))
            {
                inspection.record(&painter, tile);
            }
        }
    }

    unsafe fn copy_results(&self, bindings: &Bindings) {
        let queries = 0..2 * self.pages.tiles.len() as u32;
        let state = bindings.tables.buffer(TableKind::State);
        let to = (state, word_offset(self.first_word));
        // SAFETY: every query has been ended, and the words were set aside.
        unsafe { self.target.queries.copy(bindings.commands, queries, to) };
    }
}
