//! Notices alternative props: a file that holds all its swords at once, for a game to show one.

use std::collections::{BTreeMap, BTreeSet};

use super::runs::crossings_by_actors;
use crate::report::Report;
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::parts::mesh_of;
use crate::scene::{Scene, Spawned};

/// Alternatives are alike in size. An eye in a head or a gem in a hilt is not.
const LEAST_SIZE_RATIO: f32 = 1.0 / 3.0;

/// Rigid meshes on one parent that have crossed in every frame so far.
#[derive(Default)]
pub struct PropOverlaps {
    /// An actor and two of its meshes. `None` before the first frame.
    always_crossing: Option<BTreeSet<(usize, [usize; 2])>>,
}

impl PropOverlaps {
    pub fn add(&mut self, report: &Report, scene: &Scene, spawned: &Spawned) {
        if !report.is_complete()
            || self
                .always_crossing
                .as_ref()
                .is_some_and(BTreeSet::is_empty)
        {
            return;
        }
        let mut crossing = BTreeSet::new();
        for ([actor, other], found) in crossings_by_actors(report, spawned) {
            let data = &scene.actors[actor].model.data;
            if actor == other {
                let [first, second] = found
                    .triangles
                    .map(|triangle| mesh_of(&data.surface, triangle));
                let [one, other] = [first, second].map(|mesh| &data.surface.meshes[mesh]);
                let [parent, other_parent] =
                    [one, other].map(|mesh| data.skeleton.parents[mesh.node]);
                let are_rigid = !one.is_skinned && !other.is_skinned;
                if are_rigid && one.node != other.node && parent.is_some() && parent == other_parent
                {
                    crossing.insert((actor, [first.min(second), first.max(second)]));
                }
            }
        }
        let always = self.always_crossing.get_or_insert_with(|| crossing.clone());
        always.retain(|pair| crossing.contains(pair));
    }

    /// One sentence for each group of alternatives, the main hand's first, with the `--hide`
    /// that keeps one of them.
    pub fn hints(&self, scene: &Scene, filter: &CrossingFilter) -> Vec<String> {
        let mut groups: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for &(actor, meshes) in self.always_crossing.iter().flatten() {
            let data = &scene.actors[actor].model.data;
            let [one, other] = meshes.map(|mesh| &data.surface.meshes[mesh]);
            let [size, other_size] = [one, other].map(|mesh| filter.parts(actor).mesh_size(mesh));
            if let Some(parent) = data.skeleton.parents[one.node]
                && size.min(other_size) >= LEAST_SIZE_RATIO * size.max(other_size)
            {
                groups
                    .entry((actor, parent))
                    .or_default()
                    .extend([one.node, other.node]);
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|&((actor, parent), _)| (actor, !is_right_hand(scene, actor, parent)));
        let mut hints = Vec::new();
        for groups in groups.chunk_by(|((one, _), _), ((other, _), _)| one == other) {
            let names = &scene.actors[groups[0].0.0].model.data.skeleton.names;
            for (place, ((_, parent), nodes)) in groups.iter().enumerate() {
                let props: Vec<&str> = nodes.iter().map(|&node| &*names[node]).collect();
                let is_off_hand = place > 0 || has_word(&names[*parent], ["l", "left"]);
                let kept = (props.iter()).min_by_key(|name| unfitness(name, is_off_hand));
                let spare = props.iter().filter(|&name| Some(name) != kept);
                let hint = format!(
                    "{} overlap on {} in every frame, so they may be alternative props. Keep {} and hide the rest with: {}",
                    props.join(", "),
                    names[*parent],
                    kept.unwrap_or(&"one"),
                    Vec::from_iter(spare.map(|name| hide_flag(name))).join(" ")
                );
                if !hints.contains(&hint) {
                    hints.push(hint);
                }
            }
        }
        hints
    }
}

/// Whether a node, or the nearest above it that names a side, is on the right.
fn is_right_hand(scene: &Scene, actor: usize, node: usize) -> bool {
    let skeleton = &scene.actors[actor].model.data.skeleton;
    let lineage = std::iter::successors(Some(node), |&node| skeleton.parents[node]);
    let mut names = lineage.map(|node| &*skeleton.names[node]);
    let sided = names.find(|name| has_word(name, ["r", "right", "l", "left"]));
    sided.is_some_and(|name| has_word(name, ["r", "right"]))
}

/// Whether a name such as `hand.R` or `RightHand` holds any of these words, which are in lower case.
fn has_word<const N: usize>(name: &str, words: [&str; N]) -> bool {
    let letters = Vec::from_iter(name.chars());
    let are_joined = |one: &char, next: &char| {
        one.is_alphabetic() && next.is_alphabetic() && !(one.is_lowercase() && next.is_uppercase())
    };
    let mut own = letters.chunk_by(are_joined).map(String::from_iter);
    own.any(|word| words.contains(&&*word.to_lowercase()))
}

/// The lower, the likelier a hand is to hold a prop. A shield goes with a one-handed weapon, and a
/// second sword is the exception.
fn unfitness(name: &str, is_off_hand: bool) -> [bool; 3] {
    let letters = name
        .to_lowercase()
        .replace(|one: char| !one.is_alphanumeric(), "");
    let says = |words: &[&str]| words.iter().any(|word| letters.contains(word));
    [
        says(&["offhand"]),
        says(&["shield"]) != is_off_hand,
        says(&["2h", "twohand"]),
    ]
}

/// The flag that hides the mesh of this name, for a POSIX shell.
fn hide_flag(name: &str) -> String {
    // No argument can hold a NUL.
    let glob = globset::escape(name).replace('\0', "?");
    let joint = if glob.starts_with('-') { '=' } else { ' ' };
    format!(
        "--hide{joint}{}",
        shlex::try_quote(&glob).unwrap_or_default()
    )
}
