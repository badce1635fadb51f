//! What the window asks besides which pairs collide: when, how near and how deep.

use occlide::scene::Spawned;
use occlide::{Actors, Method, Result};

use super::animated::AnimatedScene;
use crate::args::MeasureArgs;

/// The margin that the switch for distance starts with.
const FIRST_MARGIN: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QuerySwitches {
    /// Whether the timeline's last step is swept or, in a scene with `until`, that motion.
    pub is_swept: bool,
    pub measures: MeasureArgs,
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

    /// Poses a scene's actors for a moment, and has the next frame ask these.
    pub fn pose(
        self,
        animated: &AnimatedScene,
        actors: &mut Actors,
        spawned: &Spawned,
        seconds: f64,
    ) -> Result<()> {
        self.measures.apply(actors, &spawned.ids)?;
        match self.is_swept {
            true => animated.sweep(actors, spawned, animated.frame_before(seconds), seconds),
            false => animated.pose(actors, spawned, seconds),
        }
    }
}
