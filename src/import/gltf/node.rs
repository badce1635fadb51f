//! The node hierarchy, and which of its meshes the default scene shows.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec3, Mat4, Quat, Vec3, Vec4};
use gltf::json;
use serde::Deserialize;

use super::accessor::Accessor;
use super::extensions::{CONSTRAINT, INSTANCING, VISIBILITY};
use super::file::File;
use super::tidy;
use crate::error::{Result, require};
use crate::import::message::Within;
use crate::import::vrma::constraint::NodeConstraint;
use crate::limits;
use crate::model::builder::ModelBuilder;
use crate::model::constraint::Constraint;
use crate::model::far::remainder_of;
use crate::model::matrix::unit_rotation;
use crate::model::source::{Local, Node, Trs};

/// A node's use of a mesh.
pub(super) struct MeshUse<'a> {
    pub node: usize,
    pub mesh: usize,
    pub skin: Option<usize>,
    /// Default morph weights, in place of the mesh's.
    pub morph_weights: Option<Vec<f32>>,
    pub instances: Instances<'a>,
}

/// The crate's type refuses an empty scene.
#[derive(Deserialize)]
struct SceneJson {
    #[serde(default)]
    nodes: Vec<usize>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

/// A node's place in full, where the crate's type rounds it to f32.
#[derive(Deserialize)]
struct ExactPlace {
    translation: Option<[f64; 3]>,
    matrix: Option<[f64; 16]>,
}

/// Nearer than this, in metres, f32 is right to a few micrometres.
const WORTH_READING_IN_FULL: f32 = 64.0;

/// Adds every node, and gives the meshes that the scene places, in the order of their nodes.
pub(super) fn read_all<'a>(file: File<'a>, builder: &mut ModelBuilder) -> Result<Vec<MeshUse<'a>>> {
    let list = &file.document.nodes;
    limits::check("nodes", list.len(), limits::NODES)?;
    let mut parents = vec![None; list.len()];
    let mut children = vec![Vec::new(); list.len()];
    let mut mesh_uses = Vec::new();
    for (index, children) in children.iter_mut().enumerate() {
        list.read(index, |mut node: json::Node| {
                for child in node.children.iter().flatten().map(json::Index::value) {
                    list.check(child).within("children")?;
                    let parent = *parents[child].get_or_insert(index);
                    require!(
                        parent == index,
                        "its child, node {child}, is also a child of node {parent}: the nodes form a cycle or share a branch"
                    );
                    children.push(child);
                }
                builder.nodes.push(read_node(file, index, &mut node)?);
                builder.constraints.extend(constraint(file, index, &mut node));
                mesh_uses.extend(MeshUse::read(file, index, node)?);
                Ok(())
            })?;
    }
    for (node, parent) in parents.into_iter().enumerate() {
        builder.set_parent(node, parent)?;
    }
    let is_shown = shown_nodes(file, children)?;
    mesh_uses.retain(|mesh_use| is_shown[mesh_use.node]);
    Ok(mesh_uses)
}

fn read_node(file: File, index: usize, node: &mut json::Node) -> Result<Node> {
    let mut numbers = (node.translation.iter().flatten()).chain(node.matrix.iter().flatten());
    let mut exact = DVec3::ZERO;
    if numbers.any(|number| number.abs() > WORTH_READING_IN_FULL) {
        let place: ExactPlace = file.document.nodes.read(index, Ok)?;
        let of_matrix = place.matrix.map(|all| DVec3::from_slice(&all[12..]));
        exact = (of_matrix.or(place.translation.map(DVec3::from))).unwrap_or_default();
    }
    let extensions = node.extensions.as_mut().map(|all| &mut all.others);
    let visibility: Option<Visibility> = tidy::take_extension(extensions, VISIBILITY)?;
    Ok(Node {
        name: node.name.take().unwrap_or_default(),
        rest: Some(rest_transform(node)),
        remainder: remainder_of(exact),
        is_hidden: visibility.is_some_and(|given| given.visible == Some(false)),
        ..Node::default()
    })
}

