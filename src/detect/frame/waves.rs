//! Lets two chains of passes that do not depend on each other share their barriers.
//!
//! A GPU drains at each barrier, and most of a frame's passes are too short to fill it. So what a frame costs there is
//! mostly its number of waves. `detect/hazards` checks that no pass touches what another of its wave writes.

use std::collections::VecDeque;

use super::pass::Pass;
use super::program::Program;

/// A place between two passes of a program.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    index: usize,
    stage: &'static str,
}

/// The passes between two barriers, each with its stage.
type Wave<'a> = Vec<(&'static str, Pass<'a>)>;

impl<'a> Program<'a> {
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            index: self.passes.len(),
            stage: self.stage,
        }
    }

    /// Runs the passes that `chain` adds beside those that were added since a mark. What follows comes after both.
    ///
    /// Neither may need anything that the other writes, and `chain` hands its lists on in storage of its own. Both may
    /// read boxes and skinned vertices, since a pass that refits or skins gets a wave to itself. They have only one list
    /// of requests, so `chain` starts after the last such pass of the other.
    pub(crate) fn beside<T>(&mut self, since: Mark, chain: impl FnOnce(&mut Self) -> T) -> T {
        let mut first = self.take_waves(since);
        for wave in first.drain(..first.iter().rposition(refits).map_or(0, |last| last + 1)) {
            self.add_wave(wave);
        }
        let start = self.mark();
        let was_aside = std::mem::replace(&mut self.is_aside, true);
        let result = chain(self);
        self.is_aside = was_aside;
        for mut wave in self.take_waves(start) {
            if !refits(&wave) {
                wave.splice(..0, first.pop_front().unwrap_or_default());
            }
            self.add_wave(wave);
        }
        first.into_iter().for_each(|wave| self.add_wave(wave));
        result
    }

    fn take_waves(&mut self, since: Mark) -> VecDeque<Wave<'a>> {
        let (mut waves, mut wave, mut stage) = (VecDeque::new(), Wave::new(), since.stage);
        for pass in self.passes.drain(since.index..) {
            match pass {
                Pass::Stage(name) => stage = name,
                Pass::Barrier => waves.push_back(std::mem::take(&mut wave)),
                pass => wave.push((stage, pass)),
            }
        }
        waves.push_back(wave);
        self.stage = since.stage;
        waves.retain(|wave| !wave.is_empty());
        waves
    }

    fn add_wave(&mut self, wave: Wave<'a>) {
        self.barrier();
        for (stage, pass) in wave {
            self.stage(stage);
            self.passes.push(pass);
        }
    }
}

fn refits(wave: &Wave) -> bool {
    (wave.iter()).any(|(_, pass)| matches!(pass, Pass::Compute(one) if one.kernel.refits()))
}
