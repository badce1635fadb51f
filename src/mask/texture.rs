//! A mask in the body's UV space.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use glam::{IVec2, Vec2};
use image::{GrayImage, ImageFormat, Luma};

use super::Mask;
use crate::error::{Error, Result, require};
use crate::model::Model;
use crate::sight::faces::Faces;

/// Along a side.
const TEXELS: u32 = 2048;
/// Each triangle is widened by this many texels, so that a filtered lookup on an edge reads that triangle.
const BLEED: f32 = 1.0;
/// The boxes of all triangles cover their image no more than this many times. That bounds the work.
const MOST_LAYERS: f32 = 64.0;

/// A mask as an image: white where the body is masked, and black elsewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// The names of the materials that it is for.
    pub materials: Vec<String>,
    /// A PNG file.
    pub png: Vec<u8>,
}

impl Mask {
    /// An image for each of the body's own that has masked triangles, the one with the most first. There are several
    /// where a face and a trunk each have their own UV space. `model` is that of the masked actor.
    ///
    /// Where masked and kept triangles share texels, as those of mirrored limbs may, the texels are kept.
    /// A body without UVs is an error.
    pub fn textures(&self, model: &Model) -> Result<Vec<Texture>> {
        let is_own = self.body.last() < Some(&(model.triangle_count() as u32));
        require!(is_own, "the mask is not of {}", model.name());
        let (faces, appearance) = (Faces::new(model), &model.data.appearance);
        let mut by_image = BTreeMap::<_, [Vec<u32>; 2]>::new();
        for &triangle in &self.body {
            let material =
                (faces.mesh_material_of(triangle).1).and_then(|one| appearance.materials.get(one));
            let is_kept = self.triangles.binary_search(&triangle).is_err();
            by_image
                .entry(material.and_then(|one| one.image))
                .or_default()[usize::from(is_kept)]
            .push(triangle);
        }
        let mut all = Vec::from_iter(
            by_image
                .into_values()
                .filter(|[masked, _]| !masked.is_empty()),
        );
        all.sort_by_key(|[masked, _]| std::cmp::Reverse(masked.len()));
        all.iter().map(|own| texture(&faces, own)).collect()
    }
}

fn texture(faces: &Faces, [masked, kept]: &[Vec<u32>; 2]) -> Result<Texture> {
    let model = &faces.model;
    let mut has_uvs = BTreeMap::<_, bool>::new();
    for &triangle in masked {
        let [a, b, c] = faces.uvs(triangle);
        *has_uvs.entry(faces.mesh_material_of(triangle)).or_default() |= a != b || b != c;
    }
    let mut materials = BTreeSet::new();
    for ((mesh, material), has_uvs) in has_uvs {
        let name = model.mesh_names().nth(mesh).unwrap_or_default();
        require!(
            has_uvs,
            "the mesh {name:?} has no UVs, which a texture needs"
        );
        materials.extend(material.and_then(|one| model.data.appearance.material_names.get(one)));
    }
    let box_area = |&triangle: &u32| {
        let [a, b, c] = faces.uvs(triangle);
        (a.max(b).max(c) - a.min(b).min(c) + 1.0 / TEXELS as f32).element_product()
    };
    require!(
        masked.iter().chain(kept).map(box_area).sum::<f32>() <= MOST_LAYERS,
        "the body's UVs cover their image many times over, so no texture can mask it"
    );
    let mut image = GrayImage::new(TEXELS, TEXELS);
    for (triangles, shade) in [(masked, u8::MAX), (kept, 0)] {
        for &triangle in triangles {
            fill(&mut image, faces.uvs(triangle), Luma([shade]));
        }
    }
    require!(
        image.contains(&u8::MAX),
        "all the masked skin shares its UVs with skin that stays, so no texture can mask it"
    );
    let mut png = Cursor::new(Vec::new());
    (image.write_to(&mut png, ImageFormat::Png))
        .map_err(|cause| Error::Invalid(cause.to_string()))?;
    Ok(Texture {
        materials: materials.into_iter().cloned().collect(),
        png: png.into_inner(),
    })
}

/// By edge functions (Pineda, 1988). The image repeats.
fn fill(image: &mut GrayImage, uvs: [Vec2; 3], shade: Luma<u8>) {
    let [a, b, c] = uvs.map(|uv| (uv - uvs[0].floor()) * TEXELS as f32);
    let winding = (b - a).perp_dot(c - a).signum();
    let edges = [[a, b], [b, c], [c, a]]
        .map(|[from, to]| (from, winding * (to - from).normalize_or_zero()));
    let [min, max] =
        [a.min(b).min(c) - BLEED, a.max(b).max(c) + BLEED].map(|one| one.floor().as_ivec2());
    for texel in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
        let centre = texel.as_vec2() + 0.5;
        if (edges.iter()).all(|&(from, along)| along.perp_dot(centre - from) >= -BLEED) {
            let [x, y] = texel
                .rem_euclid(IVec2::splat(TEXELS as i32))
                .as_uvec2()
                .into();
            image.put_pixel(x, y, shade);
        }
    }
}
