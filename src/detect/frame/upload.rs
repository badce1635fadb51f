//! Uploads each actor's pose, and the records of the frame's actors and pairs.

use super::batches::Member;
use super::cast::Cast;
use super::program::Program;
use super::roles::Role;
use crate::detect::resources::constants::{
    ACTOR_BOUNDED_BY_VERTICES, ACTOR_BOUNDED_WHOLE, ACTOR_MIRRORED, ACTOR_MORPHED, NONE,
};
use crate::detect::resources::records::{self, MeshState, PairRecord};
use crate::detect::resources::rows::{WORD_BYTES, matrix_rows};
use crate::plan::actor::Actor;

/// The lookouts are the lowest level of a tree that has no more nodes than this.
const MOST_LOOKOUTS: usize = 64;

pub(crate) fn upload_records(
    program: &mut Program,
    Cast {
        plan,
        roles,
        batches,
        ..
    }: Cast,
) {
    // Growing a megabyte of rows step by step would copy it several times.
    let rows_of = |actor: &&Actor| 5 * actor.palette.len() + 4 * actor.absent.len() + 8;
    let on_gpu = (plan.actors.iter().zip(&roles.each)).filter(|(_, role)| role.is_on_gpu());
    let rows: usize = on_gpu.map(|(actor, _)| rows_of(actor)).sum();
    program.rows.reserve(rows + 8 * plan.pairs.len());

    let of_actor = |(actor, role): (&&Actor, &Role)| {
        if role.is_on_gpu() {
            upload_pose(program, actor, role)
        } else {
            records::Actor::default()
        }
    };
    let actors: Vec<_> = plan.actors.iter().zip(&roles.each).map(of_actor).collect();
    let of_member = |&Member { actor, first_box }: &Member| records::Actor {
        first_box: first_box as u32,
        ..actors[actor]
    };
    program.push.actors_row = program.upload(batches.members.iter().map(of_member));

    let of_pair = |(index, &[a, b]): (usize, &[usize; 2])| {
        let [of_a, of_b] = [a, b].map(|member| batches.members[member]);
        PairRecord {
            nodes_row_a: actors[of_a.actor].nodes_row,
            first_box_a: of_a.first_box as u32,
            nodes_row_b: actors[of_b.actor].nodes_row,
            first_box_b: of_b.first_box as u32,
            offset: plan.offset_of(index),
            is_one_actor: (a == b).into(),
            a: a as u32,
            b: b as u32,
            boxes_are_apart: plan.pairs[index].boxes_are_apart.into(),
            unused: 0,
        }
    };
    program.push.pairs_row = program.upload(batches.pair_members.iter().enumerate().map(of_pair));
}

/// Gives the actor's record, but for its boxes.
fn upload_pose(program: &mut Program, actor: &Actor, role: &Role) -> records::Actor {
    let (tree, placement) = (&actor.model.data.tree, &role.placement);
    let palette = if role.host_copy.is_some() {
        std::slice::from_ref(&actor.orientation)
    } else {
        &actor.palette
    };
    let meshes = actor.morph_reaches.iter().zip(&actor.absent);
    let meshes = meshes.map(|(&reach, &absent)| MeshState {
        morph_reach: reach.into(),
        is_absent: absent.into(),
    });
    let morph_weights = &actor.pose.morph_weights;
    let is_morphed = morph_weights.iter().any(|&weight| weight != 0.0);
    let flags = [
        (ACTOR_MIRRORED, actor.is_mirrored()),
        (ACTOR_MORPHED, is_morphed),
        (ACTOR_BOUNDED_WHOLE, role.is_bounded_whole),
        (ACTOR_BOUNDED_BY_VERTICES, role.has_no_joints),
    ];
    let lookouts = tree
        .levels
        .iter()
        .find(|level| level.len() <= MOST_LOOKOUTS)
        .cloned()
        .unwrap_or_default();
    let or_none = |index: Option<usize>| index.map_or(NONE, |index| index as u32);
    records::Actor {
        nodes_row: placement.nodes as u32,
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
        vertices_row: placement.vertices as u32,
        root: tree.root_index() as u32,
        pieces_row: placement.pieces as u32,
        slot: actor.id.slot,
        first_lookout: lookouts.start as u32,
        lookout_count: lookouts.len() as u32,
        host_word: or_none(role.host_copy.map(|copy| copy.first_word)),
        host_stride: role
            .host_copy
            .map_or(0, |copy| copy.from.stride / WORD_BYTES as u32),
        ..records::Actor::default()
    }
}
