//! Mipmapped sRGB textures. They upload within a frame's commands, so nothing waits for them.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as PipelineStage};
use image::RgbaImage;
use occlide::Result;
use occlide::unstable::gpu::{Gpu, Image, Owned, Set, SetLayout};

use super::recording::{
    DISCARDED, Layout, Recording, TRANSFER_SOURCE, TRANSFER_TARGET, colour_level,
};

/// The longest side that every device supports.
pub const MOST_TEXELS: u32 = 4096;

const SAMPLED: Layout = (
    vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
    PipelineStage::FRAGMENT_SHADER,
    Access::SHADER_READ,
);

/// An image, and a set that binds it for a fragment shader.
pub struct Texture {
    pub set: Set,
    _image: Image,
}

/// What a family of textures shares. It must outlive them.
pub struct TextureMaker {
    pub(super) layout: SetLayout,
    sampler: Owned<vk::Sampler>,
}

impl TextureMaker {
    pub fn new(gpu: &Arc<Gpu>, name: &str, wrap: vk::SamplerAddressMode) -> Result<Self> {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .address_mode_u(wrap)
            .address_mode_v(wrap)
            .max_lod(vk::LOD_CLAMP_NONE);
        let kinds = &[vk::DescriptorType::COMBINED_IMAGE_SAMPLER];
        Ok(Self {
            layout: SetLayout::new(gpu, name, kinds, vk::ShaderStageFlags::FRAGMENT)?,
            // SAFETY: `info` is valid, and the new handle has no other owner.
            sampler: unsafe { gpu.own(name, gpu.device.create_sampler(&info, None)) }?,
        })
    }

    /// Records the upload. The caller keeps the texture until the commands have run.
    pub fn make(
        &self,
        recording: &mut Recording,
        name: &str,
        pixels: &RgbaImage,
    ) -> Result<Texture> {
        let (width, height) = pixels.dimensions();
        assert!(width.min(height) > 0 && width.max(height) <= MOST_TEXELS);
        let size = vk::Extent2D { width, height };
        let levels = width.max(height).ilog2() + 1;
        let usage = vk::ImageUsageFlags::SAMPLED
            | vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST;
        let info = Image::info(vk::Format::R8G8B8A8_SRGB, size, usage).mip_levels(levels);
        // SAFETY: every device can sample and blit this format at this size.
        let image = unsafe { Image::new(recording.gpu, name, &info, vk::ImageAspectFlags::COLOR) }?;
        let view = [vk::DescriptorImageInfo::default()
            .sampler(*self.sampler)
            .image_view(*image.view)
            .image_layout(SAMPLED.0)];
        let write = vk::WriteDescriptorSet::default().image_info(&view);
        // SAFETY: the view is of a sampled image.
        let set = unsafe { self.layout.set(name, &[write]) }?;

        let staging = recording.scratch("staging", vk::BufferUsageFlags::TRANSFER_SRC, pixels)?;
        let region = vk::BufferImageCopy::default()
            .image_subresource(colour_level(0))
            .image_extent(size.into());
        let handle = *image.handle;
        let commands = recording.commands.buffer;
        let device = &recording.gpu.device;
        // SAFETY: the buffer holds all of level 0, which is in the layout for the copy.
        unsafe {
            recording.transition(handle, 0..levels, DISCARDED, TRANSFER_TARGET);
            device.cmd_copy_buffer_to_image(
                commands,
                staging,
                handle,
                TRANSFER_TARGET.0,
                &[region],
            );
        }
        for index in 0..levels {
            // SAFETY: this level has just been written, and the next has not.
            unsafe {
                recording.transition(handle, index..index + 1, TRANSFER_TARGET, TRANSFER_SOURCE);
                if index + 1 < levels {
                    recording.blit(size, (handle, index), (handle, index + 1));
                }
            }
        }
        // SAFETY: the loop left every level as a transfer source.
        unsafe { recording.transition(handle, 0..levels, TRANSFER_SOURCE, SAMPLED) };
        Ok(Texture { set, _image: image })
    }
}
