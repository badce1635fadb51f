//! What the window asks besides which pairs collide: when, how near, how deep, how much, and the way out.

use occlide::scene::Spawned;
use occlide::{Actors, Axes, Method, Result};

use super::animated::AnimatedScene;
use crate::args::MeasureArgs;

/// The margin that the switch for distance starts with.
const FIRST_MARGIN: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QuerySwitches {
    /// Whether the timeline's last step is swept or, in a scene with `until`, that motion.
    pub is_swept: bool,
    pub measures: MeasureArgs,
    /// Whether collisions get their volume and their buried surface.
    pub volume: bool,
    /// Within which axes colliding actors are to be parted. No frame asks this: a thread does.
    pub separation: Option<Axes>,
}

impl QuerySwitches {
    /// Those that a method can answer.
    pub fn for_method(self, method: Method) -> Self {
        match method {
            Method::Exact => self,
            _ => Self::default(),
        }
    }

    pub fn toggle_distance(&mut self) {
        self.measures.within = self.measures.within.xor(Some(FIRST_MARGIN));
    }

    pub fn toggle_separation(&mut self) {
        self.separation = self.separation.xor(Some(Axes::All));
    }

    /// Poses a scene's actors for a moment, and has the next frame ask these.
    pub fn pose(
        self,
        animated: &AnimatedScene,
        actors: &mut Actors,
        spawned: &Spawned,
        seconds: f64,
    ) -> Result<()> {
        self.measures.apply(actors, &spawned.ids)?;
        for &id in spawned.ids.iter().filter(|_| self.volume) {
            let measures = actors.measures(id)?.with_volume(true);
            actors.set_measures(id, measures.with_buried_surface(true))?;
        }
        match self.is_swept {
            true => animated.sweep(actors, spawned, animated.frame_before(seconds), seconds),
            false => animated.pose(actors, spawned, seconds),
        }
    }
}
