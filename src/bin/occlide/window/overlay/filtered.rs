//! A report after `scan`'s crossing filter has been applied to it.
//!
//! The banner, the list and the marks in the picture all read this, so they cannot disagree. Creases
//! and whatever the filters drop are in none of them.

use std::collections::{BTreeMap, HashMap};

use occlide::scan::Subject;
use occlide::scene::{Scene, Spawned};
use occlide::unstable::model_data;
use occlide::{Crossing, Report, Verdict};

use super::hatching::Region;
use super::rules::{Rules, SunkParts};
use crate::terminal::printable;

/// Where two bones touch or, within one actor, two parts.
pub struct LabelledContact {
    pub subject: Subject,
    pub point: [f64; 3],
    pub label: String,
}

/// A pair of actors, which counts as apart if its every crossing was dropped.
pub struct FilteredPair {
    /// Its index among the report's pairs.
    pub index: usize,
    pub actors: [usize; 2],
    pub verdict: Verdict,
    pub is_contained: bool,
    /// Whether it collides, but the filter dropped every crossing.
    pub is_filtered_out: bool,
}

#[derive(Default)]
pub struct FilteredReport {
    /// Each pair of actors or of parts that collides, once.
    pub clashes: Vec<Subject>,
    pub contacts: Vec<LabelledContact>,
    /// Of the crossings that are marked.
    pub segments: Vec<[[f64; 3]; 2]>,
    /// What those cross, each with its side of the clash.
    pub regions: BTreeMap<Region, usize>,
    /// One for each of the report's pairs.
    pub pairs: Vec<FilteredPair>,
}

impl FilteredReport {
    /// `spawned` has the report's ids for the scene's actors.
    pub fn read(
        (report, sunk): (&Report, &SunkParts),
        (scene, spawned): (&Scene, &Spawned),
        rules: &mut Rules,
    ) -> Self {
        let mut filtered = Self::default();
        let indices = |[a, b]: [_; 2]| Some([spawned.index_of(a)?, spawned.index_of(b)?]);
        // For each pair of actors that cross, whether any crossing counts.
        let mut crossed = HashMap::new();
        let mut kept = Vec::new();
        if !report.crossings().is_empty() {
            let filter = rules.filter(scene);
            for crossing in report.crossings() {
                let subject = filter.subject(crossing, spawned);
                if let Some(actors) = indices(crossing.actors) {
                    *crossed.entry(actors).or_default() |= subject.is_some();
                }
                kept.extend(subject.map(|subject| (subject, crossing)));
            }
        }

        for (index, pair) in report.pairs().iter().enumerate() {
            let Some(actors @ [a, b]) = indices([pair.a, pair.b]) else {
                continue;
            };
            let is_contained = pair.contained.is_some();
            let is_picked = !is_contained || rules.options().counts_containment();
            let counts = crossed.get(&actors).copied().unwrap_or(a != b && is_picked);
            let is_filtered_out = pair.verdict == Verdict::Colliding && !counts;
            let verdict = match is_filtered_out {
                true => Verdict::Separate,
                false => pair.verdict,
            };
            filtered.pairs.push(FilteredPair {
                index,
                actors,
                verdict,
                is_contained,
                is_filtered_out,
            });
            if a != b && verdict == Verdict::Colliding {
                filtered.clashes.push(Subject::between(actors));
            }
            if !crossed.contains_key(&actors) {
                (filtered.contacts).extend(pair.contacts.iter().map(|contact| LabelledContact {
                    subject: Subject::between(actors),
                    point: contact.point,
                    label: printable(format!("{} × {}", contact.bone_a, contact.bone_b)),
                }));
            }
        }
        filtered.add_crossings(&kept, scene, rules);
        filtered.add_sunk(sunk, scene, rules);
        filtered
    }

    fn add_crossings(&mut self, kept: &[(Subject, &Crossing)], scene: &Scene, rules: &mut Rules) {
        if kept.is_empty() {
            return;
        }
        let (filter, mut firsts) = (rules.filter(scene), BTreeMap::new());
        for &(subject, crossing) in kept {
            let mut regions = [0, 1].map(|side| {
                let actor = subject.actors[side];
                let part = filter
                    .part_of(actor, crossing.nodes[side])
                    .unwrap_or_default();
                Region::new(scene, actor, part, crossing.triangles[side])
            });
            regions.sort();
            firsts
                .entry((subject, subject.parts.unwrap_or(crossing.nodes)))
                .or_insert((crossing.ends[0], regions));
            if rules.marks(subject) {
                self.segments.push(crossing.ends);
                for (side, region) in regions.into_iter().enumerate() {
                    self.regions.entry(region).or_insert(side);
                }
            }
        }
        for ((subject, bones), (point, regions)) in firsts {
            let is_within = subject.parts.is_some();
            let [one, other] = [0, 1].map(|side| {
                let data = model_data(&scene.actors[subject.actors[side]].model);
                // A sock and a shoe lie on one bone, and only their meshes tell them apart.
                match is_within && bones[0] == bones[1] {
                    true => &data.skeleton.names[data.surface.meshes[regions[side].mesh].node],
                    false => &data.skeleton.names[bones[side]],
                }
            });
            self.clashes.extend(is_within.then_some(subject));
            self.contacts.push(LabelledContact {
                subject,
                point,
                label: printable(format!("{one} × {other}")),
            });
        }
    }

    fn add_sunk(&mut self, sunk: &SunkParts, scene: &Scene, rules: &Rules) {
        for (&subject, curve) in sunk {
            let ([actor, _], [part, _]) = (subject.actors, subject.parts.unwrap_or_default());
            let name = &model_data(&scene.actors[actor].model).skeleton.names[part];
            self.clashes.push(subject);
            self.contacts
                .extend(curve.last().map(|deepest| LabelledContact {
                    subject,
                    point: deepest.ends[0],
                    label: printable(format!("{name} × floor")),
                }));
            for crossing in curve.iter().filter(|_| rules.marks(subject)) {
                self.segments.push(crossing.ends);
                let region = Region::new(scene, actor, part, crossing.triangles[0]);
                self.regions.entry(region).or_insert(0);
            }
        }
    }
}
