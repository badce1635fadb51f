//! Decides how a file's clips play on a model, and says what did not match.

use std::collections::BTreeSet;

use super::bone_map::BoneMap;
use super::file::ClipFile;
use super::morphs::MorphMapping;
use super::names::namesakes;
use super::resampling::Resampler;
use super::rest_pose::RestPose;
use super::retarget::Retargeting;
use super::same_rig::SameRig;
use crate::error::{Error, Result, require};
use crate::import::message::quoted;
use crate::import::warnings::Warnings;
use crate::model::channel::Channel;
use crate::model::clip::Clip;
use crate::model::skeleton::Skeleton;
use crate::model::{Body, Model};

/// A message shows this many names of a list.
const MOST_NAMES: usize = 5;

/// How the nodes of a [`ClipFile`] meet those of a model.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct BoneMatch {
    /// Whether the two are different humanoids. If not, nodes are matched by name.
    pub retargeted: bool,
    /// A node of the file, and the model's node that follows it.
    pub matched: Vec<[String; 2]>,
    /// The nodes that have keys in the file, and no counterpart in the model.
    pub only_in_clips: Vec<String>,
    /// The model's joints that follow no node of the file.
    pub only_in_model: Vec<String>,
}

impl Model {
    /// This model, with a file's clips after its own. The two share their geometry, on the GPU too.
    ///
    /// Nodes are matched by name, and a clip for another humanoid is retargeted: `docs/clips.md`
    /// has the rules. If no clip moves the model, that is an [`Error::File`].
    pub fn with_clips(&self, file: &ClipFile, bones: &BoneMap) -> Result<Self> {
        let (clips, warnings) = file.fit(self, bones)?;
        let placed = warnings
            .iter()
            .map(|warning| format!("{}: {warning}", file.path.display()));
        Ok(self.extended(clips, placed.collect()))
    }
}

impl ClipFile {
    /// Which nodes [`Model::with_clips`] would match, and which not.
    pub fn match_bones(&self, model: &Model, bones: &BoneMap) -> BoneMatch {
        Fit::new(self, &model.data, bones).describe()
    }

    /// The clips for a model's nodes, and the warnings of this file and of its fitting.
    pub(crate) fn fit(&self, model: &Model, bones: &BoneMap) -> Result<(Vec<Clip>, Vec<String>)> {
        let warnings = Warnings::default();
        for warning in self.warnings() {
            warnings.add(warning);
        }
        let clips = Fit::new(self, &model.data, bones).clips(&warnings);
        let clips = clips.map_err(|cause| Error::in_file(&self.path, cause))?;
        Ok((clips, warnings.take()))
    }
}

struct Fit<'a> {
    file: &'a ClipFile,
    body: &'a Body,
    namesakes: Vec<Option<usize>>,
    strategy: Strategy<'a>,
    /// Why retargeting was no choice, if one of the two is a humanoid.
    obstacle: Option<String>,
}

