//! The depth atlas and its render passes.
//!
//! Each view of each pair is one tile, so one render pass serves many pairs.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{Commands, Gpu, Image, Owned};

/// The atlas grows to this many pixels along a side. Further tiles take further render passes.
const MOST_PIXELS: u32 = 2048;
/// Lavapipe begins and ends each query in every block of the atlas, drawn or not.
const MOST_PIXELS_IN_SOFTWARE: u32 = 1024;
/// Vulkan guarantees one of these. The first takes half the memory, and is as fine where most depths lie.
const FORMATS: [vk::Format; 2] = [
    vk::Format::D24_UNORM_S8_UINT,
    vk::Format::D32_SFLOAT_S8_UINT,
];

/// The most tiles for one render pass, if each draws this many triangles.
///
/// Lavapipe records a pass in 36 MB at a time. If that fills as a query begins or ends, the query
/// counts the samples of other tiles too.
pub(crate) fn most_tiles_per_pass(gpu: &Gpu, triangles: usize) -> usize {
    // At about 256 bytes each, they fill two thirds of the record.
    const TRIANGLES_PER_PASS: usize = 100_000;
    // A tile's queries and changes of state take as much room as this many.
    const TRIANGLES_PER_TILE: usize = 1_000;
    match gpu.is_software {
        true => (TRIANGLES_PER_PASS / (TRIANGLES_PER_TILE + triangles)).max(1),
        false => usize::MAX,
    }
}

/// One view of one pair. It is drawn into one tile of the depth atlas.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub pair: usize,
    pub view: usize,
    pub area: vk::Rect2D,
}

/// The image, for as long as any frame uses it.
pub(crate) struct AtlasImage {
    framebuffer: Owned<vk::Framebuffer>,
    pub image: Image,
    pixels: u32,
}

pub(crate) struct DepthAtlas {
    pub format: vk::Format,
    pub image: Option<Arc<AtlasImage>>,
    /// The tests need the depths only within the pass.
    pub discarding_pass: Owned<vk::RenderPass>,
    keeping_pass: Owned<vk::RenderPass>,
}

impl DepthAtlas {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let format = gpu.depth_format(&FORMATS)?;
        Ok(Self {
            format,
            image: None,
            discarding_pass: render_pass(gpu, format, false)?,
            keeping_pass: render_pass(gpu, format, true)?,
        })
    }

    /// Makes room for as many of these tiles as one render pass takes, and at least four.
    pub(crate) fn reserve(&mut self, gpu: &Arc<Gpu>, tiles: usize, resolution: u32) -> Result<()> {
        let most_pixels = match gpu.is_software {
            true => MOST_PIXELS_IN_SOFTWARE,
            false => MOST_PIXELS,
        };
        let columns = ((tiles as f64).sqrt().ceil() as u32)
            .min(most_pixels / resolution)
            .max(2);
        let pixels = columns * resolution;
        if self
            .image
            .as_ref()
            .is_some_and(|image| image.pixels >= pixels)
        {
            return Ok(());
        }
        let usage =
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let info = Image::info(
            self.format,
            vk::Extent2D {
                width: pixels,
                height: pixels,
            },
            usage,
        );
        let aspects = vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL;
        // SAFETY: the format was checked, and every device allows 4096 pixels along a side.
        let image = unsafe { Image::new(gpu, "depth atlas", &info, aspects) }?;
        let views = [*image.view];
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(*self.discarding_pass)
            .attachments(&views)
            .width(pixels)
            .height(pixels)
            .layers(1);
        // SAFETY: the view fits the render pass, and the new handle has no other owner.
        let framebuffer =
            unsafe { gpu.own("depth atlas", gpu.device.create_framebuffer(&info, None)) }?;
        self.image = Some(Arc::new(AtlasImage {
            framebuffer,
            image,
            pixels,
        }));
        Ok(())
    }

    /// Along a side.
    pub(crate) fn pixels(&self) -> u32 {
        self.image.as_ref().map_or(0, |image| image.pixels)
    }

    /// The areas of the tiles of one render pass, row by row.
    pub(crate) fn tile_areas(
        &self,
        resolution: u32,
    ) -> impl ExactSizeIterator<Item = vk::Rect2D> + Clone {
        let columns = self.pixels() / resolution;
        let area = move |index: u32| vk::Rect2D {
            offset: vk::Offset2D {
                x: (index % columns * resolution) as i32,
                y: (index / columns * resolution) as i32,
            },
            extent: vk::Extent2D {
                width: resolution,
                height: resolution,
            },
        };
        (0..columns * columns).map(area)
    }

    /// Runs `draw` in a render pass over these tiles, with depth at 1 and stencil at 0.
    /// If it `keeps` the depths, they are ready to be copied afterwards.
    ///
    /// # Safety
    /// No render pass may be active, and the tiles must come from `tile_areas`.
    pub(crate) unsafe fn render(
        &self,
        commands: Commands,
        tiles: &[Tile],
        keeps: bool,
        draw: impl FnOnce(),
    ) {
        let Some(image) = &self.image else { return };
        let clear = [clear_value(1.0)];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(if keeps {
                *self.keeping_pass
            } else {
                *self.discarding_pass
            })
            .framebuffer(*image.framebuffer)
            .render_area(area_around(tiles))
            .clear_values(&clear);
        // SAFETY: the two passes are compatible, and the caller vouches for the rest.
        unsafe {
            commands.gpu.device.cmd_begin_render_pass(
                commands.buffer,
                &info,
                vk::SubpassContents::INLINE,
            )
        };
        draw();
        // SAFETY: the pass is active.
        unsafe { commands.gpu.device.cmd_end_render_pass(commands.buffer) };
    }

    /// Clears the depth of the rectangle around these tiles, and keeps the stencil.
    ///
    /// # Safety
    /// A render pass over the tiles must be active.
    pub(crate) unsafe fn clear_depth(&self, commands: Commands, tiles: &[Tile], depth: f32) {
        let attachment = vk::ClearAttachment::default()
            .aspect_mask(vk::ImageAspectFlags::DEPTH)
            .clear_value(clear_value(depth));
        let area = vk::ClearRect::default()
            .rect(area_around(tiles))
            .layer_count(1);
        // SAFETY: the caller vouches for it.
        unsafe {
            commands
                .gpu
                .device
                .cmd_clear_attachments(commands.buffer, &[attachment], &[area])
        };
    }
}

