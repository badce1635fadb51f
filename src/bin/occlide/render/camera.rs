//! A camera's projection. It works relative to the eye, so that f32 lasts far from the origin.

use glam::{DMat4, DVec2, DVec3, DVec4};
use occlide::Camera;

/// The near plane, as a share of the distance to the camera's target. There is no far plane.
const NEAR: f64 = 0.01;

/// A camera, as axes and scales.
#[derive(Clone, Copy, Debug)]
pub struct CameraBasis {
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// Half the picture's width and height, one unit ahead of the eye.
    pub tan_half_fov: DVec2,
    /// From the eye to the target.
    pub distance: f64,
}

impl CameraBasis {
    pub fn new(camera: &Camera) -> Self {
        let eye = DVec3::from(camera.position);
        let to_target = DVec3::from(camera.target) - eye;
        let forward = to_target.normalize_or(DVec3::NEG_Z);
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        Self {
            eye,
            right,
            up: right.cross(forward),
            forward,
            tan_half_fov: DVec2::new(camera.aspect, 1.0) * (camera.fov.to_radians() / 2.0).tan(),
            distance: to_target.length(),
        }
    }

    /// From world axes, relative to the eye, to clip space. Depth is reversed: 1 is near, 0 is far.
    pub fn clip_from_eye(&self) -> DMat4 {
        let rows = DMat4::from_cols(
            (self.right / self.tan_half_fov.x).extend(0.0),
            (-self.up / self.tan_half_fov.y).extend(0.0),
            DVec4::W * NEAR * self.distance,
            self.forward.extend(0.0),
        );
        rows.transpose()
    }
}
