//! The steps of a run between their posing and their report: which share the next frame, and which go again.

use std::collections::{BTreeSet, VecDeque};

use crate::detect::frame::settings::Settings;
use crate::error::{Error, Result};
use crate::plan::frame::FramePlan;
use crate::plan::poses::join::{Agreement, join};
use crate::plan::poses::kept::KeptPose;
use crate::plan::poses::split::split;
use crate::report::{Method, Report};

/// Each try mends at least the first list that was full, and a frame has fewer lists in a row than this.
pub(super) const MOST_TRIES: usize = 24;

pub(super) struct KeptPoses {
    /// The most that the steps of a frame may have together. With 0, each has a frame to itself.
    frame_work: usize,
    first_step: u64,
    /// From the first step on. Reports go out in order, so one may wait here for an earlier step's retest.
    steps: VecDeque<Step>,
    /// Those that are to be submitted, and their work.
    waiting: BTreeSet<u64>,
    waiting_work: usize,
}

struct Step {
    pose: KeptPose,
    work: usize,
    failed_tries: usize,
    report: Option<Report>,
}

impl KeptPoses {
    pub(super) fn new(first_step: u64, frame_work: usize) -> Self {
        Self {
            frame_work,
            first_step,
            steps: VecDeque::new(),
            waiting: BTreeSet::new(),
            waiting_work: 0,
        }
    }

    pub(super) fn shares_frames(&self) -> bool {
        self.frame_work > 0
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Whether the next frame may have room for another step.
    pub(super) fn wants_more(&self) -> bool {
        self.waiting_work <= self.frame_work
    }

    /// Adds the next step.
    pub(super) fn push(&mut self, pose: KeptPose, settings: &Settings) {
        let side = match settings.method {
            Method::Exact => 0,
            _ => settings.resolution() as usize,
        };
        self.steps.push_back(Step {
            // More than a frame's would change nothing, and a sum of these cannot overflow.
            work: pose.work(side * side).min(self.frame_work + 1),
            pose,
            failed_tries: 0,
            report: None,
        });
        self.wait(self.first_step + self.steps.len() as u64 - 1);
    }

    /// Has the earliest steps that wait submitted as one frame, and gives them. Where that fails, it tries fewer.
    pub(super) fn submit_next<T>(
        &mut self,
        mut submit: impl FnMut(FramePlan) -> Result<T>,
    ) -> Result<(T, Vec<u64>)> {
        let mut steps = self.next_frame();
        let submitted = loop {
            match join(&self.poses(&steps)).and_then(&mut submit) {
                Err(error) if steps.len() > 1 && !matches!(error, Error::DeviceLost) => {
                    steps.truncate(steps.len() / 2);
                }
                outcome => break outcome?,
            }
        };
        for step in &steps {
            self.waiting.remove(step);
            self.waiting_work -= self.step(*step).work;
        }
        Ok((submitted, steps))
    }

    /// Takes the report of a frame of these steps, and gives the reports that can now go out.
    pub(super) fn answer(&mut self, steps: &[u64], joined: Report) -> Vec<(u64, Report)> {
        let mut retests = 0;
        for (&number, report) in steps.iter().zip(split(joined, &self.poses(steps))) {
            let step = &mut self.steps[(number - self.first_step) as usize];
            let is_complete = !report.has_overflowed();
            step.failed_tries += usize::from(!is_complete);
            if !is_complete && step.failed_tries < MOST_TRIES {
                retests += 1;
                self.wait(number);
                continue;
            }
            if !is_complete {
                log::warn!("the lists of frame {number} do not fit this device's buffers");
            }
            step.report = Some(report);
        }
        if retests > 0 {
            log::info!(
                "{retests} of {} frames overflowed the GPU's lists, and are tested again",
                steps.len()
            );
        }

        let mut answered = Vec::new();
        while let Some(report) = self.steps.front_mut().and_then(|step| step.report.take()) {
            self.steps.pop_front();
            answered.push((self.first_step, report));
            self.first_step += 1;
        }
        answered
    }

    fn next_frame(&self) -> Vec<u64> {
        let (mut agreement, mut steps) = (Agreement::default(), Vec::new());
        let (mut work, mut room) = (0, self.frame_work);
        for &number in &self.waiting {
            let step = self.step(number);
            // The lists may be as large as the device allows. So a step that keeps failing gets ever
            // less company, and is alone well before it is given up.
            room = room.min(self.frame_work >> step.failed_tries);
            work += step.work;
            if !agreement.admits(&step.pose) || (work > room && !steps.is_empty()) {
                break;
            }
            steps.push(number);
        }
        steps
    }

    fn wait(&mut self, step: u64) {
        self.waiting.insert(step);
        self.waiting_work += self.step(step).work;
    }

    fn step(&self, number: u64) -> &Step {
        &self.steps[(number - self.first_step) as usize]
    }

    fn poses(&self, steps: &[u64]) -> Vec<&KeptPose> {
        Vec::from_iter(steps.iter().map(|&step| &self.step(step).pose))
    }
}
