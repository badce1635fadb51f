//! Tells a scene's triangles apart: the body's skin, the cloth that may hide it, and what is neither.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use crate::error::{Error, Result, require};
use crate::model::aabb::Aabb;
use crate::scan::filter::parts::{heaviest_node, height_of};
use crate::scan::options::MATERIAL_PREFIX;
use crate::scene::pattern::require_matches;
use crate::scene::{Pattern, Scene, SceneActor};
use crate::sight::casts::{Hit, Layer};
use crate::sight::faces::Faces;
use crate::sight::skinned::{SkinnedActor, centre_of};

/// Whether a piece lies within the body is judged by about this many of its triangles.
const SAMPLES: usize = 32;
/// A point is within the body if skin lies this near, as a share of the height, in five of six directions.
const WITHIN: f32 = 0.15;

pub struct Wardrobe {
    /// The index of the actor that has the body.
    pub wearer: usize,
    /// Its model's vertices at rest, and its height.
    pub rest: Vec<Vec3>,
    pub height: f32,
    /// For each of its triangles. Those of other actors are all cloth.
    layers: Vec<Layer>,
    /// For each actor. Those of one model share them.
    faces: Vec<Arc<Faces>>,
}

impl Wardrobe {
    pub fn new(scene: &Scene, body: &[Pattern]) -> Result<Self> {
        require!(!body.is_empty(), "--body is not given");
        let for_materials = check_globs(scene, body)?;
        let mut by_model = HashMap::new();
        let faces = scene.actors.iter().map(|SceneActor { model, .. }| {
            let shared = by_model.entry(model.data.serial);
            Arc::clone(shared.or_insert_with(|| Arc::new(Faces::new(model))))
        });
        let all = (scene.actors.iter()).map(|actor| layers_of(actor, body, &for_materials));
        let mut wearers = all
            .enumerate()
            .filter(|(_, own)| own.contains(&Layer::Skin));
        let (wearer, layers) = match [wearers.next(), wearers.next()] {
            [Some(only), None] => Ok(only),
            [Some((one, _)), Some((other, _))] => Err(format!(
                "--body matches both {:?} and {:?}, and a mask is of one actor",
                scene.actors[one].name, scene.actors[other].name
            )),
            [None, _] => Err("--body matches only meshes that are hidden".into()),
        }
        .map_err(Error::Invalid)?;
        let rest = scene.actors[wearer].model.data.rest_positions();
        let mut wardrobe = Self {
            wearer,
            height: height_of(Aabb::around(rest.iter().copied())),
            rest,
            layers,
            faces: faces.collect(),
        };
        for triangle in [wardrobe.within_body(), wardrobe.swinging()].concat() {
            wardrobe.layers[triangle as usize] = Layer::Other;
        }
        Ok(wardrobe)
    }

    pub fn faces_of(&self, actor: usize) -> &Faces {
        &self.faces[actor]
    }

    pub fn layer_of(&self, actor: usize, triangle: u32) -> Layer {
        let layer = match actor == self.wearer {
            true => self.layers[triangle as usize],
            false => Layer::Cloth,
        };
        // Skin shows through a veil, and has not come through it.
        let is_veil = layer == Layer::Cloth && self.faces[actor].hiding(triangle).is_none();
        if is_veil { Layer::Other } else { layer }
    }

    pub fn body(&self) -> impl Iterator<Item = u32> {
        self.all_of(Layer::Skin)
    }

    fn all_of(&self, layer: Layer) -> impl Iterator<Item = u32> {
        (0..self.layers.len() as u32).filter(move |&one| self.layers[one as usize] == layer)
    }

