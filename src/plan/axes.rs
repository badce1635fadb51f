//! The directions that a separation or a push may take.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::error::{Error, Result};

/// Turns by this angle never repeat, and always fall into the widest gap.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// Where [`World::separation`](crate::World::separation) or a [`Pusher`](crate::Pusher) may move an actor.
/// Vectors are in world space, and may have any length but zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Axes {
    /// Anywhere.
    #[default]
    All,
    /// Within the plane that has this normal. `[0.0, 1.0, 0.0]` keeps a character on level ground.
    Plane([f64; 3]),
    /// Along this direction, or against it.
    Line([f64; 3]),
}

/// The orthonormal basis of a line, a plane or all of space.
#[derive(Clone, Debug)]
pub(crate) struct Subspace(Vec<DVec3>);

impl Subspace {
    pub(crate) fn of(axes: Axes) -> Result<Self> {
        let unit = |vector: [f64; 3]| {
            let unit = DVec3::from(vector).try_normalize();
            unit.ok_or_else(|| Error::Invalid(format!("the axis {vector:?} is zero or not finite")))
        };
        Ok(Self(match axes {
            Axes::All => DVec3::AXES.into(),
            Axes::Plane(normal) => <[_; 2]>::from(unit(normal)?.any_orthonormal_pair()).into(),
            Axes::Line(direction) => vec![unit(direction)?],
        }))
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.0.len()
    }

    /// Both ways along each of its axes.
    pub(crate) fn axes(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().flat_map(|&axis| [axis, -axis])
    }

    /// The part of a vector that lies within it.
    pub(crate) fn part_of(&self, vector: DVec3) -> DVec3 {
        self.0.iter().map(|&axis| axis * axis.dot(vector)).sum()
    }

    /// Its direction that is nearest to a unit vector, unless that stands square on it.
    pub(crate) fn project(&self, vector: DVec3) -> Option<DVec3> {
        let within = self.part_of(vector);
        (within.length() > 1e-3).then(|| within.normalize())
    }

    /// Evenly spread directions: `count` on a sphere (a Fibonacci lattice), and as dense on a circle.
    /// Each `turn` gives others.
    pub(crate) fn spread(&self, count: usize, turn: usize) -> Vec<DVec3> {
        let phase = turn as f64 * GOLDEN_ANGLE;
        match self.0[..] {
            [x, y, z] => Vec::from_iter((0..count).map(|index| {
                let height = 1.0 - (2 * index + 1) as f64 / count as f64;
                let around = on_circle([x, z], phase + index as f64 * GOLDEN_ANGLE);
                y * height + around * (1.0 - height * height).sqrt()
            })),
            [x, y] => circle([x, y], count / 2, phase).collect(),
            _ => self.axes().collect(),
        }
    }

    /// Directions at an angle from one, all around it. Each `turn` gives others.
    pub(crate) fn around(&self, centre: DVec3, angle: f64, turn: usize) -> Vec<DVec3> {
        let sideways = match self.0[..] {
            [_, _, _] => {
                let across = centre.any_orthonormal_pair().into();
                circle(across, 6, turn as f64 * GOLDEN_ANGLE).collect()
            }
            [x, y] => {
                let side = y * centre.dot(x) - x * centre.dot(y);
                vec![side, -side]
            }
            _ => Vec::new(),
        };
        Vec::from_iter(
            sideways
                .iter()
                .map(|&side| on_circle([centre, side], angle)),
        )
    }
}

fn on_circle([x, y]: [DVec3; 2], angle: f64) -> DVec3 {
    x * angle.cos() + y * angle.sin()
}

fn circle(plane: [DVec3; 2], count: usize, phase: f64) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |index| on_circle(plane, phase + TAU * index as f64 / count as f64))
}
