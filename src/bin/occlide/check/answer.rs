//! A report in the scene's names. Serialised, it is a line of `occlide check --json`.

use anyhow::{Context, Result, bail};
use occlide::scene::{Extras, Scene, SceneActor, Spawned};
use occlide::{ActorId, Actors, Method, Pair, ProbeResult, Report, Verdict};
use serde::Serialize;

use crate::args::MeasureArgs;
use crate::export::as_written;

#[derive(Serialize)]
pub struct Answer {
    extras: Extras,
    pub method: Method,
    pub collisions: Vec<Collision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<Vec<Near>>,
    pub untested: Vec<Untested>,
    pub hits: Vec<Option<Hit>>,
}

#[derive(Serialize)]
pub struct Collision {
    pub a: String,
    pub b: String,
    pub contained: Option<String>,
    pub contacts: Vec<Touch>,
    /// Left out unless something moves, and null if no surfaces touched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Option<Impact>>,
    #[serde(flatten)]
    pub depth: Option<Depth>,
}

/// A point on both surfaces.
#[derive(Serialize)]
pub struct Touch {
    pub point: [f64; 3],
    normal: [f32; 3],
    #[serde(flatten)]
    pub sides: Sides,
}

#[derive(Serialize)]
pub struct Sides {
    pub bone_a: String,
    pub bone_b: String,
    on_a: Option<Spot>,
    on_b: Option<Spot>,
}

#[derive(Serialize)]
pub struct Spot {
    pub mesh: String,
    pub triangle: u32,
    barycentric: [f32; 3],
    in_bone: [f32; 3],
}

#[derive(Serialize)]
pub struct Impact {
    pub fraction: f64,
    #[serde(flatten)]
    pub touch: Touch,
}

/// All three are null for a pair that does not overlap at the end of its motion.
#[derive(Serialize)]
pub struct Depth {
    pub depth: Option<f64>,
    pub deepest: Option<[f64; 3]>,
    pub push: Option<[f32; 3]>,
}

#[derive(Serialize)]
pub struct Near {
    pub a: String,
    pub b: String,
    pub distance: f64,
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    #[serde(flatten)]
    pub sides: Sides,
}

#[derive(Serialize)]
pub struct Untested {
    pub a: String,
    pub b: String,
}

#[derive(Serialize)]
pub struct Hit {
    pub actor: String,
    pub bone: String,
    pub distance: f64,
    pub point: [f64; 3],
    normal: [f32; 3],
    #[serde(flatten)]
    pub spot: Spot,
    /// For a probe that goes through: its first touch of each actor, this one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub along: Vec<Hit>,
}

impl Answer {
    /// `actors` must be as the report's frame had them.
    pub fn new(
        scene: &Scene,
        spawned: &Spawned,
        actors: &mut Actors,
        asked: MeasureArgs,
        report: &Report,
    ) -> Result<Self> {
        let mirrored = (0..scene.actors.len()).map(|index| spawned.is_mirrored(actors, index));
        let names = Names {
            scene,
            spawned,
            mirrored: mirrored.collect::<Result<_, _>>()?,
        };
        let (mut collisions, mut near, mut untested) = (Vec::new(), Vec::new(), Vec::new());
        let is_swept = scene.has_until();
        for pair in report.pairs() {
            match pair.verdict {
                Verdict::Separate => near.extend(names.near(pair)?),
                Verdict::Colliding => {
                    collisions.push(names.collision(pair, is_swept, asked.depth)?)
                }
                Verdict::Untested => untested.push(Untested {
                    a: names.name(pair.a)?,
                    b: names.name(pair.b)?,
                }),
            }
        }
        let hits = (0..report.probes().len()).map(|index| names.probe(report, index));
        Ok(Self {
            extras: scene.file.extras.clone(),
            method: report.method(),
            collisions,
            near: asked.within.map(|_| near),
            untested,
            hits: hits.collect::<Result<_>>()?,
        })
    }
}

/// Turns a report's ids and indices into what the scene and its export call them.
struct Names<'a> {
    scene: &'a Scene,
    spawned: &'a Spawned,
    mirrored: Vec<bool>,
}

