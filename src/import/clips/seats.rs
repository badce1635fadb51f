//! Bones that do not hang where they do in a body: feet and hands that IK drove from the root, or a
//! spine beside the hips. Turning the bones above them would leave them behind, so each is moved to
//! keep its seat on the bone that it belongs to.

use glam::{Affine3A, Mat3A, Vec3};

use super::anatomy::{Bones, bones_above, node_above, node_that_holds};
use super::stance::Stance;
use super::times::Sampler;
use crate::error::Result;
use crate::model::clip::{Channel, Clip, Property};
use crate::model::constraint::lineage;
use crate::model::skeleton::Skeleton;

/// A seat's keys keep to its arc within this share of a leg's length.
const SLACK: f32 = 5e-4;

/// `node` keeps its place on the node `on`, which is not above it.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub node: usize,
    pub on: usize,
}

/// The node that takes the hips' travel: a parent near the hips that also holds the legs or the
/// spine, as a centre-of-gravity bone does, or else the hips.
pub(super) fn find_pelvis(rig: &Stance) -> usize {
    let parents = &rig.skeleton.parents;
    let place = |node: usize| rig.places[node].translation;
    let is_near = |&node: &usize| {
        parents[node].is_some() && place(node).distance(place(rig.hips)) < 0.5 * rig.leg_length()
    };
    let near = Vec::from_iter(lineage(parents, rig.hips).take_while(is_near));
    let mut heights = vec![None; parents.len()];
    (0..)
        .zip(&near)
        .for_each(|(height, &node)| heights[node] = Some(height));
    let trunk =
        (rig.bones.iter()).filter(|(bone, _)| node_above(bone, &rig.bones) == Some(rig.hips));
    let forks = trunk.filter_map(|(_, &node)| lineage(parents, node).find_map(|up| heights[up]));
    forks.max().map_or(rig.hips, |height: usize| near[height])
}

/// From the trunk outward.
pub(super) fn find_seats(skeleton: &Skeleton, bones: &Bones, pelvis: usize) -> Vec<Seat> {
    let holds = |above, node| lineage(&skeleton.parents, node).any(|up| up == above);
    let mut outward = Vec::from_iter(bones);
    outward.sort_by_cached_key(|(bone, _)| bones_above(bone).count());
    let mut seats = Vec::new();
    for (bone, &node) in outward {
        let (Some(holder), Some(on)) = (node_that_holds(bone, bones), node_above(bone, bones))
        else {
            continue;
        };
        let holder = if holder == bones["hips"] {
            pelvis
        } else {
            holder
        };
        if !holds(holder, node) && !holds(node, on) {
            let top = top_of_limb(skeleton, bones, bone);
            seats.extend((top != node).then_some(Seat { node: top, on }));
            seats.push(Seat { node, on });
        }
    }
    seats
}

/// The highest node that holds this bone and no other part of the body. It may be a bone that no map knows.
fn top_of_limb(skeleton: &Skeleton, bones: &Bones, bone: &str) -> usize {
    let mut holds_others = vec![false; skeleton.parents.len()];
    for (other, &node) in bones {
        if other != bone && !bones_above(other).any(|above| above == bone) {
            lineage(&skeleton.parents, node).for_each(|up| holds_others[up] = true);
        }
    }
    let upward = lineage(&skeleton.parents, bones[bone]);
    (upward.take_while(|&up| !holds_others[up]).last()).unwrap_or(bones[bone])
}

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
