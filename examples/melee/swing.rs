//! The part to take into a game: what one swing of a sword does, from the reports of its frames.

use std::collections::HashSet;

use occlide::{ActorId, Bone, Impact, Pair, Report};

pub struct Blow {
    /// How far into its frame it landed, from 0 to 1.
    pub fraction: f64,
    pub victim: ActorId,
    /// Whether the victim is a blade, which ends the swing.
    pub is_parried: bool,
    pub bone: Bone,
    /// Where to put the wound. It stays right however the bone has moved since.
    pub in_bone: Option<[f32; 3]>,
}

pub struct Swing {
    sword: ActorId,
    /// A blade stays in its victim for several frames, and may come out and go in again.
    struck: HashSet<ActorId>,
    is_parried: bool,
}

impl Swing {
    pub fn new(sword: ActorId) -> Self {
        Self {
            sword,
            struck: HashSet::new(),
            is_parried: false,
        }
    }

    /// The new blows of one frame, in the order of time: one for each victim, and none after a parry.
    pub fn blows(&mut self, report: &Report, is_blade: impl Fn(ActorId) -> bool) -> Vec<Blow> {
        let own = report
            .collisions()
            .filter(|pair| [pair.a, pair.b].contains(&self.sword));
        let mut touches =
            Vec::from_iter(own.filter_map(|pair| Some((pair, pair.impact.as_deref()?))));
        touches.sort_by(|(_, one), (_, other)| one.fraction.total_cmp(&other.fraction));
        let mut blows = Vec::new();
        for (pair, impact) in touches {
            let blow = self.blow(pair, impact, &is_blade);
            if !self.is_parried && self.struck.insert(blow.victim) {
                self.is_parried = blow.is_parried;
                blows.push(blow);
            }
        }
        blows
    }

    fn blow(&self, pair: &Pair, impact: &Impact, is_blade: impl Fn(ActorId) -> bool) -> Blow {
        let side = usize::from(pair.a == self.sword);
        let victim = [pair.a, pair.b][side];
        Blow {
            fraction: impact.fraction,
            victim,
            is_parried: is_blade(victim),
            bone: [&impact.bone_a, &impact.bone_b][side].clone(),
            in_bone: impact.spots.map(|spots| spots[side].in_bone),
        }
    }
}
