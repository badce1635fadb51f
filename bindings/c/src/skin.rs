//! Reading how a model is skinned.

use std::mem::MaybeUninit;

use crate::border::{Output, fill, growable, invalid, item, needed};
use crate::ids::OcclideModelId;
use crate::status::{OcclideStatus, guard};

/// A joint takes a bind position through its inverse bind, and then through its node's transform. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideJointInfo {
    /// Column-major.
    pub inverse_bind: [f64; 16],
    pub node: u32,
    pub reserved: u32,
}
growable!(OcclideJointInfo, reserved);

/// One joint's share in a vertex.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideSkinWeight {
    /// An index for `occlide_model_get_joint`.
    pub joint: u32,
    pub weight: f32,
}

/// One joint of a model. Each mesh without a skin has one too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_joint(
    model: OcclideModelId,
    index: u32,
    joint: *mut OcclideJointInfo,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let mut joint = unsafe { Output::new(joint, size, "joint") }?;
        let found = model.model()?.skin_joints().nth(index as usize);
        let (node, inverse_bind) =
            found.ok_or_else(|| invalid(format!("there is no joint {index}")))?;
        joint.write(OcclideJointInfo {
            inverse_bind,
            node: node as u32,
            reserved: 0,
        })
    })
}

/// The weights of one vertex, which sum to one. `count` gets how many it has, and `weights` up to `room` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_skin_weights(
    model: OcclideModelId,
    vertex: u32,
    weights: *mut OcclideSkinWeight,
    room: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    guard(|| {
        let (model, count) = (model.model()?, needed(count, "count")?);
        item(model.bind_positions(), vertex, "vertex")?;
        let all = Vec::from_iter(model.skin_weights(vertex as usize).map(|(joint, weight)| {
            OcclideSkinWeight {
                joint: joint as u32,
                weight,
            }
        }));
        let fitting = room.min(all.len() as u32);
        // SAFETY: the header's contract.
        unsafe { fill(weights, fitting, &all[..fitting as usize], "weights") }?;
        count.write(all.len() as u32);
        Ok(())
    })
}

/// Copies out three floats for each of a model's `count` vertices: its position before skinning and morphing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_bind_positions(
    model: OcclideModelId,
    positions: *mut f32,
    count: u32,
) -> OcclideStatus {
    guard(|| {
        let model = model.model()?;
        // SAFETY: the header's contract.
        unsafe { fill(positions.cast(), count, model.bind_positions(), "positions") }
    })
}
