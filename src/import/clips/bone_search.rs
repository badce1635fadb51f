//! Finds a humanoid's bones among a skeleton's nodes, by their names and by where they hang.
//!
//! A name may fit several nodes: a mesh is often named after its bone, and a control after the bone
//! that it steers. So this is a greedy search from each node that may be the hips: the other bones
//! are taken from the trunk outward, each the candidate that is nearest to its place in the body.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::anatomy::{Bones, bones_above, node_that_holds, split_side};
use super::names::{plain, without_number};
use crate::model::rig::Rig;
use crate::model::skeleton::Skeleton;

/// Of the nodes that share a name, only so many of the topmost are tried.
const MOST_NAMESAKES: usize = 16;

/// A bone, the names that the user has given it, and those of one built-in map.
pub(super) type Wanted<'a> = (&'a str, [&'a [String]; 2]);

/// How well some bones make a humanoid. The earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    hips_are_no_stray_mesh: bool,
    bones: usize,
    hips_are_given: bool,
    held_bones: usize,
    hips_have_no_mesh: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    node: usize,
    /// Whether the user's map names it.
    is_given: bool,
}

pub(super) struct BoneSearch<'a> {
    skeleton: &'a Skeleton,
    rig: &'a Rig,
    nodes_by_spelling: HashMap<String, Vec<usize>>,
    /// Each node's subtree, as a range of a depth-first order. So a test for an ancestor takes one step.
    branches: Vec<Range<usize>>,
}

impl<'a> BoneSearch<'a> {
    /// With `drops_numbers`, a node is first known by its name without a last number.
    pub fn new(skeleton: &'a Skeleton, rig: &'a Rig, drops_numbers: bool) -> Self {
        let named = (skeleton.parents_first.iter()).map(|&node| (node, &*skeleton.names[node]));
        let shortened = (named.clone().filter(|_| drops_numbers))
            .map(|(node, name)| (node, without_number(name).unwrap_or(name)));
        let mut nodes_by_spelling = HashMap::<_, Vec<_>>::new();
        for (node, name) in shortened.chain(named) {
            let nodes = nodes_by_spelling.entry(spelling(name)).or_default();
            if nodes.len() < MOST_NAMESAKES && !nodes.contains(&node) {
                nodes.push(node);
            }
        }
        Self {
            skeleton,
            rig,
            nodes_by_spelling,
            branches: depth_first_ranges(skeleton),
        }
    }

