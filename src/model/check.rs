//! Checks a source's meshes, skins and clips before anything is built from them, so that a fault in
//! the last vertex of a large model costs no more than reading it did.

use std::sync::Arc;

use super::channel::Property;
use super::clip::Clip;
use super::source::{Binding, MeshSource, Primitive, Skin};
use crate::error::{Error, Result, require};
use crate::limits;

/// Exporters round some zero weights to just below zero.
const LEAST_WEIGHT: f32 = -1e-3;

/// `names` holds each node's name.
pub(super) fn check_meshes(
    skins: &[Skin],
    meshes: &[MeshSource],
    names: &[Arc<str>],
) -> Result<()> {
    let primitives = || meshes.iter().flat_map(|mesh| &mesh.primitives);
    let triangles = primitives().map(|part| part.triangles.len()).sum();
    let vertices = primitives().map(|part| part.positions.len()).sum();
    require!(triangles > 0, "the model has no triangles");
    limits::check("triangles", triangles, limits::TRIANGLES)?;
    limits::check("vertices", vertices, limits::VERTICES)?;

    let joints = || skins.iter().flat_map(|skin| &skin.joints);
    let rigid = meshes.iter().filter(|mesh| follows_own_node(mesh)).count();
    limits::check(
        "joints and rigid meshes",
        joints().count() + rigid,
        limits::JOINTS,
    )?;
    for joint in joints() {
        let node = joint.node;
        require!(
            node < names.len(),
            "a skin has node {node} as a joint, which does not exist"
        );
        require!(
            joint.inverse_bind.is_finite(),
            "the bind matrix of node {node} is not finite"
        );
    }
    for mesh in meshes {
        let node = mesh.node;
        require!(
            node < names.len(),
            "a mesh belongs to node {node}, which does not exist"
        );
        check_mesh(mesh, skins)
            .map_err(|cause| Error::Invalid(format!("the mesh of {:?}: {cause}", names[node])))?;
    }
    Ok(())
}

fn follows_own_node(mesh: &MeshSource) -> bool {
    matches!(mesh.binding, Binding::Rigid(_))
        || mesh.primitives.iter().any(|part| part.weights.is_empty())
}

fn check_mesh(mesh: &MeshSource, skins: &[Skin]) -> Result<()> {
    let are_finite = mesh.morph_weights.iter().all(|weight| weight.is_finite());
    require!(are_finite, "a morph weight is not finite");
    match mesh.binding {
        Binding::Rigid(instance) => {
            require!(instance.is_finite(), "its transform is not finite");
        }
        Binding::Skin(index) => {
            require!(index < skins.len(), "skin {index} does not exist");
            for primitive in &mesh.primitives {
                check_weights(primitive, skins[index].joints.len())?;
            }
        }
    }
    for primitive in &mesh.primitives {
        check_triangles(primitive)?;
        check_displacements(primitive, mesh.morph_weights.len())?;
    }
    Ok(())
}

fn check_weights(primitive: &Primitive, joints: usize) -> Result<()> {
    let (vertices, weights) = (primitive.positions.len(), primitive.weights.len());
    if weights == 0 {
        return Ok(());
    }
    require!(
        weights.is_multiple_of(vertices),
        "{weights} weights do not fit {vertices} vertices"
    );
    require!(joints > 0, "its skin has no joints");
    for (vertex, weights) in primitive.weights.chunks(weights / vertices).enumerate() {
        for &(joint, weight) in weights {
            require!(
                weight.is_finite() && weight > LEAST_WEIGHT,
                "vertex {vertex} has weight {weight}"
            );
            // Exporters leave any index beside a zero weight.
            require!(
                weight <= 0.0 || (joint as usize) < joints,
                "vertex {vertex} has joint {joint}, but its skin has {joints} joints"
            );
        }
    }
    Ok(())
}

fn check_triangles(primitive: &Primitive) -> Result<()> {
    for (vertex, position) in primitive.positions.iter().enumerate() {
        require!(
            position.is_finite(),
            "vertex {vertex} is not finite: {position}"
        );
    }
    let count = primitive.positions.len();
    for &index in primitive.triangles.as_flattened() {
        require!(
            (index as usize) < count,
            "index {index} is past its {count} vertices"
        );
    }
    Ok(())
}

fn check_displacements(primitive: &Primitive, targets: usize) -> Result<()> {
    for moved in &primitive.displacements {
        let (vertex, target) = (moved.vertex, moved.target);
        require!(
            (target as usize) < targets,
            "morph target {target} has no weight"
        );
        require!(
            (vertex as usize) < primitive.positions.len(),
            "a morph target moves a vertex that does not exist"
        );
        require!(
            moved.position.is_finite(),
            "morph target {target} is not finite at vertex {vertex}"
        );
    }
    Ok(())
}

/// Checks that every channel drives something that exists, with values of its size.
pub(super) fn check_clips(clips: &[Clip], meshes: &[MeshSource], node_count: usize) -> Result<()> {
    let mut targets_of_node = vec![Vec::new(); node_count];
    for mesh in meshes.iter().filter(|mesh| !mesh.morph_weights.is_empty()) {
        targets_of_node[mesh.node].push(mesh.morph_weights.len());
        targets_of_node[mesh.node].dedup();
    }
    for clip in clips {
        let name = clip.name();
        for (node, channels) in clip.channels_by_node() {
            require!(
                node < targets_of_node.len(),
                "clip {name:?} moves node {node}, which does not exist"
            );
            for &targets in &targets_of_node[node] {
                for channel in channels {
                    let width = channel.width();
                    require!(
                        channel.property != Property::MorphWeights || width == targets,
                        "clip {name:?} has {width} weights for the {targets} morph targets of node {node}"
                    );
                    if let Property::MorphWeight(target) = channel.property {
                        require!(
                            target < targets,
                            "clip {name:?} sets weight {target} of node {node}, which has {targets} morph targets"
                        );
                    }
                }
            }
        }
    }
    Ok(())
}
