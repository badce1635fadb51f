//! What a scan is asked for, and what can be refused before the first frame.

pub(crate) mod defaults;
pub(super) mod flags;
pub(super) mod game_camera;
pub(super) mod job;
pub(super) mod project;

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use self::game_camera::Viewer;
use crate::error::{Error, Result, require};
use crate::model::Model;
use crate::scene::actor::SLACK_SECONDS;
use crate::scene::pattern::require_matches;
use crate::scene::{Pattern, Scene, SceneActor};

/// Before a glob, it has it pick materials, and no meshes or bones.
pub(crate) const MATERIAL_PREFIX: &str = "material:";

/// In one take: over nine hours at 30 frames a second.
const MOST_FRAMES: u32 = 1_000_000;

/// What to scan, and what to leave out. Messages call each field by its flag of `occlide scan`.
///
/// A pattern for meshes or bones picks materials if it starts with `material:`, or if it matches
/// no mesh or bone.
///
/// Serialised, it has the keys of a scan in a project file.
// Project files, Python and the `settings` of a scan's JSON all go through these derives, so an option
// needs only its field, its default and its flag.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The first frame's time in seconds, added to each actor's own.
    pub from: f64,
    /// The last frame's time. The default is the longest clip's duration.
    pub to: Option<f64>,
    /// Frames for each second of animation. The default is 30.
    pub fps: f64,
    /// Scan every clip of the models, one after another, in place of those that the scene plays.
    /// A lone model file does so unless `clips` names some.
    pub all_clips: bool,
    /// The same, for the clips whose names match.
    pub clips: Vec<Pattern>,
    /// Also test the parts of each actor against each other, and against what it carries: `--self`.
    /// A lone actor that has nothing else to be tested against always is.
    #[serde(rename = "self")]
    pub within_actors: bool,
    /// Two actors also collide in a frame if they have touched since the frame before.
    pub swept: bool,
    /// If there are any: test only these meshes or bones against those.
    pub between: Vec<[Pattern; 2]>,
    /// Neighbouring parts may cross where they lie this near at rest. `None` is
    /// [`Distance::CREASE`], but excuses nothing between two meshes that `between` names.
    pub near: Option<Distance>,
    /// Leave out the clashes that are smaller, in scene units.
    pub min_size: Option<f64>,
    /// Leave out the clashes that are less severe, from 0 to 100.
    pub min_severity: Option<f64>,
    /// Leave out every clash of these meshes or bones.
    pub ignore: Vec<Pattern>,
    /// Leave out the clashes of these meshes or bones with those.
    pub ignore_pairs: Vec<[Pattern; 2]>,
    /// Whatever sinks below this height is a clash.
    pub floor: Option<f64>,
    /// Judge what can be seen from here, and not from all around.
    pub camera: Option<Viewer>,
    /// Whether clashes get their depth, visibility, severity and event, as they do by default.
    #[serde(rename = "rank")]
    pub ranks: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            from: 0.0,
            to: None,
            fps: 30.0,
            all_clips: false,
            clips: Vec::new(),
            within_actors: false,
            swept: false,
            between: Vec::new(),
            near: None,
            min_size: None,
            min_severity: None,
            ignore: Vec::new(),
            ignore_pairs: Vec::new(),
            floor: None,
            camera: None,
            ranks: true,
        }
    }
}

