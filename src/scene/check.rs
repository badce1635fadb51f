//! Tests a scene once, and turns the report into an `Answer`.

use super::actor::SceneActor;
use super::answer::{Answer, Collision, Depth, Hit, Impact, Near, Sides, Spot, Touch, Untested};
use super::loaded::Scene;
use super::spawn::Spawned;
use crate::error::{Error, Result};
use crate::{ActorId, Axes, Measures, Pair, ProbeResult, Report, Verdict, World};

/// What [`Scene::check`] asks besides whether actors collide. All need [`Method::Exact`](crate::Method::Exact).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Questions {
    /// The margin within which pairs that are apart get their distance.
    pub within: Option<f32>,
    /// Whether collisions get their depth.
    pub depth: bool,
    /// Whether collisions get the volume that is inside both actors.
    pub volume: bool,
    /// Whether collisions get their [separation](World::separation), and within which axes.
    pub separation: Option<Axes>,
}

impl Questions {
    pub(crate) fn measures(self) -> Measures {
        Measures::default()
            .with_margin(self.within.unwrap_or(0.0))
            .with_depth(self.depth)
            .with_volume(self.volume)
    }
}

impl Scene {
    /// Tests the scene once with the world's settings, as `occlide check` does: with its probes, and
    /// along any `until`. The world must hold no other actors.
    ///
    /// `scan::CrossingFilter::check` also tests each actor against itself.
    pub fn check(&self, world: &mut World, spawned: &Spawned, asked: Questions) -> Result<Answer> {
        self.check_with(world, spawned, asked, |_| Ok(Vec::new()))
    }

    /// `more` gives further pairs, once the actors are at the end of their motions.
    pub(crate) fn check_with(
        &self,
        world: &mut World,
        spawned: &Spawned,
        asked: Questions,
        more: impl FnOnce(&mut World) -> Result<Vec<Pair>>,
    ) -> Result<Answer> {
        let is_swept = self.has_until();
        let mut at_start = Report::default();
        if is_swept {
            at_start = self.measure_at_start(world, spawned)?;
            self.sweep_until(world, spawned, 0.0)?;
        }
        (spawned.ids.iter()).try_for_each(|&id| world.set_measures(id, asked.measures()))?;
        self.cast_probes(world, spawned)?;
        let report = world.test()?;
        let more = more(world)?;
        let mut pairs = Vec::from_iter(more.iter().chain(report.pairs()));
        pairs.sort_by_key(|pair| (pair.a, pair.b));
        pairs.dedup_by_key(|pair| (pair.a, pair.b));

        let mirrored = (0..self.actors.len()).map(|index| spawned.is_mirrored(world, index));
        let names = Names {
            scene: self,
            spawned,
            mirrored: mirrored.collect::<Result<_>>()?,
        };
        let (mut collisions, mut near, mut untested) = (Vec::new(), Vec::new(), Vec::new());
        for pair in pairs {
            match pair.verdict {
                Verdict::Separate => near.extend(names.near(pair)?),
                Verdict::Colliding => {
                    let mut collision = names.collision(pair, is_swept, asked)?;
                    let first = at_start
                        .pair(pair.a, pair.b)
                        .and_then(|one| one.penetration.as_ref());
                    if let (Some(Some(impact)), Some(first)) = (&mut collision.impact, first) {
                        impact.touch.normal = first.push.map(|along| 0.0 - along);
                    }
                    if let Some(axes) = asked.separation {
                        // No move parts an actor from itself, and none is needed by a pair that has parted by the end of its motion.
                        let found = match pair.a == pair.b {
                            true => None,
                            false => world.separation(pair.b, &[pair.a], axes)?,
                        };
                        collision.separation = Some(found.filter(|&found| found != [0.0; 3]));
                    }
                    collisions.push(collision)
                }
                Verdict::Untested => untested.push(Untested {
                    a: names.name(pair.a)?,
                    b: names.name(pair.b)?,
                }),
            }
        }
        let hits = (0..report.probes().len()).map(|index| names.probe(&report, index));
        Ok(Answer {
            extras: self.file.extras.clone(),
            method: report.method(),
            collisions,
            near: asked.within.map(|_| near),
            untested,
            hits: hits.collect::<Result<_>>()?,
        })
    }

    /// Measures each pair's penetration before the motion. A sweep takes its normals from the curves of
    /// crossing, so it has none for an actor that starts inside another, or right through it.
    fn measure_at_start(&self, world: &mut World, spawned: &Spawned) -> Result<Report> {
        for (actor, &id) in self.actors.iter().zip(&spawned.ids) {
            world.stop_motion(id)?;
            world.set_transform(id, actor.transform)?;
            world.set_measures(id, Measures::default().with_depth(true))?;
        }
        self.set_time(world, spawned, 0.0)?;
        world.test()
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
        let index = self.spawned.index_of(id).ok_or(Error::StaleActor)?;
        Ok((&self.scene.actors[index], self.mirrored[index]))
    }

    fn name(&self, id: ActorId) -> Result<String> {
        Ok(self.actor(id)?.0.name.clone())
    }

    fn spot(&self, id: ActorId, spot: crate::Spot) -> Result<Spot> {
        let (actor, is_mirrored) = self.actor(id)?;
        let data = &actor.model.data;
        let node = data.surface.meshes[spot.mesh as usize].node;
        // An export turns the faces of a mirrored actor back to counter-clockwise.
        let mut barycentric = spot.barycentric;
        if is_mirrored {
            barycentric.swap(1, 2);
        }
        Ok(Spot {
            mesh: data.skeleton.names[node].to_string(),
            triangle: spot.triangle,
            barycentric,
            in_bone: spot.in_bone,
        })
    }

    fn sides(
        &self,
        pair: &Pair,
        bones: [&crate::Bone; 2],
        spots: Option<[crate::Spot; 2]>,
    ) -> Result<Sides> {
        Ok(Sides {
            bone_a: bones[0].to_string(),
            bone_b: bones[1].to_string(),
            on_a: spots.map(|[spot, _]| self.spot(pair.a, spot)).transpose()?,
            on_b: spots.map(|[_, spot]| self.spot(pair.b, spot)).transpose()?,
        })
    }

    fn collision(&self, pair: &Pair, is_swept: bool, asked: Questions) -> Result<Collision> {
        let contact = |one: &crate::Contact| {
            Ok(Touch {
                point: one.point,
                normal: one.normal,
                sides: self.sides(pair, [&one.bone_a, &one.bone_b], Some(one.spots))?,
            })
        };
        let impact = |one: &crate::Impact| {
            Ok::<_, Error>(Impact {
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
            depth: asked.depth.then(|| Depth {
                depth: penetration.map(|one| one.depth),
                deepest: penetration.map(|one| one.deepest),
                push: penetration.map(|one| one.push),
            }),
            volume: (asked.volume).then(|| pair.overlap.as_ref().map(|one| one.volume)),
            separation: None,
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
            ProbeResult::Untested => Err(Error::Invalid(format!(
                "probes[{index}] got no answer: it passes more triangles than the device's buffers hold"
            ))),
        }
    }

    fn hit(&self, hit: &crate::Hit, along: &[crate::Hit]) -> Result<Hit> {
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
