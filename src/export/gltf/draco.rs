//! Stores a Draco primitive's vertices plainly. Its stream holds the triangles too, so it cannot outlive an edit.

use gltf::json::accessor::ComponentType;
use gltf::json::buffer::ARRAY_BUFFER;
use serde_json::Value;

use super::document::{ALIGNMENT, Document, Object, object_of};
use crate::error::Result;
use crate::import::gltf::extensions::DRACO;
use crate::import::gltf::stored::{Elements, StoredPrimitive};
use crate::import::message::{Within, invalid, quoted};

/// Gives the primitive at `pointer` new accessors for what its stream holds, if it has one.
pub(super) fn store_plainly(
    document: &mut Document,
    pointer: &str,
    stored: &StoredPrimitive,
) -> Result<()> {
    let Some(extension) = take_extension(document.object(pointer)?) else {
        return Ok(());
    };
    let attributes = format!("{pointer}/attributes");
    for (name, id) in extension["attributes"].as_object().into_iter().flatten() {
        let Some(declared) = document.object(&attributes)?.get(name).and_then(index) else {
            continue;
        };
        let mut store = || {
            let elements = (index(id).and_then(|id| stored.draco_attributes.get(&id)))
                .ok_or_else(|| invalid(format_args!("the Draco data has no attribute {id}")))?;
            let elements = elements.as_ref().map_err(Clone::clone)?;
            append_accessor(document, declared, elements)
        };
        let accessor = store().within(quoted(name))?;
        (document.object(&attributes)?).insert(name.clone(), accessor.into());
    }
    Ok(())
}

/// Spares readers a decoder once the last stream has gone.
pub(super) fn undeclare_if_gone(source: &Document, edited: &mut Document) -> Result<()> {
    if !has_streams(source) || has_streams(edited) {
        return Ok(());
    }
    let root = edited.object("")?;
    for list in ["extensionsUsed", "extensionsRequired"] {
        if let Some(Value::Array(names)) = root.get_mut(list) {
            names.retain(|name| name != DRACO);
            // glTF forbids an empty list.
            if names.is_empty() {
                root.shift_remove(list);
            }
        }
    }
    Ok(())
}

fn has_streams(document: &Document) -> bool {
    let meshes = document.json["meshes"].as_array().into_iter().flatten();
    let primitives = meshes.filter_map(|mesh| mesh["primitives"].as_array());
    (primitives.flatten()).any(|primitive| primitive["extensions"][DRACO].is_object())
}

fn take_extension(primitive: &mut Object) -> Option<Value> {
    let extensions = primitive.get_mut("extensions")?.as_object_mut()?;
    let extension = extensions.shift_remove(DRACO)?;
    if extensions.is_empty() {
        primitive.shift_remove("extensions");
    }
    Some(extension)
}

/// Some exporters write `8.0` for `8`.
fn index(json: &Value) -> Option<u32> {
    let number = json.as_f64()?;
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

/// A copy of the accessor that stood for the compressed data. Draco may have split vertices and
/// rounded values, so the count and the bounds are taken anew. So is the type: readers trust the stream.
fn append_accessor(document: &mut Document, declared: u32, elements: &Elements) -> Result<usize> {
    let stride = elements.element_bytes().next_multiple_of(ALIGNMENT);
    let mut bytes = Vec::new();
    for element in elements.bytes.chunks(elements.element_bytes()) {
        bytes.extend(element);
        bytes.resize(bytes.len().next_multiple_of(stride), 0);
    }
    let view = object_of([("byteStride", stride), ("target", ARRAY_BUFFER as usize)]);
    let view = document.append_view(&bytes, view)?;

    let component = elements.component();
    let mut accessor = document.object(&format!("/accessors/{declared}"))?.clone();
    accessor.shift_remove("byteOffset");
    accessor.shift_remove("sparse");
    if component == ComponentType::F32 {
        accessor.shift_remove("normalized");
    }
    accessor.extend(object_of([
        ("bufferView", view),
        ("componentType", component.as_gl_enum() as usize),
        ("count", bytes.len() / stride),
    ]));
    if let Some(&shape) = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(elements.width() - 1) {
        accessor.insert("type".into(), shape.into());
    }
    let number = |number: f32| match component {
        ComponentType::F32 => Value::from(f64::from(number)),
        _ => Value::from(number as i64),
    };
    for (key, bound) in ["min", "max"].into_iter().zip(elements.bounds()) {
        if let Some(stated) = accessor.get_mut(key) {
            *stated = bound.into_iter().map(number).collect();
        }
    }
    document.append("accessors", accessor.into())
}