impl Options {
    /// The flag of an option that needs to know which triangles cross, which only `exact` finds.
    pub fn needs_exact(&self) -> Option<&'static str> {
        let flags = [
            ("--self", self.within_actors),
            ("--swept", self.swept),
            ("--between", !self.between.is_empty()),
            ("--ignore", !self.ignore.is_empty()),
            ("--ignore-pair", !self.ignore_pairs.is_empty()),
            ("--min-size", self.min_size.is_some()),
            ("--min-severity", self.min_severity.is_some()),
            ("--floor", self.floor.is_some()),
            ("--camera", self.camera.is_some()),
        ];
        (flags.into_iter()).find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Refuses a pattern that matches nothing in any of the scenes: a slip there would pass for a
    /// clean scan.
    pub fn check_patterns<'a>(&self, scenes: impl IntoIterator<Item = &'a Scene>) -> Result<()> {
        let mut seen = HashSet::new();
        let actors: Vec<_> = (scenes.into_iter().flat_map(|scene| &scene.actors))
            .filter(|actor| seen.insert((actor.model.identity(), &actor.hidden)))
            .collect();
        let clips = actors.iter().flat_map(|actor| actor.model.clips());
        let clips: Vec<_> = clips.map(|clip| clip.name()).collect();
        let [shown, all] = [false, true].map(|with_hidden| {
            Vec::from_iter((actors.iter()).flat_map(|actor| part_names(actor, with_hidden)))
        });
        require_matches("--clips", &self.clips, "clip", &clips)?;
        let materials = actors.iter().flat_map(|actor| material_names(&actor.model));
        let materials = Vec::from_iter(materials);
        let prefixed = (materials.iter()).map(|name| format!("{MATERIAL_PREFIX}{name}"));
        let prefixed = Vec::from_iter(prefixed);
        let prefixed = Vec::from_iter(prefixed.iter().map(String::as_str));
        let [between, pairs] = [&self.between, &self.ignore_pairs].map(|list| list.as_flattened());
        for (flag, globs, kind, names) in [
            ("--between", between, "shown mesh or bone", &shown),
            ("--ignore", &self.ignore, "mesh or bone", &all),
            ("--ignore-pair", pairs, "mesh or bone", &all),
        ] {
            for glob in globs {
                let matches = |names: &[&str]| names.iter().any(|name| glob.matches(name));
                let resembles = |names: &[&str]| glob.suggestion(names.iter().copied()).is_some();
                let glob_alone = std::slice::from_ref(glob);
                if glob.as_str().starts_with(MATERIAL_PREFIX) && !matches(names) {
                    require_matches(flag, glob_alone, "material", &prefixed)?;
                } else if resembles(&materials) && !matches(&all) && !resembles(&all) {
                    require_matches(flag, glob_alone, "material", &materials)?;
                } else if matches(&all) || !matches(&materials) {
                    require_matches(flag, glob_alone, kind, names)?;
                }
            }
        }
        Ok(())
    }

    /// Refuses numbers that no scene could make sense of.
    pub fn check_numbers(&self) -> Result<()> {
        let Self { from, fps, .. } = *self;
        let to = self.to.unwrap_or(from);
        require!(
            from.is_finite() && to.is_finite(),
            "--from and --to must be finite"
        );
        require!(from <= to, "--from {from} is after --to {to}");
        require!(
            fps > 0.0 && fps.is_finite(),
            "--fps {fps}: it must be finite and above zero"
        );
        frame_count(from, to, fps)?;
        require!(
            self.floor.is_none_or(|height| (height as f32).is_finite()),
            "--floor must be finite"
        );
        if let Some(least) = self.min_severity {
            require!(
                (0.0..=100.0).contains(&least),
                "--min-severity {least}: it must be from 0 to 100"
            );
            require!(self.ranks, "--min-severity cannot be used with --no-rank");
        }
        let near = (self.near)
            .map(|(Distance::SceneUnits(number) | Distance::ShareOfHeight(number))| number);
        for (flag, length) in [("--near", near), ("--min-size", self.min_size)] {
            (length.map(check_length).transpose())
                .map_err(|cause| Error::Invalid(format!("{flag}: {cause}")))?;
        }
        Ok(())
    }

    /// Whether one actor inside another is a clash. It has no crossing by which `between` could pick it.
    pub fn counts_containment(&self) -> bool {
        self.between.is_empty()
    }

    /// Whether even a single actor can clash: with itself, or with the floor.
    pub fn tests_lone_actor(&self) -> bool {
        self.tests_riders() || self.floor.is_some()
    }

    /// Whether an attached actor is tested against its carrier.
    pub(crate) fn tests_riders(&self) -> bool {
        self.within_actors || !self.between.is_empty()
    }

    /// Whether `between` has a pair of patterns that the scene has names for. They may be meant for another.
    pub(crate) fn is_meant_for(&self, scene: &Scene) -> bool {
        let fits = |pair: &[Pattern; 2]| {
            let between = vec![pair.clone()];
            (Self {
                between,
                ..Self::default()
            })
            .check_patterns([scene])
            .is_ok()
        };
        self.between.is_empty() || self.between.iter().any(fits)
    }

    /// With one actor, `between` can mean nothing else.
    pub(crate) fn tests_within_actors(&self, scene: &Scene) -> bool {
        self.within_actors || (scene.actors.len() == 1 && !self.between.is_empty())
    }
}

