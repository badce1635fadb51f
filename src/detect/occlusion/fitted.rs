//! The `fitted` method: the four steps of `basic`, with its three faults mended.
//!
//! - Its two queries may pass at different pixels. Here the first marks its pixels in the stencil,
//!   and the second counts only those.
//! - It spends pixels and triangles where nothing can touch. Here compute passes fit the views to
//!   where the actors' clusters overlap, and write out the triangles that matter.
//! - It needs closed meshes that are wound outward. Here no face is culled: on a closed mesh the
//!   nearest face is a front and the farthest a back anyway. The views are tilted, so that a wall
//!   is not seen edge-on.
//!
//! One pixel that passes settles a view, so a coarse look comes first. Only a view that fails it is
//! drawn again in full.
//!
//! The triangles are written already clipped to their tiles. So a step without a query is one draw
//! for a whole page, and a step with one changes no state from tile to tile.

use ash::vk;
use glam::Affine3A;

use super::atlas::Tile;
use super::pages::Pages;
use super::queries::Queries;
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
use crate::detect::resources::arguments::{Fitting, List, Look};
use crate::detect::resources::constants::{
    DRAW_WORDS, FITTED_VIEWS, FITTING_WORDS, NONE, VIEW_ROWS,
};
use crate::detect::resources::kernels::{
    FIT_VIEWS, GROW_REGIONS, LIST_CLUSTERS, LIST_TRIANGLES, MARK_CELLS, PLACE_DRAWS,
    WRITE_TRIANGLES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::rows::{matrix_rows, word_offset};
use crate::detect::resources::tables::TableKind;
use crate::plan::views::tilted_views;

const VIEWS: usize = FITTED_VIEWS as usize;
/// A side of the first look has this many times fewer pixels.
const COARSENESS: u32 = 8;
const VERTEX_WORDS: u32 = 3;
/// An f32 holds a place in the atlas no finer.
const MOST_SUBPIXEL_BITS: u32 = 8;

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
    };
    let room = program.capacities.of(ListKind::DrawnTriangles);
    // With a vertex to spare, so that the first can start at a multiple of its size.
    let vertices_word = program.zeroed_words((3 * room + 1) * VERTEX_WORDS as usize);
    let full = inputs.settings.resolution();
    let resolutions = [full.div_ceil(COARSENESS), full];
    let queries = Queries::new(program, inputs, target, resolutions.into());
    for batch in &inputs.batches.of_pairs {
        let clusters = fit(program, inputs, batch, fitting);
        let triangles_per_view = room / (VIEWS * batch.tasks.len());
        for (level, resolution) in resolutions.into_iter().enumerate() {
            let pairs = batch.tasks.clone();
            let pages = Pages::new(inputs, target, pairs, resolution, triangles_per_view);
            let look = Look {
                counts: queries.counts(),
                fittings_word: fitting.fittings_word,
                views_row: fitting.views_row,
                watched: inputs.plan.watched.map_or(NONE, |pair| pair as u32),
                first_tile: pages.tiles.start as u32,
                end_tile: pages.tiles.end as u32,
                tiles_per_page: pages.tiles_per_page as u32,
                resolution,
                atlas_pixels: target.atlas.pixels(),
                subpixels: 1
                    << (target.gpu().limits.sub_pixel_precision_bits).min(MOST_SUBPIXEL_BITS),
                tile_draws_word: program.zeroed_words(2 * pages.tiles.len() * DRAW_WORDS as usize),
                page_draws_word: program.zeroed_words(2 * pages.count() * DRAW_WORDS as usize),
                first_vertex: vertices_word.div_ceil(VERTEX_WORDS),
            };
            write_draws(program, look, clusters, pages.count());
            let method = Fitted {
                look,
                triangles_per_view,
            };
            queries.run(program, inputs, target, method, level, &pages);
        }
    }
    queries.judge(program);
    queries
}

/// Adds the passes that fit a batch's views and skin what they see. It gives the clusters in each view.
fn fit(program: &mut Program, inputs: FrameInputs, batch: &Batch, fitting: Fitting) -> List {
    let bvh = BatchBvh::refit(program, inputs, batch);
    let roots = bvh.pair_roots(program, batch.tasks.clone());
    let starts = OVERLAPPING.pair_starts(program, &bvh, batch.tasks.clone());
    let parents = OVERLAPPING.find_leaf_parents(program, &bvh, starts);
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
    clusters
}

/// Adds the passes that write a look's triangles, and the indirect draws of its tiles and pages.
fn write_draws(program: &mut Program, look: Look, clusters: List, pages: usize) {
    program.stage("views");
    let triangles = program.refine(&LIST_TRIANGLES, look, clusters);
    let drawn = program.list(ListKind::DrawnTriangles);
    let sides_of_pages = List {
        header_word: NONE,
        first_row: 0,
        capacity: 2 * pages as u32,
    };
    program.fill(&PLACE_DRAWS, look, sides_of_pages, drawn);
    program.run(&WRITE_TRIANGLES, look, triangles);
}

#[derive(Clone, Copy)]
struct Fitted {
    look: Look,
    /// An even share of the vertex buffer. Only the GPU knows how full that is.
    triangles_per_view: usize,
}

impl DepthMethod for Fitted {
    const VERTICES: TableKind = TableKind::State;
    const INDICES: Option<TableKind> = None;
    const MERGES_DRAWS: bool = true;

    fn triangles(self, _: usize) -> usize {
        self.triangles_per_view
    }

    fn viewport(self, _: Tile) -> vk::Rect2D {
        let (width, height) = (self.look.atlas_pixels, self.look.atlas_pixels);
        vk::Extent2D { width, height }.into()
    }

    unsafe fn draw(self, bindings: &Bindings, tiles: &[Tile], side: usize) {
        let look = self.look;
        let tile = (tiles[0].pair * VIEWS + tiles[0].view) as u32 - look.first_tile;
        let (draws_word, index) = match tiles {
            [_] => (look.tile_draws_word, tile),
            _ => (look.page_draws_word, tile / look.tiles_per_page),
        };
        let command = draws_word + (2 * index + side as u32) * DRAW_WORDS;
        let state = bindings.tables.buffer(TableKind::State);
        let (device, buffer) = (&bindings.commands.gpu.device, bindings.commands.buffer);
        // SAFETY: the compute passes have written this one command, and a barrier lies between.
        unsafe { device.cmd_draw_indirect(buffer, state, word_offset(command as usize), 1, 0) };
    }
}
