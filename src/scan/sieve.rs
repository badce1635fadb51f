//! Decides which crossings of triangles count, and whose they are.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::options::{Distance, Options};
use super::parts::{Parts, mesh_of};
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

    /// One actor inside another has no crossing by which `--between` could pick it.
    pub fn counts_containment(&self) -> bool {
        self.options.between.is_empty()
    }

    /// If a crossing of these actors counts: their bones or, within one actor, its two parts in order.
    pub fn bones(&self, actors: [usize; 2], crossing: &Crossing) -> Option<[usize; 2]> {
        let sides = [0, 1].map(|side| {
            let rules = &*self.actors[actors[side]].0;
            let surface = &rules.model.data.surface;
            let mesh = mesh_of(surface, crossing.triangles[side]);
            let bone = crossing.nodes[side];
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
            return Some(crossing.nodes);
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
        let is_crease = near.is_some_and(|near| {
            (one.rules.parts).is_crease(parts, crossing.triangles, near, scale)
        });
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
