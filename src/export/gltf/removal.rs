//! Removes triangles. A primitive that loses any gets a new list of indices, since others may share its old one.

use gltf::json::accessor::ComponentType;
use gltf::json::buffer::ELEMENT_ARRAY_BUFFER;
use gltf::json::mesh::{TRIANGLE_STRIP, TRIANGLES};
use serde_json::json;

use super::document::{Document, object_of};
use super::losses::{self, Loss};
use super::{draco, write};
use crate::error::{Result, require};
use crate::import::gltf::stored::{StoredMeshes, StoredPrimitive};
use crate::import::message::Within;
use crate::import::model_file::model_of_gltf;
use crate::model::Model;

/// A copy of the document without some of its model's triangles.
pub(super) fn without(source: &Document, model: &Model, triangles: &[u32]) -> Result<Document> {
    // The importer reads the document as it is now, so the two cannot number triangles differently.
    let bytes = write::glb(source)?;
    require!(
        have_same_geometry(model, &model_of_gltf(&bytes)?),
        "the model {:?} was not loaded from it, or it has been edited since",
        model.name()
    );
    let losses = losses::of_each_node(model, triangles)?;
    let mut document = source.clone();
    StoredMeshes::read(&bytes, |stored| {
        for (mesh, nodes) in stored.nodes_of_each()? {
            let mut groups = losses::grouped(&nodes, &losses);
            if groups.len() > 1 && !can_copy(source, mesh) {
                groups = losses::merged(groups);
            }
            if groups.keys().all(Loss::is_empty) {
                continue;
            }
            let primitives = stored.primitives(mesh)?;
            // The first group keeps the mesh, so it comes last, when the copies have been made.
            for (group, (loss, nodes)) in groups.iter().enumerate().rev() {
                let own = match group {
                    0 => mesh,
                    _ => copy_for(&mut document, mesh, nodes)?,
                };
                cut(&mut document, own, &primitives, loss).within(format_args!("mesh {mesh}"))?;
            }
        }
        Ok(())
    })?;
    draco::undeclare_if_gone(source, &mut document)?;
    Ok(document)
}

fn have_same_geometry(one: &Model, other: &Model) -> bool {
    let layout = |model: &Model| {
        let meshes = model.data.surface.meshes.iter();
        Vec::from_iter(meshes.flat_map(|mesh| {
            (mesh.submeshes.iter()).map(|submesh| (mesh.node, submesh.triangles.clone()))
        }))
    };
    one.triangles() == other.triangles()
        && one.bind_positions() == other.bind_positions()
        && layout(one) == layout(other)
}

/// The expressions of a VRM 0.x name meshes and not nodes, as an animation pointer may. A copy would not follow them.
fn can_copy(document: &Document, mesh: usize) -> bool {
    let animations = document.json["animations"].as_array().into_iter().flatten();
    let channels = animations.filter_map(|animation| animation["channels"].as_array());
    let mut pointers = channels.flatten().filter_map(|channel| {
        channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str()
    });
    let prefix = format!("/meshes/{mesh}/");
    document.json["extensions"]["VRM"].is_null()
        && !pointers.any(|pointer| pointer.starts_with(&prefix))
}

fn copy_for(document: &mut Document, mesh: usize, nodes: &[usize]) -> Result<usize> {
    let json = document.object(&format!("/meshes/{mesh}"))?.clone();
    let copy = document.append("meshes", json.into())?;
    for node in nodes {
        (document.object(&format!("/nodes/{node}"))?).insert("mesh".into(), copy.into());
    }
    Ok(copy)
}

fn cut(
    document: &mut Document,
    mesh: usize,
    primitives: &[StoredPrimitive],
    loss: &Loss,
) -> Result<()> {
    for (submesh, primitive) in primitives.iter().enumerate() {
        let numbered = primitive.triangles.iter().enumerate();
        let kept = numbered.filter(|&(n, _)| !loss.contains(&(submesh, n)));
        let kept = Vec::from_iter(kept.map(|(_, &corners)| corners));
        if kept.len() == primitive.triangles.len() {
            continue;
        }
        let pointer = format!("/meshes/{mesh}/primitives/{}", primitive.index);
        draco::store_plainly(document, &pointer, primitive)?;
        // An accessor cannot be empty, and engines number material slots by primitive. So one that
        // loses all stays, as a strip of one repeated vertex: that is how strips draw nothing.
        let (mode, corners) = match kept.as_flattened() {
            [] => (TRIANGLE_STRIP, &[primitive.triangles[0][0]; 3][..]),
            corners => (TRIANGLES, corners),
        };
        let indices = append_indices(document, corners)?;
        let json = document.object(&pointer)?;
        json.insert("indices".into(), indices.into());
        json.insert("mode".into(), mode.into());
    }
    Ok(())
}

fn append_indices(document: &mut Document, corners: &[u32]) -> Result<usize> {
    // A type's greatest value restarts a strip in some graphics APIs, so glTF forbids it.
    let component = match corners.iter().all(|&index| index < u16::MAX.into()) {
        true => ComponentType::U16,
        false => ComponentType::U32,
    };
    let low_bytes = |index: &u32| index.to_le_bytes().into_iter().take(component.size());
    let bytes = Vec::from_iter(corners.iter().flat_map(low_bytes));
    let view = object_of([("target", ELEMENT_ARRAY_BUFFER as usize)]);
    let accessor = json!({
        "bufferView": document.append_view(&bytes, view)?,
        "componentType": component.as_gl_enum(),
        "count": corners.len(),
        "type": "SCALAR",
    });
    document.append("accessors", accessor)
}
