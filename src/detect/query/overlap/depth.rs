//! How deep two actors overlap, where, and which way to push.
//!
//! The deepest point may lie in the middle of a face, as on a blade through a body. So patches of each
//! surface are sounded at one point and split, for as long as they could hold a deeper one: see
//! `shaders/mesh/penetration/patches.glsl`.

use super::push::{Pushes, frame_of};
use crate::detect::bvh::descent::Descent;
use crate::detect::bvh::pairs::{OVERLAPPING, root_pairs};
use crate::detect::bvh::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::inputs::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::query::contain::can_hold;
use crate::detect::query::intersect;
use crate::detect::query::rounds::by_flags;
use crate::detect::resources::arguments::{Curves, Descend, List, Outers, Search};
use crate::detect::resources::constants::{
    CLUSTER_TRIANGLES, MOST_CLUSTERS, MOST_OPEN_EDGES, OVERLAPS, SURFACES_CROSS,
};
use crate::detect::resources::kernels::{
    BOUND_CHILDREN, BOUND_TRUNK, BURY_SOUNDINGS, CHOOSE_TOUCHES, DESCEND_BURIED, DESCRIBE_TOUCHES,
    LIFT_PATCHES, MARK_OUTERS, OPEN_OUTERS, SEED_PATCHES, SELECT_PAIRS, SETTLE_SURVEYS,
    SOUND_PATCHES, SPLIT_PATCHES, SUM_CURVES, SURVEY_RUNS,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::Meeting;
use crate::plan::actor::state::Actor;
use crate::report::Penetration;

/// The rounds in which a patch may still be several triangles.
const ROUNDS_OF_SETS: usize = 2;
/// A patch's path has room for this many quarterings.
const MOST_QUARTERINGS: f32 = 31.0;
/// What rounding leaves of the precision.
const GAIN_SHARE: f32 = 0.95;
/// Patches are lifted in one round of so many, while they can be this many quarterings from the precision.
const LIFT_PERIOD: usize = 3;
const QUARTERINGS_WORTH_A_LIFT: usize = 8;

pub(crate) struct Depths {
    pushes: Pushes,
    marks_word: u32,
}

impl Depths {
    /// `None` if no pair asks for its depth.
    pub(crate) fn new(program: &mut Program, Cast { plan, batches, .. }: Cast) -> Option<Self> {
        plan.measured.iter().find(|(_, asked)| asked.depth)?;
        let frames = (0..plan.pairs.len()).map(|pair| {
            let bounds = plan.actors_of(pair).map(|actor| actor.posed_joints.bounds);
            frame_of(bounds, plan.offset_of(pair))
        });
        Some(Self {
            pushes: Pushes::new(program, frames.collect()),
            marks_word: program.zeroed_words(batches.members.len()),
        })
    }

    /// Reports the deepest point of each pair of a batch that asks and overlaps. This must be the batch's last
    /// question, since it leaves the boxes of some actors unusable.
    pub(crate) fn find(
        &self,
        program: &mut Program,
        cast: Cast,
        batch: &Batch,
        descent: Descent,
        meetings: List,
    ) {
        let asking = cast
            .plan
            .measured_in(&batch.subjects)
            .iter()
            .filter(|(_, asked)| asked.depth);
        let pairs = Vec::from_iter(asking.map(|&(pair, _)| pair));
        if pairs.is_empty() {
            return;
        }
        let roots = root_pairs(program, cast, pairs.iter().map(|&pair| (pair, pair)));
        program.stage("depth");
        let crossed = program.refine(&SELECT_PAIRS, by_flags(SURFACES_CROSS, true), roots);
        let parents = OVERLAPPING.find_parents(program, descent, crossed);
        let crossings = intersect::find_all(program, parents);
        program.stage("depth");
        let curves = Curves {
            ranks_crossings: 1,
            ..self.pushes.curves
        };
        program.run(&SUM_CURVES, curves, crossings);
        let touches = program.refine(&CHOOSE_TOUCHES, (), crossings);
        program.fill(&DESCRIBE_TOUCHES, (), touches, meetings);

        // Each is a pair, and which of its actors may be buried in the other.
        let sides = pairs.iter().flat_map(|&pair| [(pair, 0), (pair, 1)]);
        let sides = Vec::from_iter(
            sides.filter(|&(pair, inner)| can_bury(cast.plan.actors_of(pair)[1 - inner])),
        );
        if !sides.is_empty() {
            self.search(program, cast, &sides, descent, meetings);
        }
    }

    fn search(
        &self,
        program: &mut Program,
        cast: Cast,
        sides: &[(usize, usize)],
        descent: Descent,
        meetings: List,
    ) {
        let roots = program.upload_list(sides.iter().map(|&(pair, inner)| {
            let roots = cast
                .plan
                .actors_of(pair)
                .map(|actor| actor.model.data.bvh.root_index());
            [pair, inner, roots[1 - inner], roots[inner]]
        }));
        let overlapping = program.refine(&SELECT_PAIRS, by_flags(OVERLAPS, true), roots);
        let outers = Outers {
            marks_word: self.marks_word,
            opens_clusters: 0,
        };
        program.run(&MARK_OUTERS, outers, overlapping);
        let clusters = descent.run(
            program,
            &DESCEND_BURIED,
            |is_last_step| Descend { is_last_step },
            overlapping,
        );
        let members = sides
            .iter()
            .map(|&(pair, inner)| cast.batches.pair_members[pair][1 - inner]);
        open_whole(program, cast, members.collect(), outers);

        let actors = sides
            .iter()
            .flat_map(|&(pair, _)| cast.plan.actors_of(pair));
        let precisions = actors.map(|actor| cast.plan.precision.of(actor));
        let mut search = Search {
            least_gain: GAIN_SHARE * precisions.fold(f32::MAX, f32::min),
            breaks_sets: 0,
            scouts: 1,
            in_doubt: List::default(),
            meetings,
            surveys: List::default(),
        };
        let surveys = (sides.iter())
            .any(|&(pair, inner)| may_need_survey(cast.plan.actors_of(pair)[1 - inner]));
        let size_of = |&(pair, inner): &(usize, usize)| {
            cast.plan.actors_of(pair)[inner]
                .posed_joints
                .bounds
                .half_size()
                .length()
        };
        let largest = 2.0 * sides.iter().map(size_of).fold(0.0, f32::max);
        let quarterings =
            ((largest / search.least_gain).log2() + 1.0).clamp(1.0, MOST_QUARTERINGS) as usize;
        let scouts = program.refine(&SEED_PATCHES, search, clusters);
        let soundings = sound(program, search, scouts, surveys);
        let mut patches = program.list_after(clusters);
        program.fill(&SPLIT_PATCHES, search, soundings, patches);
        search.scouts = 0;
        program.fill(&SEED_PATCHES, search, clusters, patches);
        for round in 0..=ROUNDS_OF_SETS + quarterings {
            search.breaks_sets = (round + 1 >= ROUNDS_OF_SETS).into();
            let soundings = sound(program, search, patches, surveys);
            if round % LIFT_PERIOD == ROUNDS_OF_SETS
                && round + QUARTERINGS_WORTH_A_LIFT <= ROUNDS_OF_SETS + quarterings
            {
                program.run(&LIFT_PATCHES, search, soundings);
            }
            patches = program.refine(&SPLIT_PATCHES, search, soundings);
        }
    }

    pub(crate) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        meeting: &Meeting,
    ) -> Penetration {
        let push = self.pushes.read(readback, meeting.subject, meeting.start);
        Penetration {
            depth: meeting.start.as_dvec3().distance(meeting.end.as_dvec3()),
            deepest: frame.actors_of(meeting.subject)[0].in_world(meeting.start),
            // Without an area, the shortest way out from the deepest point serves.
            push: push.unwrap_or(meeting.normal).into(),
        }
    }
}

