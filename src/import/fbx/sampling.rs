//! Bakes a take's blended curves into linear keys, by adaptive subdivision.
//!
//! Each of the file's keys becomes one, and a jump becomes two at the same time. Curves between them
//! are sampled on the file's frames, and then halved until the keys follow them, however long or fast.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3};

use super::curve::{Knot, MOST_ADDED_KEYS, Span};
use super::layers::{Blend, BlendedProperty};
use crate::error::Result;
use crate::import::quota::Quota;
use crate::limits;

/// A file's frames in a second. Any other number is damage.
pub(super) const PLAUSIBLE_RATES: RangeInclusive<f64> = 1.0..=1_000.0;
/// Curves are sampled at least this often in a second, and at each of the file's frames.
const LEAST_SAMPLE_RATE: f64 = 60.0;
/// Between two keys, before any halving. A longer curve starts from fewer frames.
const MOST_FRAMES: f64 = 256.0;
/// Keys that are no further apart than a frame at this rate were baked by the exporter.
const LEAST_BAKED_RATE: f64 = 19.5;
/// Degrees between two keys. A slerp takes the short way, so it must be well under half a turn.
const MOST_TURN: f64 = 90.0;
/// Where a step is compared with its line. An eased curve meets that in the middle.
const TEST_POINTS: [f64; 2] = [0.4, 0.77];
/// A share of the tolerance that is only rounding.
const ROUNDING: f64 = 1e-3;
/// Seconds. No step is halved below this.
const SHORTEST_STEP: f64 = 1e-6;
/// Seconds from a jump, at which its two sides are read.
const INSTANT: f64 = 1e-8;
/// What reading one layer once costs, so that the quota bounds the time too.
const WORK_BYTES: usize = 8;

/// A value that keys can hold.
pub(super) trait Keyable: Copy + PartialEq {
    fn mix(self, next: Self, share: f64) -> Self;
    /// How far it is from another, by more than f32 would lose.
    fn gap(self, other: Self) -> f64;
}

impl Keyable for DVec3 {
    fn mix(self, next: Self, share: f64) -> Self {
        self.lerp(next, share)
    }

    fn gap(self, other: Self) -> f64 {
        self.distance(other) - f64::from(f32::EPSILON) * self.length()
    }
}

impl Keyable for DQuat {
    fn mix(self, next: Self, share: f64) -> Self {
        self.slerp(next, share)
    }

    /// In radians, for small angles.
    fn gap(self, other: Self) -> f64 {
        2.0 * (self - other).length().min((self + other).length())
    }
}

/// The times of one take.
#[derive(Clone, Copy)]
pub(super) struct TakeClock<'a> {
    pub span: Span,
    pub frame_rate: f64,
    quota: &'a Quota,
}

impl<'a> TakeClock<'a> {
    pub fn new(span: Span, frame_rate: f64, quota: &'a Quota) -> Self {
        Self {
            span,
            frame_rate: if PLAUSIBLE_RATES.contains(&frame_rate) {
                frame_rate
            } else {
                LEAST_SAMPLE_RATE
            },
            quota,
        }
    }

    /// Keys for a value that depends on these tracks, timed from the take's start. Between them it
    /// strays by about `tolerance` at most.
    pub fn keys<T: Keyable>(
        self,
        tracks: &[&BlendedProperty],
        tolerance: f64,
        value_at: impl Fn(f64) -> T,
    ) -> Result<Vec<(f32, T)>> {
        let knots = self.knots(tracks)?;
        let mut baker = KeyBaker {
            most_keys: MOST_ADDED_KEYS + knots.len().saturating_mul(MOST_FRAMES as usize),
            clock: self,
            tracks,
            tolerance,
            value_at,
            keys: Vec::new(),
        };
        let mut last = None;
        for knot in knots {
            last = Some(baker.pass(last, knot)?);
        }
        let mut keys = baker.keys;
        // Most of a baked take's translations and scales never change.
        if keys.len() > 2 && keys.iter().all(|key| key.1 == keys[0].1) {
            keys.drain(1..keys.len() - 1);
        }
        self.quota.spend(keys.len(), size_of::<[f32; 5]>())?;
        Ok(keys)
    }

    /// Pays for reading these tracks so many times.
    pub fn pay(self, tracks: &[&BlendedProperty], reads: usize) -> Result<()> {
        let layers: usize = tracks.iter().map(|track| track.layer_count()).sum();
        self.quota.spend(reads, WORK_BYTES * layers.max(1))
    }

    /// In order. Without any curve, they are the take's ends.
    fn knots(self, tracks: &[&BlendedProperty]) -> Result<Vec<Knot>> {
        let mut knots = Vec::<Knot>::new();
        for track in tracks {
            for curve in track.curves().chain(track.weight_curves()) {
                curve.add_knots(self.span, &mut knots)?;
                self.quota.spend(knots.len(), 1)?;
                knots.sort_by(|one, other| one.time.total_cmp(&other.time));
                knots.dedup_by(|next, kept| {
                    let is_same = next.time == kept.time;
                    kept.may_jump |= is_same && next.may_jump;
                    is_same
                });
            }
        }
        if knots.is_empty() {
            let may_jump = false;
            knots.extend([self.span.begin, self.span.end].map(|time| Knot { time, may_jump }));
        }
        Ok(knots)
    }

    /// The longest step between baked keys, in seconds.
    fn baked_frame(self) -> f64 {
        1.0 / (0.99 * self.frame_rate).clamp(LEAST_BAKED_RATE / 2.0, LEAST_BAKED_RATE)
    }

