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
    /// Why its self-collision is not tested.
    refusal: Option<Error>,
}

#[derive(Default)]
pub(crate) struct Stage {
    pub members: BTreeMap<Entity, Member>,
    /// The members right below each collider.
    riders: HashMap<Entity, Vec<Entity>>,
    /// By the address of the promise, which cannot be reused while it is held here.
    models: HashMap<usize, (Arc<Promise>, ModelId)>,
    /// The actors have been set for casts since the last test, whose poses their sweeps must still start from.
    pub is_between_tests: bool,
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
        self.riders.clear();
        for (&entity, member) in &self.members {
            if let Some(carrier) = member.body.carrier {
                self.riders.entry(carrier).or_default().push(entity);
            }
        }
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
        let updated = set_questions(actors, actor, &body, refused).and_then(|()| {
            self.set_motion(actors, actor, &body, last_pose.is_some(), refused)?;
            match last_pose == Some(&body.pose) {
                true => Ok(()),
                false => set_pose(actors, actor, &body.pose),
            }
        });
        if let Err(error) = updated {
            actors.despawn(actor)?;
            return Err(error);
        }
        let refusal = match &earlier {
            Some(same) if same.body.self_collision == body.self_collision => same.refusal.clone(),
            _ => set_self_collision(actors, actor, &body).err(),
        };
        refused.extend(refusal.clone().map(|error| (body.entity, error)));
        Ok(Member {
            actor,
            body,
            ignored: earlier.and_then(|earlier| earlier.ignored),
            refusal,
        })
    }

    fn set_motion(
        &self,
        actors: &mut Actors,
        actor: ActorId,
        body: &Body,
        has_pose: bool,
        refused: &mut Vec<(Entity, Error)>,
    ) -> occlide::Result<()> {
        if !(body.collider.swept && has_pose) || body.has_jumped {
            return actors.stop_motion(actor);
        }
        if !(self.is_between_tests && actors.is_moving(actor)?) {
            refused.extend(actors.start_motion(actor).err().map(|e| (body.entity, e)));
        }
        Ok(())
    }

    /// Some colliders, and those below them.
    pub fn colliders_under(&self, colliders: &[Entity]) -> Vec<Entity> {
        let mut all = colliders.to_vec();
        let mut next = 0;
        while let Some(collider) = all.get(next) {
            let riders = self.riders.get(collider).into_iter().flatten();
            all.extend(riders);
            next += 1;
        }
        all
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

fn set_questions(
    actors: &mut Actors,
    actor: ActorId,
    body: &Body,
    refused: &mut Vec<(Entity, Error)>,
) -> occlide::Result<()> {
    let collider = body.collider;
    let (layers, mask) = (collider.layers, collider.mask);
    let measures = (Measures::default().with_margin(collider.within))
        .with_depth(collider.depth)
        .with_volume(collider.volume);
    actors.set_layers(actor, Layers { layers, mask })?;
    if let Err(error) = actors.set_measures(actor, measures) {
        refused.push((body.entity, error));
        actors.set_measures(actor, Measures::default())?;
    }
    actors.set_surface_only(actor, collider.surface_only)
}

fn set_self_collision(actors: &mut Actors, actor: ActorId, body: &Body) -> occlide::Result<()> {
    actors.set_part_pairs(actor, &[])?;
    match &body.self_collision {
        Some(asked) => actors.set_part_pairs(actor, &asked.part_pairs(&body.rig)?),
        None => Ok(()),
    }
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
