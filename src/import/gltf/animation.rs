//! Animations: the channels that move or hide nodes, or set morph weights.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json;
use serde::Deserialize;

use super::accessor::known;
use super::file::File;
use super::node::MeshUse;
use crate::error::Result;
use crate::import::frame_rate::baked_rate;
use crate::import::message::{Within, invalid, quoted};
use crate::model::builder::ModelBuilder;
use crate::model::channel::{Channel, Interpolation, Property};
use crate::model::clip::Clip;
use crate::model::frames::Frames;

/// The crate's types for these three refuse a channel without a node, which glTF allows.
#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    #[serde(default)]
    channels: Vec<ChannelJson>,
    #[serde(default)]
    samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
struct ChannelJson {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
    #[serde(default)]
    extensions: serde_json::Value,
}

/// What a channel drives.
enum Driven {
    Node(usize, Property),
    /// The default weights of a mesh, for each node that has none of its own.
    Mesh(usize, Property),
}

impl Target {
    /// `None` stands for something like a colour.
    fn resolve(&self) -> Result<Option<Driven>> {
        if let Some(pointer) = self.extensions["KHR_animation_pointer"]["pointer"].as_str() {
            return Ok(follow_pointer(pointer));
        }
        let Some(node) = self.node else {
            return Ok(None);
        };
        let path = quoted(&self.path);
        let property = property(&self.path)
            .ok_or_else(|| invalid(format_args!("its path {path} is not one of glTF's")))?;
        Ok(Some(Driven::Node(node, property)))
    }
}

fn follow_pointer(pointer: &str) -> Option<Driven> {
    let (list, rest) = pointer.strip_prefix('/')?.split_once('/')?;
    let (index, path) = rest.split_once('/')?;
    let (index, property) = (index.parse().ok()?, property(path)?);
    match (list, property) {
        ("nodes", _) => Some(Driven::Node(index, property)),
        ("meshes", Property::MorphWeights | Property::MorphWeight(_)) => {
            Some(Driven::Mesh(index, property))
        }
        _ => None,
    }
}

fn property(path: &str) -> Option<Property> {
    Some(match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        "extensions/KHR_node_visibility/visible" => Property::Visibility,
        _ => Property::MorphWeight(path.strip_prefix("weights/")?.parse().ok()?),
    })
}

pub(super) fn read_all(
    file: File,
    mesh_uses: &[MeshUse],
    builder: &mut ModelBuilder,
) -> Result<()> {
    let mut reader = AnimationReader {
        file,
        keys: BTreeMap::new(),
        nodes_of_mesh: BTreeMap::new(),
    };
    for mesh_use in mesh_uses.iter().filter(|one| one.morph_weights.is_none()) {
        reader
            .nodes_of_mesh
            .entry(mesh_use.mesh)
            .or_default()
            .push(mesh_use.node);
    }
    let list = &file.document.animations;
    for index in 0..list.len() {
        let clip = list.read(index, |animation| reader.clip(index, animation))?;
        builder.clips.push(clip);
    }
    Ok(())
}

/// A mended clip has keys between its frames, so it states those in its `extras`.
pub(crate) const FRAMES_KEY: &str = "occlide_frames";

fn stated_frames(extras: &serde_json::Value) -> Option<Frames> {
    let [rate, at_zero] = ["rate", "at_zero"].map(|key| extras[FRAMES_KEY][key].as_f64());
    Some(Frames {
        rate: rate.filter(|&rate| rate > 0.0)?,
        at_zero: at_zero?,
    })
}

/// glTF states no frames, but exporters put frame N at N over the rate.
fn frames_of(channels: &[Channel]) -> Option<Frames> {
    let mut lists = Vec::from_iter(channels.iter().map(|channel| &*channel.times));
    // Most channels share their times.
    lists.dedup_by_key(|times| times.as_ptr());
    baked_rate(&lists).map(|rate| Frames { rate, at_zero: 0.0 })
}

struct AnimationReader<'a> {
    file: File<'a>,
    /// By accessor, since channels share their times.
    keys: BTreeMap<usize, Arc<[f32]>>,
    /// The nodes that take their morph weights from each mesh.
    nodes_of_mesh: BTreeMap<usize, Vec<usize>>,
}

impl AnimationReader<'_> {
    fn clip(&mut self, index: usize, animation: Animation) -> Result<Clip> {
        let mut channels = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            let channel = self.channels(channel, &animation.samplers);
            channels.extend(channel.within(format_args!("channel {index}"))?);
        }
        let name = animation.name.filter(|name| !name.is_empty());
        let mut clip = Clip::new(name.unwrap_or_else(|| format!("clip {index}")), channels)?;
        let stated = stated_frames(&self.file.document.animations.extras(index));
        clip.frames = stated.or_else(|| frames_of(clip.channels()));
        Ok(clip)
    }

    fn channels(
        &mut self,
        channel: &ChannelJson,
        samplers: &[json::animation::Sampler],
    ) -> Result<Vec<Channel>> {
        let (nodes, property) = match channel.target.resolve()? {
            Some(Driven::Node(node, property)) => (vec![node], property),
            Some(Driven::Mesh(mesh, property)) => {
                let nodes = self.nodes_of_mesh.get(&mesh).cloned().unwrap_or_default();
                self.file.quota.spend(nodes.len(), size_of::<Channel>())?;
                (nodes, property)
            }
            None => {
                let warning = "left out animation channels that drive no node's transform, weights or visibility";
                self.file.warnings.add(warning);
                return Ok(Vec::new());
            }
        };
        let sampler = (samplers.get(channel.sampler))
            .ok_or_else(|| invalid(format_args!("sampler {} does not exist", channel.sampler)))?;
        let interpolation = match known(sampler.interpolation, "interpolation")? {
            json::animation::Interpolation::Step => Interpolation::Step,
            json::animation::Interpolation::Linear => Interpolation::Linear,
            json::animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let of_node = |node| {
            Ok(Channel {
                node,
                property,
                interpolation,
                times: self.keys(sampler.input).within("key times")?,
                values: self.keys(sampler.output).within("key values")?,
            })
        };
        nodes.into_iter().map(of_node).collect()
    }

    fn keys(&mut self, index: json::Index<json::Accessor>) -> Result<Arc<[f32]>> {
        let accessor = self.file.accessors.get(index)?;
        let (count, width) = (accessor.count, accessor.format.width);
        if let Some(known) = self.keys.get(&index.value()) {
            // They take no more memory, but each channel's keys are checked.
            self.file.quota.spend(count, width)?;
            return Ok(known.clone());
        }
        accessor.check_backed()?;
        self.file.quota.spend(count, width * size_of::<f32>())?;
        let keys: Arc<[f32]> = accessor.numbers().collect();
        self.keys.insert(index.value(), keys.clone());
        Ok(keys)
    }
}
