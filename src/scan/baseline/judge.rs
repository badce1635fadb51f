//! Compares clashes with those that were accepted before.

use std::collections::HashMap;

use glam::Affine3A;

use super::line::Line;
use crate::model::aabb::Aabb;
use crate::scan::filter::parts::height_of;
use crate::scan::findings::{Clash, Findings, Growth, Standing};
use crate::scene::Scene;

/// A size, a depth and a duration.
type Extents = [f64; 3];

const EXTENT_NAMES: [&str; 3] = ["size", "depth", "seconds"];
/// Each has grown once it is over this many times what it was, plus its slack.
const FACTORS: Extents = [1.25, 1.5, 1.5];
/// The slack of a size and of a depth is this share of the character's height, and a duration's is in frames.
const SLACKS: Extents = [0.02, 0.005, 2.0];

/// A clip, and two actors each with a bone. Frames are no part of it, so that retiming is no fault.
type ClashKey<'a> = (Option<&'a str>, [(&'a str, Option<&'a str>); 2]);
/// Which clip of that name, and which bones of those names, where a model has several.
type Occurrences = [Option<u32>; 3];
/// Each clash's index and occurrences, under each of its names.
type Index<'a> = HashMap<ClashKey<'a>, Vec<(usize, Occurrences)>>;

/// Marks each clash as known, grown or new against some lines, and gives it their note.
pub fn judge(lines: &[Line], scene: &Scene, findings: &mut Findings) {
    let now = Vec::from_iter((findings.clashes.iter()).map(|clash| Line::new(clash, findings)));
    let frame_seconds = findings.number("fps").map_or(0.0, f64::recip);
    let mut heights = Heights::new(scene);
    for ((clash, own), matching_lines) in
        (findings.clashes.iter_mut().zip(&now)).zip(matching_lines(lines, &now))
    {
        let known = matching_lines.iter().flatten().map(|&line| &lines[line]);
        let noted = known.clone().filter(|old| old.note.is_some());
        let nearest =
            noted.min_by(|one, other| one.time_from(own).total_cmp(&other.time_from(own)));
        clash.note = nearest.and_then(|old| old.note.clone());
        clash.grown.clear();
        if matching_lines.iter().any(Vec::is_empty) {
            clash.baseline = Some(Standing::New);
            continue;
        }
        let height = heights.of(clash);
        for (index, unit) in [height, height, frame_seconds].into_iter().enumerate() {
            let accepted = known.clone().map(|old| {
                let depth = old.depth.filter(|_| !old.has_estimated_depth());
                [old.size, depth, old.seconds][index].unwrap_or(f64::INFINITY)
            });
            let was = accepted.fold(0.0, f64::max);
            let now = [own.size, own.depth, own.seconds][index]
                .filter(|&now| now > FACTORS[index] * was + SLACKS[index] * unit);
            clash.grown.extend(now.map(|now| Growth {
                figure: EXTENT_NAMES[index].into(),
                was,
                now,
            }));
        }
        clash.baseline = Some(match clash.grown.is_empty() {
            true => Standing::Known,
            false => Standing::Grown,
        });
    }
}

/// For each present clash, and each of its pairs of bones: the indices of the lines that have that pair.
pub fn matching_lines(lines: &[Line], now: &[Line]) -> Vec<Vec<Vec<usize>>> {
    let mut matching_lines = vec![Vec::new(); now.len()];
    let mut index_before = index_by_names(lines);
    for (names, present) in index_by_names(now) {
        let mut known = index_before.remove(&names).unwrap_or_default();
        resolve_occurrences((lines, &mut known), (now, &present));
        for (clash, occurrences) in present {
            let same = known.iter().filter(|(_, own)| *own == occurrences);
            matching_lines[clash].push(Vec::from_iter(same.map(|&(line, _)| line)));
        }
    }
    // A hash map's order must not choose between notes.
    matching_lines.iter_mut().for_each(|pairs| pairs.sort());
    matching_lines
}

