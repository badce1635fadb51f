//! Reads back the front and back depths of one view, drawn as its test draws them.

use std::ops::Range;

use ash::vk;

use super::atlas::Tile;
use super::steps::{A, ALL_DEPTHS, B, picture_states};
use super::tiles::{DepthMethod, Painter};
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::Readback;
use crate::detect::resources::rows::WORD_BYTES;
use crate::report::DepthImages;

/// The fronts of A and B, and then their backs.
const IMAGES: usize = 4;

#[derive(Clone)]
pub(crate) struct DepthCapture {
    pair: usize,
    view: usize,
    resolution: u32,
    format: vk::Format,
    bytes: Range<usize>,
}

impl DepthCapture {
    pub(crate) fn new(
        program: &mut Program,
        pair: usize,
        view: usize,
        resolution: u32,
        format: vk::Format,
    ) -> Self {
        let bytes = program.readback_space(IMAGES * (resolution as usize).pow(2) * WORD_BYTES);
        Self {
            pair,
            view,
            resolution,
            format,
            bytes,
        }
    }

    pub(super) fn shows(&self, tile: &Tile) -> bool {
        (tile.pair, tile.view) == (self.pair, self.view)
    }

    /// # Safety
    /// No render pass may be active, and the method's draws must be ready for this tile.
    pub(super) unsafe fn record(&self, painter: &Painter<impl DepthMethod>, tile: Tile) {
        let (commands, atlas) = (painter.bindings.commands, &painter.target.atlas);
        let Some(image) = &atlas.image else { return };
        let _label = commands.label("depth images for the inspector");
        let [front, back] = picture_states(painter.inputs.settings.method);
        let pictures: [_; IMAGES] = [(front, A), (front, B), (back, A), (back, B)];
        let depth = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::DEPTH)
            .layer_count(1);
        let vk::Offset2D { x, y } = tile.area.offset;
        // They take turns in the view's own tile, where `fitted` has put its triangles.
        for (index, (state, side)) in pictures.into_iter().enumerate() {
            // SAFETY: the render pass is active over this tile.
            let draw = || unsafe {
                if state == back {
                    atlas.clear_depth(commands, &[tile], 0.0);
                }
                painter.bind(state, ALL_DEPTHS, tile, side);
                painter.draw(&[tile], side);
            };
            let region = vk::BufferImageCopy::default()
                .buffer_offset((self.bytes.start + index * self.bytes.len() / IMAGES) as u64)
                .image_subresource(depth)
                .image_offset(vk::Offset3D { x, y, z: 0 })
                .image_extent(tile.area.extent.into());
            // SAFETY: the pass that keeps its depths leaves them ready to copy, and the bytes were set aside.
            unsafe {
                atlas.render(commands, &[tile], true, draw);
                commands.gpu.device.cmd_copy_image_to_buffer(
                    commands.buffer,
                    *image.image.handle,
                    vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                    painter.bindings.readback,
                    &[region],
                );
            }
        }
    }

    pub(crate) fn read(&self, readback: Readback) -> DepthImages {
        const LARGEST_24_BITS: u32 = 0xff_ffff;
        let depth = |&word: &u32| match self.format {
            vk::Format::D32_SFLOAT_S8_UINT => f32::from_bits(word),
            _ => (word & LARGEST_24_BITS) as f32 / LARGEST_24_BITS as f32,
        };
        let words: Vec<u32> = readback.read(&self.bytes);
        let pixels = words.len() / IMAGES;
        let image = |index: usize| {
            words[index * pixels..][..pixels]
                .iter()
                .map(depth)
                .collect()
        };
        DepthImages {
            resolution: self.resolution,
            front: [image(0), image(1)],
            back: [image(2), image(3)],
        }
    }
}