fn constraint(file: File, index: usize, node: &mut json::Node) -> Option<Constraint> {
    let extensions = node.extensions.as_mut().map(|all| &mut all.others);
    let json = tidy::take_extension::<NodeConstraint>(extensions, CONSTRAINT).transpose()?;
    let constraint = json
        .and_then(|json| json.of_node(index))
        .and_then(|constraint| {
            file.document.nodes.check(constraint.source)?;
            Ok(constraint)
        });
    (file.warnings).tolerate(
        "a node constraint",
        constraint.within(format_args!("node {index}")),
    )
}

fn rest_transform(node: &json::Node) -> Local {
    match node.matrix.map(|columns| Mat4::from_cols_array(&columns)) {
        Some(matrix) => Local::Matrix(Affine3A::from_mat4(matrix)),
        None => Local::Trs(Trs {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: Quat::from_array(node.rotation.unwrap_or_default().0),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        }),
    }
}

/// Marks the nodes of the default scene, or of the first, or all of them in a file without scenes.
fn shown_nodes(file: File, mut children: Vec<Vec<usize>>) -> Result<Vec<bool>> {
    let (scenes, nodes) = (&file.document.scenes, &file.document.nodes);
    let mut is_shown = vec![scenes.len() == 0; nodes.len()];
    if scenes.len() > 0 {
        let mut waiting = scenes.read(file.document.scene.unwrap_or(0), |scene: SceneJson| {
            scene.nodes.iter().try_for_each(|&root| nodes.check(root))?;
            Ok(scene.nodes)
        })?;
        // Each list of children is emptied as it is walked, so even a cycle ends.
        while let Some(node) = waiting.pop() {
            is_shown[node] = true;
            waiting.append(&mut children[node]);
        }
    }
    Ok(is_shown)
}

impl<'a> MeshUse<'a> {
    fn read(file: File<'a>, index: usize, mut node: json::Node) -> Result<Option<Self>> {
        let Some(mesh) = node.mesh else {
            return Ok(None);
        };
        let extensions = node.extensions.as_mut().map(|all| &mut all.others);
        let instances = match tidy::take_extension(extensions, INSTANCING)? {
            Some(instancing) => Instances::read(file, instancing).within(INSTANCING)?,
            None => Instances::default(),
        };
        require!(
            node.skin.is_none() || instances.count() == 1,
            "it has both a skin and instances, which glTF does not define"
        );
        Ok(Some(Self {
            node: index,
            mesh: mesh.value(),
            skin: node.skin.map(|skin| skin.value()),
            morph_weights: node.weights,
            instances,
        }))
    }
}

#[derive(Deserialize)]
struct Instancing {
    #[serde(default)]
    attributes: BTreeMap<String, json::Index<json::Accessor>>,
}

/// The copies of a node's mesh. By default there is one, where the node is.
#[derive(Default)]
pub(super) struct Instances<'a> {
    count: Option<usize>,
    translations: Option<&'a Accessor<'a>>,
    rotations: Option<&'a Accessor<'a>>,
    scales: Option<&'a Accessor<'a>>,
}

impl<'a> Instances<'a> {
    fn read(file: File<'a>, instancing: Instancing) -> Result<Self> {
        let mut count = None;
        let mut attribute = |name: &str, width| {
            let read = |&index| {
                let accessor = file.accessors.get(index)?;
                accessor.check_width(width)?;
                accessor.check_count(*count.get_or_insert(accessor.count), "instances")?;
                Result::<_>::Ok(accessor)
            };
            let accessor = instancing.attributes.get(name).map(read);
            accessor.transpose().within(name)
        };
        Ok(Self {
            translations: attribute("TRANSLATION", 3)?,
            rotations: attribute("ROTATION", 4)?,
            scales: attribute("SCALE", 3)?,
            count,
        })
    }

    pub fn count(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// An instance's transform in its node's space.
    pub fn transform(&self, instance: usize) -> Result<Affine3A> {
        let vector = |accessor: &Accessor| Vec3::from(accessor.floats(instance));
        let scale = self.scales.map_or(Vec3::ONE, vector);
        let translation = self.translations.map_or(Vec3::ZERO, vector);
        let rotation = (self.rotations).map_or(Vec4::W, |all| all.floats(instance).into());
        require!(
            scale.is_finite() && translation.is_finite() && rotation.is_finite(),
            "the transform of instance {instance} is not finite"
        );
        let rotation = unit_rotation(rotation);
        Ok(Affine3A::from_scale_rotation_translation(
            scale,
            rotation,
            translation,
        ))
    }
}
