//! One animation curve: its value, where it may bend or jump, and whether an angle wraps around.

use ufbx::{AnimCurve, ExtrapolationMode, Interpolation, Keyframe};

use crate::error::Result;
use crate::limits;

/// What cycles or turns may add to one property's keys in a take. It holds 60,000 full turns.
pub(super) const MOST_ADDED_KEYS: usize = 250_000;
/// Exporters' baked angles never turn by this many degrees in a frame, unless they spin or wrap.
const LARGE_TURN: f64 = 90.0;

/// A take's first and last moment, in the file's seconds.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub begin: f64,
    pub end: f64,
}

/// A time at which a curve is not smooth.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub time: f64,
    pub may_jump: bool,
}

/// It has at least one key.
#[derive(Clone, Copy)]
pub(super) struct Curve<'a>(&'a AnimCurve);

impl<'a> Curve<'a> {
    pub fn new(curve: &'a AnimCurve) -> Option<Self> {
        (!curve.keyframes.is_empty()).then_some(Self(curve))
    }

    pub fn span(self) -> Span {
        Span {
            begin: self.0.min_time,
            end: self.0.max_time,
        }
    }

    pub fn at(self, time: f64) -> f64 {
        match self.0.evaluate(time, 0.0) {
            value if value.is_finite() => value,
            // ufbx divides by the length of an end's tangent, which a step key lacks.
            _ => (self.0).evaluate(time.min(self.0.max_time).max(self.0.min_time), 0.0),
        }
    }

    /// Adds the knots within a span, in any order, and each end of the span that the curve goes past.
    pub fn add_knots(self, span: Span, knots: &mut Vec<Knot>) -> Result<()> {
        let (own, keys) = (self.span(), &*self.0.keyframes);
        let goes_on = |mode| mode != ExtrapolationMode::Constant;
        let has_begun = own.begin <= span.begin || goes_on(self.0.pre_extrapolation.mode);
        let outlasts = own.end >= span.end || goes_on(self.0.post_extrapolation.mode);
        for (time, is_passed) in [(span.begin, has_begun), (span.end, outlasts)] {
            let may_jump = false;
            knots.extend(is_passed.then_some(Knot { time, may_jump }));
        }
        let first = keys.partition_point(|key| key.time < span.begin);
        let end = keys.partition_point(|key| key.time <= span.end);
        knots.extend((first..end).map(|key| Knot {
            time: keys[key].time,
            may_jump: may_jump(keys, key) || key == 0 || key == keys.len() - 1,
        }));
        self.add_cycles(span, knots)
    }

    fn add_cycles(self, span: Span, knots: &mut Vec<Knot>) -> Result<()> {
        let (own, keys) = (self.span(), &*self.0.keyframes);
        let period = own.end - own.begin;
        let [before, after] = [&self.0.pre_extrapolation, &self.0.post_extrapolation].map(|end| {
            match (end.mode, end.repeat_count) {
                (ExtrapolationMode::Constant | ExtrapolationMode::Slope, _) => 0.0,
                (_, ..0) => f64::INFINITY,
                (_, count) => count.into(),
            }
        });
        if period <= 0.0 || before + after == 0.0 {
            return Ok(());
        }
        let cycle_at = |time: f64| ((time - own.begin) / period).floor().clamp(-before, after);
        let (first, last) = (cycle_at(span.begin), cycle_at(span.end));
        let cycles = (last - first + 1.0) as usize;
        let count = cycles.saturating_mul(keys.len());
        let added = count.saturating_sub(keys.len());
        limits::check("keys in the cycles of a curve", added, MOST_ADDED_KEYS)?;
        for cycle in (0..cycles).map(|cycle| first + cycle as f64) {
            let times = keys.iter().map(|key| self.mirrored(key.time, cycle));
            let times = times.map(|time| time + cycle * period);
            let within = times.filter(|time| (span.begin..=span.end).contains(time));
            let may_jump = true;
            knots.extend(within.map(|time| Knot { time, may_jump }));
        }
        Ok(())
    }

    /// A time among the keys, counted from their other end if this cycle plays backwards.
    fn mirrored(self, time: f64, cycle: f64) -> f64 {
        let end = match cycle < 0.0 {
            true => &self.0.pre_extrapolation,
            false => &self.0.post_extrapolation,
        };
        match end.mode == ExtrapolationMode::Mirror && cycle % 2.0 != 0.0 {
            true => self.0.min_time + self.0.max_time - time,
            false => time,
        }
    }

    /// Whether the angles on either side of a time are baked frames that were written a turn apart,
    /// as 170° and −170°, or flipped. A fast spin also takes large steps, but keeps taking them.
    pub fn wraps_at(self, time: f64, frame: f64) -> bool {
        let (own, keys) = (self.span(), &*self.0.keyframes);
        let period = own.end - own.begin;
        let cycle = ((time - own.begin) / period).floor();
        let time = self.mirrored(time - cycle * period, cycle);
        let next = keys.partition_point(|key| key.time <= time);
        let step_to = |key: usize| {
            let [from, to] = [keys.get(key.checked_sub(1)?)?, keys.get(key)?];
            (to.time - from.time <= frame).then_some(to.value - from.value)
        };
        let is_held = |mode| mode == ExtrapolationMode::Constant;
        let has_ended = (cycle < 0.0 && is_held(self.0.pre_extrapolation.mode))
            || (cycle > 0.0 && is_held(self.0.post_extrapolation.mode));
        let Some(step) = step_to(next).filter(|step| !has_ended && step.abs() > LARGE_TURN) else {
            return false;
        };
        match [step_to(next - 1), step_to(next + 1)] {
            [None, None] => step.abs() < 360.0,
            others => !others.iter().flatten().any(|other| other / step >= 0.5),
        }
    }
}

fn may_jump(keys: &[Keyframe], key: usize) -> bool {
    let around = &keys[key.saturating_sub(1)..keys.len().min(key + 2)];
    around.array_windows().any(|[from, to]| {
        let is_stepped = matches!(
            from.interpolation,
            Interpolation::ConstantPrev | Interpolation::ConstantNext
        );
        from.value != to.value && (is_stepped || from.time == to.time)
    })
}
