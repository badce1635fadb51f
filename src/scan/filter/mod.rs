//! Decides which crossings of triangles count, and whose they are.

pub(super) mod crease_tables;
pub(crate) mod floor;
pub(crate) mod parts;
pub(super) mod testable;
pub(super) mod triangle_distance;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use self::crease_tables::crease_tables;
use self::parts::{MeshMaterial, Parts, material_of, mesh_of};
use self::triangle_distance::are_within;
use super::options::{Distance, MATERIAL_PREFIX, Options, part_names};
use crate::detect::frame::settings::CreaseTables;
use crate::model::Model;
use crate::plan::actor::placement::Placement;
use crate::report::Crossing;
use crate::scene::{Pattern, Scene, SceneActor};

/// The rules of one scan, applied to one scene.
pub struct CrossingFilter {
    options: Options,
    /// For each actor: the rules, which those of one model share, and its scale.
    actors: Vec<(Arc<ModelFilter>, [f32; 3])>,
    /// For each actor that a character carries.
    holds: Vec<Option<Hold>>,
    is_between_materials: bool,
}

/// The part that holds an attached actor, as a hand holds a sword.
struct Hold {
    carrier: usize,
    part: usize,
    /// From the rider's model to the carrier's, at rest.
    placement: Affine3A,
}

struct ModelFilter {
    model: Model,
    parts: Parts,
    between: GlobMatches,
    ignore_pair: GlobMatches,
    ignore: GlobMatches,
}

/// A flag's globs, each with whether it is meant for materials.
type Globs<'a> = Vec<(&'a Pattern, bool)>;

/// For each node and for each material, which globs of one flag match its name.
struct GlobMatches {
    nodes: Vec<Vec<bool>>,
    materials: Vec<Vec<bool>>,
}

impl GlobMatches {
    fn new(model: &Model, globs: &Globs) -> Self {
        let of_node = |name| Vec::from_iter(globs.iter().map(|(glob, _)| glob.matches(name)));
        let of_material = |name: &String| {
            let matches = |&(glob, is_for_materials): &(&Pattern, bool)| {
                let prefix = Some(MATERIAL_PREFIX).filter(|&one| glob.as_str().starts_with(one));
                is_for_materials && glob.matches(&format!("{}{name}", prefix.unwrap_or_default()))
            };
            globs.iter().map(matches).collect()
        };
        let materials = model.data.appearance.material_names.iter();
        Self {
            nodes: model.node_names().map(of_node).collect(),
            materials: materials.map(of_material).collect(),
        }
    }

    fn has(&self, side: &Side, glob: usize) -> bool {
        let material = side.material.and_then(|index| self.materials.get(index));
        side.nodes.iter().any(|&node| self.nodes[node][glob])
            || material.is_some_and(|globs| globs[glob])
    }
}

/// One triangle of a crossing. A glob picks it by the name of its mesh, its bone, its part or its material.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    model_filter: &'a ModelFilter,
    pub mesh: usize,
    material: Option<usize>,
    pub part: usize,
    nodes: [usize; 3],
}

impl Side<'_> {
    pub fn bone(&self) -> usize {
        self.nodes[1]
    }
}

impl CrossingFilter {
    /// The rules that the options make for a scene's actors.
    pub fn new(options: &Options, scene: &Scene) -> Self {
        let mut seen = HashSet::new();
        let distinct = (scene.actors.iter()).filter(|actor| seen.insert(actor.model.data.serial));
        let names = Vec::from_iter(distinct.flat_map(|actor| part_names(actor, true)));
        let [between, ignore_pair, ignore] = [
            options.between.as_flattened(),
            options.ignore_pairs.as_flattened(),
            &options.ignore,
        ]
        .map(|globs| {
            let is_for_materials = |glob: &Pattern| !names.iter().any(|name| glob.matches(name));
            Globs::from_iter(globs.iter().map(|glob| (glob, is_for_materials(glob))))
        });
        let mut shared = HashMap::new();
        let model_filter = |actor: &SceneActor| {
            let model = &actor.model;
            let model_filter = shared.entry(model.data.serial).or_insert_with(|| {
                Arc::new(ModelFilter {
                    model: model.clone(),
                    parts: Parts::new(model),
                    between: GlobMatches::new(model, &between),
                    ignore_pair: GlobMatches::new(model, &ignore_pair),
                    ignore: GlobMatches::new(model, &ignore),
                })
            });
            (Arc::clone(model_filter), actor.transform.scale)
        };
        let actors = Vec::from_iter(scene.actors.iter().map(model_filter));
        let indices = HashMap::<_, _>::from_iter(scene.actors.iter().map(|one| &one.name).zip(0..));
        let hold = |rider: &SceneActor| {
            let mount = rider.attachment.as_ref()?;
            let carrier: usize = *indices.get(&mount.to)?;
            let ModelFilter { model, parts, .. } = &*actors[carrier].0;
            let node = model.find_node(&mount.node)?;
            let Placement {
                position,
                orientation,
            } = Placement::of(rider.transform).ok()?;
            let own = Affine3A::from_translation(position.as_vec3()) * orientation.as_affine3a();
            Some(Hold {
                carrier,
                part: parts.holder_of(node)?,
                placement: parts.rest_node(node) * own,
            })
        };
        Self {
            options: options.clone(),
            holds: scene.actors.iter().map(hold).collect(),
            actors,
            is_between_materials: between.iter().any(|&(_, for_materials)| for_materials),
        }
    }

