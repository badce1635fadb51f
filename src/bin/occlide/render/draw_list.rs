//! What one picture shows.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use occlide::{ActorId, Camera, Verdict};

use super::camera::CameraBasis;

/// The colour behind everything, as displayed.
pub const BACKDROP: [f32; 3] = [0.075, 0.085, 0.11];

/// One picture's camera and contents.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// Its aspect should be the picture's.
    pub camera: Camera,
    pub items: Vec<DrawItem>,
    pub hatches: Vec<Hatch>,
    pub tints: Vec<Tint>,
    pub markers: Vec<Marker>,
    /// The height of the ground.
    pub ground: f64,
    /// Whether it is a floor, which hides what has sunk into it.
    pub is_ground_solid: bool,
    /// Whether actors are translucent, so that markers show through them.
    pub x_ray: bool,
    /// Whether actors cast shadows on the ground, which draws each twice.
    pub shadows: bool,
}

/// An actor to draw. It must have been marked with `Actors::set_drawn`.
#[derive(Clone, Copy, Debug)]
pub struct DrawItem {
    pub actor: ActorId,
    /// The sRGB colour of triangles that have no material.
    pub plain_colour: [u8; 3],
    pub is_selected: bool,
    /// What it glows by, in place of the verdict that the GPU finds in the same frame.
    pub verdict: Option<Verdict>,
}

impl DrawItem {
    pub fn new(actor: ActorId) -> Self {
        Self {
            actor,
            plain_colour: [205, 208, 214],
            is_selected: false,
            verdict: None,
        }
    }
}

/// Stripes over some triangles of an actor.
#[derive(Clone, Debug)]
pub struct Hatch {
    pub actor: ActorId,
    /// Indices of its model's vertices.
    pub triangles: Arc<[[u32; 3]]>,
    /// sRGB.
    pub colour: [u8; 3],
    pub leans_left: bool,
}

/// A translucent colour over some triangles of an actor, wherever something hides them.
#[derive(Clone, Debug)]
pub struct Tint {
    pub actor: ActorId,
    /// Indices of its model's vertices.
    pub triangles: Arc<[[u32; 3]]>,
    /// sRGB.
    pub colour: [u8; 3],
    pub opacity: f32,
}

/// A point or a segment in world space, of a constant size on screen.
#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub ends: [[f64; 3]; 2],
    /// sRGB.
    pub colour: [u8; 3],
    /// In pixels.
    pub radius: f32,
    pub visibility: Visibility,
}

/// What is drawn of a marker where an actor is in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Hidden,
    Faint,
    OnTop,
}

impl Marker {
    pub fn segment(ends: [[f64; 3]; 2], colour: [u8; 3], radius: f32) -> Self {
        Self {
            ends,
            colour,
            radius,
            visibility: Visibility::Hidden,
        }
    }

    pub fn point(point: [f64; 3], colour: [u8; 3], radius: f32) -> Self {
        Self::segment([point; 2], colour, radius)
    }

    /// The part that lies ahead of the eye, if any does.
    pub(super) fn instance(&self, basis: &CameraBasis) -> Option<MarkerInstance> {
        let ends = self.ends.map(|end| DVec3::from(end) - basis.eye);
        let ahead = ends.map(|end| end.dot(basis.forward) - 0.02 * basis.distance);
        let cut = || ends[0].lerp(ends[1], ahead[0] / (ahead[0] - ahead[1]));
        let ends = match ahead.map(|ahead| ahead > 0.0) {
            [true, true] => ends,
            [true, false] => [ends[0], cut()],
            [false, true] => [cut(), ends[1]],
            [false, false] => return None,
        };
        let [red, green, blue] = self.colour;
        Some(MarkerInstance {
            ends: ends.map(|end| end.as_vec3().into()),
            colour: [red, green, blue, u8::MAX],
            radius: self.radius,
        })
    }
}

/// The inputs of `shaders/draw/marker.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MarkerInstance {
    pub ends: [[f32; 3]; 2],
    pub colour: [u8; 4],
    pub radius: f32,
}

impl MarkerInstance {
    /// As it shows through what hides it.
    pub fn faint(mut self) -> Self {
        self.colour[3] = 110;
        self.radius *= 0.6;
        self
    }
}

/// `View` in `shaders/draw/view.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniforms {
    clip_from_eye: [f32; 16],
    ground_centre: [f32; 3],
    ground_radius: f32,
    backdrop: [f32; 3],
    grid_cell: f32,
    grid_offset: [f32; 2],
    size_in_pixels: [f32; 2],
}

impl ViewUniforms {
    /// The ground's size and its grid follow the camera's distance.
    pub fn new(basis: &CameraBasis, ground: f64, size: vk::Extent2D) -> Self {
        let target = basis.eye + basis.forward * basis.distance;
        let cell = 10_f64.powf((basis.distance / 5.0).log10().round()) / 2.0;
        Self {
            clip_from_eye: basis.clip_from_eye().as_mat4().to_cols_array(),
            ground_centre: (target.with_y(ground) - basis.eye).as_vec3().into(),
            ground_radius: 1.25 * basis.distance as f32,
            grid_offset: [basis.eye.x, basis.eye.z].map(|along| along.rem_euclid(cell) as f32),
            grid_cell: cell as f32,
            backdrop: BACKDROP,
            size_in_pixels: [size.width as f32, size.height as f32],
        }
    }
}
