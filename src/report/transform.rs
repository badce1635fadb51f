//! Where an actor stands.

/// Where an actor stands: scale, then rotation, then position, as on a glTF node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In world space.
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]`. It is normalised for you.
    pub rotation: [f32; 4],
    /// Along each of the model's axes. It may be negative.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            scale: [1.0; 3],
        }
    }
}