    /// The parts of the actor of this index.
    pub fn parts(&self, actor: usize) -> &Parts {
        &self.actors[actor].0.parts
    }

    /// A distance on the actor of this index.
    pub(crate) fn in_scene_units(&self, actor: usize, distance: Distance) -> f64 {
        let (model_filter, scale) = &self.actors[actor];
        let mean_scale = Vec3::from(*scale).element_product().abs().cbrt();
        (model_filter.parts.in_model_units(distance, *scale) * mean_scale).into()
    }

    /// What the GPU can drop of the crossings that [`bones`](Self::bones) would.
    pub(crate) fn crease_tables(&self) -> CreaseTables {
        let by_default = self.options.between.is_empty().then_some(Distance::CREASE);
        let Some(near) = self.options.near.or(by_default) else {
            return CreaseTables::default();
        };
        // Actors of one model share its record, so it suits the one that is excused least.
        let mut least = HashMap::new();
        for (model_filter, scale) in &self.actors {
            let near = model_filter.parts.in_model_units(near, *scale);
            let (_, least) = least
                .entry(model_filter.model.data.serial)
                .or_insert((model_filter, near));
            *least = near.min(*least);
        }
        let models = least
            .into_iter()
            .filter_map(|(serial, (model_filter, near))| {
                Some((
                    serial,
                    crease_tables(&model_filter.model, &model_filter.parts, near)?.into(),
                ))
            });
        models.collect()
    }

    /// Whether a VRM player would swing either of a crossing's bones.
    pub(crate) fn is_on_springs(&self, actors: [usize; 2], crossing: &Crossing) -> bool {
        let rig = |side: usize| &self.actors[actors[side]].0.model.data.rig;
        (0..2).any(|side| rig(side).on_springs[crossing.nodes[side]])
    }

    /// One actor inside another has no crossing by which `--between` could pick it.
    pub(crate) fn counts_containment(&self) -> bool {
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
        let sides = [0, 1].map(|side| self.side(actors[side], triangles[side], nodes[side]));
        if !self.admits(&sides) {
            return None;
        }
        if actors[0] != actors[1] {
            let is_held = (0..2).any(|rider| {
                let order = [rider, 1 - rider];
                let part = sides[1 - rider].part;
                self.is_held(
                    order.map(|side| actors[side]),
                    order.map(|side| triangles[side]),
                    part,
                )
            });
            return (!is_held).then_some(nodes);
        }
        let [one, other] = &sides;
        let parts = [one.part.min(other.part), one.part.max(other.part)];
        let near = self.crease_reach([actors[0]; 2], &sides);
        (!one.model_filter.parts.is_crease(parts, triangles, near)).then_some(parts)
    }

    /// Whether the filters let two sides clash.
    pub(crate) fn admits(&self, sides: &[Side; 2]) -> bool {
        let Options {
            between,
            ignore_pairs,
            ..
        } = &self.options;
        (between.is_empty()
            || matches_a_pair(sides, between.len(), |model_filter| &model_filter.between))
            && !sides.iter().any(|side| self.is_ignored(side))
            && !matches_a_pair(sides, ignore_pairs.len(), |model_filter| {
                &model_filter.ignore_pair
            })
    }

