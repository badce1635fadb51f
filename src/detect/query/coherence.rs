//! Temporal coherence: most pairs that collide did so a frame ago, and in the same places. So those are tested first.
//!
//! A frame that asks yes or no keeps a *witness* for each pair: the two leaf parents in which it found a crossing.
//! A frame with contacts *marks* their clusters: see `shaders/query/contact/marks.glsl`. Both only change the order
//! of the work. No verdict and no pair of bones depends on them, but which crossing stands for two bones does.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::rounds::repays_rounds;
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::resources::arguments::List;
use crate::detect::resources::items::NodePair;
use crate::report::ActorId;

const WITNESS_WORDS: usize = 2;
/// For each pair. In a packed crowd that is about one for each contact.
const MARK_WORDS: usize = 4;

/// An actor, and the serial of the model to whose nodes a witness refers.
type Party = (ActorId, u64);

/// What the last frame that was read has left for the next.
#[derive(Default)]
pub(crate) struct Hints {
    witnesses: FxHashMap<[Party; 2], [u32; 2]>,
    marks: Vec<u32>,
}

/// Where a frame leaves its own: in the state table, and then in the readback buffer.
pub(crate) struct HintWords {
    pub first_word: u32,
    pub count: u32,
    bytes: Range<usize>,
    are_marks: bool,
}

impl HintWords {
    /// `None` if the frame's search does not go in rounds.
    pub(crate) fn new(
        program: &mut Program,
        FrameInputs { plan, settings, .. }: FrameInputs,
    ) -> Option<Self> {
        (repays_rounds(plan) && !settings.crossings).then(|| {
            let count = match settings.contacts {
                true => (MARK_WORDS * plan.pairs.len()).next_power_of_two(),
                false => WITNESS_WORDS * plan.pairs.len(),
            };
            let first_word = program.zeroed_words(count);
            Self {
                first_word,
                count: count as u32,
                bytes: program.read_words(first_word, count),
                are_marks: settings.contacts,
            }
        })
    }
}

impl Hints {
    /// Lists the witnesses of a batch's pairs of actors.
    pub(super) fn upload_witnesses(&self, program: &mut Program, bvh: &BatchBvh) -> List {
        let plan = bvh.inputs.plan;
        let of_actors = bvh.tasks.start..bvh.tasks.end.min(plan.first_part_pair());
        program.upload_list(of_actors.filter_map(|pair| {
            let parties = plan
                .actors_of(pair)
                .map(|actor| (actor.id, actor.model.data.serial));
            let &[a, b] = self.witnesses.get(&parties)?;
            Some(NodePair {
                pair: pair as u32,
                a,
                b,
            })
        }))
    }

    /// Gives the marks' first row, and their count of words.
    pub(super) fn upload_marks(&self, program: &mut Program) -> (u32, u32) {
        let marks = if self.marks.is_empty() {
            &[0]
        } else {
            &self.marks[..]
        };
        (program.upload_words(marks), marks.len() as u32)
    }

    pub(crate) fn read(
        &mut self,
        readback: Readback,
        words: Option<&HintWords>,
        frame: &PastFrame,
    ) {
        // A frame of probes alone may come between two frames of a game.
        if frame.pairs.is_empty() {
            return;
        }
        self.witnesses.clear();
        self.marks.clear();
        match words {
            None => {}
            Some(words) if words.are_marks => self.marks = readback.read(&words.bytes),
            Some(words) => {
                let noted: Vec<[u32; WITNESS_WORDS]> = readback.read(&words.bytes);
                let of_actors = (0..frame.first_part_pair as u32).zip(noted);
                self.witnesses
                    .extend(of_actors.filter_map(|(pair, [a, b])| {
                        let parties = frame
                            .actors_of(pair)
                            .map(|actor| (actor.id, actor.model.data.serial));
                        Some((parties, [a.checked_sub(1)?, b.checked_sub(1)?]))
                    }));
            }
        }
    }
}
