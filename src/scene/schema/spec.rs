//! The scene file, key for key. `docs/scene.schema.json` describes the same keys to editors.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::error::{Error, Result, require};
use crate::{Camera, Method, Transform, Views, limits};

/// A `model` that starts with this names a model that the program carries, and not a file.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// What follows that prefix, if the path has it.
pub(in crate::scene) fn builtin_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(BUILTIN_PREFIX)
}

/// One scene, as its file holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene: an object with `actors`")]
#[non_exhaustive]
pub struct SceneFile {
    /// Where an editor finds the schema. Nothing else reads it.
    #[serde(rename = "$schema", skip_serializing_if = "is_default")]
    pub schema: Option<String>,
    /// Results name them in this order.
    pub actors: Vec<ActorSpec>,
    /// Rays, and casts of spheres and capsules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub probes: Vec<ProbeSpec>,
    /// How to test, unless a flag says otherwise.
    #[serde(skip_serializing_if = "is_default")]
    pub method: Option<Method>,
    /// Where [`Method::Basic`] looks from.
    #[serde(skip_serializing_if = "is_default")]
    pub views: Option<Views>,
    /// Pixels along a side of a view of the depth methods.
    #[serde(default, deserialize_with = "optional_whole_number")]
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: Option<u32>,
    /// The camera of [`Views::Camera`], and of the window.
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Option<Camera>,
    /// Anything; it is echoed in the result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extras: Extras,
}

/// One actor, as a scene file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an actor: an object with `model`")]
#[non_exhaustive]
pub struct ActorSpec {
    /// Unique in the scene. Without one, the model file's stem is used.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// A file, or `builtin:NAME`. In memory it can be opened as it is; in a file it is relative to that file.
    pub model: PathBuf,
    /// Files, folders and globs whose clips come after the model's own. They are relative as `model` is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub animations: Vec<PathBuf>,
    /// The file of a [`BoneMap`](crate::BoneMap) for those clips.
    #[serde(skip_serializing_if = "is_default")]
    pub bone_map: Option<PathBuf>,
    /// Without one, the actor has the pose that its file's nodes have.
    #[serde(skip_serializing_if = "is_default")]
    pub clip: Option<ClipSpec>,
    /// Seconds into the clip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: f64,
    /// Whether the time wraps by the clip's duration, instead of being held at its ends.
    #[serde(rename = "loop", default, skip_serializing_if = "is_default")]
    pub looped: bool,
    /// In world space, or in that of the node that it is attached to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]`.
    #[serde(default = "no_rotation", skip_serializing_if = "is_no_rotation")]
    pub rotation: [f32; 4],
    /// It may be negative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Scale,
    /// Glob patterns of mesh nodes to leave out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide: Vec<String>,
    /// Whether nothing counts as inside this actor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub surface_only: bool,
    /// The layers that it is in. Without the key, that is `default`.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: Option<Vec<String>>,
    /// The layers that it is tested against. Without the key, that is all.
    #[serde(skip_serializing_if = "is_default")]
    pub mask: Option<Vec<String>>,
    /// The names of the actors that it is never tested against.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore: Vec<String>,
    /// The node of another actor that it follows.
    #[serde(skip_serializing_if = "is_default")]
    pub attach: Option<Attachment>,
    /// Where it is at the end of a motion.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<UntilSpec>,
    /// Whether it stands for a model file that was given in place of a scene.
    #[serde(skip)]
    pub(in crate::scene) is_model_file: bool,
}

/// A node of an actor, for another actor to follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `to` and `node`")]
#[non_exhaustive]
pub struct Attachment {
    /// The carrier's name.
    pub to: String,
    /// The name of a node of its model.
    pub node: String,
}

impl Attachment {
    /// To this actor's node of this name.
    pub fn new(to: impl Into<String>, node: impl Into<String>) -> Self {
        Self {
            to: to.into(),
            node: node.into(),
        }
    }
}

