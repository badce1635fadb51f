//! One moment of a take, as its clips have it.

use glam::{Affine3A, DAffine3, DMat4, DVec3, Vec3A};

use super::layout::Layout;
use crate::error::Result;
use crate::sight::skinned::PosedScene;

/// One actor in a frame.
pub struct Posture {
    pub palette: Vec<Affine3A>,
    pub morph_weights: Vec<f32>,
    /// For each mesh that is there, how far its morph targets move a vertex.
    pub morph_reaches: Vec<Option<Vec3A>>,
}

/// Where a joint is, with its parent's axes. An offset turns it about those.
pub struct Pivot {
    pub to_frame: Affine3A,
    pub from_frame: Affine3A,
    /// Of a hinge: how far it is bent, in radians.
    pub bend: f32,
}

/// Its origin is the mended actor's position.
pub struct Frame {
    /// In the mended actor's clip.
    pub clip_time: f64,
    pub postures: Vec<Posture>,
    pub pivots: Vec<Pivot>,
    /// To the space of the mended actor's model, in its units.
    pub to_model: Affine3A,
    /// The height of the scan's floor.
    pub floor: f32,
}

impl Frame {
    pub fn new(layout: &Layout, posed: &mut PosedScene, seconds: f64) -> Result<Self> {
        posed.set_time(seconds)?;
        let (own, unit) = (&layout.scene.actors[layout.actor], layout.height().recip());
        let (clip_time, skeleton) = (own.clip_time(seconds), &own.model.data.skeleton);
        let (actors, spawned) = posed.actors_and_ids();
        let id = spawned.ids[layout.actor];
        let placement = actors.placed(id)?.placement;
        let origin = placement.position;
        let in_frame = |world: DAffine3| {
            let shifted = DAffine3::from_translation(-origin) * world;
            (DAffine3::from_scale(DVec3::splat(unit)) * shifted).as_affine3a()
        };
        let affine = |columns: [f64; 16]| DAffine3::from_mat4(DMat4::from_cols_array(&columns));
        let model = in_frame(affine(placement.in_world(DAffine3::IDENTITY)));
        let nodes = actors.node_transforms(id)?;
        let pivots = layout.joints.all.iter().map(|joint| {
            let parent = skeleton.parents[joint.node];
            let to_frame = Affine3A {
                translation: in_frame(affine(nodes[joint.node])).translation,
                ..parent.map_or(model, |parent| in_frame(affine(nodes[parent])))
            };
            let channels = (own.playing()).map_or(&[][..], |clip| clip.channels_of(joint.node));
            let rotation = skeleton
                .keyed(joint.node, channels, clip_time as f32)
                .rotation;
            // Below a node that is scaled to nothing, a turn moves nothing.
            let inverse = Some(to_frame.inverse()).filter(Affine3A::is_finite);
            Pivot {
                to_frame: inverse.map_or(Affine3A::IDENTITY, |_| to_frame),
                from_frame: inverse.unwrap_or_default(),
                bend: joint.hinge.map_or(0.0, |hinge| hinge.bend(rotation)),
            }
        });
        let pivots = pivots.collect();

        let mut postures = Vec::new();
        for &id in &spawned.ids {
            actors.bounds(id)?;
            let actor = actors.get(id)?;
            let (joints, place) = (
                &actor.posed_joints,
                DAffine3::from_translation(actor.position),
            );
            let meshes = joints.morph_reaches.iter().zip(&joints.absent);
            postures.push(Posture {
                palette: (joints.palette.iter().map(|&joint| in_frame(place) * joint)).collect(),
                morph_weights: joints.morph_weights.clone(),
                morph_reaches: (meshes.map(|(&reach, &absent)| (!absent).then_some(reach)))
                    .collect(),
            });
        }
        let floor = layout.filters.guard.options.floor.unwrap_or(0.0);
        Ok(Self {
            clip_time,
            postures,
            pivots,
            to_model: model.inverse(),
            floor: ((floor - origin.y) * unit) as f32,
        })
    }
}
