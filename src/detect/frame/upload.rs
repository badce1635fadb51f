//! Uploads each actor's pose, and the records of the frame's actors, pairs and substeps.

use super::batches::Member;
use super::inputs::FrameInputs;
use super::program::Program;
use super::roles::Role;
use crate::detect::resources::constants::{
    ACTOR_BOUNDED_BY_VERTICES, ACTOR_BOUNDED_WHOLE, ACTOR_MIRRORED, ACTOR_MORPHED,
    ACTOR_PARTLY_COLLAPSED, ACTOR_SURFACE_ONLY, DISTANCE, KEY_HASH_BITS, NONE,
};
use crate::detect::resources::records::{self, MeshState, PairRecord};
use crate::detect::resources::rows::{WORD_BYTES, matrix_rows};
use crate::plan::actor::posed_joints::PosedJoints;
use crate::plan::actor::state::Actor;
use crate::plan::frame::FramePlan;

/// The coarse nodes are the lowest level of a BVH that has no more nodes than this.
const MOST_COARSE_NODES: usize = 64;

/// Gives the first row of the substeps' records: those of their starts, and then those of their ends.
pub(crate) fn upload_records(program: &mut Program, inputs: FrameInputs) -> u32 {
    let FrameInputs {
        plan,
        roles,
        batches,
        ..
    } = inputs;
    let on_gpu = |snapshot| {
        let index = plan.actor_index(snapshot);
        Some((plan.actors[index], &roles.each[index])).filter(|(_, role)| role.is_on_gpu())
    };
    // Growing a megabyte of rows step by step would copy it several times.
    let rows_of =
        |(actor, _): (&Actor, _)| 5 * actor.posed_joints.palette.len() + 4 * actor.hidden.len() + 8;
    let rows: usize = (0..plan.pose_count()).filter_map(on_gpu).map(rows_of).sum();
    program
        .rows
        .reserve(rows + 12 * (plan.pairs.len() + plan.motions.substeps.len()));

    let mut snapshots = Vec::from_iter((0..plan.pose_count()).map(|snapshot| {
        let record = on_gpu(snapshot).map(|(actor, role)| {
            upload_pose(program, actor, &plan.posed_joints_of(snapshot), role)
        });
        record.unwrap_or_default()
    }));
    for &(actor, part) in &plan.parts.parts {
        snapshots.push(records::Actor {
            left_out_row: program.upload_words(&part.left_out),
            flags: snapshots[actor].flags | ACTOR_SURFACE_ONLY,
            ..snapshots[actor]
        });
    }
    let of_member = |&Member {
                         snapshot,
                         first_box,
                         ..
                     }: &Member| records::Actor {
        first_box: first_box as u32,
        ..snapshots[snapshot]
    };
    let mut members = Vec::from_iter(batches.members.iter().map(of_member));
    let kinds = [
        &batches.of_pairs,
        &batches.of_substeps,
        &batches.of_probes,
        &batches.of_point_sets,
    ];
    for batch in kinds
        .into_iter()
        .flatten()
        .filter(|batch| inputs.is_small(batch))
    {
        (members[batch.members.clone()].iter_mut())
            .for_each(|one| one.flags |= ACTOR_BOUNDED_WHOLE);
    }
    program.push.actors_row = program.upload(members);

    let keys_row = upload_keys(program, plan);
    let record = |pair: usize, [a, b]: [usize; 2], offset| {
        let [of_a, of_b] = [a, b].map(|member| batches.members[member]);
        PairRecord {
            nodes_row_a: snapshots[of_a.snapshot].nodes_row,
            first_box_a: of_a.first_box as u32,
            nodes_row_b: snapshots[of_b.snapshot].nodes_row,
            first_box_b: of_b.first_box as u32,
            offset,
            is_one_actor: (of_a.actor == of_b.actor).into(),
            a: a as u32,
            b: b as u32,
            boxes_are_apart: plan.pairs[pair].boxes_are_apart.into(),
            keys_row: keys_row + pair as u32,
            ..PairRecord::default()
        }
    };
    let pairs = batches.pair_members.iter().enumerate();
    program.push.pairs_row =
        program.upload(pairs.map(|(pair, &members)| record(pair, members, plan.offset_of(pair))));

    let substeps = || (0..).zip(plan.motions.substeps.iter().zip(&batches.substep_members));
    program.upload([0, 1].into_iter().flat_map(|end| {
        substeps().map(move |(index, (substep, members)): (u32, _)| PairRecord {
            end_record: batches.substep_members.len() as u32 + index,
            from: substep.fractions[0] as f32,
            to: substep.fractions[1] as f32,
            deviation: substep.deviation,
            ..record(
                substep.pair,
                [members[2 * end], members[2 * end + 1]],
                substep.offsets[end],
            )
        })
    }))
}

