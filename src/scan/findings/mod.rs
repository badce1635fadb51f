//! What the scan of one scene found. Serialised, it is a line of `occlide scan --json`.

pub(super) mod added_clips;
mod kind;
pub(crate) mod rows;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use self::added_clips::AddedClips;
pub use self::kind::Kind;
use super::baseline::sources::Sources;
use super::filter::floor::FLOOR;
use super::filter::subject::Subject;
use super::options::flags::{Flags, spell, texts};
use super::track::runs::Run;
use super::track::takes::{Take, TakeClip, occurrence};
use crate::Method;
use crate::model::ModelData;
use crate::scene::{Extras, Scene};
use crate::sight::faces::MeshMaterial;

/// What the scan of one scene found.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// The scene's own.
    #[serde(default)]
    pub extras: Extras,
    /// The method that tested the frames.
    pub method: Method,
    /// How many frames were tested, over all takes.
    pub frames: u64,
    /// Where clips were scanned one by one: each of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<ScannedClip>,
    /// Where actors were tested against themselves, the largest first. Otherwise by take, actors and time.
    pub clashes: Vec<Clash>,
    /// Runs of frames in which a pair got no answer.
    pub untested: Vec<Clash>,
    /// Sentences for the user: about alternative props, and about how a baseline differs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// What a [`Job`](super::Job) added to the actors. No baseline compares it.
    #[serde(default, skip_serializing_if = "AddedClips::is_empty")]
    pub added_clips: AddedClips,
    #[serde(default)]
    pub(crate) settings: Flags,
    #[serde(skip)]
    pub(crate) sources: Sources,
}

impl Findings {
    /// The clashes that fail the scan: all of them, or those that are worse than a baseline's.
    pub fn failing(&self) -> impl Iterator<Item = &Clash> {
        (self.clashes.iter()).filter(|clash| clash.baseline != Some(Standing::Known))
    }

    /// The flags that were in force, for people to read: `--fps 30`, `--self` and so on.
    pub fn settings(&self) -> Vec<String> {
        (self.settings.iter().map(|(flag, value)| spell(flag, value))).collect()
    }

    /// The names of the meshes that were left out.
    pub fn hidden_meshes(&self) -> Vec<&str> {
        texts(&self.settings, "hide")
    }

    pub(crate) fn number(&self, flag: &str) -> Option<f64> {
        self.settings.get(flag)?.as_f64()
    }

    /// One line of JSON, which a later scan can take as its [`Baseline`](super::Baseline).
    pub fn to_json(&self) -> String {
        // Nothing in it can fail to be serialised.
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// A clip that was scanned.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScannedClip {
    /// Its name.
    pub name: String,
    /// How many of its frames were tested.
    pub frames: u32,
    /// Whether it started again for the frames past its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) wraps: bool,
}

/// An unbroken run of frames in which two actors collide, or two parts of one, or a part is below the floor.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clash {
    /// The name of the actor that comes first in the scene.
    pub a: String,
    /// The other's name: the same within one actor, and `floor` for the floor.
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bone_occurrences: Vec<[Option<u32>; 2]>,
    /// From `exact`: the greatest length of the curve along which the surfaces cross.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    /// From `exact`: the first frame in which that curve is longest, unless another is clearly more severe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_frame: Option<u32>,
    /// The same frames as the clip's own file counts them, if that has a frame rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_frames: Option<SourceFrames>,
    /// From `exact`: the meshes that cross, in the form of `bones`.
    #[serde(default)]
    pub meshes: Vec<[String; 2]>,
    /// The same for materials, if any of them has a name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<[String; 2]>,
    /// Once ranked: what it is to a viewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// Once ranked: where it is in the worst frame, in world space.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<[f64; 3]>,
    /// Once ranked: how far one side has gone into the other in the worst frame, in scene units.
    /// It is `None` where no buried point was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// Once ranked: the area that a viewer sees to be wrong in that frame, on average, in scene units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    /// Once ranked: how much of the fault can be seen in that frame, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<f64>,
    /// Once ranked: how much it matters to a viewer, from 0 to 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<f64>,
    /// Once ranked: a number that the clashes of one [`Row`](super::Row) share. The first row's is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<u32>,
    /// Whether its parts cross in the rest pose, and no worse here. Its severity is then 0.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_rest: bool,
    /// Once ranked: whether it is a fold, or a sole that barely sinks. Lists fold those away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub minor: bool,
    /// If `b` is the floor: its height. Both of `actors` and of `nodes` are then those of `a`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// The actor that lay inside the other, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contained: Option<String>,
    /// From a swept scan, if the surfaces cross in none of its frames: their first touch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between_frames: Option<Touch>,
    /// From `exact`: whether most of that curve lies on spring bones, which a VRM player would swing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spring_bones: bool,
    /// How it compares with a baseline, once one has judged it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Standing>,
    /// If it has grown: what has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grown: Vec<Growth>,
    /// What was noted when the baseline accepted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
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

/// What has been measured of a clash.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pub worst_frame: u32,
    pub kind: Kind,
    pub point: Option<[f64; 3]>,
    /// `None` if no buried point was found.
    pub depth: Option<f64>,
    pub area: f64,
    pub visible: f64,
    pub severity: f64,
    pub is_minor: bool,
}

