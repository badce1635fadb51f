//! What drawing needs of a model besides its skinned vertices: indices, vertex colours, UVs and textures.

use std::collections::BTreeMap;

use ash::vk;
use image::{ImageResult, RgbaImage};
use occlide::unstable::gpu::Buffer;
use occlide::unstable::{image_reader, model_data};
use occlide::{Model, Result};

use super::recording::Recording;
use super::texture::{MOST_TEXELS, Texture, TextureMaker};

/// A model's images, decoded. That is slow, so the window does it on its loading thread.
pub struct DecodedImages {
    pub(super) serial: u64,
    /// By index into the model's images. Those that no material uses are left out.
    images: BTreeMap<usize, RgbaImage>,
}

impl DecodedImages {
    /// An image that cannot be decoded is left out, with a warning.
    pub fn new(model: &Model) -> Self {
        let data = model_data(model);
        let materials = &data.appearance.materials;
        let is_used = |index| materials.iter().any(|one| one.image == Some(index));
        let mut images = BTreeMap::new();
        for (index, file) in data.appearance.images.iter().enumerate() {
            match is_used(index).then(|| decode(file)) {
                Some(Ok(image)) => drop(images.insert(index, image)),
                Some(Err(error)) => log::warn!("{}: an image is not drawn: {error}", model.name()),
                None => {}
            }
        }
        Self {
            serial: data.serial,
            images,
        }
    }
}

fn decode(file: &[u8]) -> ImageResult<RgbaImage> {
    let mut image = image_reader(file)?.decode()?;
    if image.width().max(image.height()) > MOST_TEXELS {
        image = image.thumbnail(MOST_TEXELS, MOST_TEXELS);
    }
    Ok(image.into_rgba8())
}

/// One model's drawing data on the GPU.
pub struct GpuMesh {
    pub indices: Buffer,
    pub paints: Buffer,
    /// By index into the model's images.
    pub textures: BTreeMap<usize, Texture>,
}

impl GpuMesh {
    /// Records the uploads. The caller keeps the result until the commands have run.
    pub fn new(
        recording: &mut Recording,
        maker: &TextureMaker,
        model: &Model,
        decoded: &DecodedImages,
    ) -> Result<Self> {
        let name = model.name();
        let surface = &model_data(model).surface;
        let _label = recording
            .commands
            .label(format!("upload {name} for drawing"));
        let mut textures = BTreeMap::new();
        for (&index, pixels) in &decoded.images {
            let texture = maker.make(recording, &format!("{name} image {index}"), pixels)?;
            textures.insert(index, texture);
        }
        Ok(Self {
            indices: recording.upload(
                &format!("{name} drawn indices"),
                vk::BufferUsageFlags::INDEX_BUFFER,
                bytemuck::cast_slice(&surface.triangles),
            )?,
            paints: recording.upload(
                &format!("{name} paint"),
                vk::BufferUsageFlags::VERTEX_BUFFER,
                bytemuck::cast_slice(&surface.paints),
            )?,
            textures,
        })
    }
}
