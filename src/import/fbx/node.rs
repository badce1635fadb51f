//! The node hierarchy. ufbx has folded pivots and joint orientations into each node's transform.

use ufbx::{ElementType, InheritMode};

use super::convert::{index, matrix, precise_vector, rotation, vector};
use super::property::stated;
use crate::error::Result;
use crate::limits;
use crate::model::builder::ModelBuilder;
use crate::model::far::remainder_of;
use crate::model::source::{Inheritance, Local, Node, Trs};

pub(super) fn read_all(scene: &ufbx::Scene, builder: &mut ModelBuilder) -> Result<()> {
    limits::check("nodes", scene.nodes.len(), limits::NODES)?;
    for node in &scene.nodes {
        let local = node.local_transform;
        builder.nodes.push(Node {
            name: match node.is_root {
                true => "RootNode".into(),
                false => node.element.name.to_string(),
            },
            parent: node.parent.as_deref().map(index),
            rest: Some(Local::Trs(Trs {
                translation: vector(local.translation),
                rotation: rotation(local.rotation),
                scale: vector(local.scale),
            })),
            remainder: remainder_of(precise_vector(local.translation)),
            inheritance: inheritance(node),
            is_hidden: (can_be_hidden(node) && !is_shown(node)) || is_lesser_detail(node),
        });
    }
    let poses = scene.poses.iter().filter(|pose| pose.is_bind_pose);
    let posed = poses
        .flat_map(|pose| &pose.bone_poses)
        .map(|bone| (index(&bone.bone_node), matrix(&bone.bone_to_world)));
    let clusters = scene.skin_clusters.iter();
    let bound = clusters.filter_map(|cluster| {
        Some((
            index(cluster.bone_node.as_deref()?),
            matrix(&cluster.bind_to_world),
        ))
    });
    let with_meshes = scene.nodes.iter().filter(|node| node.mesh.is_some());
    builder.rig.mesh_nodes = with_meshes.map(|node| index(node)).collect();
    builder.rig.bind_pose = posed.chain(bound).collect();
    Ok(())
}

/// ufbx's own `visible` is false for a fraction, and for the 100 of the oldest files.
fn is_shown(node: &ufbx::Node) -> bool {
    stated(&node.element, "Visibility").is_none_or(|shown| shown.x != 0.0)
}

/// Riggers hide bones and groups to tidy their view, and in FBX that need not hide what they carry.
pub(super) fn can_be_hidden(node: &ufbx::Node) -> bool {
    node.mesh.is_some() && node.children.is_empty()
}

/// The levels of detail of one mesh lie in the same place, and would clash with each other.
fn is_lesser_detail(node: &ufbx::Node) -> bool {
    node.parent.as_deref().is_some_and(|group| {
        let first = group.children.first().map(|first| index(first));
        group.attrib_type == ElementType::LodGroup && first != Some(index(node))
    })
}

fn inheritance(node: &ufbx::Node) -> Inheritance {
    match node.inherit_mode {
        InheritMode::Normal => Inheritance::Whole,
        _ if node.is_root => Inheritance::Whole,
        _ => Inheritance::Unsheared {
            scale_of: node.inherit_scale_node.as_deref().map(index),
        },
    }
}
