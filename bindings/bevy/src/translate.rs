//! Turns a report's actors, nodes and meshes into entities.

use bevy::math::DVec3;
use bevy::prelude::*;
use occlide::{ActorId, Bone, Event, Pair, ProbeResult, Report};

use crate::answers::{
    CastAnswered, CastResult, Collision, Contact, Hit, Impact, Near, Penetration, Spot,
};
use crate::cast::CastId;
use crate::collisions::pair_key;
use crate::snapshot::Body;
use crate::stage::Stage;

/// A report, and the stage as it was tested.
pub(crate) struct Translator<'a> {
    pub report: &'a Report,
    pub stage: &'a Stage,
}

fn point(point: [f64; 3]) -> Vec3 {
    DVec3::from(point).as_vec3()
}

impl Translator<'_> {
    fn entity(&self, actor: ActorId) -> Option<Entity> {
        Entity::try_from_bits(self.report.user_data(actor)?)
    }

    fn body(&self, actor: ActorId) -> Option<&Body> {
        Some(&self.stage.members.get(&self.entity(actor)?)?.body)
    }

    fn sides(&self, pair: &Pair) -> Option<Sides<'_>> {
        Some(Sides([self.body(pair.a)?, self.body(pair.b)?]))
    }

    pub fn colliders(&self, a: ActorId, b: ActorId) -> Option<[Entity; 2]> {
        Some([self.entity(a)?, self.entity(b)?])
    }

    /// The pairs that have begun to collide, and those that have ended. Each list is sorted.
    pub fn changes(&self) -> [Vec<[Entity; 2]>; 2] {
        let [mut began, mut ended] = [Vec::new(), Vec::new()];
        for event in self.report.events() {
            match *event {
                Event::Began { a, b, .. } => began.extend(self.colliders(a, b).map(pair_key)),
                Event::Ended { a, b, .. } => ended.extend(self.colliders(a, b).map(pair_key)),
                _ => {}
            }
        }
        began.sort();
        ended.sort();
        // A collider with a new model has a new actor, but its collisions go on.
        [(&began, &ended), (&ended, &began)].map(|(own, others)| {
            let real = own
                .iter()
                .filter(|pair| others.binary_search(pair).is_err());
            real.copied().collect()
        })
    }

    pub fn collision(&self, pair: &Pair) -> Option<Collision> {
        let sides = self.sides(pair)?;
        let contacts = pair.contacts.iter().filter_map(|contact| {
            let bones = [&contact.bone_a, &contact.bone_b];
            Some(Contact {
                point: point(contact.point),
                normal: contact.normal.into(),
                bones: sides.bones(bones),
                spots: sides.spots(bones, &contact.spots)?,
            })
        });
        // The primitives of one glTF mesh are several nodes, but one bone.
        let mut contacts = Vec::from_iter(contacts);
        contacts.sort_by_key(|contact| contact.bones);
        contacts.dedup_by_key(|contact| contact.bones);
        Some(Collision {
            colliders: sides.colliders(),
            contacts,
            contained: pair.contained.and_then(|inner| self.entity(inner)),
            impact: pair.impact.as_ref().map(|impact| {
                let bones = [&impact.bone_a, &impact.bone_b];
                Impact {
                    fraction: impact.fraction as f32,
                    point: point(impact.point),
                    normal: impact.normal.into(),
                    bones: sides.bones(bones),
                    spots: impact.spots.and_then(|spots| sides.spots(bones, &spots)),
                }
            }),
            penetration: pair.penetration.as_ref().map(|penetration| Penetration {
                depth: penetration.depth as f32,
                deepest: point(penetration.deepest),
                push: penetration.push.into(),
            }),
            volume: pair.overlap.as_ref().map(|overlap| overlap.volume as f32),
        })
    }

    pub fn near(&self, pair: &Pair) -> Option<Near> {
        let (near, sides) = (pair.near.as_ref()?, self.sides(pair)?);
        let bones = [&near.bone_a, &near.bone_b];
        Some(Near {
            colliders: sides.colliders(),
            distance: near.distance as f32,
            points: [near.point_a, near.point_b].map(point),
            bones: sides.bones(bones),
            spots: sides.spots(bones, &near.spots)?,
        })
    }

    /// A cast that was refused has no probe.
    pub fn cast(&self, id: CastId, probe: Option<usize>) -> CastAnswered {
        let Some(probe) = probe else {
            return CastAnswered::untested(id);
        };
        let result = match &self.report.probes()[probe] {
            ProbeResult::Miss => CastResult::Miss,
            ProbeResult::Hit(hit) => self.hit(hit).map_or(CastResult::Untested, CastResult::Hit),
            ProbeResult::Untested => CastResult::Untested,
        };
        let along = self.report.hits_along(probe).iter();
        CastAnswered {
            id,
            result,
            along: along.filter_map(|hit| self.hit(hit)).collect(),
        }
    }

    fn hit(&self, hit: &occlide::Hit) -> Option<Hit> {
        let body = self.body(hit.actor)?;
        Some(Hit {
            collider: body.entity,
            bone: bone_of(body, &hit.bone),
            distance: hit.distance as f32,
            point: point(hit.point),
            normal: hit.normal.into(),
            spot: spot_on(body, &hit.bone, &hit.spot)?,
        })
    }
}

struct Sides<'a>([&'a Body; 2]);

impl Sides<'_> {
    fn colliders(&self) -> [Entity; 2] {
        self.0.map(|body| body.entity)
    }

    fn bones(&self, bones: [&Bone; 2]) -> [Entity; 2] {
        [0, 1].map(|side| bone_of(self.0[side], bones[side]))
    }

    fn spots(&self, bones: [&Bone; 2], spots: &[occlide::Spot; 2]) -> Option<[Spot; 2]> {
        let [a, b] = [0, 1].map(|side| spot_on(self.0[side], bones[side], &spots[side]));
        Some([a?, b?])
    }
}

fn bone_of(body: &Body, bone: &Bone) -> Entity {
    let nodes = &body.rig.layout.nodes;
    nodes[nodes[bone.node()].bone].entity
}

fn spot_on(body: &Body, bone: &Bone, spot: &occlide::Spot) -> Option<Spot> {
    let (layout, model) = (&body.rig.layout, &body.rig.built()?.model);
    let first_vertex = model.mesh_vertices(spot.mesh as usize)?.start as u32;
    let (node, mut in_bone) = (bone.node(), Vec3::from(spot.in_bone));
    let named = layout.nodes[node].bone;
    if named != node {
        let [from, to] = [node, named].map(|node| body.pose.nodes[node].as_daffine3());
        let moved = (to.inverse() * from).transform_point3(in_bone.as_dvec3());
        in_bone = if moved.is_finite() {
            moved.as_vec3()
        } else {
            in_bone
        };
    }
    Some(Spot {
        mesh: layout.parts[spot.mesh as usize].entity,
        vertices: model.triangles()[spot.triangle as usize].map(|vertex| vertex - first_vertex),
        barycentric: spot.barycentric.into(),
        in_bone,
    })
}
