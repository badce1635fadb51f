//! A report after `scan`'s crossing filter has been applied to it.
//!
//! The banner, the list and the marks in the picture all read this, so they cannot disagree. Creases
//! and whatever the filters drop are in none of them.

use std::collections::{BTreeMap, HashMap};

use occlide::Crossing;
use occlide::scene::{Scene, Spawned};
use occlide::unstable::model_data;
use occlide::{Report, Verdict};

use super::floor::SunkPart;
use super::hatching::Region;
use super::rules::{Between, Rules};
use crate::terminal::printable;

/// Where two bones touch or, within one actor, two parts.
pub struct LabelledContact {
    pub between: Between,
    pub point: [f64; 3],
    pub label: String,
}

/// A crossing that counts, with its actors and their bones or, within one actor, its parts.
struct KeptCrossing<'a> {
    crossing: &'a Crossing,
    actors: [usize; 2],
    bones: [usize; 2],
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
    pub clashes: Vec<Between>,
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
        (report, sunk): (&Report, &[SunkPart]),
        (scene, spawned): (&Scene, &Spawned),
        rules: &mut Rules,
    ) -> Self {
        let mut filtered = Self::default();
        let indices = |[a, b]: [_; 2]| Some([spawned.index_of(a)?, spawned.index_of(b)?]);
        let mut kept = Vec::new();
        // For each pair of actors that cross, whether any crossing counts.
        let mut crossed = HashMap::new();
        for run in report
            .crossings()
            .chunk_by(|one, next| one.actors == next.actors)
        {
            let Some(actors) = indices(run[0].actors) else {
                continue;
            };
            let sieve = rules.sieve(scene);
            let before = kept.len();
            kept.extend(run.iter().filter_map(|crossing| {
                Some(KeptCrossing {
                    crossing,
                    actors,
                    bones: sieve.bones(actors, crossing)?,
                })
            }));
            *crossed.entry(actors).or_default() |= kept.len() > before;
        }

        for (index, pair) in report.pairs().iter().enumerate() {
            let Some(actors @ [a, b]) = indices([pair.a, pair.b]) else {
                continue;
            };
            let is_contained = pair.contained.is_some();
            // One actor inside another has no crossing by which `--between` could pick it.
            let is_picked = !is_contained || rules.options().between.is_empty();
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
                filtered.clashes.push(Between::Actors(actors));
            }
            if !crossed.contains_key(&actors) {
                (filtered.contacts).extend(pair.contacts.iter().map(|contact| LabelledContact {
                    between: Between::Actors(actors),
                    point: contact.point,
                    label: printable(format!("{} × {}", contact.bone_a, contact.bone_b)),
                }));
            }
        }
        filtered.add_crossings(&kept, scene, rules);
        filtered.add_sunk(sunk, scene, rules);
        filtered
    }

    fn add_crossings(&mut self, kept: &[KeptCrossing], scene: &Scene, rules: &mut Rules) {
        if kept.is_empty() {
            return;
        }
        rules.sieve(scene);
        let Some(sieve) = rules.made_sieve() else {
            return;
        };
        let mut firsts = BTreeMap::new();
        for one in kept {
            let KeptCrossing {
                crossing, actors, ..
            } = *one;
            let mut regions = [0, 1].map(|side| {
                let part = sieve.parts(actors[side]).part_of(crossing.nodes[side]);
                Region::new(scene, actors[side], part, crossing.triangles[side])
            });
            regions.sort();
            firsts
                .entry((actors, one.bones))
                .or_insert((crossing.ends[0], regions));
            if rules.marks(Between::new(actors, one.bones)) {
                self.segments.push(crossing.ends);
                for (side, region) in regions.into_iter().enumerate() {
                    self.regions.entry(region).or_insert(side);
                }
            }
        }
        for ((actors, bones), (point, regions)) in firsts {
            let between = Between::new(actors, bones);
            let is_within = actors[0] == actors[1];
            let [one, other] = [0, 1].map(|side| {
                let data = model_data(&scene.actors[actors[side]].model);
                // A sock and a shoe lie on one bone, and only their meshes tell them apart.
                match is_within && bones[0] == bones[1] {
                    true => &data.skeleton.names[data.surface.meshes[regions[side].mesh].node],
                    false => &data.skeleton.names[bones[side]],
                }
            });
            self.clashes.extend(is_within.then_some(between));
            self.contacts.push(LabelledContact {
                between,
                point,
                label: printable(format!("{one} × {other}")),
            });
        }
    }

    fn add_sunk(&mut self, sunk: &[SunkPart], scene: &Scene, rules: &Rules) {
        for SunkPart { actor, part, curve } in sunk {
            let between = Between::Floor(*actor, *part);
            let name = &model_data(&scene.actors[*actor].model).skeleton.names[*part];
            self.clashes.push(between);
            self.contacts
                .extend(curve.last().map(|deepest| LabelledContact {
                    between,
                    point: deepest.ends[0],
                    label: printable(format!("{name} × floor")),
                }));
            for crossing in curve.iter().filter(|_| rules.marks(between)) {
                self.segments.push(crossing.ends);
                let region = Region::new(scene, *actor, *part, crossing.triangles[0]);
                self.regions.entry(region).or_insert(0);
            }
        }
    }
}