/// A size, depth or duration of a clash that is much larger than a baseline's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Growth {
    /// `size`, `depth` or `seconds`.
    pub figure: String,
    /// The most that the baseline accepts of these parts in this clip.
    pub was: f64,
    /// What the scan found.
    pub now: f64,
}

/// A clash's frames as the tool that made its clip shows them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceFrames {
    /// The clip's own frames in a second.
    pub fps: f64,
    /// The nearest to its first frame.
    pub first: i64,
    /// The nearest to its last.
    pub last: i64,
    /// The nearest to its worst, or to its first if it has none.
    pub worst: i64,
}

/// When and where two actors touched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// In seconds, as a clash's `start` is.
    pub time: f64,
    /// In world space.
    pub point: [f64; 3],
}

impl Clash {
    /// `played` is the scene as the take played it.
    pub(crate) fn new(
        played: &Scene,
        (index, take): (usize, &Take),
        (subject, run): &(Subject, Run),
        has_size: bool,
    ) -> Self {
        let actors = subject.actors.map(|actor| &played.actors[actor]);
        let nodes = longest_first(run.bones.clone());
        let data = actors.map(|actor| &*actor.model.data);
        let named = |name: &dyn Fn(&ModelData, MeshMaterial) -> String| {
            let names = |both: &[_; 2]| [0, 1].map(|side| name(data[side], both[side]));
            longest_first(
                run.mesh_materials
                    .iter()
                    .map(|(both, &length)| (names(both), length)),
            )
        };
        let meshes = named(&|data, (mesh, _)| {
            data.skeleton.names[data.surface.meshes[mesh].node].to_string()
        });
        let mut materials = named(&|data, (_, material)| {
            let name = material.and_then(|index| data.appearance.material_names.get(index));
            name.cloned().unwrap_or_default()
        });
        if materials.as_flattened().iter().all(String::is_empty) {
            materials.clear();
        }
        let names = |nodes: &[usize; 2]| {
            [0, 1].map(|side| data[side].skeleton.names[nodes[side]].to_string())
        };
        let occurrences = |nodes: &[usize; 2]| {
            [0, 1].map(|side| occurrence(actors[side].model.node_names(), nodes[side]))
        };
        let mut bone_occurrences: Vec<_> = nodes.iter().map(occurrences).collect();
        if bone_occurrences.as_flattened().iter().all(Option::is_none) {
            bone_occurrences.clear();
        }
        let own_clip = |actor| TakeClip::new(played, actor, played.actors[actor].clip?);
        let clip = (take.clip.clone()).or_else(|| subject.actors.into_iter().find_map(own_clip));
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
            worst_frame: has_size.then_some(match subject.is_floor {
                true => run.farthest.frame,
                false => run.longest.frame,
            }),
            meshes,
            materials,
            source_frames: None,
            kind: None,
            point: None,
            depth: None,
            area: None,
            visible: None,
            severity: None,
            event: None,
            at_rest: false,
            minor: false,
            floor: None,
            contained: run.contained.map(|actor| played.actors[actor].name.clone()),
            between_frames: run.touch_between_frames().map(|(frames, point)| Touch {
                time: take.seconds_at(frames),
                point,
            }),
            spring_bones: run.size_on_springs > run.size / 2.0,
            baseline: None,
            grown: Vec::new(),
            note: None,
            take: index,
            actors: subject.actors,
            nodes,
        }
    }

    /// Makes the floor its second side.
    pub(crate) fn sink(&mut self, height: f64) {
        (self.b, self.floor) = (FLOOR.into(), Some(height));
        let lists = [&mut self.bones, &mut self.meshes, &mut self.materials];
        (lists.into_iter().flatten()).for_each(|[_, name]| *name = FLOOR.into());
        (self.bone_occurrences.iter_mut()).for_each(|[_, occurrence]| *occurrence = None);
    }

    pub(crate) fn set_rank(&mut self, rank: Rank) {
        self.worst_frame = Some(rank.worst_frame);
        self.depth = rank.depth;
        self.visible = Some((rank.visible * 1e3).round() / 1e3);
        self.severity = Some(rank.severity);
        (self.kind, self.point, self.area) = (Some(rank.kind), rank.point, Some(rank.area));
        (self.at_rest, self.minor) = (rank.kind == Kind::Rest, rank.is_minor);
    }

    /// Counts its frames as the clip that names it does. `played` is the scene as its take played it.
    pub(crate) fn count_source_frames(&mut self, played: &Scene, take: &Take) {
        let mut actors = (take.clip.iter().map(|clip| clip.actor)).chain(self.actors);
        let playing = actors.find_map(|actor| {
            let actor = &played.actors[actor];
            Some((actor, actor.playing()?))
        });
        self.source_frames = playing.and_then(|(actor, clip)| {
            let own = |frame| {
                Some(
                    clip.source_frame(actor.clip_time(take.seconds(frame)))?
                        .round() as i64,
                )
            };
            Some(SourceFrames {
                fps: clip.frame_rate()?,
                first: own(self.first_frame)?,
                last: own(self.last_frame)?,
                worst: own(self.worst_frame.unwrap_or(self.first_frame))?,
            })
        });
    }

    /// Whether it has no curve to measure: an actor is inside another, or two touch only between frames.
    pub(crate) fn is_unmeasured(&self) -> bool {
        self.contained.is_some() || self.between_frames.is_some()
    }

    /// Whose it is, as a [`CrossingFilter`](super::CrossingFilter) says of its crossings.
    pub fn subject(&self) -> Subject {
        match (self.actors, self.nodes.first().copied().unwrap_or_default()) {
            ([a, _], [part, _]) if self.floor.is_some() => Subject::below_floor(a, part),
            ([a, b], parts) if a == b => Subject::within(a, parts),
            (actors, _) => Subject::between(actors),
        }
    }

    /// What to call each side: its mesh, with its bone in brackets, and first its actor if `with_actors`.
    /// Two materials of one mesh are named too, as in `Body/Sleeve (forearm)`.
    pub fn labels(&self, with_actors: bool) -> [String; 2] {
        let meshes = self.meshes.first();
        let is_one_mesh = self.a == self.b && meshes.is_some_and(|[one, other]| one == other);
        let materials = (self.materials.first()).filter(|[one, other]| is_one_mesh && one != other);
        [(0, &self.a), (1, &self.b)].map(|(side, actor)| {
            let Some(bone) = self.bones.first().map(|bones| &bones[side]) else {
                let is_inside = self.contained.as_ref() == Some(actor);
                return format!("{actor}{}", if is_inside { " (inside)" } else { "" });
            };
            let mesh = meshes.map_or(bone, |meshes| &meshes[side]);
            let mut label = mesh.clone();
            if let Some(material) = materials
                .map(|both| &both[side])
                .filter(|one| !one.is_empty())
            {
                label += &format!("/{material}");
            }
            if mesh != bone {
                label += &format!(" ({bone})");
            }
            let is_floor = side == 1 && self.floor.is_some();
            match with_actors && !is_floor {
                true => format!("{actor}: {label}"),
                false => label,
            }
        })
    }
}

/// Each distinct key, by the sum of its lengths.
fn longest_first<K: Ord>(lengths: impl IntoIterator<Item = (K, f64)>) -> Vec<K> {
    let mut sums = BTreeMap::<K, f64>::new();
    for (key, length) in lengths {
        *sums.entry(key).or_default() += length;
    }
    let mut sums = Vec::from_iter(sums);
    sums.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    sums.into_iter().map(|(key, _)| key).collect()
}

/// How a clash compares with a baseline. The later here, the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// The baseline has it.
    Known,
    /// It is much larger than the baseline's, or lasts much longer, or goes much deeper.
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
