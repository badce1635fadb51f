//! What a frame does with each actor.

use super::host_vertices::{HostVertices, match_host_vertices};
use super::settings::Settings;
use crate::detect::resources::packing::ModelRows;
use crate::detect::resources::rows::{Row, WORD_BYTES};
use crate::error::Result;
use crate::limits;
use crate::plan::frame::FramePlan;
use crate::report::Method;

/// A host binds an actor's vertices as a storage buffer, whose offset a device may want at 256 bytes.
const ALIGNMENT_ROWS: usize = 256 / size_of::<Row>();

/// What a frame does with one actor, and where its data go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role {
    /// It is tested through its BVH.
    pub uses_bvh: bool,
    /// Every node of that BVH gets a box, and not just those that something reaches.
    pub is_bounded_whole: bool,
    /// The boxes come from its vertices.
    pub has_no_joints: bool,
    /// It is skinned whole, to this position on.
    pub first_position: Option<usize>,
    pub host_copy: Option<HostCopy>,
    pub model_rows: ModelRows,
}

impl Role {
    pub(crate) fn is_on_gpu(&self) -> bool {
        self.uses_bvh || self.first_position.is_some()
    }
}

/// The host's vertices, on their way to the state table.
#[derive(Clone, Copy)]
pub(crate) struct HostCopy {
    pub from: HostVertices,
    pub bytes: usize,
    pub first_word: usize,
}

/// The role of each of a plan's actors, and the room that they take together.
pub(crate) struct Roles {
    pub each: Vec<Role>,
    pub positions: usize,
    pub host_words: usize,
}

impl Roles {
    pub(crate) fn assign(
        plan: &FramePlan,
        settings: &Settings,
        host_vertices: &[HostVertices],
    ) -> Result<Self> {
        let count = plan.actors.len();
        let (mut is_paired, mut is_probed) = (vec![false; count], vec![false; count]);
        for pair in &plan.pairs {
            (is_paired[pair.a], is_paired[pair.b]) = (true, true);
        }
        let of_points = plan.point_sets.iter().filter_map(|set| set.actor);
        for actor in plan
            .near_probes
            .iter()
            .map(|near| near.actor)
            .chain(of_points)
        {
            is_probed[actor] = true;
        }
        let given = match_host_vertices(plan, host_vertices)?;

        let mut roles = Self {
            each: Vec::with_capacity(count),
            positions: 0,
            host_words: 0,
        };
        let take = |total: &mut usize, amount: usize| std::mem::replace(total, *total + amount);
        for (index, actor) in plan.actors.iter().enumerate() {
            let is_basic = is_paired[index] && settings.method == Method::Basic;
            let uses_bvh = is_probed[index] || (is_paired[index] && !is_basic);
            let has_no_joints = given[index].is_some()
                || (settings.diagnostics.no_culling && plan.motions.substeps.is_empty());
            let is_whole = actor.is_drawn || is_basic || (uses_bvh && has_no_joints);
            let position_rows = actor.model.vertex_count().next_multiple_of(ALIGNMENT_ROWS);
            roles.each.push(Role {
                uses_bvh,
                is_bounded_whole: has_no_joints
                    || actor.bvh().is_too_heavy_to_expand
                    || (is_paired[index] && settings.method == Method::Fitted),
                has_no_joints,
                first_position: is_whole.then(|| take(&mut roles.positions, position_rows)),
                host_copy: given[index]
                    .filter(|_| is_whole)
                    .map(|(from, bytes)| HostCopy {
                        from,
                        bytes,
                        first_word: take(&mut roles.host_words, bytes / WORD_BYTES),
                    }),
                model_rows: ModelRows::default(),
            });
        }
        limits::check(
            "words of the host's vertices",
            roles.host_words,
            u32::MAX as usize / 8,
        )?;
        Ok(roles)
    }
}
