//! Collects a model's materials, and its image files, which are checked and counted but stay undecoded.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use super::uri::Resource;
use crate::error::{Result, require};
use crate::model::appearance::{Appearance, Material};

/// Nothing is drawn blended, so a blended surface is solid wherever it is not nearly clear.
pub(super) const BLEND_CUTOFF: f32 = 0.1;
/// The bytes of all of a model's image files.
const MOST_IMAGE_BYTES: usize = 256 << 20;

/// Reads an image file in any format that a model's textures may have.
pub fn image_reader(bytes: &[u8]) -> std::io::Result<ImageReader<Cursor<&[u8]>>> {
    // TGA alone has no signature.
    ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga).with_guessed_format()
}

/// The type of an image file, even of one that cannot be drawn. `None` for any other file.
pub(super) fn media_type(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(b"\xabKTX 20\xbb") {
        return Some("image/ktx2");
    }
    let is_tga = || image_reader(bytes).is_ok_and(|reader| reader.into_dimensions().is_ok());
    let format = image::guess_format(bytes).ok();
    let format = format.or_else(|| is_tga().then_some(ImageFormat::Tga))?;
    Some(format.to_mime_type())
}

#[derive(Clone, Copy)]
pub(super) struct MaterialUse<Mapping> {
    /// An index into [`Appearance::materials`].
    pub index: usize,
    /// How vertices find their place in its image, if it has one.
    pub mapping: Option<Mapping>,
}

#[derive(Default)]
pub(super) struct AppearanceBuilder {
    pub appearance: Appearance,
    image_bytes: usize,
}

/// Each method gives the index of what it adds.
impl AppearanceBuilder {
    pub fn add_material(&mut self, name: &str, material: Material) -> usize {
        self.appearance.material_names.push(name.into());
        self.appearance.materials.push(material);
        self.appearance.materials.len() - 1
    }

    pub fn copy_image(&mut self, bytes: &[u8]) -> Result<usize> {
        self.count(bytes.len())?;
        self.keep(bytes.to_vec())
    }

    pub fn read_image(&mut self, resource: Resource) -> Result<usize> {
        self.count(resource.length())?;
        self.keep(resource.read(MOST_IMAGE_BYTES)?)
    }

    fn count(&mut self, bytes: usize) -> Result<()> {
        require!(
            bytes <= MOST_IMAGE_BYTES - self.image_bytes,
            "the model's images are past their limit of {} MiB",
            MOST_IMAGE_BYTES >> 20
        );
        self.image_bytes += bytes;
        Ok(())
    }

    fn keep(&mut self, bytes: Vec<u8>) -> Result<usize> {
        require!(
            image_reader(&bytes).is_ok_and(|reader| reader.into_dimensions().is_ok()),
            "it is not a readable PNG, JPEG, WebP, TGA or BMP image"
        );
        self.appearance.images.push(bytes);
        Ok(self.appearance.images.len() - 1)
    }
}
