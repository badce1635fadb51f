//! The buried surface: the triangles of each actor of a pair that lie inside the other, or have passed its faces.
//!
//! The curves of crossing cut some triangles. The rest fall into regions, and the inside test at one vertex answers
//! for a whole region. See `shaders/query/overlap/buried/clusters.glsl`.

use std::ops::Range;

use super::push::{Pushes, origin_of};
use crate::detect::bvh::descent::{BatchBvh, take_last_step};
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::bvh::skinning::skin_requested;
use crate::detect::bvh::whole::WholeMembers;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{ListReadback, PastFrame, Readback};
use crate::detect::query::contain::can_hold;
use crate::detect::query::intersect;
use crate::detect::query::rounds::by_flags;
use crate::detect::resources::arguments::{BuriedTable, Curves, List, Sides, WholeActors};
use crate::detect::resources::constants::{
    BURIED_IN_FRONT, BURIED_ON_NEARER_SIDE, BURIED_WITHIN_BOX, CLUSTER_TRIANGLES, FOR_DEPTH,
    FOR_LISTING, FOR_VOLUME, OVERLAPS,
};
use crate::detect::resources::items::InnerNode;
use crate::detect::resources::kernels::{
    CHOOSE_SIDES, CHOOSE_TOUCHES, CLASSIFY_REGIONS, DESCEND_BURIED, DESCRIBE_BURIED,
    DESCRIBE_TOUCHES, FIND_SIDES, LIST_BURIED, MARK_ENCLOSING, SEED_REGIONS, SELECT_PAIRS,
    SUM_CURVES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::BuriedSets;
use crate::model::part::BuriedSide;
use crate::plan::actor::measures::Measures;
use crate::plan::frame::FramePlan;
use crate::report::Pair;

/// What a frame's buried surfaces share.
pub(super) struct BuriedSurfaces {
    pub pushes: Pushes,
    /// A word for each member: whether another may be buried in it.
    marks_word: u32,
    /// Words of the state table.
    table: Range<usize>,
    sides: Sides,
    listed: (List, ListReadback),
}

/// One actor or part of a pair, which may be buried in the other.
#[derive(Clone, Copy)]
pub(super) struct Inner {
    pub pair: usize,
    pub side: usize,
    /// `FOR_DEPTH` and the like.
    pub flags: u32,
    /// The other has no inside, so the side of its faces decides.
    goes_by_sides: bool,
}

/// The buried surface of one batch.
pub(super) struct BatchSurface {
    pub inners: Vec<Inner>,
    pub clusters: List,
    pub table: BuriedTable,
}

impl BuriedSurfaces {
    pub(super) fn new(
        program: &mut Program,
        FrameInputs { plan, batches, .. }: FrameInputs,
    ) -> Self {
        let origins = (0..plan.pairs.len()).map(|pair| {
            let bounds = plan.actors_of(pair).map(|actor| actor.posed_joints.bounds);
            origin_of(bounds, plan.offset_of(pair))
        });
        let entries = (2 * program.capacities.of(ListKind::BuriedClusters)).next_power_of_two();
        let table = program.zeroed_words(entries) as usize;
        Self {
            pushes: Pushes::new(program, origins.collect()),
            marks_word: program.zeroed_words(batches.members.len()),
            table: table..table + entries,
            sides: Sides {
                reaches_word: program.zeroed_words(4 * plan.pairs.len()),
            },
            listed: program.list_for_cpu(ListKind::BuriedSets),
        }
    }

    /// Finds it for each pair of a batch that asks and overlaps, with its push. `None` if nothing can be buried.
    pub(super) fn find(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        results: List,
    ) -> Option<BatchSurface> {
        let plan = bvh.inputs.plan;
        let asking = plan
            .measured_in(&bvh.tasks)
            .iter()
            .filter(|(_, asked)| asked.asks_how_much());
        let starts = OVERLAPPING.pair_starts(program, bvh, asking.clone().map(|&(pair, _)| pair));
        if starts.capacity == 0 {
            return None;
        }
        let inners = Vec::from_iter(
            asking
                .clone()
                .flat_map(|&(pair, asked)| inners_of(plan, pair, asked)),
        );
        let asks_depth = asking.clone().any(|(_, asked)| asked.depth);
        let (crossings, surface) = self.find_crossings_and_clusters(program, bvh, starts, inners);

        program.stage("buried");
        let curves = Curves {
            keys_crossings: asks_depth.into(),
            table: surface.table,
            ..self.pushes.curves
        };
        program.run(&SUM_CURVES, curves, crossings);
        let summed = program.mark();
        if asks_depth {
            let touches = program.refine(&CHOOSE_TOUCHES, (), crossings);
            program.fill(&DESCRIBE_TOUCHES, (), touches, results);
        }
        // Those read the pair's keys, and this changes only the buried clusters.
        program.beside(summed, |program| self.classify(program, &surface));
        (!surface.inners.is_empty()).then_some(surface)
    }

    /// Lists the triangles that cross and, beside that, the clusters that lie within the other actor's walls.
    ///
    /// The two have lists of their own, and share only their skinning. The other actor is skinned whole.
    fn find_crossings_and_clusters(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        starts: List,
        inners: Vec<Inner>,
    ) -> (List, BatchSurface) {
        if program.batches_started > 1 {
            program.clear(self.table.clone());
        }
        let members = (inners.iter())
            .map(|inner| bvh.inputs.batches.pair_members[inner.pair][1 - inner.side]);
        let enclosing = WholeMembers::new(program, bvh, members.collect(), self.marks_word);

        program.stage("buried");
        let since = program.mark();
        let overlapping = program.refine(&SELECT_PAIRS, by_flags(OVERLAPS, true), starts);
        let parents = OVERLAPPING.find_leaf_parents(program, bvh, overlapping);
        let inner_parents = program.beside(since, |program| {
            program.stage("buried");
            self.descend_inners(program, bvh, &inners, &enclosing)
        });

        // All three only read boxes, and claim what they ask for with atomics.
        let since = program.mark();
        let near = OVERLAPPING.request_near(program, parents);
        let within_box = program.beside(since, |program| {
            program.stage("buried");
            enclosing.request_clusters(program);
            program.join_wave();
            take_last_step(program, &DESCEND_BURIED, (), inner_parents)
        });
        skin_requested(program);
        program.stage("buried");
        enclosing.refit(program);

        let table = BuriedTable {
            first_word: self.table.start as u32,
            count: self.table.len() as u32,
        };
        let (since, clusters) = (program.mark(), program.list(ListKind::BuriedClusters));
        let crossings = intersect::find_all(program, near);
        program.beside(since, |program| {
            program.stage("buried");
            enclosing.bound_rims(program);
            program.fill(&LIST_BURIED, table, within_box, clusters);
        });
        (
            crossings,
            BatchSurface {
                inners,
                clusters,
                table,
            },
        )
    }

    /// Gives the leaf parents that may be buried. A small batch starts from them, and any other from its roots.
    fn descend_inners(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        inners: &[Inner],
        enclosing: &WholeMembers,
    ) -> List {
        let starts = program.upload_list(inners.iter().flat_map(|inner| {
            let own = bvh.inputs.plan.actors_of(inner.pair)[inner.side].bvh();
            let nodes = if bvh.is_small {
                own.leaf_parents.clone()
            } else {
                vec![own.root_index()]
            };
            nodes.into_iter().map(|node| InnerNode {
                pair: inner.pair as u32,
                side: inner.side as u32,
                flags: inner.flags,
                node: node as u32,
            })
        }));
        let marks = WholeActors {
            marks_word: self.marks_word,
            ..WholeActors::default()
        };
        let overlapping = program.refine(&MARK_ENCLOSING, marks, starts);
        enclosing.expand_nodes(program);
        match bvh.is_small {
            true => overlapping,
            false => bvh.descend_to_leaf_parents(program, &DESCEND_BURIED, (), overlapping),
        }
    }

    /// Finds which of the regions between the curves are buried.
    fn classify(
        &self,
        program: &mut Program,
        BatchSurface {
            inners, clusters, ..
        }: &BatchSurface,
    ) {
        let any_has = |flags: u32| inners.iter().any(|inner| inner.flags & flags != 0);
        let has_insides = inners.iter().any(|inner| !inner.goes_by_sides);
        let needs_sides = (inners.iter()).any(|inner| {
            inner.goes_by_sides && inner.flags & (FOR_LISTING | BURIED_ON_NEARER_SIDE) != 0
        });
        if !has_insides && !needs_sides {
            return;
        }
        let seeds = program.refine(&SEED_REGIONS, (), *clusters);
        if has_insides {
            program.run(&CLASSIFY_REGIONS, (), seeds);
        }
        if needs_sides {
            program.run(&FIND_SIDES, self.sides, seeds);
            if any_has(BURIED_IN_FRONT | BURIED_ON_NEARER_SIDE) {
                program.run(&CHOOSE_SIDES, self.sides, *clusters);
            }
        }
        if any_has(FOR_LISTING) {
            program.fill(&DESCRIBE_BURIED, (), *clusters, self.listed.0);
        }
    }

    /// Fills in the buried surface of each pair that has one.
    pub(super) fn read(&self, readback: Readback, frame: &PastFrame, pairs: &mut [Pair]) {
        for sets in readback.list::<BuriedSets>(&self.listed.1) {
            let (node, side) = (sets.node_and_side / 2, sets.node_and_side as usize % 2);
            let actor = frame.actors_of(sets.pair)[side];
            let triangles = |set: u32| {
                let places = (0..CLUSTER_TRIANGLES).filter(move |place| set >> place & 1 == 1);
                places.filter_map(|place| actor.source_triangle(node * CLUSTER_TRIANGLES + place))
            };
            if let Some(surface) = &mut pairs[sets.pair as usize].buried_surface {
                surface.whole[side].extend(triangles(sets.whole));
                surface.cut[side].extend(triangles(sets.cut));
            }
        }
        for surface in pairs
            .iter_mut()
            .filter_map(|pair| pair.buried_surface.as_deref_mut())
        {
            (surface.whole.iter_mut().chain(&mut surface.cut))
                .for_each(|triangles| triangles.sort_unstable());
        }
    }
}

/// Whether a pair can share any space.
pub(super) fn has_volume(plan: &FramePlan, pair: usize) -> bool {
    plan.actors_of(pair).into_iter().all(can_hold)
}

/// The sides of a pair that can be buried in the other, if anything is asked of them.
fn inners_of(plan: &FramePlan, pair: usize, asked: Measures) -> impl Iterator<Item = Inner> {
    let purposes = (u32::from(asked.depth) * FOR_DEPTH)
        | (u32::from(asked.buried_surface) * FOR_LISTING)
        | (u32::from(asked.asks_volume() && has_volume(plan, pair)) * FOR_VOLUME);
    (0..2).filter_map(move |side| {
        let (outer, parts) = (plan.actors_of(pair)[1 - side], plan.part_pair(pair));
        let goes_by_sides = outer.surface_only || parts.is_some();
        let buried_side = match parts.map(|parts| parts.buried_sides[side]) {
            None | Some(BuriedSide::Behind) => 0,
            Some(BuriedSide::Inside) => BURIED_WITHIN_BOX,
            Some(BuriedSide::InsideLining) => BURIED_WITHIN_BOX | BURIED_IN_FRONT,
            Some(BuriedSide::InFront) => BURIED_IN_FRONT,
            Some(BuriedSide::Nearer) => BURIED_ON_NEARER_SIDE,
        };
        (purposes != 0 && (goes_by_sides || can_hold(outer))).then_some(Inner {
            pair,
            side,
            flags: purposes | buried_side,
            goes_by_sides,
        })
    })
}
