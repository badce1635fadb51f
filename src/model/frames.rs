//! How an authoring tool numbers a clip's frames.

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "gltf"),
    allow(dead_code, reason = "only files have them")
)]
pub(crate) struct Frames {
    /// Frames in a second.
    pub rate: f64,
    /// The number of the frame at the clip's time 0.
    pub at_zero: f64,
}
