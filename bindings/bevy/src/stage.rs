//! Keeps the actors of an occlide world as a snapshot has the colliders.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use occlide::{ActorId, Actors, Error, Layers, Measures, ModelId};

use crate::models::Promise;
use crate::snapshot::{Body, Pose};

/// A collider's actor, and what it was last set to.
pub(crate) struct Member {
    pub actor: ActorId,
    pub body: Body,
    /// The actor of its carrier.
    ignored: Option<ActorId>,
}

#[derive(Default)]
pub(crate) struct Stage {
    pub members: BTreeMap<Entity, Member>,
    /// By the address of the promise, which cannot be reused while it is held here.
    models: HashMap<usize, (Arc<Promise>, ModelId)>,
}

impl Stage {
    /// Gives the colliders that it has had to leave out, or to test without their sweep or measures.
    pub fn set(&mut self, actors: &mut Actors, bodies: Vec<Body>) -> Vec<(Entity, Error)> {
        let (mut former, mut refused) = (std::mem::take(&mut self.members), Vec::new());
        for body in bodies {
            let entity = body.entity;
            let has_same_rig = |member: &Member| Arc::ptr_eq(&member.body.rig, &body.rig);
            let earlier = match former.get(&entity) {
                Some(member) if has_same_rig(member) => former.remove(&entity),
                _ => None,
            };
            match self.admit(actors, body, earlier, &mut refused) {
                Ok(member) => drop(self.members.insert(entity, member)),
                Err(error) => refused.push((entity, error)),
            }
        }
        for (entity, member) in former {
            refused.extend(actors.despawn(member.actor).err().map(|e| (entity, e)));
        }
        self.spare_carriers(actors);
        // A model stays for as long as a rig holds it, so it has no actors when it goes.
        self.models.retain(|_, (promise, model)| {
            Arc::strong_count(promise) > 1 || actors.remove_model(*model).is_err()
        });
        refused
    }

    fn admit(
        &mut self,
        actors: &mut Actors,
        body: Body,
        earlier: Option<Member>,
        refused: &mut Vec<(Entity, Error)>,
    ) -> occlide::Result<Member> {
        let actor = match &earlier {
            Some(earlier) => earlier.actor,
            None => self.spawn(actors, &body)?,
        };
        let last_pose = earlier.as_ref().map(|earlier| &earlier.body.pose);
        if let Err(error) = update(actors, actor, &body, last_pose, refused) {
            actors.despawn(actor)?;
            return Err(error);
        }
        Ok(Member {
            actor,
            body,
            ignored: earlier.and_then(|earlier| earlier.ignored),
        })
    }

    fn spawn(&mut self, actors: &mut Actors, body: &Body) -> occlide::Result<ActorId> {
        let (built, promise) = (
            body.rig.built().ok_or(Error::StaleModel)?,
            &body.rig.promise,
        );
        let (_, model) = (self.models.entry(Arc::as_ptr(promise).addr()))
            .or_insert_with(|| (promise.clone(), actors.add_model(&built.model)));
        let actor = actors.spawn(*model)?;
        actors.set_user_data(actor, body.entity.to_bits())?;
        actors.set_name(actor, &format!("collider {}", body.entity))?;
        Ok(actor)
    }

    fn spare_carriers(&mut self, actors: &mut Actors) {
        let carrier_of = |member: &Member| Some(self.members.get(&member.body.carrier?)?.actor);
        let carriers = Vec::from_iter(self.members.values().map(carrier_of));
        // A former carrier may have been despawned, which has cut the tie already.
        for (member, &carrier) in self.members.values_mut().zip(&carriers) {
            if let Some(former) = member.ignored.take_if(|former| Some(*former) != carrier) {
                let _ = actors.set_ignored(member.actor, former, false);
            }
        }
        for (member, carrier) in self.members.values_mut().zip(carriers) {
            member.ignored =
                carrier.filter(|&carrier| actors.set_ignored(member.actor, carrier, true).is_ok());
        }
    }
}

/// `last_pose` is the one that the actor has now, unless it is new.
fn update(
    actors: &mut Actors,
    actor: ActorId,
    body: &Body,
    last_pose: Option<&Pose>,
    refused: &mut Vec<(Entity, Error)>,
) -> occlide::Result<()> {
    let collider = body.collider;
    let (layers, mask) = (collider.layers, collider.mask);
    let measures = Measures::default().with_margin(collider.within);
    actors.set_layers(actor, Layers { layers, mask })?;
    if let Err(error) = actors.set_measures(actor, measures.with_depth(collider.depth)) {
        refused.push((body.entity, error));
        actors.set_measures(actor, Measures::default())?;
    }
    actors.set_surface_only(actor, collider.surface_only)?;
    if collider.swept && last_pose.is_some() && !body.has_jumped {
        refused.extend(actors.start_motion(actor).err().map(|e| (body.entity, e)));
    } else {
        actors.stop_motion(actor)?;
    }
    if last_pose != Some(&body.pose) {
        set_pose(actors, actor, &body.pose)?;
    }
    Ok(())
}

fn set_pose(actors: &mut Actors, actor: ActorId, pose: &Pose) -> occlide::Result<()> {
    let placement = placement(pose.nodes[0]);
    actors.set_transform(
        actor,
        occlide::Transform {
            position: placement.translation.as_dvec3().to_array(),
            rotation: placement.rotation.to_array(),
            scale: placement.scale.to_array(),
        },
    )?;
    let unturn =
        Affine3A::from_scale(placement.scale) * Affine3A::from_quat(placement.rotation.inverse());
    let in_model = pose.nodes.iter().map(|&(mut node)| {
        // Subtracting first keeps what precision there is far from the origin.
        node.translation -= pose.nodes[0].translation;
        Mat4::from(unturn * node).to_cols_array()
    });
    actors.set_joints(actor, &Vec::from_iter(in_model))?;
    for (mesh, weights) in pose.parts.iter().enumerate() {
        actors.set_hidden(actor, mesh, weights.is_none())?;
        if let Some(weights) = weights {
            actors.set_morph_weights(actor, mesh, weights)?;
        }
    }
    // A pose that is out of reach must fail here, for this actor, and not later for the whole frame.
    actors.bounds(actor).map(drop)
}

/// The anchor's place, turn and handedness. Its scale and shear go into the nodes, where they may be zero.
fn placement(anchor: Affine3A) -> Transform {
    let (scale, rotation, translation) = anchor.to_scale_rotation_translation();
    let rotation = Vec4::from(rotation).try_normalize();
    Transform {
        translation,
        rotation: rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        scale: Vec3::new(if scale.x < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0),
    }
}
