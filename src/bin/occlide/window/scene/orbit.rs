//! A camera that orbits, pans and zooms about a target.

use std::f64::consts::FRAC_PI_2;

use glam::{BVec3, DVec2, DVec3};
use occlide::Camera;

use super::live::Bounds;
use crate::render::CameraBasis;

/// Short of straight down, where "up" would have no meaning.
const MOST_PITCH: f64 = FRAC_PI_2 - 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    target: DVec3,
    /// About the Y axis, from +Z, in radians.
    yaw: f64,
    /// Above the horizon, in radians.
    pitch: f64,
    distance: f64,
    fov: f64,
    aspect: f64,
    /// What to keep in view as the picture changes shape, until the user pans or zooms.
    framed: Option<Bounds>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            target: DVec3::Y,
            yaw: 0.25,
            pitch: 0.24,
            distance: 5.0,
            fov: 35.0,
            aspect: 16.0 / 9.0,
            framed: None,
        }
    }
}

impl From<Camera> for Orbit {
    fn from(camera: Camera) -> Self {
        let basis = CameraBasis::new(&camera);
        Self {
            target: camera.target.into(),
            yaw: (-basis.forward.x).atan2(-basis.forward.z),
            pitch: (-basis.forward.y).asin().clamp(-MOST_PITCH, MOST_PITCH),
            distance: basis.distance,
            fov: camera.fov,
            aspect: camera.aspect,
            framed: None,
        }
    }
}

impl Orbit {
    pub fn camera(&self) -> Camera {
        let (across, along) = self.yaw.sin_cos();
        let (rise, run) = self.pitch.sin_cos();
        let back = DVec3::new(across * run, rise, along * run);
        let position = self.target + back * self.distance;
        Camera::new(position.into(), self.target.into(), self.fov, self.aspect)
    }

    /// Looks as a camera does, in a picture of the present shape.
    pub fn take_place_of(&mut self, camera: Camera) {
        *self = Self {
            aspect: self.aspect,
            ..camera.into()
        };
    }

    pub fn basis(&self) -> CameraBasis {
        CameraBasis::new(&self.camera())
    }

    pub fn set_aspect(&mut self, aspect: f64) {
        let aspect = aspect.clamp(0.01, 100.0);
        if aspect != self.aspect {
            self.aspect = aspect;
            self.frame(self.framed);
        }
    }

    /// `drag` is in heights of the picture, rightward and downward.
    pub fn turn(&mut self, drag: DVec2) {
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 3.0 * drag.y).clamp(-MOST_PITCH, MOST_PITCH);
    }

    /// The target follows `drag`, which is in heights of the picture.
    pub fn pan(&mut self, drag: DVec2) {
        let basis = self.basis();
        self.target +=
            (basis.up * drag.y - basis.right * drag.x) * 2.0 * basis.tan_half_fov.y * self.distance;
        self.framed = None;
    }

    pub fn zoom(&mut self, factor: f64) {
        self.set_distance(self.distance / factor);
        self.framed = None;
    }

    /// Fills the picture with a box, from the present direction.
    pub fn frame(&mut self, bounds: Option<Bounds>) {
        let Some([min, max]) = bounds else { return };
        let basis = self.basis();
        self.target = min.midpoint(max);
        let needed = |corner: u8| {
            let is_high = BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let offset = DVec3::select(is_high, max, min) - self.target;
            let across = DVec2::new(offset.dot(basis.right), offset.dot(basis.up));
            (across.abs() / basis.tan_half_fov).max_element() - offset.dot(basis.forward)
        };
        self.set_distance(1.03 * (0..8).map(needed).fold(0.0, f64::max));
        self.framed = bounds;
    }

    /// Looks from a side: along a direction's reverse, a little from above.
    pub fn look_from(&mut self, side: DVec3, pitch: f64) {
        if side.x != 0.0 || side.z != 0.0 {
            self.yaw = side.x.atan2(side.z);
        }
        self.pitch = pitch;
    }

    /// The eye must stay apart from the target, and within the range of f32.
    fn set_distance(&mut self, distance: f64) {
        let least = (1e-12 * self.target.length()).max(1e-6);
        self.distance = distance.min(1e12).max(least);
    }
}
