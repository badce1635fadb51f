//! The `basic` method, as it was published: whole actors, through views that frame them both.

use std::ops::Range;

use ash::vk;

use super::atlas::Tile;
use super::pages::{Pages, work_of_tile};
use super::queries::Queries;
use super::target::{DepthTarget, view_names};
use super::tiles::DepthMethod;
use crate::detect::frame::budget::runs_within;
use crate::detect::frame::draws::Bindings;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::settings::Settings;
use crate::detect::resources::rows::{ROW_BYTES, WORD_BYTES};
use crate::detect::resources::tables::TableKind;

/// Adds the passes that test every pair for which the frame has the budget. Its actors have been skinned whole.
pub(crate) fn test_pairs<'a>(
    program: &mut Program<'a>,
    inputs: FrameInputs<'a>,
    target: &'a DepthTarget,
) -> Queries {
    let (method, pairs) = (Basic(inputs), inputs.plan.pairs.len());
    let (views, resolution) = (
        view_names(inputs.settings).len(),
        inputs.settings.resolution(),
    );
    let queries = Queries::new(program, inputs, target, vec![resolution]);
    let pages_of = |pairs: Range<usize>| {
        let triangles = pairs.clone().map(|pair| method.triangles(pair)).max();
        Pages::new(inputs, target, pairs, resolution, triangles.unwrap_or(0))
    };
    let work_of = |pair| views as u64 * work_of_tile(method.triangles(pair), resolution);
    let tested = runs_within(inputs.budget.of_frame(), 0..pairs, work_of)[0].end;
    program.leave_untested(tested..pairs);
    queries.run(program, inputs, target, method, 0, &pages_of(0..tested));
    // Somebody looks at this pair's queries and images.
    if let Some(watched) = inputs.plan.watched.filter(|&pair| pair >= tested) {
        let pages = pages_of(watched..watched + 1);
        queries.run(program, inputs, target, method, 0, &pages);
    }
    queries.judge(program);
    queries
}

#[derive(Clone, Copy)]
struct Basic<'a>(FrameInputs<'a>);

impl DepthMethod for Basic<'_> {
    const VERTICES: TableKind = TableKind::Positions;
    const INDICES: Option<TableKind> = Some(TableKind::Geometry);
    const MERGES_DRAWS: bool = false;

    fn triangles(self, pair: usize) -> usize {
        let actors = self.0.plan.actors_of(pair);
        actors
            .map(|actor| actor.model.data.surface.triangles.len())
            .iter()
            .sum()
    }

    fn viewport(self, tile: Tile) -> vk::Rect2D {
        tile.area
    }

    unsafe fn draw(self, bindings: &Bindings, tiles: &[Tile], side: usize) {
        let tile = tiles[0];
        let FrameInputs {
            plan,
            roles,
            settings,
            ..
        } = self.0;
        let (device, buffer) = (&bindings.commands.gpu.device, bindings.commands.buffer);
        let pair = plan.pairs[tile.pair];
        let index = [pair.a, pair.b][side];
        let (actor, role) = (plan.actors[index], roles.each[index]);

        let actors = plan.actors_of(tile.pair);
        let [[min_a, max_a], [min_b, max_b]] =
            actors.map(|one| one.world_bounds().unwrap_or_default());
        let both = [min_a.min(min_b), max_a.max(max_b)];
        let Settings { views, camera, .. } = settings;
        let view = views.matrix(tile.view, camera, actor.position, both);
        // SAFETY: a matrix is smaller than the push constants.
        unsafe { bindings.push_constants(0, &view.as_mat4()) };

        let first_vertex = role.first_position.unwrap_or(0) as i32;
        let first_index = role.model_rows.indices * (ROW_BYTES / WORD_BYTES);
        let meshes = (actor.model.data.surface.meshes.iter()).zip(&actor.posed_joints.absent);
        for (mesh, _) in meshes.filter(|&(_, &hidden)| !hidden) {
            let first = (first_index + 3 * mesh.triangles.start) as u32;
            let count = 3 * mesh.triangles.len() as u32;
            // SAFETY: the actor has been skinned whole, and its model's indices were checked on loading.
            unsafe { device.cmd_draw_indexed(buffer, count, 1, first, first_vertex, 0) };
        }
    }
}
