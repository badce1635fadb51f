//! Compares clashes with those of an earlier scan.

use std::collections::HashMap;
use std::path::Path;

use super::differences::differences;
use super::earlier::{EarlierClash, EarlierScene};
use super::findings::{Findings, Standing};
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::scene::read::read_text;

/// A known clash fails once it is more than this many times its old size.
const MOST_GROWTH: f64 = 1.25;

/// The JSON of an earlier scan, with which only what is new or has grown fails.
#[derive(Debug)]
pub struct Baseline {
    scenes: Vec<EarlierScene>,
}

/// A clip, and two actors each with a bone. Frames are no part of it, so that retiming is no fault.
type Names<'a> = (Option<&'a str>, [(&'a str, Option<&'a str>); 2]);
/// Which clip of that name, and which bones of those names, where a model has several.
type Occurrences = [Option<u32>; 3];
/// Each clash's index and occurrences, under each of its names.
type Index<'a> = HashMap<Names<'a>, Vec<(usize, Occurrences)>>;

impl Baseline {
    /// Reads what `occlide scan --json` or [`Findings::to_json`] gave for one or more scenes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let scenes = EarlierScene::parse_all(&read_text(path)?).map_err(|cause| {
            Error::in_file(
                path,
                format!("it is not the output of `occlide scan --json`: {cause}"),
            )
        })?;
        Ok(Self { scenes })
    }

    /// How many scenes it holds.
    pub fn scene_count(&self) -> usize {
        self.scenes.len()
    }

    /// Gives each clash of a scene its standing against the baseline's scene of this index. Where
    /// the two scans differ in a way that may mislead, it adds a hint.
    pub fn judge(&self, index: usize, scene: &Scene, findings: &mut Findings) {
        let earlier = self.scenes.get(index);
        let before = earlier.map_or(&[][..], EarlierScene::clashes);
        let now: Vec<_> = findings.clashes.iter().map(EarlierClash::from).collect();
        let mut index_before = index_by_names(before);
        // For each clash, the largest size that its bones had, or `None` if any are new.
        let mut allowed = vec![Some(0.0); now.len()];
        for (names, present) in index_by_names(&now) {
            let mut known = index_before.remove(&names).unwrap_or_default();
            number_namesakes((before, &mut known), (&now, &present));
            let mut largest = HashMap::new();
            for (clash, occurrences) in known {
                let size: &mut f64 = largest.entry(occurrences).or_default();
                *size = size.max(before[clash].size.unwrap_or(f64::INFINITY));
            }
            for (clash, occurrences) in present {
                let sizes = allowed[clash].zip(largest.get(&occurrences));
                allowed[clash] = sizes.map(|(so_far, size)| size.max(so_far));
            }
        }
        for (clash, allowed) in findings.clashes.iter_mut().zip(allowed) {
            clash.baseline = Some(match allowed {
                None => Standing::New,
                Some(size) if clash.size > Some(MOST_GROWTH * size) => Standing::Grown,
                Some(_) => Standing::Known,
            });
        }
        if let Some(earlier) = earlier {
            let hints = differences(earlier, scene, findings);
            findings.hints.extend(hints);
        }
    }
}

/// A clash has names for each pair of bones, or one set without bones if there are none.
fn index_by_names(clashes: &[EarlierClash]) -> Index<'_> {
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

/// A baseline may not say which of two clips or bones of one name a clash was in: it is from the
/// first release, or the model had only one then. Each such clash goes to the present one that
/// is most like it, and so vouches for no other.
fn number_namesakes(
    (before, known): (&[EarlierClash], &mut [(usize, Occurrences)]),
    (now, present): (&[EarlierClash], &[(usize, Occurrences)]),
) {
    let numbered = |occurrences: Occurrences| occurrences.map(|number| number.is_some());
    let facts =
        |clash: &EarlierClash| [clash.start, clash.end, clash.size].map(Option::unwrap_or_default);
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
