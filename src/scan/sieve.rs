//! Decides which crossings of triangles count, and whose they are.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::creases::neighbourhoods;
use super::options::{Distance, Options};
use super::parts::{Parts, mesh_of};
use crate::detect::frame::settings::Neighbourhoods;
use crate::model::Model;
use crate::report::Crossing;
use crate::scene::{Pattern, Scene, SceneActor};

/// The rules of one scan, applied to one scene.
pub struct Sieve {
    options: Options,
    /// For each actor: the rules, which those of one model share, and its scale.
    actors: Vec<(Arc<ModelRules>, [f32; 3])>,
}

struct ModelRules {
    model: Model,
    parts: Parts,
    /// For each node, which globs of each flag match its name.
    between: Vec<Vec<bool>>,
    ignore_pair: Vec<Vec<bool>>,
    is_ignored: Vec<bool>,
}

impl ModelRules {
    fn new(model: &Model, options: &Options) -> Self {
        let matches = |globs: &[Pattern]| -> Vec<Vec<bool>> {
            let of_name = |name| globs.iter().map(|glob| glob.matches(name)).collect();
            model.node_names().map(of_name).collect()
        };
        Self {
            model: model.clone(),
            parts: Parts::new(model),
            between: matches(options.between.as_flattened()),
            ignore_pair: matches(options.ignore_pairs.as_flattened()),
            is_ignored: (matches(&options.ignore).iter())
                .map(|globs| globs.contains(&true))
                .collect(),
        }
    }
}

/// One triangle of a crossing. A glob picks it by the name of its mesh, its bone or its part.
struct Side<'a> {
    rules: &'a ModelRules,
    mesh: usize,
    part: usize,
    nodes: [usize; 3],
}

impl Sieve {
    pub fn new(options: &Options, scene: &Scene) -> Self {
        let mut shared = HashMap::new();
        let rules = |actor: &SceneActor| {
            let new = || Arc::new(ModelRules::new(&actor.model, options));
            let rules = shared.entry(actor.model.data.serial).or_insert_with(new);
            (Arc::clone(rules), actor.transform.scale)
        };
        Self {
            options: options.clone(),
            actors: scene.actors.iter().map(rules).collect(),
        }
    }

    pub fn parts(&self, actor: usize) -> &Parts {
        &self.actors[actor].0.parts
    }

    /// What the GPU can drop of the crossings that [`bones`](Self::bones) would.
    pub fn neighbourhoods(&self) -> Neighbourhoods {
        let by_default = self.options.between.is_empty().then_some(Distance::CREASE);
        let Some(near) = self.options.near.or(by_default) else {
            return Neighbourhoods::default();
        };
        // Actors of one model share its record, so it suits the one that is excused least.
        let mut least = HashMap::new();
        for (rules, scale) in &self.actors {
            let near = rules.parts.in_model_units(near, *scale);
            let (_, least) = least
                .entry(rules.model.data.serial)
                .or_insert((rules, near));
            *least = near.min(*least);
        }
        let models = least.into_iter().filter_map(|(serial, (rules, near))| {
            Some((
                serial,
                neighbourhoods(&rules.model, &rules.parts, near)?.into(),
            ))
        });
        models.collect()
    }

    /// Whether a VRM player would swing either of a crossing's bones.
    pub fn is_on_springs(&self, actors: [usize; 2], crossing: &Crossing) -> bool {
        let rig = |side: usize| &self.actors[actors[side]].0.model.data.rig;
        (0..2).any(|side| rig(side).on_springs[crossing.nodes[side]])
    }

    /// One actor inside another has no crossing by which `--between` could pick it.
    pub fn counts_containment(&self) -> bool {
        self.options.between.is_empty()
    }

    /// If a crossing of these actors counts: their bones or, within one actor, its two parts in order.
    pub fn bones(&self, actors: [usize; 2], crossing: &Crossing) -> Option<[usize; 2]> {
        self.bones_at(actors, crossing.triangles, crossing.nodes)
    }

