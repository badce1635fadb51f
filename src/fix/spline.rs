//! Offsets to joints' rotations through a clip, as uniform cubic B-splines.

use glam::Vec3;

/// Seconds between knots.
const KNOT_SPACING: f64 = 0.1;

/// The four coefficients that count at one time, each with its weight. In a short loop, some are the same.
pub type Basis = [(usize, f64); 4];

#[derive(Clone, Copy)]
pub struct Knots {
    start: f64,
    pub spacing: f64,
    spans: usize,
    pub is_periodic: bool,
}

impl Knots {
    pub fn new([start, end]: [f64; 2], is_periodic: bool) -> Self {
        let spans = ((end - start) / KNOT_SPACING).round().max(1.0);
        Self {
            start,
            spacing: if end > start {
                (end - start) / spans
            } else {
                KNOT_SPACING
            },
            spans: spans as usize,
            is_periodic,
        }
    }

    /// How many coefficients a spline has.
    pub fn count(&self) -> usize {
        if self.is_periodic {
            self.spans
        } else {
            self.spans + 3
        }
    }

    /// The weights for a spline's value at a time of the clip, or for its second or third derivative.
    pub fn basis(&self, time: f64, derivative: i32) -> Basis {
        let place = ((time - self.start) / self.spacing).clamp(0.0, self.spans as f64);
        let span = (place as usize).min(self.spans - 1);
        let (t, s) = (place - span as f64, 1.0 - (place - span as f64));
        let middle = |t: f64| (3.0 * t * t * t - 6.0 * t * t + 4.0) / 6.0;
        let weights = match derivative {
            0 => [s * s * s / 6.0, middle(t), middle(s), t * t * t / 6.0],
            2 => [s, 3.0 * t - 2.0, 3.0 * s - 2.0, t],
            _ => [-1.0, 3.0, -3.0, 1.0],
        };
        let scale = self.spacing.powi(-derivative);
        [0, 1, 2, 3].map(|index| ((span + index) % self.count(), weights[index] * scale))
    }
}

/// For each joint, a rotation vector in its parent's space that is applied after the clip's own rotation.
#[derive(Clone)]
pub struct Offsets {
    pub knots: Knots,
    /// By coefficient, and then by joint.
    pub coefficients: Vec<Vec<Vec3>>,
}

impl Offsets {
    pub fn zero(knots: Knots, joints: usize) -> Self {
        Self {
            knots,
            coefficients: vec![vec![Vec3::ZERO; joints]; knots.count()],
        }
    }

    pub fn of_joint(&self, joint: usize, time: f64) -> Vec3 {
        let terms = self.knots.basis(time, 0).into_iter();
        (terms.map(|(index, weight)| self.coefficients[index][joint] * weight as f32)).sum()
    }

    pub fn at(&self, time: f64) -> Vec<Vec3> {
        (0..self.coefficients[0].len())
            .map(|joint| self.of_joint(joint, time))
            .collect()
    }

    /// A bound on each joint's turn, in radians.
    pub fn peaks(&self) -> Vec<f32> {
        let peak = |joint: usize| {
            (self.coefficients.iter().map(|all| all[joint].length())).fold(0.0, f32::max)
        };
        (0..self.coefficients[0].len()).map(peak).collect()
    }

    pub fn turns(&self, joint: usize) -> bool {
        (self.coefficients.iter()).any(|joints| joints[joint] != Vec3::ZERO)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        let pairs =
            (sum.coefficients.iter_mut().flatten()).zip(other.coefficients.iter().flatten());
        pairs.for_each(|(own, &more)| *own += more);
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_agree_with_differences_and_a_loop_closes() {
        let mut random = fastrand::Rng::with_seed(5);
        for duration in [0.07, 0.2, 0.95, 3.0] {
            let knots = Knots::new([0.0, duration], true);
            let values = Vec::from_iter((0..knots.count()).map(|_| random.f64()));
            let at = |time, derivative| -> f64 {
                (knots.basis(time, derivative).iter())
                    .map(|&(index, weight)| values[index] * weight)
                    .sum()
            };
            assert!((at(0.0, 0) - at(duration, 0)).abs() < 1e-12);
            assert!((at(0.0, 2) - at(duration, 2)).abs() < 1e-9);
            let (time, step) = (knots.spacing * 0.4, 1e-4);
            let bend = (at(time - step, 0) - 2.0 * at(time, 0) + at(time + step, 0)) / step / step;
            assert!((bend - at(time, 2)).abs() < 1e-4);
            assert!(((at(time + step, 2) - at(time, 2)) / step - at(time, 3)).abs() < 1e-4);
        }
    }
}
