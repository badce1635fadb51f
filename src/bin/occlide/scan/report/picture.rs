//! Pictures of a scene, drawn by the window's renderer.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use occlide::scene::Scene;
use occlide::{Actors, Camera, Settings};

use super::marks::SIZE;
use crate::args::Global;
use crate::render::{DrawItem, DrawList, OffscreenRenderer};

const JPEG_QUALITY: u8 = 85;
/// For meshes without a material, so that two such actors can be told apart.
const PLAIN_COLOURS: [[u8; 3]; 2] = [[205, 208, 214], [130, 175, 220]];

/// It has actors of its own, since the scan's are not drawn and belong to another device.
pub struct PictureRenderer {
    renderer: OffscreenRenderer,
    actors: Actors,
}

impl PictureRenderer {
    pub fn new(global: &Global) -> Result<Self> {
        Ok(Self {
            renderer: OffscreenRenderer::new(&global.config())?,
            actors: Actors::new(),
        })
    }

    /// A JPEG, in base64, of some actors of a larger scene, in which they have these indices.
    pub fn jpeg(&mut self, scene: &Scene, indices: &[usize], camera: Camera) -> Result<String> {
        let spawned = scene.spawn(&mut self.actors)?;
        let mut list = DrawList {
            camera,
            ..DrawList::default()
        };
        for (index, &id) in indices.iter().zip(&spawned.ids) {
            list.items.push(DrawItem {
                plain_colour: PLAIN_COLOURS[index % PLAIN_COLOURS.len()],
                ..DrawItem::new(id)
            });
        }
        let picture =
            (self.renderer).picture(&mut self.actors, &Settings::default(), &list, SIZE)?;
        spawned.despawn(&mut self.actors)?;

        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&picture)?;
        Ok(BASE64_STANDARD.encode(jpeg))
    }
}
