//! The images that a picture is drawn into, and the render pass that resolves them.

use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as PipelineStage};
use image::RgbaImage;
use occlide::unstable::gpu::{Buffer, Gpu, Image, MemoryLocation, Owned};
use occlide::{Error, Result};

use super::recording::{
    Layout, Level, Recording, TRANSFER_SOURCE, TRANSFER_TARGET, colour_level, colour_levels,
};

/// Shaders write colours as they are displayed. This is the order that swapchains have.
const COLOUR: vk::Format = vk::Format::B8G8R8A8_UNORM;
/// Every device supports four.
pub const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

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

/// A picture of one size. Keep it until the commands that use it have run.
pub struct Canvas {
    pub size: vk::Extent2D,
    pub(super) framebuffer: Owned<vk::Framebuffer>,
    pub finished: Image,
    _multisampled: [Image; 2],
}

impl Canvas {
    pub(super) fn new(pass: &Owned<vk::RenderPass>, size: vk::Extent2D) -> Result<Self> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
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
        let copied =
            colour.usage(Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let finished = image("canvas", copied, Aspect::COLOR)?;
        let multisampled = [
            image("canvas samples", colour.samples(SAMPLES), Aspect::COLOR)?,
            image("canvas depth", depth.samples(SAMPLES), Aspect::DEPTH)?,
        ];
        let views = [*multisampled[0].view, *multisampled[1].view, *finished.view];
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(**pass)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        Ok(Self {
            size,
            // SAFETY: the views match the pass, and the new handle has no other owner.
            framebuffer: unsafe { gpu.own("scene", gpu.device.create_framebuffer(&info, None)) }?,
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

    /// # Safety
    /// A picture must have been drawn on the canvas, and `target` must be a colour image of the
    /// canvas's size, in the layout of a transfer's target.
    pub unsafe fn copy_to(&self, recording: &Recording, target: vk::Image) {
        let copy = |source| {
            // SAFETY: the caller vouches for the target.
            unsafe { recording.blit(self.whole(source), self.whole(target)) }
        };
        // SAFETY: the caller has drawn a picture.
        unsafe { self.as_source(recording, copy) };
    }

    /// An image that can hold what the canvas does.
    pub fn blank_copy(&self) -> Result<CanvasCopy> {
        use vk::ImageUsageFlags as Usage;
        // Each image gets a view, and transfers alone allow none.
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = Image::info(COLOUR, self.size, usage);
        let gpu = self.framebuffer.gpu();
        // SAFETY: the finished image has the same description.
        unsafe { Image::new(gpu, "canvas copy", &info, vk::ImageAspectFlags::COLOR) }
            .map(CanvasCopy)
    }

    /// # Safety
    /// A picture must have been drawn on the canvas, and the copy must be this canvas's.
    pub unsafe fn store(&self, recording: &Recording, CanvasCopy(copy): &CanvasCopy) {
        let last_use = (
            vk::ImageLayout::UNDEFINED,
            PipelineStage::TRANSFER,
            Access::TRANSFER_WRITE,
        );
        // SAFETY: the caller vouches for both images.
        unsafe {
            recording.transition(*copy.handle, 0..1, last_use, TRANSFER_TARGET);
            self.copy_to(recording, *copy.handle);
            recording.transition(*copy.handle, 0..1, TRANSFER_TARGET, TRANSFER_SOURCE);
        }
    }

    /// Puts an earlier picture back.
    ///
    /// # Safety
    /// A picture must have been drawn on the canvas, and one of the canvas's stored in the copy.
    pub unsafe fn restore(&self, recording: &Recording, CanvasCopy(copy): &CanvasCopy) {
        let image = *self.finished.handle;
        // SAFETY: drawing and storing left the images in these layouts.
        unsafe {
            recording.transition(image, 0..1, DRAWN, TRANSFER_TARGET);
            recording.blit(self.whole(*copy.handle), self.whole(image));
            recording.transition(image, 0..1, TRANSFER_TARGET, DRAWN);
        }
    }

    fn whole(&self, image: vk::Image) -> Level {
        Level {
            image,
            index: 0,
            size: self.size,
        }
    }

    /// Records a copy for the CPU.
    ///
    /// # Safety
    /// A picture must have been drawn on the canvas. The result must live until the commands have run.
    pub unsafe fn read_back(&self, recording: &Recording) -> Result<Readback> {
        let bytes = 4 * u64::from(self.size.width) * u64::from(self.size.height);
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(
            recording.gpu,
            "readback",
            bytes,
            usage,
            MemoryLocation::GpuToCpu,
        )?;
        let region = [vk::BufferImageCopy::default()
            .image_subresource(colour_level(0))
            .image_extent(self.size.into())];
        let device = &recording.gpu.device;
        let commands = recording.commands;
        let layout = TRANSFER_SOURCE.0;
        let target = *buffer.handle;
        let copy = |source| {
            // SAFETY: no render pass is active, and the buffer has room for the image.
            unsafe {
                device.cmd_copy_image_to_buffer(commands.buffer, source, layout, target, &region);
                commands.barrier(
                    (PipelineStage::TRANSFER, Access::TRANSFER_WRITE),
                    (PipelineStage::HOST, Access::HOST_READ),
                );
            }
        };
        // SAFETY: the caller has drawn a picture.
        unsafe { self.as_source(recording, copy) };
        Ok(Readback {
            buffer,
            size: self.size,
        })
    }

    /// # Safety
    /// A picture must have been drawn on the canvas.
    unsafe fn as_source(&self, recording: &Recording, copy: impl FnOnce(vk::Image)) {
        let image = *self.finished.handle;
        // SAFETY: drawing left the image in this layout.
        unsafe { recording.transition(image, 0..1, DRAWN, TRANSFER_SOURCE) };
        copy(image);
        // SAFETY: a copy does not change the layout.
        unsafe { recording.transition(image, 0..1, TRANSFER_SOURCE, DRAWN) };
    }
}

/// A copy of a canvas's picture, which stays on the GPU.
pub struct CanvasCopy(Image);

/// A canvas's pixels, on their way to the CPU.
pub struct Readback {
    buffer: Buffer,
    size: vk::Extent2D,
}

impl Readback {
    /// The picture, once the commands that copy it have run.
    pub fn to_image(&self) -> RgbaImage {
        let mut image = RgbaImage::new(self.size.width, self.size.height);
        let (copied, _) = self.buffer.bytes().as_chunks();
        for (pixel, &[blue, green, red, _]) in image.pixels_mut().zip(copied) {
            pixel.0 = [red, green, blue, u8::MAX];
        }
        image
    }
}
