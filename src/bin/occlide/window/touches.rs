//! The contacts and crossings of a report that the window shows.
//!
//! Within one actor, creases are left out by `scan`'s rules. They would bury the clash that the
//! scan's report sent the user to see.

use std::collections::{BTreeMap, HashMap};

use occlide::scan::Distance;
use occlide::scene::{SceneActor, Spawned};
use occlide::unstable::{Parts, crossings, model_data};
use occlide::{ActorId, Report};

use crate::terminal::printable;

/// Where two bones touch or, within one actor, two parts.
pub struct Touch {
    pub actors: [ActorId; 2],
    pub point: [f64; 3],
    pub label: String,
}

impl Touch {
    fn new(actors: [ActorId; 2], point: [f64; 3], [one, other]: [&str; 2]) -> Self {
        Self {
            actors,
            point,
            label: printable(format!("{one} × {other}")),
        }
    }
}

pub struct Touches {
    pub contacts: Vec<Touch>,
    pub segments: Vec<[[f64; 3]; 2]>,
    near: Distance,
    /// By the model's serial number.
    parts: HashMap<u64, Parts>,
}

impl Touches {
    pub fn new(near: Distance) -> Self {
        Self {
            contacts: Vec::new(),
            segments: Vec::new(),
            near,
            parts: HashMap::new(),
        }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.near);
    }

    /// `spawned` has the report's ids for the cast.
    pub fn read(&mut self, report: &Report, cast: &[SceneActor], spawned: &Spawned) {
        self.contacts.clear();
        for pair in report.collisions().filter(|pair| pair.a != pair.b) {
            self.contacts.extend(pair.contacts.iter().map(|contact| {
                let bones = [contact.bone_a.name(), contact.bone_b.name()];
                Touch::new([pair.a, pair.b], contact.point, bones)
            }));
        }

        self.segments.clear();
        let mut clashes = BTreeMap::new();
        for run in crossings(report).chunk_by(|one, next| one.actors == next.actors) {
            let [a, b] = run[0].actors;
            let Some(index) = spawned.index_of(a).filter(|_| a == b) else {
                self.segments
                    .extend(run.iter().map(|crossing| crossing.ends));
                continue;
            };
            let actor = &cast[index];
            let key = model_data(&actor.model).serial;
            let parts = self
                .parts
                .entry(key)
                .or_insert_with(|| Parts::new(&actor.model));
            for crossing in run {
                let mut crossed = crossing.nodes.map(|node| parts.part_of(node));
                crossed.sort();
                if !parts.is_crease(
                    crossed,
                    crossing.triangles,
                    self.near,
                    actor.transform.scale,
                ) {
                    clashes.entry((index, crossed)).or_insert(crossing.ends[0]);
                    self.segments.push(crossing.ends);
                }
            }
        }
        for ((index, parts), point) in clashes {
            let names = &model_data(&cast[index].model).skeleton.names;
            let parts = parts.map(|part| &*names[part]);
            (self.contacts).push(Touch::new([spawned.ids[index]; 2], point, parts));
        }
    }
}