/// Whether anything can lie inside an actor, or behind it.
fn can_bury(actor: &Actor) -> bool {
    actor.surface_only || can_hold(actor)
}

/// Whether one invocation may fail to get through an actor's tree.
fn may_need_survey(actor: &Actor) -> bool {
    // A walk takes a step for each node at most, and a small tree cannot have too many open edges.
    const EDGES_OF_CLUSTER: u32 = 3 * CLUSTER_TRIANGLES;
    actor.model.data.bvh.nodes.len() as u32 >= MOST_CLUSTERS.min(MOST_OPEN_EDGES / EDGES_OF_CLUSTER)
}

/// Measures each patch at one point, and lists those that still matter.
fn sound(program: &mut Program, mut search: Search, patches: List, surveys: bool) -> List {
    let soundings = program.list(ListKind::Soundings);
    search.in_doubt = program.list(ListKind::Candidates);
    program.fill(&SOUND_PATCHES, search, patches, soundings);
    if surveys {
        search.surveys = program.list_over(patches);
    }
    program.run(&BURY_SOUNDINGS, search, search.in_doubt);
    if surveys {
        program.run(&SURVEY_RUNS, search, search.surveys);
        program.run(&SETTLE_SURVEYS, search, search.in_doubt);
    }
    soundings
}

/// Skins all clusters of those of some members that are marked, and fits every box above to them.
fn open_whole(program: &mut Program, cast: Cast, mut members: Vec<usize>, outers: Outers) {
    members.sort_unstable();
    members.dedup();
    let mut nodes = Vec::new();
    for member in members {
        let tree = &cast.plan.actors[cast.batches.members[member].actor]
            .model
            .data
            .bvh;
        let above_clusters = tree
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.height > 0);
        nodes.extend(above_clusters.map(|(index, node)| [member, index, node.height, 0]));
    }
    nodes.sort_by_key(|&[_, _, height, _]| height);
    let all = program.upload_list(nodes.iter().copied());

    program.stage("depth");
    program.run(&OPEN_OUTERS, outers, all);
    let needed = program.renew_needed();
    program.run(&BOUND_CHILDREN, (), needed);
    program.run(
        &OPEN_OUTERS,
        Outers {
            opens_clusters: 1,
            ..outers
        },
        all,
    );
    skin_needed(program);
    program.stage("depth");
    let mut level = all;
    for same in nodes.chunk_by(|one, next| one[2] == next[2]) {
        level.capacity = same.len() as u32;
        program.run(&BOUND_TRUNK, (), level);
        level.first_row += level.capacity;
    }
}
