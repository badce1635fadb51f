//! The images that a picture is drawn into, and the render pass that resolves them.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as PipelineStage};
use ash::vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use image::RgbaImage;
use occlide::unstable::gpu::{Buffer, Gpu, Image, MemoryLocation, Owned};
use occlide::{Error, Result};

use super::recording::{
    DISCARDED, Layout, Recording, TRANSFER_SOURCE, TRANSFER_TARGET, colour_level, colour_levels,
    run_once,
};

/// Shaders write colours as they are displayed. This is the order that swapchains have.
const COLOUR: vk::Format = vk::Format::B8G8R8A8_UNORM;
/// Every device supports four.
pub const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

const FINISHED_USAGE: Usage = Usage::from_raw(
    Usage::COLOR_ATTACHMENT.as_raw() | Usage::TRANSFER_SRC.as_raw() | Usage::TRANSFER_DST.as_raw(),
);

/// A canvas's finished image is in this layout between uses.
const DRAWN: Layout = (
    vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
    PipelineStage::COLOR_ATTACHMENT_OUTPUT,
    Access::from_raw(
        Access::COLOR_ATTACHMENT_READ.as_raw() | Access::COLOR_ATTACHMENT_WRITE.as_raw(),
    ),
);

/// A canvas's finished image, for a pass that draws over it.
pub fn colour_attachment() -> vk::AttachmentDescription {
    vk::AttachmentDescription::default()
        .format(COLOUR)
        .samples(vk::SampleCountFlags::TYPE_1)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .initial_layout(DRAWN.0)
        .final_layout(DRAWN.0)
}

fn depth_format(gpu: &Gpu) -> Result<vk::Format> {
    gpu.depth_format(&[vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32])
}

/// Clears multisampled colour and depth, and resolves the colour into the finished image, which
/// keeps what lies outside the render area.
pub fn scene_pass(gpu: &Arc<Gpu>) -> Result<Owned<vk::RenderPass>> {
    let tested = vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    let finished = colour_attachment().load_op(vk::AttachmentLoadOp::DONT_CARE);
    let samples = finished
        .initial_layout(vk::ImageLayout::UNDEFINED)
        .samples(SAMPLES)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .store_op(vk::AttachmentStoreOp::DONT_CARE);
    let depth = samples.format(depth_format(gpu)?).final_layout(tested);
    let attachments = [samples, depth, finished];

    let reference = |attachment, layout| [vk::AttachmentReference { attachment, layout }];
    let colour = reference(0, DRAWN.0);
    let depth = reference(1, tested);
    let resolve = reference(2, DRAWN.0);
    let subpasses = [vk::SubpassDescription::default()
        .color_attachments(&colour)
        .depth_stencil_attachment(&depth[0])
        .resolve_attachments(&resolve)];
    // Frames in flight share one canvas, so each waits for the last to be done with it.
    let stages = DRAWN.1 | PipelineStage::EARLY_FRAGMENT_TESTS | PipelineStage::LATE_FRAGMENT_TESTS;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let dependencies = [vk::SubpassDependency::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(stages)
        .src_access_mask(writes)
        .dst_stage_mask(stages)
        .dst_access_mask(writes | DRAWN.2 | Access::DEPTH_STENCIL_ATTACHMENT_READ)];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: `info` is valid, and the new handle has no other owner.
    unsafe { gpu.own("scene", gpu.device.create_render_pass(&info, None)) }
}

/// # Safety
/// The views must match the pass's attachments, and be of this size.
pub unsafe fn framebuffer(
    name: &str,
    pass: &Owned<vk::RenderPass>,
    views: &[vk::ImageView],
    size: vk::Extent2D,
) -> Result<Owned<vk::Framebuffer>> {
    let gpu = pass.gpu();
    let info = vk::FramebufferCreateInfo::default()
        .render_pass(**pass)
        .attachments(views)
        .width(size.width)
        .height(size.height)
        .layers(1);
    // SAFETY: the caller vouches for the views, and the new handle has no other owner.
    unsafe { gpu.own(name, gpu.device.create_framebuffer(&info, None)) }
}

/// A picture of one size. Keep it until the commands that use it have run.
pub struct Canvas {
    pub size: vk::Extent2D,
    pub(super) framebuffer: Owned<vk::Framebuffer>,
    pub finished: Image,
    _multisampled: [Image; 2],
}

impl Canvas {
    pub(super) fn new(pass: &Owned<vk::RenderPass>, size: vk::Extent2D) -> Result<Self> {
        let gpu = pass.gpu();
        let vk::Extent2D { width, height } = size;
        let most = (gpu.limits.max_framebuffer_width).min(gpu.limits.max_framebuffer_height);
        if width.min(height) == 0 || width.max(height) > most {
            return Err(Error::Invalid(format!(
                "a picture cannot be {width} by {height}: a side is from 1 to {most} pixels"
            )));
        }
        let image = |name, info: vk::ImageCreateInfo, aspect| {
            // SAFETY: the size was checked, and the formats can be attachments with these samples.
            unsafe { Image::new(gpu, name, &info, aspect) }
        };
        let colour = Image::info(COLOUR, size, Usage::COLOR_ATTACHMENT);
        let depth = Image::info(depth_format(gpu)?, size, Usage::DEPTH_STENCIL_ATTACHMENT);
        let multisampled = [
            image("canvas samples", colour.samples(SAMPLES), Aspect::COLOR)?,
            image("canvas depth", depth.samples(SAMPLES), Aspect::DEPTH)?,
        ];
        let finished = image("canvas", colour.usage(FINISHED_USAGE), Aspect::COLOR)?;
        let views = [*multisampled[0].view, *multisampled[1].view, *finished.view];
        Ok(Self {
            size,
            // SAFETY: the views match the pass.
            framebuffer: unsafe { framebuffer("scene", pass, &views, size) }?,
            finished,
            _multisampled: multisampled,
        })
    }