/// The end of an actor's motion, as a scene file holds it. What it leaves out stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with any of `time`, `position` and `rotation`"
)]
#[non_exhaustive]
pub struct UntilSpec {
    /// Seconds into the clip.
    #[serde(skip_serializing_if = "is_default")]
    pub time: Option<f64>,
    /// As the actor's own.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<[f64; 3]>,
    /// As the actor's own.
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: Option<[f32; 4]>,
}

/// One probe, as a scene file holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a probe: an object with `from` and `to`"
)]
#[non_exhaustive]
pub struct ProbeSpec {
    /// Where its centre starts.
    pub from: [f64; 3],
    /// Where its centre ends.
    pub to: [f64; 3],
    /// 0 for a ray.
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: f32,
    /// From a capsule's centre to the centre of either cap. It is zero for a sphere.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half_axis: [f32; 3],
    /// Whether it lists every actor on its way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub through: bool,
    /// The layers that it can touch. Without the key, that is all.
    #[serde(skip_serializing_if = "is_default")]
    pub mask: Option<Vec<String>>,
    /// The names of the actors that it spares.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore: Vec<String>,
}

/// A clip, by index or by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a clip's name, or its index from 0")]
#[non_exhaustive]
pub enum ClipSpec {
    /// Its index, from 0.
    Index(#[serde(deserialize_with = "index")] usize),
    /// Its name.
    Name(String),
}

/// One factor, or one for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected one number, or a list of three")]
#[non_exhaustive]
pub enum Scale {
    /// The same along every axis.
    Uniform(f32),
    /// Along X, Y and Z.
    PerAxis([f32; 3]),
}

impl Default for Scale {
    fn default() -> Self {
        Self::Uniform(1.0)
    }
}

impl From<Scale> for [f32; 3] {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::Uniform(factor) => [factor; 3],
            Scale::PerAxis(factors) => factors,
        }
    }
}

/// Any JSON, kept as it was written but for its white space. The default is `{}`.
///
/// It is never parsed, so that a number keeps digits that f64 would lose.
#[derive(Clone, Debug)]
pub struct Extras(Option<Box<RawValue>>);

impl Extras {
    /// Its JSON text.
    pub fn json(&self) -> &str {
        self.0.as_deref().map_or("{}", RawValue::get)
    }
}

impl Default for Extras {
    fn default() -> Self {
        Self(RawValue::from_string("{}".into()).ok())
    }
}

impl PartialEq for Extras {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}

impl Serialize for Extras {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Extras {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Box::<RawValue>::deserialize(deserializer)?;
        let (mut is_in_string, mut is_escaped) = (false, false);
        let compact = written.get().chars().filter(|&character| {
            is_in_string ^= character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_in_string || !character.is_ascii_whitespace()
        });
        let one_line = RawValue::from_string(compact.collect());
        Ok(Self(Some(one_line.map_err(serde::de::Error::custom)?)))
    }
}

impl ActorSpec {
    /// An actor of this model, with every other key at its default.
    pub fn new(model: impl Into<PathBuf>) -> Self {
        Self {
            name: None,
            model: model.into(),
            animations: Vec::new(),
            bone_map: None,
            clip: None,
            time: 0.0,
            looped: false,
            position: [0.0; 3],
            rotation: no_rotation(),
            scale: Scale::default(),
            hide: Vec::new(),
            surface_only: false,
            layers: None,
            mask: None,
            ignore: Vec::new(),
            attach: None,
            until: None,
            is_model_file: false,
        }
    }

    /// Its position, rotation and scale.
    pub fn transform(&self) -> Transform {
        Transform {
            position: self.position,
            rotation: self.rotation,
            scale: self.scale.into(),
        }
    }

    /// A model file plays its first clip, and may not have had one.
    pub(in crate::scene) fn add_animation(&mut self, path: &Path) {
        self.animations.push(path.into());
        if self.is_model_file {
            (self.clip, self.looped) = (Some(ClipSpec::Index(0)), true);
        }
    }