    /// Evenly spaced times that lie well between two others.
    fn frames(self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> {
        let rate = self.frame_rate * (LEAST_SAMPLE_RATE / self.frame_rate).ceil();
        let halvings = ((to - from) * rate / MOST_FRAMES).log2().ceil().max(0.0);
        let rate = rate / halvings.exp2();
        let first = (from * rate + 0.5).ceil();
        let count = ((to * rate - 0.5).ceil() - first).min(MOST_FRAMES);
        (0..count as usize).map(move |frame| (first + frame as f64) / rate)
    }

    fn key_time(self, time: f64) -> f32 {
        (time - self.span.begin) as f32
    }
}

#[derive(Clone, Copy)]
struct Sample<T> {
    time: f64,
    value: T,
    /// The sum of the Euler angles that the value depends on.
    angles: DVec3,
}

struct KeyBaker<'a, T, F> {
    clock: TakeClock<'a>,
    tracks: &'a [&'a BlendedProperty<'a>],
    tolerance: f64,
    value_at: F,
    keys: Vec<(f32, T)>,
    most_keys: usize,
}

impl<T: Keyable, F: Fn(f64) -> T> KeyBaker<'_, T, F> {
    /// Adds the keys from the last knot to this one, and gives the sample that the next step starts from.
    fn pass(&mut self, last: Option<Sample<T>>, knot: Knot) -> Result<Sample<T>> {
        let (on, time) = (self.sample(knot.time)?, self.clock.key_time(knot.time));
        if let Some(last) = last {
            let before = self.other_side(knot, on, -INSTANT)?;
            self.fill(last, before.unwrap_or(on))?;
            if let Some(before) = before {
                self.push(time, before.value)?;
            }
        }
        self.push(time, on.value)?;
        match self.other_side(knot, on, INSTANT)? {
            Some(after) if knot.time < self.clock.span.end => {
                // The key's own value holds at its time, and no f32 lies between the two.
                self.push(time.next_up(), after.value)?;
                Ok(after)
            }
            _ => Ok(on),
        }
    }

    /// The sample just beside a knot, if the value jumps there.
    fn other_side(&self, knot: Knot, on: Sample<T>, offset: f64) -> Result<Option<Sample<T>>> {
        if !knot.may_jump {
            return Ok(None);
        }
        let beside = self.sample(knot.time + offset)?;
        let jumps = beside.value.gap(on.value) > ROUNDING * self.tolerance
            || turn_between(beside, on) > MOST_TURN;
        Ok(jumps.then_some(beside))
    }

    /// Adds the keys that lie between two samples, between which the curves are smooth.
    fn fill(&mut self, mut from: Sample<T>, to: Sample<T>) -> Result<()> {
        let frame = self.clock.baked_frame();
        // The nearest is last.
        let mut ahead = vec![to];
        if to.time - from.time <= frame {
            let middle = from.time.midpoint(to.time);
            let mut curves = self.angle_tracks().flat_map(BlendedProperty::curves);
            if !self.strays(from, to, TEST_POINTS[0], 1.0)?
                || curves.any(|curve| curve.wraps_at(middle, frame))
            {
                return Ok(());
            }
        } else if self.strays(from, to, TEST_POINTS[0], ROUNDING)?
            || self.strays(from, to, TEST_POINTS[1], ROUNDING)?
        {
            for time in self.clock.frames(from.time, to.time).rev() {
                ahead.push(self.sample(time)?);
            }
        }
        while let Some(&next) = ahead.last() {
            // A key's value must be that of its time as f32 has it.
            let middle = self.clock.key_time(from.time.midpoint(next.time));
            let middle = self.clock.span.begin + f64::from(middle);
            let has_room = (middle - from.time).min(next.time - middle) >= SHORTEST_STEP;
            if has_room && self.strays(from, next, TEST_POINTS[0], 1.0)? {
                ahead.push(self.sample(middle)?);
                continue;
            }
            ahead.pop();
            from = next;
            if !ahead.is_empty() {
                self.push(self.clock.key_time(next.time), next.value)?;
            }
        }
        Ok(())
    }

    /// Whether two keys would miss the curve at a share of the way, by this many tolerances.
    fn strays(&self, from: Sample<T>, to: Sample<T>, share: f64, tolerances: f64) -> Result<bool> {
        self.clock.pay(self.tracks, 1)?;
        let truth = (self.value_at)(from.time + share * (to.time - from.time));
        Ok(turn_between(from, to) > MOST_TURN
            || truth.gap(from.value.mix(to.value, share)) > tolerances * self.tolerance)
    }

    fn sample(&self, time: f64) -> Result<Sample<T>> {
        self.clock.pay(self.tracks, 1)?;
        Ok(Sample {
            time,
            value: (self.value_at)(time),
            angles: self.angle_tracks().map(|track| track.sum_at(time)).sum(),
        })
    }

    fn angle_tracks(&self) -> impl Iterator<Item = &BlendedProperty<'_>> {
        let tracks = self.tracks.iter().copied();
        tracks.filter(|track| matches!(track.blend, Blend::Angles(_)))
    }

    fn push(&mut self, time: f32, value: T) -> Result<()> {
        let time = self.keys.last().map_or(time, |last| time.max(last.0));
        self.keys.push((time, value));
        (self.clock.quota).check(self.keys.len(), size_of::<(f32, T)>())?;
        limits::check("keys to follow a curve", self.keys.len(), self.most_keys)
    }
}

fn turn_between<T>(one: Sample<T>, other: Sample<T>) -> f64 {
    (one.angles - other.angles).abs().element_sum()
}
