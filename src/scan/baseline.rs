//! Compares clashes with those that were accepted before.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::differences::differences;
use super::earlier::{EarlierClash, EarlierScene};
use super::findings::{Clash, Findings, Standing};
use super::ledger;
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::scene::read::read_text;

/// A known clash fails once it is more than this many times its old size.
const MOST_GROWTH: f64 = 1.25;
/// Or, where the baseline knows them, this many times its old depth or duration. They are coarser.
const MOST_DEEPENING: f64 = 1.5;
/// A depth may also grow by this share of the size, and a duration by this many frames.
const DEPTH_SLACK: f64 = 0.02;
const FRAMES_SLACK: f64 = 2.0;

/// The clashes that a team has accepted. With it, only what is new or has grown fails.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    scenes: Vec<EarlierScene>,
}

/// A size, a depth and a duration.
type Extents = [f64; 3];

/// A clip, and two actors each with a bone. Frames are no part of it, so that retiming is no fault.
type Names<'a> = (Option<&'a str>, [(&'a str, Option<&'a str>); 2]);
/// Which clip of that name, and which bones of those names, where a model has several.
type Occurrences = [Option<u32>; 3];
/// Each clash's index and occurrences, under each of its names.
type Index<'a> = HashMap<Names<'a>, Vec<(usize, Occurrences)>>;

impl Baseline {
    /// Reads what [`to_text`](Self::to_text) gave, or what `occlide scan --json` or
    /// [`Findings::to_json`] gave for one or more scenes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let scenes = match ledger::is_ledger(&text) {
            true => ledger::parse(&text),
            false => EarlierScene::parse_all(&text).map_err(|cause| {
                Error::Invalid(format!(
                    "it is not the output of `occlide scan --json`: {cause}"
                ))
            }),
        };
        let scenes = scenes.map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self { scenes })
    }

    /// The form that reads well in a diff: for each scene its settings, and then one sorted line for
    /// each clash.
    pub fn to_text(&self) -> String {
        ledger::write(&self.scenes)
    }

    /// Accepts some clashes of the scene of this index, such as those of a [`Row`](super::Row).
    /// An empty note keeps any that they had.
    pub fn accept(&mut self, index: usize, findings: &Findings, clashes: &[&Clash], note: &str) {
        let scene = self.scene_mut(index);
        scene
            .settings
            .get_or_insert_with(|| findings.settings.clone());
        let lines = scene.clashes.get_or_insert_default();
        for clash in clashes {
            let mut line = EarlierClash::new(clash, findings);
            let replaced = Vec::from_iter(lines.extract_if(.., |old| old.is_same_run(&line)));
            let old_note = replaced.into_iter().find_map(|old| old.note);
            line.note = Some(note.trim().to_owned())
                .filter(|note| !note.is_empty())
                .or(old_note);
            lines.push(line);
        }
    }

    /// Accepts all that was found, and forgets what has been mended. Notes stay, and so do the
    /// clashes of the scene's clips that were not scanned.
    pub fn accept_all(&mut self, index: usize, scene: &Scene, findings: &Findings) {
        let mut judged = findings.clone();
        self.judge(index, scene, &mut judged);
        let clips = scene.actors.iter().flat_map(|actor| actor.model.clips());
        let mut skipped = HashSet::<_>::from_iter(clips.map(|clip| clip.name()));
        if findings.clips.is_empty() {
            for clip in scene.actors.iter().filter_map(|actor| actor.playing()) {
                skipped.remove(clip.name());
            }
        }
        for clip in &findings.clips {
            skipped.remove(&*clip.name);
        }
        let earlier = self.scene_mut(index);
        earlier.settings = Some(findings.settings.clone());
        let lines = earlier.clashes.get_or_insert_default();
        lines.retain(|line| (line.clip.as_deref()).is_some_and(|clip| skipped.contains(clip)));
        lines.extend((judged.clashes.iter()).map(|clash| EarlierClash::new(clash, findings)));
    }

    fn scene_mut(&mut self, index: usize) -> &mut EarlierScene {
        let count = self.scenes.len().max(index.saturating_add(1));
        self.scenes.resize_with(count, EarlierScene::default);
        &mut self.scenes[index]
    }

    /// How many scenes it holds.
    pub fn scene_count(&self) -> usize {
        self.scenes.len()
    }

    /// Gives each clash of a scene its standing against the baseline's scene of this index, and its
    /// note. Where the two scans differ in a way that may mislead, it adds a hint.
    pub fn judge(&self, index: usize, scene: &Scene, findings: &mut Findings) {
        let earlier = self.scenes.get(index);
        let before = earlier.map_or(&[][..], EarlierScene::clashes);
        let now = (findings.clashes.iter()).map(|clash| EarlierClash::new(clash, findings));
        let now = Vec::from_iter(now);
        let mut index_before = index_by_names(before);
        // For each clash, the most that its bones had, or `None` if any are new.
        let mut allowed = vec![Some([0.0; 3]); now.len()];
        let mut notes = vec![None; now.len()];
        for (names, present) in index_by_names(&now) {
            let mut known = index_before.remove(&names).unwrap_or_default();
            number_namesakes((before, &mut known), (&now, &present));
            let mut largest = HashMap::<_, (Extents, Vec<_>)>::new();
            for (clash, occurrences) in known {
                let (most, noted) = largest.entry(occurrences).or_default();
                let old = &before[clash];
                let own = [old.size, old.depth, old.seconds];
                *most = larger(*most, own.map(|extent| extent.unwrap_or(f64::INFINITY)));
                noted.extend(old.note.is_some().then_some(old));
            }
            for (clash, occurrences) in present {
                let known = largest.get(&occurrences);
                let both = allowed[clash].zip(known);
                allowed[clash] = both.map(|(so_far, (most, _))| larger(so_far, *most));
                let noted = known.into_iter().flat_map(|(_, noted)| noted);
                let nearest = noted.min_by_key(|old| old.frames_from(&now[clash]));
                notes[clash] = notes[clash].or(nearest.and_then(|old| old.note.as_ref()));
            }
        }
        let frame_seconds = findings.number("fps").map_or(0.0, f64::recip);
        for (number, clash) in findings.clashes.iter_mut().enumerate() {
            clash.note = notes[number].cloned();
            clash.baseline = Some(match allowed[number] {
                None => Standing::New,
                Some(most) if has_grown(&now[number], most, frame_seconds) => Standing::Grown,
                Some(_) => Standing::Known,
            });
        }
        for hint in earlier.map_or(Vec::new(), |earlier| differences(earlier, scene, findings)) {
            if !findings.hints.contains(&hint) {
                findings.hints.push(hint);
            }
        }
    }
}

fn larger(one: Extents, other: Extents) -> Extents {
    [0, 1, 2].map(|index| one[index].max(other[index]))
}

fn has_grown(clash: &EarlierClash, [size, depth, seconds]: Extents, frame_seconds: f64) -> bool {
    let depth_slack = DEPTH_SLACK * clash.size.unwrap_or(0.0);
    clash.size > Some(MOST_GROWTH * size)
        || clash.depth > Some(MOST_DEEPENING * depth + depth_slack)
        || clash.seconds > Some(MOST_DEEPENING * seconds + FRAMES_SLACK * frame_seconds)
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
