//! The `basic` method: collision from depth tests and occlusion queries, as ICS MEDIA published it.
//!
//! Seen through one pixel, a solid covers the depths from its front face to its back face. Two such
//! intervals overlap exactly when B's back is behind A's front, and A's back is behind B's front.
//! A depth test asks each question, and an occlusion query says whether any pixel answered yes.
//!
//! A pair collides when both queries of every view are non-zero: see `shaders/resolve.comp`.

use ash::vk::{self, CompareOp, CullModeFlags as Cull};

use super::atlas::{DepthState, Stencil};
use super::buffers::TableKind;
use super::record::Recorder;
use super::records::Roles;
use super::settings::Settings;
use super::{ROW_BYTES, WORD_BYTES};
use crate::plan::frame::FramePlan;
use crate::report::Method;

/// The two actors of a pair.
pub(super) const A: usize = 0;
pub(super) const B: usize = 1;

/// One draw of one actor.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub name: &'static str,
    /// Depth is cleared to 1 first.
    pub clears: bool,
    pub draws: usize,
    pub state: DepthState,
    /// Which of the view's two queries counts the samples that pass.
    pub query: Option<usize>,
}

#[rustfmt::skip]
pub(super) const STEPS: [Step; 4] = [
    //   name          clears draws culls        depth compare                depth write, query
    step("front of A", true,  A,    Cull::BACK,  CompareOp::LESS_OR_EQUAL,    true,  None),
    step("A→B",        false, B,    Cull::FRONT, CompareOp::GREATER_OR_EQUAL, false, Some(0)),
    step("front of B", true,  B,    Cull::BACK,  CompareOp::LESS_OR_EQUAL,    true,  None),
    step("B→A",        false, A,    Cull::FRONT, CompareOp::GREATER_OR_EQUAL, false, Some(1)),
];

const fn step(
    name: &'static str,
    clears: bool,
    draws: usize,
    cull: Cull,
    compare: CompareOp,
    writes: bool,
    query: Option<usize>,
) -> Step {
    Step {
        name,
        clears,
        draws,
        state: DepthState {
            cull,
            compare,
            writes,
            stencil: Stencil::Off,
        },
        query,
    }
}

/// One view of one pair. It is drawn into one tile of the depth atlas.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub pair: usize,
    pub view: usize,
    pub area: vk::Rect2D,
}

/// What differs between `basic` and `fitted`.
pub(super) trait DepthMethod {
    fn method(&self) -> Method;
    fn steps(&self) -> [Step; 4];
    fn view_names(&self) -> &'static [&'static str];

    /// The vertex buffer and the index buffer.
    fn buffers(&self) -> [TableKind; 2];

    /// Draws actor `A` or `B` of a tile's pair.
    ///
    /// # Safety
    /// The atlas's render pass must be active, with this method's buffers and a pipeline of its bound.
    unsafe fn draw(&self, recorder: &Recorder, tile: Tile, side: usize);
}

/// Runs the four steps in every tile. Each step covers all tiles, so that state seldom changes.
///
/// # Safety
/// The atlas's render pass must have just begun, and the frame's queries must have been reset.
pub(super) unsafe fn record_steps(recorder: &Recorder, method: &dyn DepthMethod, tiles: &[Tile]) {
    let (device, buffer) = (&recorder.commands.gpu.device, recorder.commands.buffer);
    let views = method.view_names();
    let is_precise = recorder.commands.gpu.features.occlusion_query_precise;
    let flags = if is_precise {
        vk::QueryControlFlags::PRECISE
    } else {
        vk::QueryControlFlags::empty()
    };

    for (index, step) in method.steps().iter().enumerate() {
        // The render pass itself has made the first clear.
        if step.clears && index > 0 {
            // SAFETY: the render pass is active, and no query is.
            unsafe { recorder.atlas.clear_depth(recorder.commands, tiles, 1.0) };
        }
        for &tile in tiles {
            let [a, b] = recorder.plan.actors_of(tile.pair).map(|actor| &actor.name);
            let _label = recorder.commands.label(format_args!(
                "{a} × {b} / view {} / {}",
                views[tile.view], step.name
            ));
            let query = step
                .query
                .map(|which| (2 * (tile.pair * views.len() + tile.view) + which) as u32);
            // SAFETY: the render pass is active, and each query is used once.
            unsafe {
                recorder.bind_tile(method, step.state, tile, step.draws);
                if let Some(query) = query {
                    device.cmd_begin_query(buffer, recorder.occlusion_queries, query, flags);
                }
                method.draw(recorder, tile, step.draws);
                if let Some(query) = query {
                    device.cmd_end_query(buffer, recorder.occlusion_queries, query);
                }
            }
        }
    }
}

/// Draws whole actors, through views that frame them both.
pub(super) struct Basic<'a> {
    pub plan: &'a FramePlan<'a>,
    pub roles: &'a Roles,
    pub settings: &'a Settings,
}

impl DepthMethod for Basic<'_> {
    fn method(&self) -> Method {
        Method::Basic
    }

    fn steps(&self) -> [Step; 4] {
        STEPS
    }

    fn view_names(&self) -> &'static [&'static str] {
        self.settings.views.names()
    }

    fn buffers(&self) -> [TableKind; 2] {
        [TableKind::Positions, TableKind::Geometry]
    }

    unsafe fn draw(&self, recorder: &Recorder, tile: Tile, side: usize) {
        let (device, buffer) = (&recorder.commands.gpu.device, recorder.commands.buffer);
        let pair = self.plan.pairs[tile.pair];
        let index = [pair.a, pair.b][side];
        let (actor, role) = (self.plan.actors[index], self.roles.each[index]);

        let actors = self.plan.actors_of(tile.pair);
        let [[min_a, max_a], [min_b, max_b]] =
            actors.map(|one| one.world_bounds().unwrap_or_default());
        let both = [min_a.min(min_b), max_a.max(max_b)];
        let Settings { views, camera, .. } = self.settings;
        let view = views.matrix(tile.view, camera, actor.position, both);
        // SAFETY: a matrix is smaller than the push constants.
        unsafe { recorder.push_constants(&view.as_mat4()) };

        let first_vertex = role.first_position.unwrap_or(0) as i32;
        let first_index = role.placement.indices * (ROW_BYTES / WORD_BYTES);
        let meshes = actor.model.data.surface.meshes.iter().zip(&actor.absent);
        for (mesh, _) in meshes.filter(|&(_, &hidden)| !hidden) {
            let first = (first_index + 3 * mesh.triangles.start) as u32;
            let count = 3 * mesh.triangles.len() as u32;
            // SAFETY: the actor has been skinned whole, and its model's indices were checked on loading.
            unsafe { device.cmd_draw_indexed(buffer, count, 1, first, first_vertex, 0) };
        }
    }
}