enum Strategy<'a> {
    ByName(SameRig<'a>),
    Retargeted(Box<Retargeting<'a>>),
}

impl<'a> Fit<'a> {
    fn new(file: &'a ClipFile, body: &'a Body, map: &BoneMap) -> Self {
        // The names in a `.vrma` mean nothing.
        let is_vrm = file.rig.humanoid.is_some() || !file.rig.expression_nodes.is_empty();
        let namesakes = match is_vrm && !file.has_meshes() {
            true => vec![None; file.skeleton.names.len()],
            false => namesakes(&file.skeleton, &body.skeleton, map.renames()),
        };
        let same_rig =
            |compared: &[usize]| SameRig::new(file, &body.skeleton, &namesakes, compared);
        let rests = (
            RestPose::new(&file.skeleton, &file.rig, map),
            RestPose::new(&body.skeleton, &body.rig, map),
        );
        let obstacle = match &rests {
            (Ok(_), Err(bone)) => Some(format!("the model has no bone that is known as {bone}")),
            (Err(bone), Ok(_)) => Some(format!("the file has no bone that is known as {bone}")),
            _ => None,
        };
        let strategy = match rests {
            (Ok(source), Ok(target)) => {
                let shared = source.shared_bones(&target);
                // The offset of a bone that hangs elsewhere changes with the pose.
                let mut limbs = Vec::from_iter(shared.iter().map(|&(node, _)| node));
                limbs.retain(|&node| node != source.hips && !source.is_constrained(node));
                let has_same_names = shared.iter().all(|&(node, other)| {
                    namesakes[node] == Some(other)
                        && source.is_constrained(node) == target.is_constrained(other)
                });
                let same = has_same_names.then(|| same_rig(&limbs));
                match same.filter(|rig| rig.agreement == 1.0) {
                    Some(rig) => Strategy::ByName(rig),
                    None => Strategy::Retargeted(Retargeting::new(source, target).into()),
                }
            }
            _ => {
                let has_matched_parent = |&node: &usize| {
                    file.skeleton.parents[node].is_some_and(|parent| namesakes[parent].is_some())
                };
                let inner = Vec::from_iter((0..namesakes.len()).filter(has_matched_parent));
                Strategy::ByName(same_rig(&inner))
            }
        };
        Self {
            file,
            body,
            namesakes,
            strategy,
            obstacle,
        }
    }

    fn clips(&self, warnings: &Warnings) -> Result<Vec<Clip>> {
        require!(!self.file.clips.is_empty(), "it holds no clips");
        let morphs = MorphMapping::new(self.file, self.body, &self.namesakes);
        let moves_surface = self.moves_surface();
        let mut sampler = Resampler::default();
        let mut clips = Vec::new();
        for clip in &self.file.clips {
            let mut channels = match &self.strategy {
                Strategy::ByName(rig) => rig.channels(clip),
                Strategy::Retargeted(retargeting) => {
                    retargeting.channels(clip, self.file.is_grounded, &mut sampler)?
                }
            };
            channels.extend(morphs.channels(clip, &mut sampler, warnings)?);
            if !channels.iter().any(&moves_surface) {
                warnings.add_about(
                    quoted(clip.name()),
                    "left out this clip, which moves none of the model's nodes",
                );
                continue;
            }
            clips.push(clip.remade(clip.name(), channels)?);
        }
        if clips.is_empty() {
            return Err(self.mismatch());
        }
        self.warn_about_rigs(warnings);
        Ok(clips)
    }

    fn warn_about_rigs(&self, warnings: &Warnings) {
        let model = &self.body.name;
        match &self.strategy {
            Strategy::ByName(rig) => {
                let lost = self.describe().only_in_clips;
                if !lost.is_empty() {
                    warnings.add(format_args!(
                        "left out the keys of nodes that {model} lacks: {}",
                        some_of(&lost)
                    ));
                }
                if rig.agreement < 0.5 {
                    warnings.add(format_args!("its bones have other lengths or axes than those of {model}, and its keys are used as they are"));
                }
            }
            Strategy::Retargeted(retargeting) => {
                for (rig, name) in [
                    (&retargeting.source, "this file"),
                    (&retargeting.target, model),
                ] {
                    if !rig.is_neutral {
                        warnings.add(format_args!("{name} does not rest in a T-pose or an A-pose, so the retargeted limbs may point the wrong way; export it in its rest pose, or with its skin"));
                    }
                }
            }
        }
    }

    /// A test of whether a channel could change what is tested. Exporters key the node above a rig
    /// in every clip, and `Armature` matches any rig's, so such a node has to really move.
    fn moves_surface(&self) -> impl Fn(&Channel) -> bool {
        let skeleton = &self.body.skeleton;
        let mut is_direct = vec![false; skeleton.names.len()];
        let joints = self.joint_nodes().into_iter();
        let meshes = self.body.surface.meshes.iter().map(|mesh| mesh.node);
        let sources = skeleton.constraints.iter().map(|one| one.source);
        for node in joints.chain(meshes).chain(sources) {
            is_direct[node] = true;
        }
        let mut is_above = vec![false; is_direct.len()];
        for &node in skeleton.parents_first.iter().rev() {
            if let Some(parent) = skeleton.parents[node] {
                is_above[parent] |= is_above[node] || is_direct[node];
            }
        }
        move |channel| is_direct[channel.node] || (is_above[channel.node] && channel.varies())
    }

    fn describe(&self) -> BoneMatch {
        let pairs: Vec<[usize; 2]> = match &self.strategy {
            Strategy::Retargeted(retargeting) => retargeting
                .drivers
                .iter()
                .map(|(&node, &driver)| [driver, node])
                .collect(),
            Strategy::ByName(_) => (self.namesakes.iter().enumerate())
                .filter_map(|(node, namesake)| Some([node, (*namesake)?]))
                .collect(),
        };
        let skeletons = [&self.file.skeleton, &self.body.skeleton];
        let name = |side: usize, node: usize| skeletons[side].names[node].to_string();
        let unmatched = |side: usize, mut nodes: BTreeSet<usize>| {
            for pair in &pairs {
                nodes.remove(&pair[side]);
            }
            names_of(skeletons[side], nodes)
        };
        BoneMatch {
            retargeted: matches!(self.strategy, Strategy::Retargeted(_)),
            matched: pairs
                .iter()
                .map(|pair| [0, 1].map(|side| name(side, pair[side])))
                .collect(),
            only_in_clips: unmatched(0, self.file.keyed_nodes()),
            only_in_model: unmatched(1, self.joint_nodes()),
        }
    }

    fn joint_nodes(&self) -> BTreeSet<usize> {
        BTreeSet::from_iter(self.body.surface.joints.iter().map(|joint| joint.node))
    }

    fn mismatch(&self) -> Error {
        let obstacle = self
            .obstacle
            .iter()
            .map(|obstacle| format!(". It cannot be retargeted, because {obstacle}"));
        Error::Invalid(format!(
            "it moves none of the nodes of {}. It moves {}; the model has {}{}. A bone map (--bone-map) can match them",
            self.body.name,
            some_of(&names_of(&self.file.skeleton, self.file.keyed_nodes())),
            some_of(&names_of(&self.body.skeleton, self.joint_nodes())),
            String::from_iter(obstacle),
        ))
    }
}

fn names_of(skeleton: &Skeleton, nodes: BTreeSet<usize>) -> Vec<String> {
    let name = |node: usize| skeleton.names[node].to_string();
    nodes.into_iter().map(name).collect()
}

fn some_of(names: &[String]) -> String {
    let shown = Vec::from_iter(names.iter().take(MOST_NAMES).map(|name| quoted(name))).join(", ");
    match names.len() {
        0 => "nothing".into(),
        count if count > MOST_NAMES => format!("{shown} and {} more", count - MOST_NAMES),
        _ => shown,
    }
}