    /// Those of its paths that name files, and not something built in.
    pub(in crate::scene) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let paths = [&mut self.model]
            .into_iter()
            .chain(&mut self.animations)
            .chain(&mut self.bone_map);
        paths.filter(|path| builtin_name(path).is_none() && **path != PathBuf::new())
    }

    fn check(&self) -> Result<()> {
        require!(self.model != PathBuf::new(), "model: the path is empty");
        require!(
            !self.animations.contains(&PathBuf::new()),
            "animations: a path is empty"
        );
        require!(
            self.bone_map != Some(PathBuf::new()),
            "bone_map: the path is empty"
        );
        require!(self.name.as_deref() != Some(""), "name: it is empty");
        check_range("time", [self.time])?;
        check_range("position", self.position)?;
        check_rotation("rotation", self.rotation)?;
        check_range("scale", <[f32; 3]>::from(self.scale).map(f64::from))?;
        let until = self.until.unwrap_or_default();
        check_range("until.time", [until.time.unwrap_or_default()])?;
        check_range("until.position", until.position.unwrap_or_default())?;
        check_rotation("until.rotation", until.rotation.unwrap_or(self.rotation))
    }
}

impl ProbeSpec {
    fn check(&self) -> Result<()> {
        check_range("from", self.from)?;
        check_range("to", self.to)?;
        check_range("half_axis", self.half_axis.map(f64::from))?;
        check_range("radius", [self.radius.into()])?;
        require!(self.radius >= 0.0, "radius: {} is negative", self.radius);
        Ok(())
    }
}

impl SceneFile {
    /// Checks what the types cannot: counts, and the range of each number.
    pub(in crate::scene) fn check(&self) -> Result<()> {
        limits::check("actors", self.actors.len(), limits::ACTORS)?;
        limits::check("probes", self.probes.len(), limits::PROBES)?;
        for (index, actor) in self.actors.iter().enumerate() {
            (actor.check()).map_err(|cause| Error::Invalid(format!("actors[{index}].{cause}")))?;
        }
        for (index, probe) in self.probes.iter().enumerate() {
            (probe.check()).map_err(|cause| Error::Invalid(format!("probes[{index}].{cause}")))?;
        }
        if let Some(resolution) = self.resolution {
            require!(
                (1..=limits::RESOLUTION).contains(&resolution),
                "resolution: {resolution} is not between 1 and {}",
                limits::RESOLUTION
            );
        }
        self.camera.as_ref().map_or(Ok(()), Camera::check)
    }
}

fn check_range<const N: usize>(key: &str, numbers: [f64; N]) -> Result<()> {
    require!(
        numbers.iter().all(|&number| (number as f32).is_finite()),
        "{key}: a number is beyond the range of f32, {:e}",
        f32::MAX
    );
    Ok(())
}

fn check_rotation(key: &str, rotation: [f32; 4]) -> Result<()> {
    require!(
        rotation != [0.0; 4],
        "{key}: a quaternion cannot be zero; no rotation is [0, 0, 0, 1]"
    );
    check_range(key, rotation.map(f64::from))
}

/// To JSON and its schemas, `8.0` is an integer, and some languages can write no other kind.
fn whole_number<E: serde::de::Error>(number: f64) -> Result<u32, E> {
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| {
        E::custom(format!(
            "{number:?} is not a whole number from 0 to {}",
            u32::MAX
        ))
    })
}

fn optional_whole_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    Option::deserialize(from)?.map(whole_number).transpose()
}

fn index<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    whole_number(f64::deserialize(from)?).map(|whole| whole as usize)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn no_rotation() -> [f32; 4] {
    Transform::default().rotation
}

fn is_no_rotation(rotation: &[f32; 4]) -> bool {
    *rotation == no_rotation()
}