/// The heights of a scene's characters, in its units. Each model is measured once.
struct Heights<'a> {
    scene: &'a Scene,
    of_models: HashMap<u64, Aabb>,
}

impl<'a> Heights<'a> {
    fn new(scene: &'a Scene) -> Self {
        let of_models = HashMap::new();
        Self { scene, of_models }
    }

    /// That of the character in a clash: not a prop's, and not a level's.
    fn of(&mut self, clash: &Clash) -> f64 {
        let by_name = |name: &String| self.scene.actors.iter().find(|one| one.name == *name);
        let actors = [0, 1].into_iter().filter_map(|side| {
            let name = [&clash.a, &clash.b][side];
            let placed = self.scene.actors.get(clash.actors[side]);
            placed
                .filter(|one| one.name == *name)
                .or_else(|| by_name(name))
        });
        let heights = actors.map(|actor| {
            let data = &actor.model.data;
            let at_rest = || Aabb::around(data.rest_positions());
            let bounds = *self.of_models.entry(data.serial).or_insert_with(at_rest);
            let scale = Affine3A::from_scale(actor.transform.scale.into());
            let is_rigid = !data.surface.is_skinned();
            (is_rigid, height_of(bounds.moved(&scale)))
        });
        let least = heights.reduce(|one, other| if one < other { one } else { other });
        least.map_or(0.0, |(_, height)| height.into())
    }
}

/// A clash has names for each pair of bones, or one set without bones if there are none.
fn index_by_names(clashes: &[Line]) -> Index<'_> {
    let mut index = Index::new();
    for (number, clash) in clashes.iter().enumerate() {
        for pair in 0..clash.bones.len().max(1) {
            let mut sides = [(0, &clash.a), (1, &clash.b)].map(|(side, actor)| {
                let bone = clash.bones.get(pair).map(|bones| &*bones[side]);
                let occurrence = clash.bone_occurrences.get(pair).and_then(|both| both[side]);
                ((actor.as_str(), bone), occurrence)
            });
            // A new export may number the nodes in another order.
            sides.sort();
            let names = (clash.clip.as_deref(), sides.map(|(names, _)| names));
            let occurrences = [clash.clip_occurrence, sides[0].1, sides[1].1];
            index.entry(names).or_default().push((number, occurrences));
        }
    }
    index
}

/// A baseline may not say which of two clips or bones of one name a clash was in: it is of
/// format 1, or the model had only one then. Each such clash goes to the present one that
/// is most like it, by greedy matching, and so accepts no other.
fn resolve_occurrences(
    (before, known): (&[Line], &mut [(usize, Occurrences)]),
    (now, present): (&[Line], &[(usize, Occurrences)]),
) {
    let numbered = |occurrences: Occurrences| occurrences.map(|number| number.is_some());
    let facts = |line: &Line| {
        let [start, end] = line.times().unwrap_or_default();
        [start, end, line.size.unwrap_or_default()]
    };
    let mut matches = Vec::new();
    for (old, &(clash, occurrences)) in known.iter().enumerate() {
        if numbered(occurrences) != numbered(present[0].1) {
            matches.extend(present.iter().enumerate().map(|(new, &(other, _))| {
                let gaps = facts(&before[clash]).into_iter().zip(facts(&now[other]));
                (
                    gaps.map(|(was, is)| (was - is).abs()).sum::<f64>(),
                    old,
                    new,
                )
            }));
        }
    }
    matches.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut is_placed = vec![false; known.len()];
    let mut is_taken = vec![false; present.len()];
    // First one to one. Runs that have since merged are then left over, and share.
    for may_share in [false, true] {
        for &(_, old, new) in &matches {
            if !is_placed[old] && (may_share || !is_taken[new]) {
                known[old].1 = present[new].1;
                (is_placed[old], is_taken[new]) = (true, true);
            }
        }
    }
}