    /// Fills the finished image, so that no pixel that the scene and the panels leave is undefined.
    pub(super) fn clear(&self, recording: &Recording, colour: &vk::ClearColorValue) {
        let image = *self.finished.handle;
        let whole = [colour_levels(0..1)];
        let device = &recording.gpu.device;
        let last_use = (vk::ImageLayout::UNDEFINED, DRAWN.1, DRAWN.2);
        // SAFETY: no render pass is active, and the image allows transfers.
        unsafe {
            recording.transition(image, 0..1, last_use, TRANSFER_TARGET);
            device.cmd_clear_color_image(
                recording.commands.buffer,
                image,
                TRANSFER_TARGET.0,
                colour,
                &whole,
            );
            recording.transition(image, 0..1, TRANSFER_TARGET, DRAWN);
        }
    }

    /// Copies the picture to an image, and leaves that in the layout `after`.
    ///
    /// # Safety
    /// A picture must have been drawn on the canvas, and `target` must be a colour image of its size.
    pub unsafe fn copy_to(&self, recording: &Recording, target: vk::Image, after: Layout) {
        let image = *self.finished.handle;
        // SAFETY: drawing left the image in this layout, and the caller vouches for the target.
        unsafe {
            recording.transition(target, 0..1, DISCARDED, TRANSFER_TARGET);
            recording.transition(image, 0..1, DRAWN, TRANSFER_SOURCE);
            recording.blit(self.size, (image, 0), (target, 0));
            recording.transition(image, 0..1, TRANSFER_SOURCE, DRAWN);
            recording.transition(target, 0..1, TRANSFER_TARGET, after);
        }
    }

    /// An image that can hold what the canvas does.
    pub fn blank_copy(&self) -> Result<Image> {
        let info = Image::info(COLOUR, self.size, FINISHED_USAGE);
        // SAFETY: the finished image has the same description.
        unsafe { Image::new(self.framebuffer.gpu(), "canvas copy", &info, Aspect::COLOR) }
    }

    /// Puts an earlier picture back.
    ///
    /// # Safety
    /// A picture must have been drawn on the canvas, and one copied to `copy` as a transfer's source.
    pub unsafe fn restore(&self, recording: &Recording, copy: &Image) {
        let image = *self.finished.handle;
        // SAFETY: drawing and copying left the images in these layouts.
        unsafe {
            recording.transition(image, 0..1, DRAWN, TRANSFER_TARGET);
            recording.blit(self.size, (*copy.handle, 0), (image, 0));
            recording.transition(image, 0..1, TRANSFER_TARGET, DRAWN);
        }
    }

    /// Copies the picture to the CPU, and waits for it.
    ///
    /// # Safety
    /// The picture's commands must have been submitted to this queue, which no other thread may use.
    pub unsafe fn read_back(&self, queue: vk::Queue) -> Result<RgbaImage> {
        let (gpu, image) = (self.framebuffer.gpu(), *self.finished.handle);
        let mut picture = RgbaImage::new(self.size.width, self.size.height);
        let (bytes, usage) = (picture.len() as u64, vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = Buffer::new(gpu, "readback", bytes, usage, MemoryLocation::GpuToCpu)?;
        let region = [vk::BufferImageCopy::default()
            .image_subresource(colour_level(0))
            .image_extent(self.size.into())];
        let (device, layout, target) = (&gpu.device, TRANSFER_SOURCE.0, *buffer.handle);
        let copy = |recording: &mut Recording| {
            let commands = recording.commands;
            // SAFETY: drawing left the image in this layout, and the buffer has room for it.
            unsafe {
                recording.transition(image, 0..1, DRAWN, TRANSFER_SOURCE);
                device.cmd_copy_image_to_buffer(commands.buffer, image, layout, target, &region);
                commands.barrier(
                    (PipelineStage::TRANSFER, Access::TRANSFER_WRITE),
                    (PipelineStage::HOST, Access::HOST_READ),
                );
                recording.transition(image, 0..1, TRANSFER_SOURCE, DRAWN);
            }
            Ok(())
        };
        // SAFETY: the caller vouches for the queue, and the image and the buffer outlive the wait.
        unsafe { run_once(gpu, queue, "readback", copy) }?;
        let (copied, _) = buffer.bytes().as_chunks();
        for (pixel, &[blue, green, red, _]) in picture.pixels_mut().zip(copied) {
            pixel.0 = [red, green, blue, u8::MAX];
        }
        Ok(picture)
    }
}
