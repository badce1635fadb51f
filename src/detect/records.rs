//! Each actor's and pair's record for one frame. `shaders/common/records.glsl` reads them.

use glam::{Affine3A, Vec3};

use super::constants::{ACTOR_MIRRORED, ACTOR_MORPHED, ACTOR_ROWS, NONE, PAIR_ROWS};
use super::geometry::{Placement, pack_words};
use super::program::Program;
use super::settings::Settings;
use super::ticket::HostVertices;
use super::{Row, WORD_BYTES, row_of};
use crate::error::{Error, Result, require};
use crate::limits;
use crate::plan::actor::Actor;
use crate::plan::frame::{FramePlan, PlannedPair};
use crate::report::Method;

const POSITION_BYTES: usize = 12;
/// A host binds an actor's vertices as a storage buffer, whose offset a device may want at 256 bytes.
const ALIGNMENT_ROWS: usize = 256 / size_of::<Row>();

/// What a frame does with one actor, and where its data go.
#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    /// Its clusters get boxes, from this one on, if it is tested through its tree.
    pub first_box: Option<usize>,
    /// It is skinned whole, to this position on.
    pub first_position: Option<usize>,
    pub host_copy: Option<HostCopy>,
    pub placement: Placement,
}

impl Role {
    pub(super) fn is_on_gpu(&self) -> bool {
        self.first_box.is_some() || self.first_position.is_some()
    }
}

/// The host's vertices, on their way to the state table.
#[derive(Clone, Copy)]
pub(super) struct HostCopy {
    pub from: HostVertices,
    pub bytes: usize,
    pub first_word: usize,
}

/// The role of each of a plan's actors, and the room that they take together.
pub(super) struct Roles {
    pub each: Vec<Role>,
    pub boxes: usize,
    pub positions: usize,
    pub host_words: usize,
}

