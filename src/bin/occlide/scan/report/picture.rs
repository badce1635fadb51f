//! Pictures of a scene, drawn by the window's renderer.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use occlide::scan::View;
use occlide::{Actors, Settings};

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

    /// A JPEG, in base64. A floor cuts what has sunk into it.
    pub fn jpeg(&mut self, view: &View, floor: Option<f64>, size: [u32; 2]) -> Result<String> {
        let spawned = view.scene.spawn(&mut self.actors)?;
        let mut list = DrawList {
            camera: view.camera,
            ground: floor.unwrap_or(0.0),
            is_ground_solid: floor.is_some(),
            ..DrawList::default()
        };
        for (index, &id) in view.actors.iter().zip(&spawned.ids) {
            list.items.push(DrawItem {
                plain_colour: PLAIN_COLOURS[index % PLAIN_COLOURS.len()],
                ..DrawItem::new(id)
            });
        }
        let picture =
            (self.renderer).picture(&mut self.actors, &Settings::default(), &list, size)?;
        spawned.despawn(&mut self.actors)?;

        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&picture)?;
        Ok(BASE64_STANDARD.encode(jpeg))
    }
}
