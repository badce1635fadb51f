//! The same number of points in each of some frames, in f32 or in f64.

use glam::{DVec3, Vec3};

use super::shape::Shape;
use crate::error::{Error, Result, require};
use crate::limits;

#[derive(Clone, Copy, Debug)]
enum Positions<'a> {
    Narrow(&'a [[f32; 3]]),
    Wide(&'a [[f64; 3]]),
}

/// Points in world space, frame after frame: the vertices of a mesh, or those of
/// [`World::measure_signed_distances`](crate::World::measure_signed_distances).
#[derive(Clone, Copy, Debug)]
pub struct PointFrames<'a> {
    pub(super) name: &'a str,
    positions: Positions<'a>,
    /// In each frame.
    pub(super) count: usize,
    axes: Option<&'a [usize]>,
}

impl<'a> PointFrames<'a> {
    /// `positions` holds `count` points for each frame in turn. `name` stands for them in errors.
    pub fn from_f32(name: &'a str, positions: &'a [[f32; 3]], count: usize) -> Self {
        Self {
            name,
            positions: Positions::Narrow(positions),
            count,
            axes: None,
        }
    }

    /// The same in f64, which keeps its precision far from the origin.
    pub fn from_f64(name: &'a str, positions: &'a [[f64; 3]], count: usize) -> Self {
        Self {
            positions: Positions::Wide(positions),
            ..Self::from_f32(name, &[], count)
        }
    }

    /// These, with their frames laid out along axes of these lengths, of which the last varies fastest.
    ///
    /// The axes of two inputs broadcast as in NumPy: frames along `[4, 1]` and along `[5]` give 20 answers.
    pub fn with_axes(self, lengths: &'a [usize]) -> Self {
        Self {
            axes: Some(lengths),
            ..self
        }
    }

    pub(super) fn shape(&self) -> Result<Shape> {
        let (name, each) = (self.name, self.count);
        let total = match self.positions {
            Positions::Narrow(all) => all.len(),
            Positions::Wide(all) => all.len(),
        };
        let Some(lengths) = self.axes else {
            require!(
                each > 0 && total.is_multiple_of(each),
                "{name}: {total} positions do not make whole frames of {each} vertices"
            );
            return Ok(Shape(vec![total / each]));
        };
        let shape = Shape(lengths.into());
        require!(
            shape.frame_count().checked_mul(each) == Some(total),
            "{name}: {total} positions do not make {shape} frames of {each}"
        );
        Ok(shape)
    }

    #[inline]
    pub(super) fn position(&self, frame: usize, point: usize) -> DVec3 {
        let index = frame * self.count + point;
        match self.positions {
            Positions::Narrow(all) => Vec3::from(all[index]).as_dvec3(),
            Positions::Wide(all) => all[index].into(),
        }
    }

    /// Fails at the first point that is not finite or is too far out, which it calls a `noun`.
    pub(super) fn check(&self, noun: &str) -> Result<()> {
        let (name, shape, most) = (self.name, self.shape()?, limits::REACH);
        let first_bad = match self.positions {
            Positions::Narrow(all) => first_beyond(all.as_flattened(), most),
            Positions::Wide(all) => first_beyond(all.as_flattened(), most.into()),
        };
        let Some(number) = first_bad else {
            return Ok(());
        };
        let (frame, point) = (number / 3 / self.count, number / 3 % self.count);
        let of_frame = match shape.0.len() {
            0 => String::new(),
            _ => format!(" of frame {}", shape.index_of(frame)),
        };
        Err(Error::Invalid(format!(
            "{name}: {noun} {point}{of_frame} is {}, which is not finite or not within {most:e}",
            self.position(frame, point)
        )))
    }
}

fn first_beyond<T: Copy + PartialOrd + std::ops::Neg<Output = T>>(
    numbers: &[T],
    most: T,
) -> Option<usize> {
    let is_within = |&number: &T| (-most <= number) & (number <= most);
    // A loop without an early exit is vectorised, so that one goes first.
    if (numbers.iter()).fold(true, |all, number| all & is_within(number)) {
        return None;
    }
    numbers.iter().position(|number| !is_within(number))
}
