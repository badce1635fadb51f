//! A new file that holds a model's nodes and some of its clips, and no geometry.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat4};
use gltf::json::accessor::ComponentType;
use serde_json::{Value, json};

use super::animation::{floats, sampler_of, state_frames, transform_of};
use super::document::{Document, Object};
use crate::error::Result;
use crate::model::Model;
use crate::model::channel::{Channel, Interpolation, Property};
use crate::model::clip::Clip;

const POINTER: &str = "KHR_animation_pointer";
const VISIBILITY: &str = "KHR_node_visibility";

/// The nodes keep their indices.
pub(super) fn of_nodes(model: &Model) -> Document {
    let parents = &model.data.skeleton.parents;
    let mut nodes = Vec::from_iter(model.node_names().enumerate().map(|(node, name)| {
        let mut own = Object::from_iter([("name".into(), name.into())]);
        own.extend(transform_of(model, node));
        own
    }));
    let mut roots = Vec::new();
    for (node, &parent) in parents.iter().enumerate() {
        match parent.and_then(|parent| {
            nodes[parent]
                .entry("children")
                .or_insert(json!([]))
                .as_array_mut()
        }) {
            Some(children) => children.push(node.into()),
            None => roots.push(node),
        }
    }
    Document {
        json: json!({
            "asset": {"version": "2.0", "generator": concat!("occlide ", env!("CARGO_PKG_VERSION"))},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "nodes": nodes,
        }),
        buffers: Vec::new(),
        other_chunks: Vec::new(),
    }
}

pub(super) fn of_clips(model: &Model, clips: &[usize]) -> Result<Document> {
    let mut document = of_nodes(model);
    add_skin(&mut document, model)?;
    for &index in clips {
        let clip = &model.clips()[model.find_clip(index)?];
        let mut animation = Animation::default();
        for channel in clip
            .fetch()?
            .iter()
            .filter(|channel| channel.property.is_transform())
        {
            animation.add_transform(&mut document, channel)?;
        }
        for mesh in &model.data.surface.meshes {
            if let Some(weights) = morph_weights(model, clip, mesh.node, mesh.morph_targets.clone())
            {
                add_stand_in(&mut document, model, mesh.node, mesh.morph_targets.len())?;
                let sampler = sampler_of(&mut document, &weights, "SCALAR")?;
                animation.add(sampler, json!({"node": mesh.node, "path": "weights"}));
            }
        }
        for channel in clip
            .channels()
            .iter()
            .filter(|channel| channel.property == Property::Visibility)
        {
            animation.add_visibility(&mut document, channel)?;
        }
        animation.finish(&mut document, clip)?;
    }
    Ok(document)
}

