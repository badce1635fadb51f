//! Which crossings count as a clash in the window, and which of those are marked.

use occlide::scan::{Clash, Options};
use occlide::scene::{Attachment, Scene};
use occlide::unstable::{Sieve, model_data};

/// What a clash is between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Between {
    Actors([usize; 2]),
    /// An actor, and two of its parts in order.
    Parts(usize, [usize; 2]),
    /// An actor, and the part of it that is below the floor.
    Floor(usize, usize),
}

impl Between {
    pub fn parts(actor: usize, [one, other]: [usize; 2]) -> Self {
        Self::Parts(actor, [one.min(other), one.max(other)])
    }

    pub fn of(clash: &Clash) -> Self {
        match (clash.actors, clash.nodes.first()) {
            ([a, _], Some(&[part, _])) if clash.floor.is_some() => Self::Floor(a, part),
            ([a, b], Some(&parts)) if a == b => Self::parts(a, parts),
            (actors, _) => Self::Actors(actors),
        }
    }

    pub fn new([a, b]: [usize; 2], bones: [usize; 2]) -> Self {
        match a == b {
            true => Self::parts(a, bones),
            false => Self::Actors([a, b]),
        }
    }

    pub fn actors(self) -> [usize; 2] {
        match self {
            Self::Actors(actors) => actors,
            Self::Parts(actor, _) | Self::Floor(actor, _) => [actor; 2],
        }
    }
}

/// Each actor's model, scale and carrier, which is all of a scene that a sieve depends on.
type CacheKey = Vec<(u64, [f32; 3], Option<Attachment>)>;

/// Which crossings count, and which of those are marked.
#[derive(Default)]
pub struct Rules {
    options: Options,
    /// If there are any, nothing else is marked.
    chosen: Vec<Between>,
    sieve: Option<(CacheKey, Sieve)>,
    revision: u64,
}

impl Rules {
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn set_options(&mut self, options: Options) {
        (self.options, self.sieve) = (options, None);
        self.revision += 1;
    }

    pub fn choose(&mut self, chosen: Vec<Between>) {
        self.revision += u64::from(chosen != self.chosen);
        self.chosen = chosen;
    }

    pub fn has_choice(&self) -> bool {
        !self.chosen.is_empty()
    }

    pub fn marks(&self, between: Between) -> bool {
        self.chosen.is_empty() || self.chosen.contains(&between)
    }

    /// Changes whenever they do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The sieve, if it has been made.
    pub fn made_sieve(&self) -> Option<&Sieve> {
        self.sieve.as_ref().map(|(_, sieve)| sieve)
    }

    /// Making one takes a while, so it waits for the first crossing, and is kept.
    pub fn sieve(&mut self, scene: &Scene) -> &Sieve {
        let key = (scene.actors.iter()).map(|actor| {
            (
                model_data(&actor.model).serial,
                actor.transform.scale,
                actor.attachment.clone(),
            )
        });
        self.sieve
            .take_if(|(known, _)| !key.clone().eq(known.iter().cloned()));
        let new = || (key.collect(), Sieve::new(&self.options, scene));
        &self.sieve.get_or_insert_with(new).1
    }
}
