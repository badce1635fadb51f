//! What is to be looked at, written down as data: corners, and the views that draw them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec3A};

/// Some views, which may share their corners.
pub(crate) struct Sight {
    /// Along a side of each view.
    pub pixels: u32,
    pub corners: Vec<Corner>,
    pub views: Vec<View>,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub position: Vec3,
    /// Its place in a cut-out. To be [located](Role::Locate), it is (0, 0), (1, 0) or (0, 1).
    pub uv: Vec2,
}

pub(crate) struct View {
    /// To clip space, with depth from 0 (near) to 1. Its x, y and depth axes are right-handed.
    pub view_projection: Mat4,
    /// All that hide are drawn first.
    pub draws: Vec<Draw>,
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub role: Role,
    pub corners: Range<u32>,
}

#[derive(Clone)]
pub(crate) enum Role {
    /// Triangles that write their depths.
    Hide {
        cut_out: Option<Arc<CutOut>>,
        /// Only their fronts hide.
        is_one_sided: bool,
        /// Points that lie on them are to show.
        bears_points: bool,
    },
    /// An occlusion query of points.
    CountPoints,
    /// An occlusion query of triangles. A pixel counts once in a view, however many of them cover it.
    CountPixels,
    /// Finds a point that shows on the front of each triangle.
    Locate,
}

/// Which texels of an image are solid.
pub(crate) struct CutOut {
    pub size: [u32; 2],
    /// A bit for each, row by row.
    pub words: Vec<u32>,
}

/// The answers to a [`Sight`], in the order of its views and their draws.
#[derive(Default)]
pub(crate) struct Seen {
    /// For each draw that counts.
    pub counts: Vec<u32>,
    /// For each draw that locates: the triangles that show, each with the weights of its second and third corners at that point.
    pub located: Vec<Vec<(usize, Vec2)>>,
}

impl Sight {
    pub(crate) fn new(pixels: u32) -> Self {
        Self {
            pixels,
            corners: Vec::new(),
            views: Vec::new(),
        }
    }

    /// Takes some corners, for any of its views to draw.
    pub(crate) fn draw(&mut self, role: Role, corners: impl IntoIterator<Item = Corner>) -> Draw {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        Draw {
            role,
            corners: first..self.corners.len() as u32,
        }
    }

    /// The same for triangles to [locate](Role::Locate).
    pub(crate) fn locate(&mut self, triangles: impl Iterator<Item = [Vec3A; 3]>) -> Draw {
        let corners = triangles.flat_map(|[a, b, c]| {
            [(a, Vec2::ZERO), (b, Vec2::X), (c, Vec2::Y)].map(|(position, uv)| Corner {
                position: position.into(),
                uv,
            })
        });
        self.draw(Role::Locate, corners)
    }
}

impl From<Vec3A> for Corner {
    fn from(position: Vec3A) -> Self {
        Self {
            position: position.into(),
            uv: Vec2::ZERO,
        }
    }
}

impl CutOut {
    /// The image repeats. `shaders/visibility/cut_out.frag` reads it in the same way.
    pub(crate) fn is_solid_at(&self, uv: Vec2) -> bool {
        let size = glam::UVec2::from(self.size);
        let texel = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        let bit = texel.y * size.x + texel.x;
        self.words[bit as usize / 32] >> (bit % 32) & 1 == 1
    }
}