impl Names<'_> {
    fn actor(&self, id: ActorId) -> Result<(&SceneActor, bool)> {
        let index = self
            .spawned
            .index_of(id)
            .context("the report names a stranger")?;
        Ok((&self.scene.actors[index], self.mirrored[index]))
    }

    fn name(&self, id: ActorId) -> Result<String> {
        Ok(self.actor(id)?.0.name.clone())
    }

    fn spot(&self, id: ActorId, spot: occlide::Spot) -> Result<Spot> {
        let (actor, is_mirrored) = self.actor(id)?;
        let data = occlide::unstable::model_data(&actor.model);
        let node = data.surface.meshes[spot.mesh as usize].node;
        Ok(Spot {
            mesh: data.skeleton.names[node].to_string(),
            triangle: spot.triangle,
            barycentric: as_written(spot.barycentric, is_mirrored),
            in_bone: spot.in_bone,
        })
    }

    fn sides(
        &self,
        pair: &Pair,
        bones: [&occlide::Bone; 2],
        spots: Option<[occlide::Spot; 2]>,
    ) -> Result<Sides> {
        Ok(Sides {
            bone_a: bones[0].to_string(),
            bone_b: bones[1].to_string(),
            on_a: spots.map(|[spot, _]| self.spot(pair.a, spot)).transpose()?,
            on_b: spots.map(|[_, spot]| self.spot(pair.b, spot)).transpose()?,
        })
    }

    fn collision(&self, pair: &Pair, is_swept: bool, has_depth: bool) -> Result<Collision> {
        let contact = |one: &occlide::Contact| {
            Ok(Touch {
                point: one.point,
                normal: one.normal,
                sides: self.sides(pair, [&one.bone_a, &one.bone_b], Some(one.spots))?,
            })
        };
        let impact = |one: &occlide::Impact| {
            anyhow::Ok(Impact {
                fraction: one.fraction,
                touch: Touch {
                    point: one.point,
                    normal: one.normal,
                    sides: self.sides(pair, [&one.bone_a, &one.bone_b], one.spots)?,
                },
            })
        };
        let penetration = pair.penetration.as_deref();
        Ok(Collision {
            a: self.name(pair.a)?,
            b: self.name(pair.b)?,
            contained: pair.contained.map(|id| self.name(id)).transpose()?,
            contacts: pair.contacts.iter().map(contact).collect::<Result<_>>()?,
            impact: is_swept.then_some(pair.impact.as_deref().map(impact).transpose()?),
            depth: has_depth.then(|| Depth {
                depth: penetration.map(|one| one.depth),
                deepest: penetration.map(|one| one.deepest),
                push: penetration.map(|one| one.push),
            }),
        })
    }

    fn near(&self, pair: &Pair) -> Result<Option<Near>> {
        let Some(near) = &pair.near else {
            return Ok(None);
        };
        Ok(Some(Near {
            a: self.name(pair.a)?,
            b: self.name(pair.b)?,
            distance: near.distance,
            point_a: near.point_a,
            point_b: near.point_b,
            sides: self.sides(pair, [&near.bone_a, &near.bone_b], Some(near.spots))?,
        }))
    }

    fn probe(&self, report: &Report, index: usize) -> Result<Option<Hit>> {
        match &report.probes()[index] {
            ProbeResult::Miss => Ok(None),
            ProbeResult::Hit(first) => self.hit(first, report.hits_along(index)).map(Some),
            // `null` would pass it off as a miss.
            ProbeResult::Untested => bail!(
                "probes[{index}] got no answer: it passes more triangles than the device's buffers hold"
            ),
        }
    }

    fn hit(&self, hit: &occlide::Hit, along: &[occlide::Hit]) -> Result<Hit> {
        Ok(Hit {
            actor: self.name(hit.actor)?,
            bone: hit.bone.to_string(),
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            spot: self.spot(hit.actor, hit.spot)?,
            along: along
                .iter()
                .map(|one| self.hit(one, &[]))
                .collect::<Result<_>>()?,
        })
    }
}
