//! Joins what each frame found into clashes: unbroken runs of frames.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::sieve::{Sieve, length};
use crate::report::{Crossing, Pair, Report, Verdict};
use crate::scene::Spawned;

/// What clashes: two actors, or two parts of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    /// Indices in the scene.
    pub actors: [usize; 2],
    /// Within one actor, the nodes that name the parts.
    pub parts: Option<[usize; 2]>,
}

impl Subject {
    pub fn of(actors: [usize; 2], bones: [usize; 2]) -> Self {
        let parts = (actors[0] == actors[1]).then_some(bones);
        Self { actors, parts }
    }
}

/// A subject over an unbroken run of frames.
#[derive(Clone, Debug)]
pub struct Run {
    pub frames: RangeInclusive<u32>,
    /// The first frame in which the curve along which the surfaces cross is longest.
    pub worst_frame: u32,
    /// That curve's length.
    pub size: f64,
    /// How much of it lies on spring bones.
    pub size_on_springs: f64,
    /// Each pair of nodes that crossed, and its longest share of the curve in any frame.
    pub bones: BTreeMap<[usize; 2], f64>,
    /// An actor that lay inside the other in some frame.
    pub contained: Option<usize>,
    /// The first touch on the way to a frame in which nothing crossed: when, in frames, and where.
    pub touch: Option<(f64, [f64; 3])>,
}

impl Run {
    fn at(frame: u32) -> Self {
        Self {
            frames: frame..=frame,
            worst_frame: frame,
            size: 0.0,
            size_on_springs: 0.0,
            bones: BTreeMap::new(),
            contained: None,
            touch: None,
        }
    }

    fn extend(&mut self, next: Self) {
        self.frames = *self.frames.start()..=*next.frames.end();
        if next.size > self.size {
            (self.size, self.worst_frame) = (next.size, next.worst_frame);
            self.size_on_springs = next.size_on_springs;
        }
        for (bones, length) in next.bones {
            let longest = self.bones.entry(bones).or_default();
            *longest = longest.max(length);
        }
        self.contained = self.contained.or(next.contained);
        self.touch = self.touch.or(next.touch);
    }

    /// A frame's run of two actors that collide, though no crossing of theirs counts in it.
    fn without_curve(
        frame: u32,
        pair: &Pair,
        actors: [usize; 2],
        has_crossed: bool,
        sieve: &Sieve,
    ) -> Option<Self> {
        let mut run = Self::at(frame);
        let touch = (pair.impact.as_deref()).and_then(|impact| Some((impact, impact.spots?)));
        if let Some((impact, spots)) = touch
            && let Some(bones) = sieve.bones_at(
                actors,
                spots.map(|spot| spot.triangle),
                [impact.bone_a.node(), impact.bone_b.node()],
            )
        {
            run.bones.insert(bones, 0.0);
            run.touch = Some((f64::from(frame) - 1.0 + impact.fraction, impact.point));
        }
        let is_inside = pair.contained.is_some() || (!has_crossed && touch.is_none());
        if is_inside && sieve.counts_containment() {
            run.contained = pair
                .contained
                .map(|inner| actors[usize::from(inner == pair.b)]);
            return Some(run);
        }
        run.touch.is_some().then_some(run)
    }
}

/// Runs of frames. It keeps nothing of a frame but what that adds to a run.
#[derive(Default)]
pub struct Runs {
    open: BTreeMap<Subject, Run>,
    ended: Vec<(Subject, Run)>,
}

impl Runs {
    /// Takes what the next frame found, and ends every other run.
    fn advance(&mut self, mut found: BTreeMap<Subject, Run>) {
        for (subject, mut run) in std::mem::take(&mut self.open) {
            match found.get_mut(&subject) {
                Some(next) => {
                    std::mem::swap(&mut run, next);
                    next.extend(run);
                }
                None => self.ended.push((subject, run)),
            }
        }
        self.open = found;
    }

    /// Every run, by actors and then by time.
    pub fn finish(mut self) -> impl Iterator<Item = (Subject, Run)> {
        self.ended.extend(self.open);
        (self.ended)
            .sort_by_key(|(subject, run)| (subject.actors, *run.frames.start(), subject.parts));
        self.ended.into_iter()
    }
}

/// The clashes of one take, and the frames in which a pair got no answer.
#[derive(Default)]
pub struct Tracker {
    pub clashes: Runs,
    pub untested: Runs,
}

impl Tracker {
    /// Frames must come in order.
    pub fn add(&mut self, frame: u32, report: &Report, spawned: &Spawned, sieve: &Sieve) {
        let mut clashes = BTreeMap::new();
        let mut untested = BTreeMap::new();
        let mut crossed = BTreeSet::new();
        for (actors, crossing) in crossings_by_actors(report, spawned) {
            crossed.insert(actors);
            if let Some(bones) = sieve.bones(actors, crossing) {
                let run =
                    (clashes.entry(Subject::of(actors, bones))).or_insert_with(|| Run::at(frame));
                run.size += length(crossing);
                if sieve.is_on_springs(actors, crossing) {
                    run.size_on_springs += length(crossing);
                }
                *run.bones.entry(bones).or_default() += length(crossing);
            }
        }
        for pair in report.pairs() {
            let (Some(a), Some(b)) = (spawned.index_of(pair.a), spawned.index_of(pair.b)) else {
                continue;
            };
            let subject = Subject {
                actors: [a, b],
                parts: None,
            };
            if pair.verdict == Verdict::Untested {
                untested.insert(subject, Run::at(frame));
            } else if pair.verdict == Verdict::Colliding
                && a != b
                && !clashes.contains_key(&subject)
            {
                let run = Run::without_curve(frame, pair, [a, b], crossed.contains(&[a, b]), sieve);
                clashes.extend(run.map(|run| (subject, run)));
            }
        }
        self.clashes.advance(clashes);
        self.untested.advance(untested);
    }
}

/// A report's crossings, each with its actors' indices in the scene.
pub fn crossings_by_actors<'a>(
    report: &'a Report,
    spawned: &Spawned,
) -> impl Iterator<Item = ([usize; 2], &'a Crossing)> {
    report.crossings.iter().filter_map(|crossing| {
        let [a, b] = crossing.actors.map(|actor| spawned.index_of(actor));
        Some(([a?, b?], crossing))
    })
}
