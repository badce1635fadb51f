//! The axes that one solve may turn about, and how points move as it does.

use std::collections::BTreeSet;

use glam::{Mat3A, Vec3, Vec3A};
use nalgebra::{DVector, Matrix3xX};

use crate::fix::geometry::layout::Layout;
use crate::fix::geometry::pose::Pose;

/// An angle for each axis of a [`Freedom`], in radians.
pub type Angles = DVector<f64>;

/// How far a point follows what hangs from each joint. To measure one thing against another, that one's shares are negative.
pub type Shares = Vec<(Option<usize>, f32)>;

/// Adds those of a vertex, scaled.
pub fn add_shares(shares: &mut Shares, layout: &Layout, (actor, vertex): (usize, u32), scale: f32) {
    let surface = &layout.scene.actors[actor].model.data.surface;
    for influence in surface.influences_of(vertex as usize) {
        let mover = layout.movers[actor][influence.joint as usize];
        match shares.iter_mut().find(|(own, _)| *own == mover) {
            Some((_, share)) => *share += scale * influence.weight,
            None => shares.push((mover, scale * influence.weight)),
        }
    }
}

pub struct Freedom {
    /// Each with its joint, and in that one's parent's space.
    pub axes: Vec<(usize, Vec3)>,
    /// For each joint of the rig, the axes that move what hangs from it.
    carriers: Vec<Vec<usize>>,
}

impl Freedom {
    pub fn new(layout: &Layout, free: &BTreeSet<usize>) -> Self {
        let joints = layout.joints;
        let of_joint = |&joint: &usize| {
            joints.all[joint]
                .axes()
                .into_iter()
                .map(move |axis| (joint, axis))
        };
        let axes = Vec::from_iter(free.iter().flat_map(of_joint));
        let carriers = (0..joints.all.len()).map(|mover| {
            Vec::from_iter(
                (0..axes.len()).filter(|&axis| joints.carries(axes[axis].0, Some(mover))),
            )
        });
        Self {
            carriers: carriers.collect(),
            axes,
        }
    }

    pub fn zero(&self) -> Angles {
        Angles::zeros(self.axes.len())
    }

    /// The axes that move what hangs from a joint.
    pub fn carriers_of(&self, mover: Option<usize>) -> &[usize] {
        mover.map_or(&[], |joint| &self.carriers[joint])
    }

    /// Each joint's offset, with some angles added.
    pub fn offsets(&self, earlier: &[Vec3], angles: &Angles) -> Vec<Vec3> {
        let mut offsets = earlier.to_vec();
        for (&(joint, axis), &angle) in self.axes.iter().zip(angles) {
            offsets[joint] += axis * angle as f32;
        }
        offsets
    }

    /// `offsets` are those of the pose.
    pub fn velocities(&self, pose: &Pose, offsets: &[Vec3]) -> Velocities<'_> {
        let spins = self.axes.iter().map(|&(joint, axis)| {
            let above = pose.delta(pose.layout.joints.all[joint].parent);
            let pivot = above * pose.frame.pivots[joint].to_frame;
            // A change of a rotation vector turns about an axis that is half way round (the left Jacobian of SO(3)).
            let axis = Vec3A::from(axis + offsets[joint].cross(axis) / 2.0);
            let [x, y, z] = Vec3A::AXES.map(|unit| axis.cross(unit));
            let spin = pivot.matrix3 * Mat3A::from_cols(x, y, z) * pivot.matrix3.inverse();
            (spin, pivot.translation)
        });
        Velocities {
            freedom: self,
            spins: spins.collect(),
        }
    }
}

/// The rates at which the points of one pose move, as each angle grows.
pub struct Velocities<'a> {
    freedom: &'a Freedom,
    /// For each axis, the matrix from a point's lever to its velocity, and the pivot.
    spins: Vec<(Mat3A, Vec3A)>,
}

impl Velocities<'_> {
    /// A point's Jacobian: a column for each axis.
    pub fn jacobian(&self, point: Vec3A, shares: &[(Option<usize>, f32)]) -> Matrix3xX<f64> {
        let mut jacobian = Matrix3xX::zeros(self.spins.len());
        for &(mover, share) in shares {
            for &axis in self.freedom.carriers_of(mover) {
                let (spin, pivot) = self.spins[axis];
                let mut column = jacobian.column_mut(axis);
                column += column_of(share * (spin * (point - pivot)));
            }
        }
        jacobian
    }
}

pub fn column_of(vector: Vec3A) -> nalgebra::Vector3<f64> {
    vector.as_dvec3().to_array().into()
}