    /// How near at rest two sides may lie and be excused, in the model's units: within an actor, or
    /// where one holds the other.
    pub(crate) fn crease_reach(&self, [a, b]: [usize; 2], [one, other]: &[Side; 2]) -> f32 {
        if a == b {
            let are_layers = one.mesh != other.mesh
                || (self.is_between_materials && one.material != other.material);
            return self.reach_on(a, are_layers);
        }
        let holds = |carrier, rider: usize, side: &Side| {
            let hold = self.holds[rider].as_ref();
            hold.is_some_and(|hold| (hold.carrier, hold.part) == (carrier, side.part))
        };
        match (holds(a, b, one), holds(b, a, other)) {
            (true, _) => self.reach_on(a, true),
            (_, true) => self.reach_on(b, true),
            _ => 0.0,
        }
    }

    fn reach_on(&self, actor: usize, are_layers: bool) -> f32 {
        // An outfit lies on the skin's own bones, so to `--between` all of it would be a crease.
        let was_asked_for = !self.options.between.is_empty() && are_layers;
        let near = (self.options.near).or((!was_asked_for).then_some(Distance::CREASE));
        let (model_filter, scale) = &self.actors[actor];
        near.map_or(0.0, |near| model_filter.parts.in_model_units(near, *scale))
    }

    /// Whether a rider's triangle only meets the hand that holds it. The rider comes first, and `part` is the other's.
    fn is_held(&self, [rider, carrier]: [usize; 2], triangles: [u32; 2], part: usize) -> bool {
        let hold = self.holds[rider].as_ref();
        let Some(hold) = hold.filter(|hold| (hold.carrier, hold.part) == (carrier, part)) else {
            return false;
        };
        let held = self.parts(rider).at_rest(triangles[0]);
        are_within(
            held.map(|corner| hold.placement.transform_point3(corner)),
            self.parts(carrier).at_rest(triangles[1]),
            self.reach_on(carrier, true),
        )
    }

    /// Every side that a crossing of the actor of this index can have.
    pub(crate) fn sides(&self, actor: usize) -> impl Iterator<Item = Side<'_>> {
        let skin_bindings = self.parts(actor).skin_bindings().iter();
        skin_bindings.map(move |&(mesh_material, bone)| self.side_of(actor, mesh_material, bone))
    }

    /// Whether `--ignore` drops a triangle on which this node weighs most.
    pub(crate) fn ignores(&self, actor: usize, triangle: u32, node: usize) -> bool {
        !self.options.ignore.is_empty() && self.is_ignored(&self.side(actor, triangle, node))
    }

    /// The mesh and the material of an actor's triangle.
    pub(crate) fn mesh_material_of(&self, actor: usize, triangle: u32) -> MeshMaterial {
        let surface = &self.actors[actor].0.model.data.surface;
        let mesh = mesh_of(surface, triangle);
        (mesh, material_of(&surface.meshes[mesh], triangle))
    }

    pub(crate) fn is_ignored(&self, side: &Side) -> bool {
        (0..self.options.ignore.len()).any(|glob| side.model_filter.ignore.has(side, glob))
    }

    fn side(&self, actor: usize, triangle: u32, bone: usize) -> Side<'_> {
        self.side_of(actor, self.mesh_material_of(actor, triangle), bone)
    }

    fn side_of(&self, actor: usize, (mesh, material): MeshMaterial, bone: usize) -> Side<'_> {
        let model_filter = &*self.actors[actor].0;
        let part = model_filter.parts.part_of(bone);
        Side {
            model_filter,
            mesh,
            material,
            part,
            nodes: [
                model_filter.model.data.surface.meshes[mesh].node,
                bone,
                part,
            ],
        }
    }
}

/// Whether one side matches the first glob of some pair, and the other side the second.
fn matches_a_pair(
    sides: &[Side; 2],
    pairs: usize,
    flag: impl Fn(&ModelFilter) -> &GlobMatches,
) -> bool {
    let matches = |side: &Side, glob: usize| flag(side.model_filter).has(side, glob);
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
    use crate::scan::track::runs::crossings_by_actors;
    use crate::{Config, World};

    #[test]
    fn the_gpu_drops_most_creases_and_nothing_that_counts() {
        let config = Config {
            validation: true,
            ..Config::default()
        };
        let mut world = World::new(config).unwrap();
        world.settings_mut().self_collision = true;
        world.settings_mut().crossings = true;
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
            let filter = CrossingFilter::new(
                &Options {
                    near: Some(near),
                    ..Options::default()
                },
                &scene,
            );
            let [whole, spared] = [CreaseTables::new(), filter.crease_tables()].map(|tables| {
                world.settings_mut().diagnostics.crease_tables = tables;
                let report = world.test().unwrap();
                let all = Vec::from_iter(crossings_by_actors(&report, &spawned));
                let counted = all
                    .iter()
                    .filter(|(actors, one)| filter.bones(*actors, one).is_some());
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
