//! What is asked of the search, and what it finds.

use glam::DVec3;
use occlide::Axes;

/// All that the separations depend on. They are shown only while this stays as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// Of the scene, and of the rules that filter its crossings if any do.
    pub revisions: (u64, Option<u64>),
    pub seconds: f64,
    pub is_swept: bool,
    pub selected: Option<usize>,
    pub axes: Axes,
    pub precision: f32,
    pub containment: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// The index of the actor that moves.
    pub actor: usize,
    /// Where its arrow starts.
    pub from: DVec3,
    /// None if the search found no way out.
    pub step: Option<DVec3>,
}