    /// The same for any touch of two triangles, with the node that weighs most on each.
    pub fn bones_at(
        &self,
        actors: [usize; 2],
        triangles: [u32; 2],
        nodes: [usize; 2],
    ) -> Option<[usize; 2]> {
        let sides = [0, 1].map(|side| {
            let rules = &*self.actors[actors[side]].0;
            let surface = &rules.model.data.surface;
            let mesh = mesh_of(surface, triangles[side]);
            let bone = nodes[side];
            let part = rules.parts.part_of(bone);
            let nodes = [surface.meshes[mesh].node, bone, part];
            Side {
                rules,
                mesh,
                part,
                nodes,
            }
        });
        let is_ignored = |side: &Side| side.nodes.iter().any(|&node| side.rules.is_ignored[node]);
        let is_picked = self.options.between.is_empty()
            || matches_a_pair(&sides, self.options.between.len(), |rules| &rules.between);
        if !is_picked
            || sides.iter().any(is_ignored)
            || matches_a_pair(&sides, self.options.ignore_pairs.len(), |rules| {
                &rules.ignore_pair
            })
        {
            return None;
        }
        if actors[0] != actors[1] {
            return Some(nodes);
        }
        let [one, other] = &sides;
        let parts = [one.part.min(other.part), one.part.max(other.part)];
        // An outfit lies on the skin's own bones, so to `--between` all of it would be a crease.
        let was_asked_for = !self.options.between.is_empty() && one.mesh != other.mesh;
        let near = self
            .options
            .near
            .or((!was_asked_for).then_some(Distance::CREASE));
        let scale = self.actors[actors[0]].1;
        let is_crease =
            near.is_some_and(|near| (one.rules.parts).is_crease(parts, triangles, near, scale));
        (!is_crease).then_some(parts)
    }
}

/// Whether one side matches the first glob of some pair, and the other side the second.
fn matches_a_pair(
    sides: &[Side; 2],
    pairs: usize,
    flag: impl Fn(&ModelRules) -> &[Vec<bool>],
) -> bool {
    let matches =
        |side: &Side, glob: usize| side.nodes.iter().any(|&node| flag(side.rules)[node][glob]);
    let [one, other] = sides;
    (0..2 * pairs).any(|glob| matches(one, glob) && matches(other, glob ^ 1))
}

/// The length of the segment that two triangles share.
pub fn length(crossing: &Crossing) -> f64 {
    DVec3::from(crossing.ends[0]).distance(crossing.ends[1].into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::runs::crossings_by_actors;
    use crate::{Config, World};

    #[test]
    fn the_gpu_drops_most_creases_and_nothing_that_counts() {
        let config = Config {
            validation: true,
            ..Config::default()
        };
        let mut world = World::new(config).unwrap();
        world.settings_mut().diagnostics.self_test = true;
        world.settings_mut().diagnostics.crossings = true;
        let mut scene = Scene::open("assets/duel.json").unwrap();
        scene.actors[1].transform.position = [0.0; 3];
        let mut giant = scene.actors[0].clone();
        giant.transform.scale = [2.0; 3];
        scene.actors.push(giant);
        scene
            .play_clip(0, scene.actors[0].model.find_clip("Clumsy").unwrap())
            .unwrap();
        let spawned = scene.spawn(&mut world).unwrap();
        scene.set_time(&mut world, &spawned, 0.8).unwrap();

        for (near, least_saving) in [(Distance::CREASE, 3), (Distance::SceneUnits(0.1), 1)] {
            let sieve = Sieve::new(
                &Options {
                    near: Some(near),
                    ..Options::default()
                },
                &scene,
            );
            let [whole, spared] = [Neighbourhoods::new(), sieve.neighbourhoods()].map(|tables| {
                world.settings_mut().diagnostics.neighbourhoods = tables;
                let report = world.test().unwrap();
                let all = Vec::from_iter(crossings_by_actors(&report, &spawned));
                let counted = all
                    .iter()
                    .filter(|(actors, one)| sieve.bones(*actors, one).is_some());
                let within = all.iter().filter(|([a, b], _)| a == b).count();
                (Vec::from_iter(counted.map(|&(_, one)| one.clone())), within)
            });
            assert!(whole.0.len() > 100 && whole.0 == spared.0, "{near}");
            assert!(
                whole.1 > least_saving * spared.1,
                "{} {}",
                whole.1,
                spared.1
            );
        }
        assert_eq!(crate::gpu::validation_messages(), [""; 0]);
    }
}
