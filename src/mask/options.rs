//! What a mask is asked for.

use crate::scene::Pattern;

/// What to mask. Messages call each field by its flag of `occlide mask`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The body's meshes, or its materials, as in [`scan::Options`](crate::scan::Options). All else is the outfit.
    pub body: Vec<Pattern>,
    /// If there are any: play only these clips, besides the range of motion.
    pub clips: Vec<Pattern>,
    /// Frames for each second of animation. The default is 30.
    pub fps: f64,
}

impl Options {
    /// The defaults, for a body of one pattern.
    pub fn new(body: Pattern) -> Self {
        Self {
            body: vec![body],
            clips: Vec::new(),
            fps: crate::scan::Options::default().fps,
        }
    }
}