impl Roles {
    pub(super) fn assign(
        plan: &FramePlan,
        settings: &Settings,
        host_vertices: &[HostVertices],
    ) -> Result<Self> {
        let count = plan.actors.len();
        let (mut is_paired, mut is_probed) = (vec![false; count], vec![false; count]);
        for pair in &plan.pairs {
            (is_paired[pair.a], is_paired[pair.b]) = (true, true);
        }
        for near in &plan.near_probes {
            is_probed[near.actor] = true;
        }
        let given = match_host_vertices(plan, host_vertices)?;

        let mut roles = Self {
            each: Vec::with_capacity(count),
            boxes: 0,
            positions: 0,
            host_words: 0,
        };
        let take = |total: &mut usize, amount: usize| std::mem::replace(total, *total + amount);
        for (index, actor) in plan.actors.iter().enumerate() {
            let is_basic = is_paired[index] && settings.method == Method::Basic;
            let uses_tree = is_probed[index] || (is_paired[index] && !is_basic);
            let has_no_joints = given[index].is_some() || settings.diagnostics.no_culling;
            let is_whole = actor.is_drawn || is_basic || (uses_tree && has_no_joints);
            let position_rows = actor.model.vertex_count().next_multiple_of(ALIGNMENT_ROWS);
            roles.each.push(Role {
                first_box: uses_tree
                    .then(|| take(&mut roles.boxes, actor.model.data.tree.node_count())),
                first_position: is_whole.then(|| take(&mut roles.positions, position_rows)),
                host_copy: given[index]
                    .filter(|_| is_whole)
                    .map(|(from, bytes)| HostCopy {
                        from,
                        bytes,
                        first_word: take(&mut roles.host_words, bytes / WORD_BYTES),
                    }),
                placement: Placement::default(),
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

/// For each actor that the host skins, its vertices and how many of their bytes we need.
fn match_host_vertices(
    plan: &FramePlan,
    given: &[HostVertices],
) -> Result<Vec<Option<(HostVertices, usize)>>> {
    let mut matched = vec![None; plan.actors.len()];
    for &vertices in given {
        let index = plan
            .actors
            .binary_search_by_key(&vertices.actor, |actor| actor.id)
            .map_err(|_| Error::StaleActor)?;
        let Actor {
            name,
            model,
            host_bounds,
            ..
        } = plan.actors[index];
        let (stride, count, size) = (
            vertices.stride as usize,
            model.vertex_count(),
            vertices.positions.size,
        );
        require!(
            host_bounds.is_some(),
            "{name:?} was given vertices, but is not marked as skinned by the host"
        );
        require!(
            matched[index].is_none(),
            "{name:?} was given vertices twice"
        );
        require!(
            vertices.positions.buffer != 0,
            "the vertex buffer of {name:?} is null"
        );
        require!(
            stride >= POSITION_BYTES && stride.is_multiple_of(WORD_BYTES),
            "the vertex stride of {name:?} is {stride} bytes, not a multiple of 4 from 12 up"
        );
        let bytes = (count - 1) * stride + POSITION_BYTES;
        require!(
            size >= bytes as u64,
            "the vertex range of {name:?} is too short: {size} bytes, and its {count} vertices take {bytes}"
        );
        matched[index] = Some((vertices, bytes));
    }
    for (actor, vertices) in plan.actors.iter().zip(&matched) {
        require!(
            actor.host_bounds.is_none() || vertices.is_some(),
            "{:?} is skinned by the host, which gave no vertices for it",
            actor.name
        );
    }
    Ok(matched)
}

/// Uploads the pose and the record of each actor, and the record of each pair.
pub(super) fn upload(program: &mut Program, plan: &FramePlan, roles: &Roles) {
    let records: Vec<[Row; ACTOR_ROWS as usize]> = (plan.actors.iter().zip(&roles.each))
        .map(|(actor, role)| {
            if role.is_on_gpu() {
                upload_actor(program, actor, role)
            } else {
                Default::default()
            }
        })
        .collect();
    program.push.actors_row = program.upload(records.into_iter().flatten());
    let pair_record = |(index, pair): (usize, &PlannedPair)| -> [Row; PAIR_ROWS as usize] {
        let actors = [pair.a as u32, pair.b as u32, pair.boxes_are_apart.into(), 0];
        [actors, row_of(offset_of(plan, index), 0)]
    };
    program.push.pairs_row = program.upload(plan.pairs.iter().enumerate().flat_map(pair_record));
}

/// From the coordinates of a pair's `b` to those of its `a`.
pub(super) fn offset_of(plan: &FramePlan, pair: usize) -> Vec3 {
    let [a, b] = plan.actors_of(pair);
    (b.position - a.position).as_vec3()
}

/// An affine transform as the shaders read it.
pub(super) fn matrix_rows(matrix: &Affine3A) -> [Row; 3] {
    let rows = glam::Mat4::from(*matrix).transpose();
    bytemuck::cast([rows.x_axis, rows.y_axis, rows.z_axis])
}

fn upload_actor(program: &mut Program, actor: &Actor, role: &Role) -> [Row; ACTOR_ROWS as usize] {
    let (model, placement) = (&*actor.model.data, &role.placement);
    let palette = if role.host_copy.is_some() {
        std::slice::from_ref(&actor.orientation)
    } else {
        &actor.palette
    };
    let palette_row = program.upload(palette.iter().flat_map(matrix_rows));
    let meshes = actor.morph_reaches.iter().zip(&actor.absent);
    let meshes_row = program.upload(meshes.map(|(&reach, &hidden)| row_of(reach, hidden.into())));

    let morph_weights_row = program.next_row();
    let mut flags = if actor.is_mirrored() {
        ACTOR_MIRRORED
    } else {
        0
    };
    if actor.pose.morph_weights.iter().any(|&weight| weight != 0.0) {
        pack_words(
            bytemuck::cast_slice(&actor.pose.morph_weights),
            &mut program.rows,
        );
        flags |= ACTOR_MORPHED;
    }
    let or_none = |index: Option<usize>| index.map_or(NONE, |index| index as u32);
    let host_stride = role
        .host_copy
        .map_or(0, |copy| copy.from.stride / WORD_BYTES as u32);
    [
        [
            placement.nodes as u32,
            placement.clusters as u32,
            or_none(role.first_box),
            root_of(actor),
        ],
        [
            placement.vertices as u32,
            actor.model.vertex_count() as u32,
            palette_row,
            meshes_row,
        ],
        [
            morph_weights_row,
            or_none(role.first_position),
            flags,
            actor.id.slot,
        ],
        [
            placement.pieces as u32,
            model.tree.clusters.len() as u32,
            or_none(role.host_copy.map(|copy| copy.first_word)),
            host_stride,
        ],
    ]
}

/// The top node of an actor's tree.
pub(super) fn root_of(actor: &Actor) -> u32 {
    actor.model.data.tree.node_count() as u32 - 1
}
