//! Bakes the translation keys that keep a retargeted rig together: its pelvis's, and those of its parent constraints.

use glam::{Affine3A, Mat3A, Vec3};

use super::constraints::ParentConstraint;
use super::hierarchy::below_common_ancestor;
use super::resampling::Resampler;
use super::rest_pose::RestPose;
use crate::error::Result;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;
use crate::model::matrix::mean_scale;

/// Baked keys follow the true path within this share of a leg's length.
const SLACK: f32 = 5e-4;

/// Adds translations to the clips of one rig.
pub(super) struct TranslationBaker<'a> {
    rig: &'a RestPose<'a>,
    /// Each node's axes in its parent's at rest, with the scale that it really inherits.
    axes: Vec<Mat3A>,
}

impl<'a> TranslationBaker<'a> {
    pub fn new(rig: &'a RestPose<'a>) -> Self {
        let globals = rig.skeleton.rest_globals();
        let in_parent = |(global, parent): (&Affine3A, &Option<usize>)| {
            parent.map_or(Mat3A::IDENTITY, |parent| globals[parent].matrix3.inverse())
                * global.matrix3
        };
        let axes = globals.iter().zip(&rig.skeleton.parents).map(in_parent);
        Self {
            rig,
            axes: axes.collect(),
        }
    }

    /// Given a clip that takes the pelvis where the hips should go, this one takes the hips there.
    pub fn centred_on_hips(&self, clip: Clip, sampler: &mut Resampler) -> Result<Clip> {
        let RestPose { pelvis, hips, .. } = *self.rig;
        if pelvis == hips {
            return Ok(clip);
        }
        let offset = self.offset(hips, pelvis);
        self.with_translation(&clip, pelvis, &[pelvis], sampler, |time| {
            self.local(&clip, pelvis, time).transform_point3(-offset)
        })
    }

    pub fn constrained(&self, mut clip: Clip, sampler: &mut Resampler) -> Result<Clip> {
        for &ParentConstraint { node, target } in &self.rig.constraints {
            let paths = [
                self.rig.lineage(target).collect(),
                self.rig.lineage(node).skip(1).collect(),
            ];
            let paths = below_common_ancestor(paths);
            let offset = self.offset(node, target);
            let involved = paths.concat();
            clip = self.with_translation(&clip, node, &involved, sampler, |time| {
                let [target, parent] = paths.each_ref().map(|nodes| {
                    let upward = nodes.iter().map(|&node| self.local(&clip, node, time));
                    upward.fold(Affine3A::IDENTITY, |below, above| above * below)
                });
                (parent.inverse() * target).transform_point3(offset)
            })?;
        }
        Ok(clip)
    }

    /// Where a node stands, in the space of another.
    fn offset(&self, node: usize, other: usize) -> Vec3 {
        let globals = &self.rig.globals;
        (globals[other].inverse()).transform_point3(globals[node].translation.into())
    }

    fn local(&self, clip: &Clip, node: usize, time: f32) -> Affine3A {
        let skeleton = self.rig.skeleton;
        let keyed = skeleton.keyed(node, clip.channels_of(node), time);
        let turn = keyed.rotation * skeleton.rest_trs[node].rotation.inverse();
        Affine3A {
            matrix3: Mat3A::from_quat(turn) * self.axes[node],
            translation: keyed.translation.into(),
        }
    }

    /// The clip with another translation for `node`, which depends on the keys of `involved`.
    fn with_translation(
        &self,
        clip: &Clip,
        node: usize,
        involved: &[usize],
        sampler: &mut Resampler,
        translation_at: impl Fn(f32) -> Vec3,
    ) -> Result<Clip> {
        let keys = involved.iter().flat_map(|&node| clip.channels_of(node));
        let keys = Vec::from_iter(keys.filter(|channel| channel.property.is_transform()));
        let unit = self.rig.skeleton.parents[node]
            .map_or(1.0, |parent| mean_scale(self.rig.globals[parent]));
        let slack = SLACK * self.rig.leg_length() / unit;
        let path = sampler.path(&keys, involved.len(), slack, translation_at)?;
        let path = path.iter().map(|(time, point)| (*time, point.to_array()));
        let own = Channel::linear(node, Property::Translation, path);
        let others = (clip.channels().iter())
            .filter(|other| (other.node, other.property) != (node, Property::Translation));
        clip.remade(clip.name(), others.cloned().chain([own]).collect())
    }
}