    /// The pieces that lie mostly within the body, as eyes and teeth do. A cheek has not come through them.
    fn within_body(&self) -> Vec<u32> {
        let faces = self.faces_of(self.wearer);
        let (rest, numbers) = (
            SkinnedActor::at_rest(faces),
            faces.model.data.surface.piece_numbers(),
        );
        let mut pieces = BTreeMap::<_, Vec<_>>::new();
        for triangle in self.all_of(Layer::Cloth) {
            let [corner, ..] = faces.model.triangles()[triangle as usize];
            (pieces.entry(numbers[corner as usize]).or_default()).push(triangle);
        }
        let is_within = |&&triangle: &&u32| {
            let from = centre_of(rest.triangle(triangle));
            let is_skin = |hit: Hit| self.layers[hit.triangle as usize] == Layer::Skin;
            let directions = Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let hits =
                directions.filter_map(|way| rest.cast((from, way), WITHIN * self.height, is_skin));
            hits.count() >= 5
        };
        let inner = pieces.into_values().filter(|piece| {
            let samples = piece.iter().step_by(piece.len().div_ceil(SAMPLES));
            2 * samples.clone().filter(is_within).count() > samples.len()
        });
        inner.flatten().collect()
    }

    /// The cloth on spring bones that the skin does not follow. A VRM player swings it aside, and nothing here does.
    fn swinging(&self) -> Vec<u32> {
        let data = &self.faces_of(self.wearer).model.data;
        let springs_of = |triangle: u32| {
            let corners = data.surface.triangles[triangle as usize];
            let nodes = corners.map(|vertex| heaviest_node(&data.surface, vertex as usize));
            nodes.into_iter().filter(|&node| data.rig.on_springs[node])
        };
        let followed = BTreeSet::from_iter(self.body().flat_map(springs_of));
        let swings = |&triangle: &u32| springs_of(triangle).any(|node| !followed.contains(&node));
        self.all_of(Layer::Cloth).filter(swings).collect()
    }
}

/// Refuses a glob that matches nothing, and says of each whether it is meant for materials.
fn check_globs(scene: &Scene, globs: &[Pattern]) -> Result<Vec<bool>> {
    let models = || scene.actors.iter().map(|actor| &actor.model);
    let meshes = Vec::from_iter(models().flat_map(|model| model.mesh_names()));
    let materials = models().flat_map(|model| &model.data.appearance.material_names);
    let materials = Vec::from_iter(materials.filter(|name| !name.is_empty()));
    let prefixed = Vec::from_iter(
        materials
            .iter()
            .map(|name| format!("{MATERIAL_PREFIX}{name}")),
    );
    let listed = Vec::from_iter(
        meshes
            .iter()
            .copied()
            .chain(prefixed.iter().map(String::as_str)),
    );
    let check = |glob: &Pattern| {
        if !materials.iter().any(|name| glob.matches(name)) {
            require_matches(
                "--body",
                std::slice::from_ref(glob),
                "mesh or material",
                &listed,
            )?;
        }
        Ok(!meshes.iter().any(|name| glob.matches(name)))
    };
    globs.iter().map(check).collect()
}

fn layers_of(actor: &SceneActor, globs: &[Pattern], for_materials: &[bool]) -> Vec<Layer> {
    let data = &actor.model.data;
    let mut layers = vec![Layer::Other; data.surface.triangles.len()];
    let meshes = data.surface.meshes.iter().zip(actor.model.mesh_names());
    for ((mesh, name), _) in meshes.zip(&actor.hidden).filter(|(_, hidden)| !**hidden) {
        for submesh in &mesh.submeshes {
            let material =
                (submesh.material).and_then(|one| data.appearance.material_names.get(one));
            let matches = |(glob, &is_for_materials): (&Pattern, &bool)| match is_for_materials {
                false => glob.matches(name),
                true => material.is_some_and(|name| {
                    glob.matches(name) || glob.matches(&format!("{MATERIAL_PREFIX}{name}"))
                }),
            };
            let is_body = globs.iter().zip(for_materials).any(matches);
            layers[submesh.triangles.clone()].fill(if is_body {
                Layer::Skin
            } else {
                Layer::Cloth
            });
        }
    }
    layers
}