    /// What is found for each node that may be the hips, from the topmost down.
    pub fn find<'b>(&self, wanted: impl Iterator<Item = Wanted<'b>>) -> Vec<(Score, Bones)> {
        let mut all = Vec::from_iter(wanted.map(|(bone, names)| (bone, self.candidates(names))));
        let twins = self.stray_twins(&all);
        for (_, candidates) in &mut all {
            candidates.retain(|one| !twins.contains(&one.node));
        }
        all.sort_by_cached_key(|(bone, _)| bones_above(bone).count());
        let Some((("hips", hips), others)) = all.split_first() else {
            return Vec::new();
        };
        let body_of = |&chosen: &Candidate| {
            let mut bones = Bones::from([("hips".into(), chosen.node)]);
            let mut held_bones = 0;
            for (bone, candidates) in others {
                let holder = node_that_holds(bone, &bones).unwrap_or(chosen.node);
                let is_free = |one: &&Candidate| {
                    !bones.values().any(|&taken| taken == one.node)
                        && (self.holds(holder, one.node)
                            || self.may_belong(bone, one.node, chosen.node, hips))
                };
                let remoteness = |one: &&Candidate| {
                    let above = [
                        Some(holder),
                        Some(chosen.node),
                        self.skeleton.parents[chosen.node],
                    ];
                    let misses =
                        above.map(|above| !above.is_some_and(|up| self.holds(up, one.node)));
                    (!one.is_given, misses)
                };
                if let Some(found) = candidates.iter().filter(is_free).min_by_key(remoteness) {
                    held_bones += usize::from(self.holds(holder, found.node));
                    bones.insert((*bone).into(), found.node);
                }
            }
            let score = Score {
                hips_are_no_stray_mesh: !self.is_stray_mesh("hips", chosen.node),
                bones: bones.len(),
                hips_are_given: chosen.is_given,
                held_bones,
                hips_have_no_mesh: !self.rig.mesh_nodes.contains(&chosen.node),
            };
            (score, bones)
        };
        hips.iter().map(body_of).collect()
    }

    fn candidates(&self, [given, built_in]: [&[String]; 2]) -> Vec<Candidate> {
        let sources = [(given, true), (built_in, false)].into_iter();
        let found = sources.flat_map(|(names, is_given)| {
            let nodes =
                (names.iter()).filter_map(|name| self.nodes_by_spelling.get(&spelling(name)));
            nodes
                .flatten()
                .map(move |&node| Candidate { node, is_given })
        });
        found.take(4 * MOST_NAMESAKES).collect()
    }

    /// A left and a right one that lie in one place, and hold nothing, are skinned meshes.
    fn stray_twins(&self, all: &[(&str, Vec<Candidate>)]) -> Vec<usize> {
        let place = |node: usize| {
            (
                self.skeleton.parents[node],
                self.skeleton.rest_trs[node].translation,
            )
        };
        let of_side = |side: &'static str| {
            let bones = all
                .iter()
                .filter_map(move |(bone, found)| Some((bone.strip_prefix(side)?, found)));
            let nodes =
                bones.flat_map(|(part, found)| found.iter().map(move |one| (part, one.node)));
            Vec::from_iter(nodes.filter(|&(_, node)| self.branches[node].len() == 1))
        };
        let rights = of_side("right");
        let twins = of_side("left").into_iter().filter_map(|(part, left)| {
            let twin = (rights.iter())
                .find(|&&(other, right)| other == part && place(right) == place(left));
            Some([left, twin?.1])
        });
        twins.flatten().collect()
    }

    /// A bone need not lie below the hips, but not above them, nor in another character.
    fn may_belong(&self, bone: &str, node: usize, hips: usize, all_hips: &[Candidate]) -> bool {
        let is_in =
            |other: &Candidate| self.holds(other.node, node) && !self.holds(other.node, hips);
        self.holds(hips, node)
            || !(self.holds(node, hips)
                || self.is_stray_mesh(bone, node)
                || all_hips.iter().any(is_in))
    }

    /// Whether a node looks like a mesh that is only named after this bone. A file of clips keeps
    /// such nodes without their meshes. A rigid hand or foot may well be a mesh and nothing more.
    fn is_stray_mesh(&self, bone: &str, node: usize) -> bool {
        let is_in_place = self.skeleton.rest_trs[node].translation == Vec3::ZERO;
        let is_of_trunk = split_side(bone).0.is_empty();
        self.branches[node].len() == 1
            && (is_in_place || (is_of_trunk && self.rig.mesh_nodes.contains(&node)))
    }

    /// Whether `node` is `above`, or lies below it.
    fn holds(&self, above: usize, node: usize) -> bool {
        self.branches[above].contains(&self.branches[node].start)
    }
}

fn depth_first_ranges(skeleton: &Skeleton) -> Vec<Range<usize>> {
    let mut sizes = vec![1; skeleton.parents.len()];
    for &node in skeleton.parents_first.iter().rev() {
        if let Some(parent) = skeleton.parents[node] {
            sizes[parent] += sizes[node];
        }
    }
    // Each range grows to its size as the node's children take their places.
    let (mut ranges, mut roots) = (vec![Range::default(); sizes.len()], 0..0);
    for &node in &skeleton.parents_first {
        let around = match skeleton.parents[node] {
            Some(parent) => &mut ranges[parent],
            None => &mut roots,
        };
        let start = around.end;
        around.end += sizes[node];
        ranges[node] = start..start + 1;
    }
    ranges
}

/// Exporters change case and punctuation: `upper_arm.L` becomes `upper_armL` or `UpperArm_L`.
fn spelling(name: &str) -> String {
    let letters = plain(name)
        .chars()
        .filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
