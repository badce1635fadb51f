//! Penetration depth by branch and bound: how deep two actors overlap, where, and which way to push.
//!
//! The deepest point may lie in the middle of a face, as on a blade through a body. So patches of each
//! surface get a distance sample at one point and are split, for as long as they could hold a deeper one: see
//! `shaders/query/overlap/patches.glsl`.

use super::push::{Pushes, origin_of};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::bvh::pairs::OVERLAPPING;
use crate::detect::bvh::skinning::skin_requested;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::query::contain::{Judged, can_hold};
use crate::detect::query::intersect;
use crate::detect::query::rounds::by_flags;
use crate::detect::resources::arguments::{Curves, Enclosing, List, Search};
use crate::detect::resources::constants::{
    CLUSTER_TRIANGLES, MOST_CLUSTERS, MOST_OPEN_EDGES, OVERLAPS, SURFACES_CROSS,
};
use crate::detect::resources::items::{ActorNode, InnerNode};
use crate::detect::resources::kernels::{
    CHOOSE_TOUCHES, CLASSIFY_INSIDE, DESCEND_BURIED, DESCRIBE_TOUCHES, EXPAND_ENCLOSING,
    MARK_ENCLOSING, PRUNE_FLUSH_PATCHES, REDUCE_NODE_RUNS, REFIT_CHILDREN, REFIT_TOP_LEVEL,
    SAMPLE_PATCHES, SEARCH_NODE_RUNS, SEED_PATCHES, SELECT_PAIRS, SPLIT_PATCHES, SUM_CURVES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::QueryResult;
use crate::plan::actor::state::Actor;
use crate::report::Penetration;

/// The rounds in which a patch may still be several triangles.
const ROUNDS_OF_SETS: usize = 2;
/// A patch's path has room for this many quarterings.
const MOST_QUARTERINGS: f32 = 31.0;
/// What rounding leaves of the precision.
const GAIN_SHARE: f32 = 0.95;
/// Flush patches are pruned in one round of so many, while they can be this many quarterings from the precision.
const PRUNING_PERIOD: usize = 3;
const QUARTERINGS_WORTH_PRUNING: usize = 8;

pub(crate) struct Depths {
    pushes: Pushes,
    marks_word: u32,
}

impl Depths {
    /// `None` if no pair asks for its depth.
    pub(crate) fn new(
        program: &mut Program,
        FrameInputs { plan, batches, .. }: FrameInputs,
    ) -> Option<Self> {
        plan.measured.iter().find(|(_, asked)| asked.depth)?;
        let origins = (0..plan.pairs.len()).map(|pair| {
            let bounds = plan.actors_of(pair).map(|actor| actor.posed_joints.bounds);
            origin_of(bounds, plan.offset_of(pair))
        });
        Some(Self {
            pushes: Pushes::new(program, origins.collect()),
            marks_word: program.zeroed_words(batches.members.len()),
        })
    }

    /// Reports the deepest point of each pair of a batch that asks and overlaps. It uses the batch up,
    /// since it leaves the boxes of some actors unusable.
    pub(crate) fn find(&self, program: &mut Program, batch: Judged, results: List) {
        let (bvh, inputs) = (batch.bvh(), batch.bvh().inputs);
        let asking = (inputs.plan.measured_in(&bvh.tasks).iter()).filter(|(_, asked)| asked.depth);
        let pairs = Vec::from_iter(asking.map(|&(pair, _)| pair));
        if pairs.is_empty() {
            return;
        }
        let roots = bvh.pair_roots(program, pairs.iter().copied());
        program.stage("depth");
        let crossed = program.refine(&SELECT_PAIRS, by_flags(SURFACES_CROSS, true), roots);
        let parents = OVERLAPPING.find_leaf_parents(program, bvh, crossed);
        let crossings = intersect::find_all(program, parents);
        program.stage("depth");
        let curves = Curves {
            keys_crossings: 1,
            ..self.pushes.curves
        };
        program.run(&SUM_CURVES, curves, crossings);
        let touches = program.refine(&CHOOSE_TOUCHES, (), crossings);
        program.fill(&DESCRIBE_TOUCHES, (), touches, results);

        // Each is a pair, and which of its actors may be buried in the other.
        let sides = pairs.iter().flat_map(|&pair| [(pair, 0), (pair, 1)]);
        let sides = Vec::from_iter(
            sides.filter(|&(pair, inner)| can_bury(inputs.plan.actors_of(pair)[1 - inner])),
        );
        if !sides.is_empty() {
            self.search(program, bvh, &sides, results);
        }
    }

    fn search(
        &self,
        program: &mut Program,
        bvh: &BatchBvh,
        sides: &[(usize, usize)],
        results: List,
    ) {
        let inputs = bvh.inputs;
        let roots = program.upload_list(sides.iter().map(|&(pair, inner)| {
            let roots = inputs
                .plan
                .actors_of(pair)
                .map(|actor| actor.bvh().root_index() as u32);
            InnerNode {
                pair: pair as u32,
                side: inner as u32,
                outer_root: roots[1 - inner],
                node: roots[inner],
            }
        }));
        let overlapping = program.refine(&SELECT_PAIRS, by_flags(OVERLAPS, true), roots);
        let enclosing = Enclosing {
            marks_word: self.marks_word,
            expands_clusters: 0,
        };
        program.run(&MARK_ENCLOSING, enclosing, overlapping);
        let clusters = bvh.descend(program, &DESCEND_BURIED, (), overlapping);
        let members = sides
            .iter()
            .map(|&(pair, inner)| inputs.batches.pair_members[pair][1 - inner]);
        expand_whole(program, inputs, members.collect(), enclosing);

        let actors = sides
            .iter()
            .flat_map(|&(pair, _)| inputs.plan.actors_of(pair));
        let precisions = actors.map(|actor| inputs.plan.precision.of(actor));
        let mut search = Search {
            least_gain: GAIN_SHARE * precisions.fold(f32::MAX, f32::min),
            breaks_sets: 0,
            is_first_wave: 1,
            unclassified: List::default(),
            results,
            node_runs: List::default(),
        };
        let may_defer = (sides.iter())
            .any(|&(pair, inner)| may_need_brute_force(inputs.plan.actors_of(pair)[1 - inner]));
        let size_of = |&(pair, inner): &(usize, usize)| {
            inputs.plan.actors_of(pair)[inner]
                .posed_joints
                .bounds
                .half_size()
                .length()
        };
        let largest = 2.0 * sides.iter().map(size_of).fold(0.0, f32::max);
        let quarterings =
            ((largest / search.least_gain).log2() + 1.0).clamp(1.0, MOST_QUARTERINGS) as usize;
        let first_wave = program.refine(&SEED_PATCHES, search, clusters);
        let samples = sample(program, search, first_wave, may_defer);
        let mut patches = program.list_after(clusters);
        program.fill(&SPLIT_PATCHES, search, samples, patches);
        search.is_first_wave = 0;
        program.fill(&SEED_PATCHES, search, clusters, patches);
        for round in 0..=ROUNDS_OF_SETS + quarterings {
            search.breaks_sets = (round + 1 >= ROUNDS_OF_SETS).into();
            let samples = sample(program, search, patches, may_defer);
            if round % PRUNING_PERIOD == ROUNDS_OF_SETS
                && round + QUARTERINGS_WORTH_PRUNING <= ROUNDS_OF_SETS + quarterings
            {
                program.run(&PRUNE_FLUSH_PATCHES, search, samples);
            }
            patches = program.refine(&SPLIT_PATCHES, search, samples);
        }
    }

    pub(crate) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        result: &QueryResult,
    ) -> Penetration {
        let push = self.pushes.read(readback, result.task, result.start);
        Penetration {
            depth: result.start.as_dvec3().distance(result.end.as_dvec3()),
            deepest: frame.actors_of(result.task)[0].in_world(result.start),
            // Without an area, the shortest way out from the deepest point serves.
            push: push.unwrap_or(result.normal).into(),
        }
    }
}

