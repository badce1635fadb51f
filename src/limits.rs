//! The largest inputs that the library takes. Past one, a call fails with [`Error::Limit`].
//!
//! A device may have lower limits of its own; the error then names the device's limit.

use crate::error::{Error, Result};

/// Triangles in one model.
pub const TRIANGLES: usize = 8_000_000;
/// Vertices in one model.
pub const VERTICES: usize = 16_000_000;
/// Nodes in one model.
pub const NODES: usize = 65_536;
/// Joints in one model, over all its skins. Each mesh without a skin counts as one.
pub const JOINTS: usize = 32_768;
/// Joint weights and morph targets, together, that move any one vertex.
pub const TERMS_PER_VERTEX: usize = 4_096;
/// Files that one folder or glob of clips may give.
pub const CLIP_FILES: usize = 10_000;
/// Actors alive at once.
pub const ACTORS: usize = 65_536;
/// Pairs of actors whose boxes overlap, in one frame, with the pairs of parts and the steps of their motions together.
pub const PAIRS: usize = 1_000_000;
/// Probes in one frame.
pub const PROBES: usize = 1_000_000;
/// Meetings of a probe and an actor's box, in one frame.
pub const PROBE_MEETINGS: usize = 2_000_000;
/// Poses that one frame keeps for its probes: one for each actor and each moment, or refused frame, in which a probe
/// comes near it. A probe that needs more is [untested](crate::ProbeResult::Untested).
pub const KEPT_POSES: usize = 16_384;
/// Records in one actor's history. Past them, the oldest are dropped.
pub const HISTORY_RECORDS: usize = 4_096;
/// Points whose signed distance is asked in one frame.
pub const POINTS: usize = 2_000_000;
/// Vertices that get gradients in one frame. Each pair that asks, and whose boxes overlap, counts those of its larger actor.
pub const GRADIENTS: usize = 4_000_000;
/// Straight steps in one actor's motion. Each key that its clips pass takes one or more.
pub const MOTION_STEPS: usize = 4_096;
/// Carriers above an actor that is attached.
pub const CARRIERS: usize = 64;
/// Frames in flight.
pub const FRAMES_IN_FLIGHT: usize = 16;
/// Pixels along a side of a view of the depth methods.
pub const RESOLUTION: u32 = 2_048;
/// How far a posed vertex may lie from its actor's position, in scene units.
pub const REACH: f32 = 1e9;

pub(crate) fn check(what: &str, count: usize, most: usize) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::Limit {
        what: what.into(),
        count: count as u64,
        most: most as u64,
    })
}