/// See `shaders/resources/atomic_keys.glsl`. A frame that asks nothing of the kind has no such rows.
fn upload_keys(program: &mut Program, plan: &FramePlan) -> u32 {
    const NEVER: f32 = 2.0;
    let is_asked = !plan.measured.is_empty() || !plan.motions.substeps.is_empty();
    let pairs = (0..plan.pairs.len() as u32).filter(|_| is_asked);
    let mut rows = Vec::from_iter(pairs.map(|pair| [NEVER.to_bits(), 0, 0, pair]));
    for &(pair, asked) in &plan.measured {
        rows[pair][DISTANCE as usize] = asked.within.abs().to_bits() | KEY_HASH_BITS;
    }
    program.upload_words(&rows)
}

/// Gives the actor's record, but for its boxes.
fn upload_pose(
    program: &mut Program,
    actor: &Actor,
    posed_joints: &PosedJoints,
    role: &Role,
) -> records::Actor {
    let (bvh, model_rows) = (actor.bvh(), &role.model_rows);
    let palette = if role.host_copy.is_some() {
        std::slice::from_ref(&actor.orientation)
    } else {
        &posed_joints.palette
    };
    let meshes = posed_joints.morph_reaches.iter().zip(&posed_joints.absent);
    let meshes = meshes.map(|(&reach, &absent)| MeshState {
        morph_reach: reach.into(),
        is_absent: absent.into(),
    });
    let morph_weights = &posed_joints.morph_weights;
    let is_morphed = morph_weights.iter().any(|&weight| weight != 0.0);
    let flags = [
        (ACTOR_MIRRORED, actor.is_mirrored()),
        (ACTOR_MORPHED, is_morphed),
        (ACTOR_BOUNDED_WHOLE, role.is_bounded_whole),
        (ACTOR_BOUNDED_BY_VERTICES, role.has_no_joints),
        (ACTOR_SURFACE_ONLY, actor.surface_only),
        (
            ACTOR_PARTLY_COLLAPSED,
            posed_joints.collapsed.contains(&true),
        ),
    ];
    let coarse_nodes = bvh
        .levels
        .iter()
        .find(|level| level.len() <= MOST_COARSE_NODES)
        .cloned()
        .unwrap_or_default();
    let or_none = |index: Option<usize>| index.map_or(NONE, |index| index as u32);
    records::Actor {
        nodes_row: model_rows.nodes as u32,
        palette_row: program.upload(palette.iter().map(matrix_rows)),
        meshes_row: program.upload(meshes),
        flags: flags
            .iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(flag, _)| flag)
            .sum(),
        morph_weights_row: if is_morphed {
            program.upload_words(morph_weights)
        } else {
            NONE
        },
        first_position: or_none(role.first_position),
        vertices_row: model_rows.vertices as u32,
        root: bvh.root_index() as u32,
        pieces_row: model_rows.pieces as u32,
        slot: actor.id.slot,
        first_coarse_node: coarse_nodes.start as u32,
        coarse_node_count: coarse_nodes.len() as u32,
        host_word: or_none(role.host_copy.map(|copy| copy.first_word)),
        host_stride: role
            .host_copy
            .map_or(0, |copy| copy.from.stride / WORD_BYTES as u32),
        left_out_row: NONE,
        ..records::Actor::default()
    }
}