#[derive(Default)]
pub(super) struct Animation {
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Animation {
    /// A channel of a translation, a rotation or a scale.
    pub fn add_transform(&mut self, document: &mut Document, channel: &Channel) -> Result<()> {
        let (path, kind) = match channel.property {
            Property::Translation => ("translation", "VEC3"),
            Property::Rotation => ("rotation", "VEC4"),
            _ => ("scale", "VEC3"),
        };
        let sampler = sampler_of(document, channel, kind)?;
        self.add(sampler, json!({"node": channel.node, "path": path}));
        Ok(())
    }

    pub fn finish(self, document: &mut Document, clip: &Clip) -> Result<()> {
        let animation =
            json!({"name": clip.name(), "samplers": self.samplers, "channels": self.channels});
        let index = document.append("animations", animation)?;
        state_frames(document.object(&format!("/animations/{index}"))?, clip);
        Ok(())
    }

    fn add(&mut self, sampler: Value, target: Value) {
        (self.channels).push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(sampler);
    }

    /// Its values must be bytes, and held from key to key.
    fn add_visibility(&mut self, document: &mut Document, channel: &Channel) -> Result<()> {
        let mut sampler = sampler_of(document, channel, "SCALAR")?;
        let shown = Vec::from_iter(
            channel
                .times
                .iter()
                .map(|&time| u8::from(channel.sample_visibility(time))),
        );
        let (view, component) = (
            document.append_view(&shown, Object::new())?,
            ComponentType::U8.as_gl_enum(),
        );
        let accessor = json!({"bufferView": view, "componentType": component, "count": shown.len(), "type": "SCALAR"});
        sampler["output"] = document.append("accessors", accessor)?.into();
        sampler["interpolation"] = "STEP".into();
        let node = format!("/nodes/{}", channel.node);
        (document.object(&node)?)
            .insert("extensions".into(), json!({VISIBILITY: {"visible": true}}));
        document.json["extensionsUsed"] = json!([POINTER, VISIBILITY]);
        let pointer = format!("{node}/extensions/{VISIBILITY}/visible");
        self.add(
            sampler,
            json!({"path": "pointer", "extensions": {POINTER: {"pointer": pointer}}}),
        );
        Ok(())
    }
}

/// Importers make an armature only of the joints of a skin.
fn add_skin(document: &mut Document, model: &Model) -> Result<()> {
    let (skeleton, surface) = (&model.data.skeleton, &model.data.surface);
    let meshes = BTreeSet::from_iter(surface.meshes.iter().map(|mesh| mesh.node));
    let bones = &BTreeSet::from_iter(surface.joints.iter().map(|joint| joint.node)) - &meshes;
    if bones.is_empty() {
        return Ok(());
    }
    let rest = skeleton.rest_globals();
    let binds = bones.iter().flat_map(|&node| {
        let inverse = Some(rest[node].inverse()).filter(Affine3A::is_finite);
        Mat4::from(inverse.unwrap_or_default()).to_cols_array()
    });
    let binds = floats(document, &Vec::from_iter(binds), "MAT4")?;
    (document.append(
        "skins",
        json!({"joints": bones, "inverseBindMatrices": binds}),
    ))
    .map(drop)
}

/// One channel for all the morph targets of a node's mesh, if a clip drives any. A model may have one for each.
fn morph_weights(
    model: &Model,
    clip: &Clip,
    node: usize,
    targets: std::ops::Range<usize>,
) -> Option<Channel> {
    let is_morph = |channel: &&Channel| {
        matches!(
            channel.property,
            Property::MorphWeights | Property::MorphWeight(_)
        )
    };
    let own = Vec::from_iter(clip.channels_of(node).iter().filter(is_morph));
    match own[..] {
        [] => return None,
        [only] if only.property == Property::MorphWeights => return Some(only.clone()),
        _ => (),
    }
    let mut times = Vec::from_iter(own.iter().flat_map(|channel| channel.times.iter().copied()));
    times.sort_by(f32::total_cmp);
    times.dedup();
    let values = times.iter().flat_map(|&time| {
        let mut weights = model.data.surface.morph_weights[targets.clone()].to_vec();
        own.iter()
            .for_each(|channel| channel.sample_morph_weights(time, &mut weights));
        weights
    });
    let are_steps = own
        .iter()
        .all(|channel| channel.interpolation == Interpolation::Step);
    Some(Channel {
        node,
        property: Property::MorphWeights,
        interpolation: if are_steps {
            Interpolation::Step
        } else {
            Interpolation::Linear
        },
        values: values.collect(),
        times: times.into(),
    })
}

/// glTF keys weights only on a node that has a mesh with as many targets. This gives it one of a single point.
fn add_stand_in(document: &mut Document, model: &Model, node: usize, targets: usize) -> Result<()> {
    let pointer = format!("/nodes/{node}");
    if document.object(&pointer)?.contains_key("mesh") {
        return Ok(());
    }
    let origin = floats(document, &[0.0; 9], "VEC3")?;
    let accessor = document.object(&format!("/accessors/{origin}"))?;
    accessor.extend(["min", "max"].map(|key| (key.into(), json!([0, 0, 0]))));
    let at_origin = json!({"POSITION": origin});
    let mut mesh =
        json!({"primitives": [{"attributes": at_origin, "targets": vec![&at_origin; targets]}]});
    if let Some(names) = model.data.rig.morph_names.get(&node) {
        mesh["extras"] = json!({"targetNames": names});
    }
    let mesh = document.append("meshes", mesh)?;
    document
        .object(&pointer)?
        .insert("mesh".into(), mesh.into());
    Ok(())
}
