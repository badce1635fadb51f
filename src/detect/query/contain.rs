//! The inside test: whether a piece of one actor lies inside another, where their surfaces do not cross.
//!
//! One vertex stands for each connected piece. It is inside where the generalised winding number of the
//! walls around it exceeds one half. `model/inside` chooses the walls, and
//! `shaders/query/contain/winding_number.glsl` sums them.

use super::intersect::Intersected;
use crate::detect::bvh::descent::{BatchBvh, take_last_step};
use crate::detect::bvh::skinning::skin_requested;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::{List, Points};
use crate::detect::resources::constants::{A_INSIDE_B, B_INSIDE_A};
use crate::detect::resources::items::PieceRange;
use crate::detect::resources::kernels::{
    DESCEND_POINTS, JUDGE_POINTS, LIST_PIECES, SEED_POINTS, SPREAD_POINTS, WIND_POINTS,
};
use crate::detect::resources::lists::ListKind;
use crate::plan::actor::state::Actor;

/// `list_pieces.comp` keeps a bit for each piece of an item.
const PIECES_IN_ITEM: usize = 32;

pub(crate) struct Containment {
    windings_word: u32,
}

/// A batch whose pairs have their verdicts, in their flags.
pub(crate) struct Judged<'a>(BatchBvh<'a>);

impl<'a> Judged<'a> {
    pub(super) fn bvh(&self) -> &BatchBvh<'a> {
        &self.0
    }
}

/// Raises `A_INSIDE_B` and `B_INSIDE_A`, if containment is asked for. They mean nothing beside `SURFACES_CROSS`.
pub(crate) fn find<'a>(
    program: &mut Program,
    batch: Intersected<'a>,
    containment: Option<&Containment>,
) -> Judged<'a> {
    let Intersected {
        bvh,
        mostly_settled,
    } = batch;
    let pairs = bvh.tasks.clone().map(|pair| (pair, pair));
    if let Some(containment) = containment {
        program.beside(mostly_settled, |program| {
            if let Some((points, arguments)) = containment.wind(program, &bvh, pairs) {
                program.run(&JUDGE_POINTS, arguments, points);
            }
        });
    }
    Judged(bvh)
}

impl Containment {
    pub(crate) fn new(program: &mut Program) -> Self {
        Self {
            windings_word: program.zeroed_words(program.capacities.of(ListKind::Points)),
        }
    }

    /// Sums the winding numbers for some tasks, each of a pair. It gives their points, unless there can be none.
    ///
    /// It can run beside the search for crossings. That only spares it work: a task that is known to cross gets no points.
    /// And a list that it fills costs only the tasks that do not cross their answers.
    pub(super) fn wind(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        tasks: impl Iterator<Item = (usize, usize)>,
    ) -> Option<(List, Points)> {
        let sides = tasks.flat_map(|(task, pair)| {
            let [a, b] = bvh.inputs.plan.actors_of(pair);
            [(task, a, b, A_INSIDE_B), (task, b, a, B_INSIDE_A)]
        });
        let runs = sides.flat_map(|(pair, inner, outer, flag)| {
            let can_hold = inner.id != outer.id && can_hold(outer);
            let pieces = if can_hold {
                inner.model.data.pieces.len()
            } else {
                0
            };
            let firsts = (0..pieces).step_by(PIECES_IN_ITEM);
            firsts.map(move |first| PieceRange {
                pair: pair as u32,
                flag,
                first: first as u32,
                count: PIECES_IN_ITEM.min(pieces - first) as u32,
            })
        });
        let runs = program.upload_list(runs);
        if runs.capacity == 0 {
            return None;
        }
        let points = program.list(ListKind::Points);
        let arguments = Points {
            // The points follow the items in the list's storage.
            points_row: points.first_row + points.capacity,
            windings_word: self.windings_word,
        };
        program.stage("containment");
        let pieces = program.refine(&LIST_PIECES, (), runs);
        program.fill(&SEED_POINTS, arguments, pieces, points);
        let parents = match bvh.is_small {
            true => program.refine(&SPREAD_POINTS, arguments, points),
            false => bvh.descend_to_leaf_parents(program, &DESCEND_POINTS, arguments, points),
        };
        let clusters = take_last_step(program, &DESCEND_POINTS, arguments, parents);
        skin_requested(program);
        program.stage("containment");
        program.run(&WIND_POINTS, arguments, clusters);
        Some((points, arguments))
    }
}

/// Whether anything counts as inside an actor.
pub(super) fn can_hold(actor: &Actor) -> bool {
    !actor.surface_only && actor.bvh().root().wall_groups != 0
}
