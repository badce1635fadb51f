//! A drag in the picture. With the left button it moves the actor under it, or else turns the camera.
//!
//! Picking is a ray cast on the GPU, whose answer comes some frames later. Until then the drag
//! gathers its movement, and then it catches up.

use glam::{DQuat, DVec2, DVec3, Quat};
use occlide::{Probe, Transform};

use crate::render::CameraBasis;

/// How far a pick reaches, in distances from the eye to the camera's target.
const REACH: f64 = 200.0;
/// A press that strays less than this, in heights of the picture, is a click.
const CLICK: f64 = 0.006;

/// What a drag does to an actor.
#[derive(Clone, Copy, Debug)]
pub enum DragMode {
    Slide,
    Lift,
    Turn,
}

#[derive(Clone, Copy, Debug)]
pub enum DragTarget {
    /// The probe has yet to be cast.
    Wanted,
    /// The probe is in this frame, at this index.
    Asked { frame: u64, probe: usize },
    /// It turns the camera.
    Camera,
    /// It pans the camera, whatever is under it.
    Pan,
    /// It holds an actor, at this depth ahead of the eye.
    Actor { index: usize, depth: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Gesture {
    /// Through the pixel that was pressed.
    pub ray: Probe,
    pub target: DragTarget,
    pub mode: DragMode,
    pub is_released: bool,
    /// In heights of the picture, from its centre, rightward and downward.
    pub pointer: DVec2,
    /// Where the pointer was when its movement was last used.
    used: DVec2,
    has_moved: bool,
}

impl Gesture {
    pub fn new(basis: &CameraBasis, pointer: DVec2, mode: DragMode) -> Self {
        let aside = (basis.right * pointer.x - basis.up * pointer.y) * 2.0 * basis.tan_half_fov.y;
        let end = basis.eye + (basis.forward + aside) * basis.distance * REACH;
        Self {
            ray: Probe::ray(basis.eye.into(), end.into()),
            target: DragTarget::Wanted,
            mode,
            is_released: false,
            pointer,
            used: pointer,
            has_moved: false,
        }
    }

    pub fn is_click(&self) -> bool {
        self.is_released && !self.has_moved
    }

    /// The movement since the last call, if there is any and it is more than a click's.
    pub fn take_drag(&mut self) -> Option<DVec2> {
        let drag = self.pointer - self.used;
        self.has_moved |= drag.length() > CLICK;
        (self.has_moved && drag != DVec2::ZERO).then(|| {
            self.used = self.pointer;
            drag
        })
    }
}

impl DragMode {
    /// Moves an actor so that the held point follows the pointer.
    pub fn apply(self, transform: &mut Transform, drag: DVec2, depth: f64, basis: &CameraBasis) {
        let moved = drag * 2.0 * basis.tan_half_fov.y * depth;
        // From a low camera, following exactly would fling the actor to the horizon.
        let slope = (-basis.forward.y)
            .abs()
            .max(0.35)
            .copysign(-basis.forward.y);
        let upward = match self {
            Self::Slide => DVec3::Y.cross(basis.right) / slope,
            Self::Lift => DVec3::Y,
            Self::Turn => return turn(transform, 6.0 * drag.x),
        };
        let offset = basis.right * moved.x - upward * moved.y;
        transform.position = (DVec3::from(transform.position) + offset).into();
    }
}

/// Turns an actor about the world's Y axis, by an angle in radians.
pub fn turn(transform: &mut Transform, angle: f64) {
    let before = Quat::from_array(transform.rotation).as_dquat().normalize();
    transform.rotation = (DQuat::from_rotation_y(angle) * before).as_quat().into();
}
