//! Rays, and swept spheres and capsules.

use crate::error::{Result, require};
use crate::limits;

/// A sphere or a capsule moved along a segment, in world space. It finds its first touch of any surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where its centre starts.
    pub from: [f64; 3],
    /// Where its centre ends.
    pub to: [f64; 3],
    /// Its radius: 0 for a ray.
    pub radius: f32,
    /// It can touch the actors that are in any of these layers.
    pub mask: u64,
    /// From a capsule's centre to the centre of either cap. It is zero for a sphere.
    pub half_axis: [f32; 3],
    /// Whether [`Report::hits_along`](crate::Report::hits_along) lists every actor on its way.
    pub passes_through: bool,
    /// The time in the actors' [histories](crate::Actors::set_history) at which it is judged, if not in the present.
    pub moment: Option<f64>,
    /// A number of the caller's, which [`Report::probe_user_data`](crate::Report::probe_user_data) gives back.
    pub user_data: u64,
}

impl Probe {
    /// A ray against every layer.
    pub fn ray(from: [f64; 3], to: [f64; 3]) -> Self {
        Self::sphere(from, to, 0.0)
    }

    /// A sphere against every layer. With `from` equal to `to`, it is tested in place.
    pub fn sphere(from: [f64; 3], to: [f64; 3], radius: f32) -> Self {
        Self {
            from,
            to,
            radius,
            mask: u64::MAX,
            half_axis: [0.0; 3],
            passes_through: false,
            moment: None,
            user_data: 0,
        }
    }

    /// A capsule against every layer. It does not turn on its way.
    pub fn capsule(from: [f64; 3], to: [f64; 3], half_axis: [f32; 3], radius: f32) -> Self {
        Self {
            half_axis,
            ..Self::sphere(from, to, radius)
        }
    }

    /// This probe, going on through what it touches.
    pub fn through(self) -> Self {
        Self {
            passes_through: true,
            ..self
        }
    }

    /// This probe, against only these layers.
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// This probe, against the actors as they were at a time on the clock of [`remember`](crate::Actors::remember).
    ///
    /// It meets an actor that keeps no history as that is now. It is [untested](crate::ProbeResult::Untested) if the
    /// moment lies outside the history of any actor that it could touch.
    pub fn at(self, seconds: f64) -> Self {
        Self {
            moment: Some(seconds),
            ..self
        }
    }

    /// This probe, with a number of the caller's.
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(super) fn check(&self, index: usize) -> Result<()> {
        let Self {
            from, to, radius, ..
        } = *self;
        let is_finite = from
            .iter()
            .chain(&to)
            .all(|&number| (number as f32).is_finite());
        require!(
            is_finite,
            "probe {index} does not have finite ends: {from:?} to {to:?}"
        );
        require!(
            (0.0..=limits::REACH).contains(&radius),
            "probe {index} has radius {radius}, which is not between 0 and {:e}",
            limits::REACH
        );
        require!(
            self.half_axis
                .iter()
                .all(|number| number.abs() <= limits::REACH),
            "probe {index} has the half axis {:?}, which is not within {:e}",
            self.half_axis,
            limits::REACH
        );
        require!(
            self.moment.is_none_or(f64::is_finite),
            "probe {index} names a moment that is not finite"
        );
        Ok(())
    }
}
