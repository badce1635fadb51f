//! Animation clips.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::channel::{Channel, of_node};
use super::frames::Frames;
use super::packed_clip::PackedClip;
use crate::error::Result;

/// An animation of a model's nodes, their visibility and their morph weights.
#[derive(Clone)]
pub struct Clip {
    name: Arc<str>,
    start: f32,
    duration: f32,
    pub(crate) frames: Option<Frames>,
    /// Sorted by node. A clip that is read on demand has none until it is first played.
    channels: OnceLock<Result<Arc<[Channel]>>>,
    /// The same keys, from when it is first played.
    packed: OnceLock<Arc<PackedClip>>,
    /// With the file that it reads.
    reader: Option<(ClipReader, Arc<Path>)>,
}

/// Reads a clip again from its file. A library of clips need not fit into memory.
pub(crate) type ClipReader = Arc<dyn Fn() -> Result<Clip> + Send + Sync + RefUnwindSafe>;

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Clip"))
            .field("name", &self.name)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}

impl Clip {
    /// Checks the channels' keys. A key time may repeat, but not go back.
    pub(crate) fn new(name: String, mut channels: Vec<Channel>) -> Result<Self> {
        for channel in &channels {
            channel.check(&name)?;
        }
        channels.sort_by_key(|channel| channel.node);
        let last_times = channels.iter().filter_map(|channel| channel.times.last());
        let duration = last_times.copied().fold(0.0, f32::max);
        let first_times = channels.iter().filter_map(|channel| channel.times.first());
        Ok(Self {
            name: name.into(),
            start: first_times.copied().reduce(f32::min).unwrap_or(0.0),
            duration,
            frames: None,
            channels: Ok(channels.into()).into(),
            packed: OnceLock::new(),
            reader: None,
        })
    }

    /// A clip that has this one's length and frames, with another name and other channels.
    #[cfg(feature = "gltf")]
    pub(crate) fn remade(&self, name: &str, channels: Vec<Channel>) -> Result<Self> {
        Ok(Self {
            start: self.start,
            duration: self.duration,
            frames: self.frames,
            ..Self::new(name.into(), channels)?
        })
    }

    /// This clip without its keys. Each copy that is played has `reader` read them, and keeps them.
    #[cfg(feature = "scene")]
    pub(crate) fn on_demand(&self, file: Arc<Path>, reader: ClipReader) -> Self {
        Self {
            channels: OnceLock::new(),
            packed: OnceLock::new(),
            reader: Some((reader, file)),
            ..self.clone()
        }
    }

    #[cfg(feature = "scene")]
    pub(crate) fn is_on_demand(&self) -> bool {
        self.reader.is_some()
    }

    /// The file that a scene has added it from.
    #[cfg(feature = "scan")]
    pub(crate) fn file(&self) -> Option<&Path> {
        self.reader.as_ref().map(|(_, file)| &**file)
    }

    /// Its channels. This fails only if they are read on demand, and the file has changed.
    pub(crate) fn fetch(&self) -> Result<&Arc<[Channel]>> {
        let read = || match &self.reader {
            Some((reader, _)) => reader()?.fetch().cloned(),
            None => Ok(Arc::default()),
        };
        self.channels
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The clip's name, or `clip N` if its file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its first key, in seconds. It may be negative.
    pub fn start(&self) -> f64 {
        self.start.into()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration.into()
    }

    /// The frames in a second that it was made with. An FBX file states them. glTF does not, so
    /// there it is `None` unless the keys were plainly baked at a usual rate.
    pub fn frame_rate(&self) -> Option<f64> {
        self.frames.map(|frames| frames.rate)
    }

    /// The frame that its authoring tool shows for a time of the clip, if it has a
    /// [`frame_rate`](Self::frame_rate). It is not rounded. An FBX take may start at any frame.
    pub fn source_frame(&self, seconds: f64) -> Option<f64> {
        (self.frames).map(|frames| frames.at_zero + seconds * frames.rate)
    }

    pub(crate) fn channels(&self) -> &[Channel] {
        self.fetch().map_or(&[], |channels| channels)
    }

    pub(super) fn packed(&self) -> &PackedClip {
        (self.packed).get_or_init(|| PackedClip::new(self.channels()).into())
    }

    /// The channels, in one run for each node that has any.
    pub(crate) fn channels_by_node(&self) -> impl Iterator<Item = (usize, &[Channel])> {
        let runs = self.channels().chunk_by(|one, next| one.node == next.node);
        runs.map(|run| (run[0].node, run))
    }

    /// Whether it has keys for a node's transform.
    pub(crate) fn moves(&self, node: usize) -> bool {
        (self.channels_of(node).iter()).any(|channel| channel.property.is_transform())
    }

    pub(crate) fn channels_of(&self, node: usize) -> &[Channel] {
        of_node(self.channels(), node)
    }
}
