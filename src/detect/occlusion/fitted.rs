//! The `fitted` method: the four steps of `basic`, with its three faults mended.
//!
//! - Its two queries may pass at different pixels. Here the first marks its pixels in the stencil,
//!   and the second counts only those.
//! - It spends pixels and triangles where nothing can touch. Here compute passes fit the views to
//!   where the actors' clusters overlap, and write an index buffer of the triangles that matter.
//! - It needs closed meshes that are wound outward. Here no face is culled: on a closed mesh the
//!   nearest face is a front and the farthest a back anyway. The views are tilted, so that a wall
//!   is not seen edge-on.
//!
//! One pixel that passes settles a view, so a coarse look comes first. Only a view that fails it is
//! drawn again in full, and only while no other view has parted the pair.

use glam::{Affine3A, Vec3};

use super::atlas::Tile;
use super::queries::{Queries, TileRange};
use super::steps::{A, B};
use super::target::DepthTarget;
use super::tiles::DepthMethod;
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::bvh::skinning::skin_requested;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::draws::Bindings;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{FineView, FittedDraw, Fitting, Push};
use crate::detect::resources::constants::{
    DRAW_WORDS, FITTED_VIEWS, FITTING_DRAWS, FITTING_WORDS, NONE, VIEW_ROWS,
};
use crate::detect::resources::kernels::{
    CANCEL_DRAWS, FIT_VIEWS, GROW_REGIONS, LIST_CLUSTERS, LIST_TRIANGLES, MARK_CELLS, PLACE_DRAWS,
    WRITE_INDICES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::rows::{matrix_rows, word_offset};
use crate::detect::resources::tables::TableKind;
use crate::plan::views::tilted_views;

const VIEWS: usize = FITTED_VIEWS as usize;
/// A side of the first look has this many times fewer pixels.
const COARSENESS: u32 = 8;

/// The rows that the GPU writes for this many pairs' views.
pub(crate) fn view_rows(pairs: usize) -> usize {
    pairs * VIEWS * VIEW_ROWS as usize
}

/// Adds the passes that test every pair of the frame.
pub(crate) fn test_pairs<'a>(
    program: &mut Program<'a>,
    inputs: FrameInputs<'a>,
    target: &'a DepthTarget,
) -> Queries {
    let pairs = inputs.plan.pairs.len();
    let tilts = tilted_views().map(|axes| matrix_rows(&Affine3A::from_mat3(axes.transpose())));
    let fitting = Fitting {
        fittings_word: program.zeroed_words(pairs * FITTING_WORDS as usize),
        views_row: program.scratch_row,
        tilts_row: program.upload(tilts),
        indices_word: program.zeroed_words(3 * program.capacities.of(ListKind::DrawnTriangles)),
    };
    let full = inputs.settings.resolution();
    let queries = Queries::new(
        program,
        inputs,
        target,
        vec![full.div_ceil(COARSENESS), full],
    );
    for batch in &inputs.batches.of_pairs {
        fit(program, inputs, batch, fitting);
        let tiles = |level, views| TileRange {
            level,
            views,
            pairs: batch.tasks.clone(),
        };
        let room = program.capacities.of(ListKind::DrawnTriangles);
        let method = Fitted {
            inputs,
            fitting,
            triangles_per_view: room / (VIEWS * batch.tasks.len()),
        };
        queries.run(program, inputs, target, method, tiles(0, 0..VIEWS));
        for view in 0..VIEWS {
            let fine = FineView {
                counts: queries.counts(),
                fittings_word: fitting.fittings_word,
                first_pair: batch.tasks.start as u32,
                view: view as u32,
                watched: inputs.plan.watched.map_or(NONE, |pair| pair as u32),
            };
            program.run_times(&CANCEL_DRAWS, fine, batch.tasks.len());
            queries.run(program, inputs, target, method, tiles(1, view..view + 1));
        }
    }
    queries.judge(program);
    queries
}

/// Adds the passes that fit a batch's views, skin what they see, and write their draws.
fn fit(program: &mut Program, inputs: FrameInputs, batch: &Batch, fitting: Fitting) {
    let bvh = BatchBvh::refit(program, inputs, batch);
    let roots = bvh.pair_roots(program, batch.tasks.clone());
    let parents = OVERLAPPING.find_leaf_parents(program, &bvh, roots);
    let near = OVERLAPPING.find_clusters(program, parents);
    program.stage("views");
    let overlapping = program.refine(&GROW_REGIONS, fitting, near);
    program.run(&FIT_VIEWS, fitting, roots);
    program.run(&MARK_CELLS, fitting, overlapping);

    let every_node = batch.tasks.clone().flat_map(|pair| {
        let actors = inputs.plan.actors_of(pair);
        [A, B].map(|side| (pair, actors[side].bvh().nodes.len(), side))
    });
    let clusters = program.list_after(overlapping);
    program.run_ranges(&LIST_CLUSTERS, fitting, every_node, clusters);
    skin_requested(program);
    program.stage("views");
    let triangles = program.refine(&LIST_TRIANGLES, fitting, clusters);
    let drawn = program.list(ListKind::DrawnTriangles);
    program.fill(&PLACE_DRAWS, fitting, roots, drawn);
    program.run(&WRITE_INDICES, fitting, triangles);
}

#[derive(Clone, Copy)]
struct Fitted<'a> {
    inputs: FrameInputs<'a>,
    fitting: Fitting,
    /// An even share of the index buffer. Only the GPU knows how full that is.
    triangles_per_view: usize,
}

impl DepthMethod for Fitted<'_> {
    const BUFFERS: [TableKind; 2] = [TableKind::ClusterVertices, TableKind::State];

    fn triangles(self, _: usize) -> usize {
        self.triangles_per_view
    }

    unsafe fn draw(self, bindings: &Bindings, Tile { pair, view, .. }: Tile, side: usize) {
        let arguments = FittedDraw {
            offset: [Vec3::ZERO, self.inputs.plan.offset_of(pair)][side],
            view_row: self.fitting.views_row + (pair * VIEWS + view) as u32 * VIEW_ROWS,
        };
        let fitting = self.fitting.fittings_word + pair as u32 * FITTING_WORDS;
        let command = fitting + FITTING_DRAWS + (2 * view + side) as u32 * DRAW_WORDS;
        let state = bindings.tables.buffer(TableKind::State);
        let (device, buffer) = (&bindings.commands.gpu.device, bindings.commands.buffer);
        // SAFETY: the compute passes have written this one command, and a barrier lies between.
        unsafe {
            bindings.push_constants(size_of::<Push>(), &arguments);
            device.cmd_draw_indexed_indirect(buffer, state, word_offset(command as usize), 1, 0);
        }
    }
}
