//! One clip of an avatar as a VRM animation (`VRMC_vrm_animation` 1.0), on the avatar's own skeleton.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::clips::{Animation, of_nodes};
use super::document::Document;
use crate::ClipFile;
use crate::error::{Error, Result, require};
use crate::import::model_file::{is_fbx, read_bytes};
use crate::model::Model;
use crate::model::channel::{Channel, Property};

const EXTENSION: &str = "VRMC_vrm_animation";
/// The specification leaves these to `lookAt`.
const EYES: [&str; 2] = ["leftEye", "rightEye"];

/// `source` is the file that the clip came from. If that is a VRM animation, its expressions and its gaze are carried over.
pub(super) fn of_clip(model: &Model, clip: usize, source: Option<&Path>) -> Result<Document> {
    let clip = &model.clips()[model.find_clip(clip)?];
    let Some(humanoid) = &model.data.rig.humanoid else {
        return Err(Error::Invalid(format!(
            "{} is no VRM, so write its clips as .glb",
            model.name()
        )));
    };
    let bones = (humanoid.bones.iter()).filter(|(name, _)| !EYES.contains(&name.as_str()));
    let bones = BTreeMap::from_iter(bones.map(|(name, &node)| (node, name.as_str())));
    let (mut document, mut animation) = (of_nodes(model), Animation::default());
    // A VRM 0.x faces −Z, and an animation +Z. Half a turn about Y negates X and Z, of vectors and quaternions alike.
    let sign = |component: usize| {
        if humanoid.faces_back && [0, 2].contains(&component) {
            -1.0
        } else {
            1.0
        }
    };
    for node in document.json["nodes"].as_array_mut().into_iter().flatten() {
        for key in ["translation", "rotation"] {
            for (component, number) in node[key].as_array_mut().into_iter().flatten().enumerate() {
                *number = json!(number.as_f64().unwrap_or(0.0) * f64::from(sign(component)));
            }
        }
    }
    let mut extension = json!({"specVersion": "1.0"});
    for (&node, &name) in &bones {
        extension["humanoid"]["humanBones"][name] = json!({"node": node});
    }
    let has_face = match source {
        Some(path) if !is_fbx(path)? => {
            carry_face(path, &mut document, &mut animation, &mut extension)?
        }
        _ => false,
    };
    for channel in clip.fetch()?.iter() {
        match (channel.property, bones.get(&channel.node)) {
            (Property::Rotation, Some(_)) | (Property::Translation, Some(&"hips")) => {
                let signed = (channel.values.iter().enumerate())
                    .map(|(index, value)| value * sign(index % channel.width()));
                let channel = Channel {
                    values: signed.collect(),
                    ..channel.clone()
                };
                animation.add_transform(&mut document, &channel)?;
            }
            (Property::MorphWeight(_), _) if has_face => (),
            _ => {
                require!(
                    !channel.varies(),
                    "the clip {:?} animates {:?} in a way that a VRM animation cannot hold, so write it as .glb",
                    clip.name(),
                    model.data.skeleton.names[channel.node]
                );
            }
        }
    }
    animation.finish(&mut document, clip)?;
    document.json["extensionsUsed"] = json!([EXTENSION]);
    document.json["extensions"] = json!({EXTENSION: extension});
    Ok(document)
}

/// Copies the nodes that stand for expressions and for the gaze, with their keys. It says whether the file is a VRM animation.
fn carry_face(
    path: &Path,
    document: &mut Document,
    animation: &mut Animation,
    extension: &mut Value,
) -> Result<bool> {
    let source = Document::read(&read_bytes(path)?, path.parent())?.json;
    let Some(own) = source["extensions"].get(EXTENSION) else {
        return Ok(false);
    };
    let file = ClipFile::load(path)?;
    let mut uses = Vec::new();
    for key in ["expressions", "lookAt"] {
        if let Some(value) = own.get(key) {
            extension[key] = value.clone();
        }
    }
    for (key, value) in extension.as_object_mut().into_iter().flatten() {
        let members = |value| {
            Value::as_object_mut(value)
                .into_iter()
                .flat_map(|object| object.values_mut())
        };
        match key.as_str() {
            "lookAt" => uses.push(value),
            "expressions" => uses.extend(members(value).flat_map(members)),
            _ => (),
        }
    }
    for index in uses.into_iter().filter_map(|value| value.get_mut("node")) {
        let old = index.as_u64().and_then(|old| usize::try_from(old).ok());
        let Some((old, Value::Object(node))) = old.map(|old| (old, &source["nodes"][old])) else {
            continue;
        };
        let kept = node
            .iter()
            .filter(|(key, _)| ["name", "translation", "rotation"].contains(&key.as_str()));
        let new = document.append(
            "nodes",
            kept.map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )?;
        (document.json["scenes"][0]["nodes"]
            .as_array_mut()
            .into_iter())
        .for_each(|roots| roots.push(new.into()));
        *index = new.into();
        let channels = file
            .clips()
            .iter()
            .take(1)
            .flat_map(|clip| clip.channels_of(old));
        for channel in channels.filter(|channel| channel.property.is_transform()) {
            animation.add_transform(
                document,
                &Channel {
                    node: new,
                    ..channel.clone()
                },
            )?;
        }
    }
    Ok(true)
}