fn clear_value(depth: f32) -> vk::ClearValue {
    vk::ClearValue {
        depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 },
    }
}

fn area_around(tiles: &[Tile]) -> vk::Rect2D {
    let span = |edges: fn(&vk::Rect2D) -> (i32, u32)| {
        let edges = tiles.iter().map(|tile| edges(&tile.area));
        let start = edges.clone().map(|(start, _)| start).min().unwrap_or(0);
        (
            start,
            edges
                .map(|(own, size)| (own - start) as u32 + size)
                .max()
                .unwrap_or(0),
        )
    };
    let (x, width) = span(|area| (area.offset.x, area.extent.width));
    let (y, height) = span(|area| (area.offset.y, area.extent.height));
    vk::Rect2D {
        offset: vk::Offset2D { x, y },
        extent: vk::Extent2D { width, height },
    }
}

fn render_pass(gpu: &Arc<Gpu>, format: vk::Format, keeps: bool) -> Result<Owned<vk::RenderPass>> {
    use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
    let attachments = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::CLEAR)
        .store_op(if keeps {
            vk::AttachmentStoreOp::STORE
        } else {
            vk::AttachmentStoreOp::DONT_CARE
        })
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .final_layout(if keeps {
            Layout::TRANSFER_SRC_OPTIMAL
        } else {
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL
        })];
    let depth = vk::AttachmentReference::default().layout(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let subpasses = [vk::SubpassDescription::default().depth_stencil_attachment(&depth)];
    let tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let dependencies = [
        // After the last pass over the atlas, and any copy from it.
        vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(tests | Stage::TRANSFER)
            .src_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
            .dst_stage_mask(tests)
            .dst_access_mask(
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            ),
        vk::SubpassDependency::default()
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(tests)
            .src_access_mask(Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
            .dst_stage_mask(Stage::TRANSFER)
            .dst_access_mask(Access::TRANSFER_READ),
    ];
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    let name = if keeps { "depth images" } else { "depth tests" };
    // SAFETY: `info` is valid, and the new handle has no other owner.
    unsafe { gpu.own(name, gpu.device.create_render_pass(&info, None)) }
}
