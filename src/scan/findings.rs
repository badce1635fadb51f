//! What the scan of one scene found. Serialised, it is a line of `occlide scan --json`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::runs::{Run, Subject};
use super::takes::{Take, TakeClip, occurrence};
use crate::Method;
use crate::scene::{Extras, Scene};

/// What decides a scan's result besides the scene: each flag that is in force, with its value.
pub(super) type Flags = BTreeMap<String, Value>;

/// What the scan of one scene found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The scene's own.
    pub extras: Extras,
    /// The method that tested the frames.
    pub method: Method,
    /// How many frames were tested, over all takes.
    pub frames: u64,
    /// Where clips were scanned one by one: each of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<ScannedClip>,
    /// Where actors were tested against themselves, the largest first. Otherwise by take, actors and time.
    pub clashes: Vec<Clash>,
    /// Runs of frames in which a pair got no answer.
    pub untested: Vec<Clash>,
    /// Sentences for the user: about alternative props, and about how a baseline differs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    pub(super) settings: Flags,
}

impl Findings {
    /// The clashes that fail the scan: all of them, or those that are worse than a baseline's.
    pub fn failing(&self) -> impl Iterator<Item = &Clash> {
        (self.clashes.iter()).filter(|clash| clash.baseline != Some(Standing::Known))
    }

    /// One line of JSON, which a later scan can take as its [`Baseline`](super::Baseline).
    pub fn to_json(&self) -> String {
        // Nothing in it can fail to be serialised.
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// A clip that was scanned.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScannedClip {
    /// Its name.
    pub name: String,
    /// How many of its frames were tested.
    pub frames: u32,
}

/// An unbroken run of frames in which two actors collide, or two parts of one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clash {
    /// The name of the actor that comes first in the scene.
    pub a: String,
    /// The other's name: the same, within one actor.
    pub b: String,
    /// The take's clip, or else the one that `a` or `b` plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    /// Where the model has several clips of that name: which one, counting from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip_occurrence: Option<u32>,
    /// The run's first frame in its take.
    pub first_frame: u32,
    /// Its last frame.
    pub last_frame: u32,
    /// The first frame's time in seconds.
    pub start: f64,
    /// The last frame's time.
    pub end: f64,
    /// The bones of `a` and `b` that cross, with the longest crossing first. Within one actor, the two parts.
    pub bones: Vec<[String; 2]>,
    /// As `clip_occurrence`, for each of `bones`. It is empty if no other node has any of their names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bone_occurrences: Vec<[Option<u32>; 2]>,
    /// From `exact`: the length of the curve along which the surfaces cross, in the worst frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    /// From `exact`: the first frame in which that curve is longest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_frame: Option<u32>,
    /// The actor that lay inside the other, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contained: Option<String>,
    /// From a swept scan, if the surfaces cross in none of its frames: their first touch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between_frames: Option<Touch>,
    /// From `exact`: whether most of that curve lies on spring bones, which a VRM player would swing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spring_bones: bool,
    /// How it compares with a baseline, once one has judged it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Standing>,
    /// An index into [`Scan::takes`](super::Scan::takes).
    #[serde(skip)]
    pub take: usize,
    /// The indices of `a` and `b` in the scene.
    #[serde(skip)]
    pub actors: [usize; 2],
    /// The index of each of `bones` among its model's nodes.
    #[serde(skip)]
    pub nodes: Vec<[usize; 2]>,
}

/// When and where two actors touched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Touch {
    /// In seconds, as a clash's `start` is.
    pub time: f64,
    /// In world space.
    pub point: [f64; 3],
}

impl Clash {
    /// `staged` is the scene as the take played it.
    pub(super) fn new(
        staged: &Scene,
        (index, take): (usize, &Take),
        (subject, run): (Subject, Run),
        has_size: bool,
    ) -> Self {
        let actors = subject.actors.map(|actor| &staged.actors[actor]);
        let mut lengths: Vec<_> = run.bones.into_iter().collect();
        lengths.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let nodes: Vec<_> = lengths.into_iter().map(|(nodes, _)| nodes).collect();
        let names = |nodes: &[usize; 2]| {
            [0, 1].map(|side| actors[side].model.data.skeleton.names[nodes[side]].to_string())
        };
        let occurrences = |nodes: &[usize; 2]| {
            [0, 1].map(|side| occurrence(actors[side].model.node_names(), nodes[side]))
        };
        let mut bone_occurrences: Vec<_> = nodes.iter().map(occurrences).collect();
        if bone_occurrences.as_flattened().iter().all(Option::is_none) {
            bone_occurrences.clear();
        }
        let own_clip = |actor| TakeClip::new(staged, actor, staged.actors[actor].clip?);
        let clip = (take.clip.clone()).or_else(|| subject.actors.into_iter().find_map(own_clip));
        let touch = run
            .touch
            .filter(|_| run.size == 0.0 && run.contained.is_none());
        let to_microseconds = |frame: &u32| (take.seconds(*frame) * 1e6).round() / 1e6;
        Self {
            a: actors[0].name.clone(),
            b: actors[1].name.clone(),
            clip_occurrence: clip.as_ref().and_then(|clip| clip.occurrence),
            clip: clip.map(|clip| clip.name),
            first_frame: *run.frames.start(),
            last_frame: *run.frames.end(),
            start: to_microseconds(run.frames.start()),
            end: to_microseconds(run.frames.end()),
            bones: nodes.iter().map(names).collect(),
            bone_occurrences,
            size: has_size.then_some(run.size),
            worst_frame: has_size.then_some(run.worst_frame),
            contained: run.contained.map(|actor| staged.actors[actor].name.clone()),
            between_frames: touch.map(|(frames, point)| Touch {
                time: take.seconds_at(frames),
                point,
            }),
            spring_bones: run.size_on_springs > run.size / 2.0,
            baseline: None,
            take: index,
            actors: subject.actors,
            nodes,
        }
    }
}

/// How a clash compares with a baseline. The later here, the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// The baseline has it.
    Known,
    /// It is over a quarter larger than the baseline's.
    Grown,
    /// These parts did not clash in this clip.
    New,
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Known => "known",
            Self::Grown => "grown",
            Self::New => "new",
        })
    }
}
