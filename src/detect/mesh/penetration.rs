//! How deep two actors overlap, where, and which way to push.
//!
//! The deepest point may lie in the middle of a face, as on a blade through a body. So patches of each
//! surface are sounded at one point and split, for as long as they could hold a deeper one: see
//! `shaders/mesh/penetration/patches.glsl`. The push comes from the curves in which the surfaces cross.

use std::ops::Range;

use glam::{DVec3, Vec4};

use super::containment::can_hold;
use super::crossings;
use super::rounds::by_flags;
use crate::detect::cull::descent::Descent;
use crate::detect::cull::pairs::{OVERLAPPING, root_pairs};
use crate::detect::cull::skinning::skin_needed;
use crate::detect::frame::batches::Batch;
use crate::detect::frame::cast::Cast;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::{Curves, Descend, List, Outers, Search};
use crate::detect::resources::constants::{
    CURVE_UNITS, OVERLAPS, PUSH_SCALE, PUSH_WORDS, SURFACES_CROSS,
};
use crate::detect::resources::kernels::{
    BOUND_CHILDREN, BOUND_TRUNK, BURY_SOUNDINGS, CHOOSE_TOUCHES, DESCEND_BURIED, DESCRIBE_TOUCHES,
    MARK_OUTERS, OPEN_OUTERS, SEED_PATCHES, SELECT_PAIRS, SOUND_PATCHES, SPLIT_PATCHES, SUM_CURVES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::Meeting;
use crate::plan::frame::FramePlan;
use crate::report::Penetration;

/// The rounds in which a patch may still be several triangles.
const ROUNDS_OF_SETS: usize = 2;
/// A patch's path has room for this many quarterings.
const MOST_QUARTERINGS: f32 = 31.0;
/// What rounding leaves of the precision.
const GAIN_SHARE: f32 = 0.95;
/// Curves whose area is below this share of their length squared have cancelled out, as around a rod that goes right through.
const LEAST_ROUNDNESS: f64 = 2e-5;

/// One class of crossings of one pair: see `sum_curves.comp`.
type Sums = [i32; PUSH_WORDS as usize];

pub(crate) struct Depths {
    curves: Curves,
    marks_word: u32,
    /// For each pair, the origin of its sums and their unit.
    frames: Vec<Vec4>,
    sums: Range<usize>,
}

impl Depths {
    /// `None` if no pair asks for its depth.
    pub(crate) fn new(program: &mut Program, Cast { plan, batches, .. }: Cast) -> Option<Self> {
        plan.measured.iter().find(|(_, asked)| asked.depth)?;
        let frames = Vec::from_iter((0..plan.pairs.len()).map(|pair| frame_of(plan, pair)));
        let words = 2 * PUSH_WORDS as usize * frames.len();
        let sums_word = program.zeroed_words(words);
        Some(Self {
            curves: Curves {
                sums_word,
                frames_row: program.upload_words(&frames),
            },
            marks_word: program.zeroed_words(batches.members.len()),
            sums: program.read_words(sums_word, words),
            frames,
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
        let crossings = crossings::find_all(program, parents);
        program.stage("depth");
        program.run(&SUM_CURVES, self.curves, crossings);
        let touches = program.refine(&CHOOSE_TOUCHES, (), crossings);
        program.fill(&DESCRIBE_TOUCHES, (), touches, meetings);

        // Each is a pair, and which of its actors may be buried in the other.
        let sides = pairs.iter().flat_map(|&pair| [(pair, 0), (pair, 1)]);
        let sides = Vec::from_iter(
            sides.filter(|&(pair, inner)| can_hold(cast.plan.actors_of(pair)[1 - inner])),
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
                .map(|actor| actor.model.data.tree.root_index());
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

        let mut search = Search {
            least_gain: GAIN_SHARE * cast.settings.precision,
            breaks_sets: 0,
            scouts: 1,
            in_doubt: List::default(),
            meetings,
        };
        let size_of = |&(pair, inner): &(usize, usize)| {
            cast.plan.actors_of(pair)[inner]
                .posture
                .bounds
                .half_size()
                .length()
        };
        let largest = 2.0 * sides.iter().map(size_of).fold(0.0, f32::max);
        let quarterings =
            ((largest / search.least_gain).log2() + 1.0).clamp(1.0, MOST_QUARTERINGS) as usize;
        let scouts = program.refine(&SEED_PATCHES, search, clusters);
        let soundings = sound(program, search, scouts);
        let mut patches = program.list_after(clusters);
        program.fill(&SPLIT_PATCHES, search, soundings, patches);
        search.scouts = 0;
        program.fill(&SEED_PATCHES, search, clusters, patches);
        for round in 0..=ROUNDS_OF_SETS + quarterings {
            search.breaks_sets = (round + 1 >= ROUNDS_OF_SETS).into();
            let soundings = sound(program, search, patches);
            patches = program.refine(&SPLIT_PATCHES, search, soundings);
        }
    }

    pub(crate) fn sums(&self, readback: Readback) -> Vec<[Sums; 2]> {
        readback.read(&self.sums)
    }

    pub(crate) fn read(
        &self,
        frame: &PastFrame,
        sums: &[Sums; 2],
        meeting: &Meeting,
    ) -> Penetration {
        let origin = self.frames[meeting.subject as usize].as_dvec4();
        let deepest = (meeting.start.as_dvec3() - origin.truncate()) / origin.w;
        let area_of = |sums: &Sums| {
            let sums = sums.map(|sum| f64::from(sum) / f64::from(PUSH_SCALE));
            // A curve that ends at an open edge is closed through the deepest point.
            let area =
                DVec3::from_slice(&sums) - 0.5 * deepest.cross(DVec3::from_slice(&sums[3..]));
            let length = sums[6] * f64::from(CURVE_UNITS);
            let rounding = 8.0 / f64::from(PUSH_SCALE);
            (area.length() > LEAST_ROUNDNESS * length * length + rounding)
                .then(|| area.normalize().as_vec3())
        };
        Penetration {
            depth: meeting.start.as_dvec3().distance(meeting.end.as_dvec3()),
            deepest: frame.actors_of(meeting.subject)[0].in_world(meeting.start),
            // Without an area, the shortest way out from the deepest point serves.
            push: sums
                .iter()
                .find_map(area_of)
                .unwrap_or(meeting.normal)
                .into(),
        }
    }
}

/// Measures each patch at one point, and lists those that still matter.
fn sound(program: &mut Program, search: Search, patches: List) -> List {
    let soundings = program.list(ListKind::Soundings);
    let in_doubt = program.list(ListKind::Candidates);
    let search = Search { in_doubt, ..search };
    program.fill(&SOUND_PATCHES, search, patches, soundings);
    program.run(&BURY_SOUNDINGS, search, in_doubt);
    soundings
}

/// The centre and the size of what a pair's boxes share, in the coordinates of `a`.
fn frame_of(plan: &FramePlan, pair: usize) -> Vec4 {
    let [a, b] = plan.actors_of(pair).map(|actor| actor.posture.bounds);
    let offset = glam::Vec3A::from(plan.offset_of(pair));
    let (min, max) = (a.min.max(b.min + offset), a.max.min(b.max + offset));
    let frame = min
        .midpoint(max)
        .extend(min.distance(max).max(f32::MIN_POSITIVE));
    if frame.is_finite() { frame } else { Vec4::W }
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
            .tree;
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
