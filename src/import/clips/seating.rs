//! Keeps a retargeted rig together: its hips where they should be, and its loose bones on their seats.

use glam::{Affine3A, Mat3A, Vec3};

use super::seats::Seat;
use super::stance::Stance;
use super::times::Sampler;
use crate::error::Result;
use crate::model::clip::{Channel, Clip, Property};
use crate::model::constraint::lineage;

/// A seat's keys keep to its arc within this share of a leg's length.
const SLACK: f32 = 5e-4;

/// Adds translations to the clips of one rig.
pub(super) struct Seating<'a> {
    rig: &'a Stance<'a>,
    /// Each node's axes in its parent's at rest, with the scale that it really inherits.
    axes: Vec<Mat3A>,
}

impl<'a> Seating<'a> {
    pub fn new(rig: &'a Stance<'a>) -> Self {
        let mut places = Vec::new();
        rig.skeleton.pose(None, &mut places);
        let in_parent = |(place, parent): (&Affine3A, &Option<usize>)| {
            parent.map_or(Mat3A::IDENTITY, |parent| places[parent].matrix3.inverse())
                * place.matrix3
        };
        let axes = places.iter().zip(&rig.skeleton.parents).map(in_parent);
        Self {
            rig,
            axes: axes.collect(),
        }
    }

    /// Given a clip that takes the pelvis where the hips should go, this one takes the hips there.
    pub fn centred_on_hips(&self, clip: Clip, sampler: &mut Sampler) -> Result<Clip> {
        let Stance { pelvis, hips, .. } = *self.rig;
        if pelvis == hips {
            return Ok(clip);
        }
        let offset = self.offset(hips, pelvis);
        self.with_translation(&clip, pelvis, &[pelvis], sampler, |time| {
            self.local(&clip, pelvis, time).transform_point3(-offset)
        })
    }

    pub fn seated(&self, mut clip: Clip, sampler: &mut Sampler) -> Result<Clip> {
        let parents = &self.rig.skeleton.parents;
        for &Seat { node, on } in &self.rig.seats {
            // The nodes above the seat and above the bone, as far as they differ.
            let mut seats = Vec::from_iter(lineage(parents, on));
            let mut own = Vec::from_iter(lineage(parents, node).skip(1));
            while own.last().is_some() && own.last() == seats.last() {
                own.pop();
                seats.pop();
            }
            let offset = self.offset(node, on);
            let involved = [&seats[..], &own].concat();
            clip = self.with_translation(&clip, node, &involved, sampler, |time| {
                let [seat, parent] = [&seats, &own].map(|nodes| {
                    let upward = nodes.iter().map(|&node| self.local(&clip, node, time));
                    upward.fold(Affine3A::IDENTITY, |below, above| above * below)
                });
                (parent.inverse() * seat).transform_point3(offset)
            })?;
        }
        Ok(clip)
    }

    /// Where a node stands, in the space of another.
    fn offset(&self, node: usize, other: usize) -> Vec3 {
        let places = &self.rig.places;
        (places[other].inverse()).transform_point3(places[node].translation.into())
    }

    fn local(&self, clip: &Clip, node: usize, time: f32) -> Affine3A {
        let skeleton = self.rig.skeleton;
        let keyed = skeleton.keyed(node, clip.channels_of(node), time);
        let turn = keyed.rotation * skeleton.rest_parts()[node].rotation.inverse();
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
        sampler: &mut Sampler,
        translation_at: impl Fn(f32) -> Vec3,
    ) -> Result<Clip> {
        let keys = involved.iter().flat_map(|&node| clip.channels_of(node));
        let keys = Vec::from_iter(keys.filter(|channel| channel.property.is_transform()));
        let unit = self.rig.skeleton.parents[node].map_or(1.0, |parent| {
            self.rig.places[parent].matrix3.determinant().abs().cbrt()
        });
        let slack = SLACK * self.rig.leg_length() / unit;
        let (times, points) = sampler.path(&keys, involved.len(), slack, translation_at)?;
        let numbers = points.iter().flat_map(Vec3::to_array);
        let own = Channel::linear(node, Property::Translation, times, numbers);
        let others = (clip.channels().iter())
            .filter(|other| (other.node, other.property) != (node, Property::Translation));
        clip.remade(clip.name(), others.cloned().chain([own]).collect())
    }
}