fn material_names(model: &Model) -> impl Iterator<Item = &str> {
    let names = model.data.appearance.material_names.iter();
    names.map(String::as_str).filter(|name| !name.is_empty())
}

/// The names of an actor's bones and meshes.
pub(crate) fn part_names(actor: &SceneActor, with_hidden: bool) -> Vec<&str> {
    let surface = &actor.model.data.surface;
    let mut is_named = vec![false; actor.model.node_names().len()];
    (surface.joints.iter()).for_each(|joint| is_named[joint.node] = true);
    for (mesh, &hidden) in surface.meshes.iter().zip(&actor.hidden) {
        is_named[mesh.node] = with_hidden || !hidden;
    }
    let names = actor.model.node_names().zip(is_named);
    (names.filter_map(|(name, is_named)| is_named.then_some(name))).collect()
}

/// A distance on a character. As text it is a number, or a percentage such as `10%`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Distance {
    /// A length.
    SceneUnits(f64),
    /// A share of the character's height at rest.
    ShareOfHeight(f64),
}

impl Distance {
    /// How near at rest the triangles of a crease lie, unless the options say otherwise.
    pub const CREASE: Self = Self::ShareOfHeight(0.15);

    pub(crate) fn is_zero(self) -> bool {
        matches!(self, Self::SceneUnits(0.0) | Self::ShareOfHeight(0.0))
    }
}

impl FromStr for Distance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let length = |text: &str| check_length(text.parse().unwrap_or(f64::NAN));
        match text.strip_suffix('%') {
            Some(percent) => Ok(Self::ShareOfHeight(length(percent)? / 100.0)),
            None => length(text).map(Self::SceneUnits),
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SceneUnits(length) => write!(formatter, "{length}"),
            Self::ShareOfHeight(share) => write!(formatter, "{}%", (share * 100.0) as f32),
        }
    }
}

/// These are written as their flags' values are: a string, or a number.
macro_rules! serde_as_text {
    ($($type:ty: $text:expr),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$text(self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match Value::deserialize(deserializer)? {
                    Value::String(text) => text.parse().map_err(de::Error::custom),
                    Value::Number(number) => number.to_string().parse().map_err(de::Error::custom),
                    other => Err(de::Error::custom(format!("{other} is not a string"))),
                }
            }
        }
    )+};
}
serde_as_text!(Pattern: Pattern::as_str, Distance: Distance::to_string, Viewer: Viewer::to_string);

fn check_length(length: f64) -> Result<f64> {
    require!(
        (length as f32).is_finite(),
        "it must be a finite number, such as 1.5"
    );
    require!(length >= 0.0, "it cannot be negative");
    Ok(length)
}

/// How many frames lie from `from` up to and including `to`.
pub(crate) fn frame_count(from: f64, to: f64, fps: f64) -> Result<u32> {
    let frames = (((to - from + SLACK_SECONDS) * fps).floor() + 1.0).max(0.0);
    require!(
        frames <= f64::from(MOST_FRAMES),
        "too many frames: {from} to {to} s at --fps {fps} makes {frames}, and the limit is {MOST_FRAMES}"
    );
    Ok(frames as u32)
}
