//! Colours and textures. They decide what is drawn and what a viewer sees, and no test for collision reads them.

use std::ops::Range;

use glam::Vec2;

/// How a model looks.
#[derive(Debug, Default)]
pub struct Appearance {
    /// The materials that submeshes refer to.
    pub materials: Vec<Material>,
    /// Each material's name, by which a scan can pick its triangles. It may be empty.
    pub material_names: Vec<String>,
    /// Image files, such as PNG or JPEG. They stay undecoded until something draws them.
    pub images: Vec<Vec<u8>>,
}

/// The part of a glTF material that gives a surface its colour.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Linear RGBA.
    pub base_colour: [f32; 4],
    /// An index into [`Appearance::images`], which multiplies the base colour.
    pub image: Option<usize>,
    /// Pixels with less alpha than this are holes.
    pub alpha_cutoff: f32,
    /// What lies behind shows through it, wherever it is not opaque.
    pub is_blended: bool,
    /// A game draws only the fronts of its triangles.
    pub is_one_sided: bool,
}

/// What drawing needs of a vertex, besides its skinned position and normal.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Paint {
    /// Where it lies in its material's image.
    pub uv: Vec2,
    /// Linear RGBA, which multiplies the base colour.
    pub colour: [u8; 4],
}

/// A run of a mesh's triangles with one material.
#[derive(Clone, Debug)]
pub struct Submesh {
    /// A range of the surface's triangles.
    pub triangles: Range<usize>,
    /// An index into [`Appearance::materials`]. It is not checked, so look it up with `get`.
    pub material: Option<usize>,
}
