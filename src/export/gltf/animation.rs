//! Writes keys. A channel that changes gets a new sampler, since others may share its old one.

use gltf::json::accessor::ComponentType;
use serde_json::{Value, json};

use super::document::{Document, Object};
use super::write;
use crate::error::{Result, require};
use crate::import::gltf::animation::FRAMES_KEY;
use crate::import::message::invalid;
use crate::import::model_file::model_of_gltf;
use crate::model::Model;
use crate::model::channel::{Channel, Interpolation, Property};
use crate::model::clip::Clip;
use crate::model::frames::Frames;

/// A copy of the document in which some clips have the rotations of a model's.
pub(super) fn with_rotations(
    source: &Document,
    model: &Model,
    clips: &[usize],
) -> Result<Document> {
    let stored = model_of_gltf(&write::glb(source)?)?;
    require!(
        stored.node_names().eq(model.node_names()),
        "the model {:?} was not loaded from it, or it has been edited since",
        model.name()
    );
    let mut document = source.clone();
    for &index in clips {
        let clip = &model.clips()[model.find_clip(index)?];
        let old = stored
            .clips()
            .get(index)
            .filter(|old| old.name() == clip.name());
        let old =
            old.ok_or_else(|| invalid(format_args!("its clip {index} is not {:?}", clip.name())))?;
        for channel in clip
            .fetch()?
            .iter()
            .filter(|channel| channel.property == Property::Rotation)
        {
            let is_same = |other: &Channel| {
                (
                    other.property,
                    other.interpolation,
                    &other.times,
                    &other.values,
                ) == (
                    channel.property,
                    channel.interpolation,
                    &channel.times,
                    &channel.values,
                )
            };
            if !old.channels_of(channel.node).iter().any(is_same) {
                set_rotation(&mut document, model, index, channel)?;
                state_frames(document.object(&format!("/animations/{index}"))?, clip);
            }
        }
    }
    Ok(document)
}

fn set_rotation(
    document: &mut Document,
    model: &Model,
    clip: usize,
    channel: &Channel,
) -> Result<()> {
    let sampler = sampler_of(document, channel, "VEC4")?;
    let node = document.object(&format!("/nodes/{}", channel.node))?;
    // A node that is animated may not have a matrix.
    if node.shift_remove("matrix").is_some() {
        node.extend(transform_of(model, channel.node));
    }
    let animation = document.object(&format!("/animations/{clip}"))?;
    let samplers = list_in(animation, "samplers")?;
    samplers.push(sampler);
    let sampler = samplers.len() - 1;
    let (channels, mut is_new) = (list_in(animation, "channels")?, true);
    let pointer = format!("/nodes/{}/rotation", channel.node);
    for own in channels.iter_mut() {
        let target = &own["target"];
        if (target["node"] == channel.node && target["path"] == "rotation")
            || target["extensions"]["KHR_animation_pointer"]["pointer"] == *pointer
        {
            (own["sampler"], is_new) = (sampler.into(), false);
        }
    }
    let target = json!({"node": channel.node, "path": "rotation"});
    channels.extend(is_new.then(|| json!({"sampler": sampler, "target": target})));
    Ok(())
}

/// Extras that are no object have no room for them.
pub(super) fn state_frames(animation: &mut Object, clip: &Clip) {
    if let Some(Frames { rate, at_zero }) = clip.frames
        && let Value::Object(extras) = animation.entry("extras").or_insert(json!({}))
    {
        extras.insert(FRAMES_KEY.into(), json!({"rate": rate, "at_zero": at_zero}));
    }
}

fn list_in<'a>(object: &'a mut Object, key: &str) -> Result<&'a mut Vec<Value>> {
    let list = object.entry(key).or_insert(json!([])).as_array_mut();
    list.ok_or_else(|| invalid(format_args!("an animation's {key:?} is not a list")))
}

/// The keys of a node that say where it rests.
pub(super) fn transform_of(model: &Model, node: usize) -> Object {
    let rest = model.data.skeleton.rest_trs[node];
    Object::from_iter([
        ("translation".into(), json!(rest.translation.to_array())),
        ("rotation".into(), json!(rest.rotation.to_array())),
        ("scale".into(), json!(rest.scale.to_array())),
    ])
}

/// Stores a channel's keys, whose values are of this type of accessor, and gives a sampler of them.
pub(super) fn sampler_of(document: &mut Document, channel: &Channel, kind: &str) -> Result<Value> {
    // A jump is two keys of one time here, but glTF's times must rise.
    let mut times = channel.times.to_vec();
    for key in 1..times.len() {
        times[key] = times[key].max(times[key - 1].next_up());
    }
    let input = floats(document, &times, "SCALAR")?;
    let accessor = document.object(&format!("/accessors/{input}"))?;
    accessor.insert("min".into(), json!([times.first()]));
    accessor.insert("max".into(), json!([times.last()]));
    let interpolation = match channel.interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Linear => "LINEAR",
        Interpolation::Cubic => "CUBICSPLINE",
    };
    let output = floats(document, &channel.values, kind)?;
    Ok(json!({"input": input, "output": output, "interpolation": interpolation}))
}

/// Stores numbers as an accessor of this type, and gives its index.
pub(super) fn floats(document: &mut Document, numbers: &[f32], kind: &str) -> Result<usize> {
    let width = match kind {
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        _ => 1,
    };
    let bytes = Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let view = document.append_view(&bytes, Object::new())?;
    let component = ComponentType::F32.as_gl_enum();
    let accessor = json!({"bufferView": view, "componentType": component, "count": numbers.len() / width, "type": kind});
    document.append("accessors", accessor)
}
