//! Where a material is there to be seen, and where it hides what lies behind it.

use std::sync::Arc;

use glam::Vec2;
use image::RgbaImage;

use crate::detect::visibility::sight::CutOut;
use crate::import::images::image_reader;
use crate::model::appearance::{Appearance, Material};

/// What is blended hides nothing where it has less alpha than this: skin shows through a veil.
const OPAQUE: f32 = 0.9;

/// Where on a material something holds.
#[derive(Clone)]
pub enum Coverage {
    Everywhere,
    Nowhere,
    Partly(Arc<CutOut>),
}

#[derive(Clone)]
pub struct Opacity {
    pub shows: Coverage,
    pub hides: Coverage,
    /// Only the fronts of its triangles are drawn. So an outline, which is an inverted hull, hides nothing.
    pub is_one_sided: bool,
    /// A corner's own alpha may make it clear.
    pub heeds_alpha: bool,
}

impl Opacity {
    /// That of triangles without a material.
    pub const PLAIN: Self = Self {
        shows: Coverage::Everywhere,
        hides: Coverage::Everywhere,
        is_one_sided: false,
        heeds_alpha: false,
    };

    /// It decodes the material's image, if its alpha matters.
    pub fn new(material: &Material, appearance: &Appearance) -> Self {
        let heeds_alpha = material.alpha_cutoff > 0.0;
        let bytes =
            (material.image.filter(|_| heeds_alpha)).and_then(|one| appearance.images.get(one));
        let decoded =
            bytes.map(|bytes| Some(image_reader(bytes).ok()?.decode().ok()?.into_rgba8()));
        let above = |cutoff: f32| {
            let factor = material.base_colour[3];
            match decoded.as_ref().and_then(Option::as_ref) {
                Some(image) => Coverage::of(image, |alpha| factor * alpha >= cutoff),
                None if factor >= cutoff => Coverage::Everywhere,
                None => Coverage::Nowhere,
            }
        };
        let shows = above(material.alpha_cutoff);
        Self {
            hides: match decoded {
                // An image that cannot be read may have holes anywhere.
                Some(None) => Coverage::Nowhere,
                _ if material.is_blended => above(OPAQUE),
                _ => shows.clone(),
            },
            shows,
            is_one_sided: material.is_one_sided,
            heeds_alpha,
        }
    }

    /// Whether a corner with this alpha of its own hides as the material does.
    pub fn suits(&self, alpha: u8) -> bool {
        !self.heeds_alpha || f32::from(alpha) >= OPAQUE * 255.0
    }
}

impl Coverage {
    fn of(image: &RgbaImage, holds: impl Fn(f32) -> bool) -> Self {
        let texels = image.len() / 4;
        let mut words = vec![0_u32; texels.div_ceil(32)];
        for (index, texel) in image.pixels().enumerate() {
            words[index / 32] |= u32::from(holds(f32::from(texel[3]) / 255.0)) << (index % 32);
        }
        match words.iter().map(|word| word.count_ones() as usize).sum() {
            0 => Self::Nowhere,
            count if count == texels => Self::Everywhere,
            _ => Self::Partly(Arc::new(CutOut {
                size: image.dimensions().into(),
                words,
            })),
        }
    }

    pub fn holds_at(&self, uv: impl FnOnce() -> Vec2) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Nowhere => false,
            Self::Partly(image) => image.is_solid_at(uv()),
        }
    }
}