/// Whether anything can lie inside an actor, or behind it.
fn can_bury(actor: &Actor) -> bool {
    actor.surface_only || can_hold(actor)
}

/// Whether one invocation may fail to get through an actor's BVH.
fn may_need_brute_force(actor: &Actor) -> bool {
    // A walk takes a step for each node at most, and a small BVH cannot have too many open edges.
    const EDGES_OF_CLUSTER: u32 = 3 * CLUSTER_TRIANGLES;
    actor.bvh().nodes.len() as u32 >= MOST_CLUSTERS.min(MOST_OPEN_EDGES / EDGES_OF_CLUSTER)
}

/// Takes a distance sample of each patch, and lists those that still matter.
fn sample(program: &mut Program, mut search: Search, patches: List, may_defer: bool) -> List {
    let samples = program.list(ListKind::Samples);
    search.unclassified = program.list(ListKind::Candidates);
    program.fill(&SAMPLE_PATCHES, search, patches, samples);
    if may_defer {
        search.node_runs = program.list_over(patches);
    }
    program.run(&CLASSIFY_INSIDE, search, search.unclassified);
    if may_defer {
        program.run(&SEARCH_NODE_RUNS, search, search.node_runs);
        program.run(&REDUCE_NODE_RUNS, search, search.unclassified);
    }
    samples
}

/// Skins all clusters of those of some members that are marked, and fits every box above to them.
fn expand_whole(
    program: &mut Program,
    inputs: FrameInputs,
    mut members: Vec<usize>,
    enclosing: Enclosing,
) {
    members.sort_unstable();
    members.dedup();
    let mut nodes = Vec::new();
    for member in members {
        let bvh = inputs.plan.actors[inputs.batches.members[member].actor].bvh();
        let above_clusters = bvh
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.height > 0);
        nodes.extend(above_clusters.map(|(index, node)| {
            (
                node.height,
                ActorNode {
                    actor: member as u32,
                    node: index as u32,
                },
            )
        }));
    }
    nodes.sort_by_key(|&(height, _)| height);
    let all = program.upload_list(nodes.iter().map(|&(_, node)| node));

    program.stage("depth");
    program.run(&EXPAND_ENCLOSING, enclosing, all);
    let requests = program.take_requests();
    program.run(&REFIT_CHILDREN, (), requests);
    program.run(
        &EXPAND_ENCLOSING,
        Enclosing {
            expands_clusters: 1,
            ..enclosing
        },
        all,
    );
    skin_requested(program);
    program.stage("depth");
    let mut level = all;
    for same in nodes.chunk_by(|one, next| one.0 == next.0) {
        level.capacity = same.len() as u32;
        program.run(&REFIT_TOP_LEVEL, (), level);
        level.first_row += level.capacity;
    }
}
