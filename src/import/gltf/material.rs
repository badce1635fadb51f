//! Base colours and their images. Nothing here can stop a load: every fault is a warning.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use gltf::json;
use serde::Deserialize;

use super::file::File;
use crate::error::Result;
use crate::import::images::{AppearanceBuilder, BLEND_CUTOFF, MaterialUse};
use crate::import::message::invalid;
use crate::import::uri;
use crate::model::appearance::Material;

const DEFAULT_MASK_CUTOFF: f32 = 0.5;

/// Only what gives the base colour, so that a fault in the rest of a material does not lose it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MaterialJson {
    /// Anything but a string is no name.
    #[serde(default)]
    name: serde_json::Value,
    #[serde(default)]
    pbr_metallic_roughness: BaseColour,
    alpha_mode: Option<String>,
    alpha_cutoff: Option<f32>,
    #[serde(default)]
    double_sided: serde_json::Value,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct BaseColour {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureUse {
    index: usize,
    #[serde(default)]
    tex_coord: u32,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular_glossiness: Option<Box<BaseColour>>,
    #[serde(default, rename = "KHR_texture_transform")]
    transform: TextureTransform,
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<Box<Texture>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

#[derive(Deserialize)]
struct Texture {
    source: Option<usize>,
    #[serde(default)]
    extensions: Extensions,
}

/// How vertices find their place in a material's image. The default serves a mask, where there is no image.
#[derive(Clone, Copy, Default)]
pub(super) struct Mapping {
    /// The `n` of `TEXCOORD_n`.
    pub set: u32,
    pub transform: Affine2,
}

/// The materials in use. Each map is by index in the file, and holds `None` for a faulty item.
pub(super) struct Materials<'a> {
    file: File<'a>,
    materials: BTreeMap<usize, Option<MaterialUse<Mapping>>>,
    textures: BTreeMap<usize, Option<usize>>,
    images: BTreeMap<usize, Option<usize>>,
    pub kept: AppearanceBuilder,
}

impl<'a> Materials<'a> {
    pub fn new(file: File<'a>) -> Self {
        Self {
            file,
            materials: BTreeMap::new(),
            textures: BTreeMap::new(),
            images: BTreeMap::new(),
            kept: AppearanceBuilder::default(),
        }
    }

    pub fn find_or_read(&mut self, index: usize) -> Option<MaterialUse<Mapping>> {
        if let Some(&known) = self.materials.get(&index) {
            return known;
        }
        let file = self.file;
        let material = (file.document.materials).read(index, |json| Ok(self.add_material(json)));
        let material = file.warnings.tolerate("a material", material);
        *self.materials.entry(index).or_insert(material)
    }

    fn add_material(&mut self, json: MaterialJson) -> MaterialUse<Mapping> {
        let colour = json.extensions.specular_glossiness;
        let colour = colour.map_or(json.pbr_metallic_roughness, |colour| *colour);
        let image = (colour.texture.as_ref()).and_then(|used| self.image_of_texture(used.index));
        let factor = colour.factor.unwrap_or([1.0; 4]);
        let alpha_cutoff = match json.alpha_mode.as_deref() {
            Some("MASK") => json.alpha_cutoff.unwrap_or(DEFAULT_MASK_CUTOFF),
            Some("BLEND") => BLEND_CUTOFF,
            _ => 0.0,
        };
        let name = json.name.as_str().unwrap_or_default();
        let kept = Material {
            base_colour: factor.map(|channel| channel.clamp(0.0, 1.0)),
            image,
            alpha_cutoff: alpha_cutoff.clamp(0.0, 1.0),
            is_blended: json.alpha_mode.as_deref() == Some("BLEND"),
            is_one_sided: json.double_sided != true,
        };
        MaterialUse {
            index: self.kept.add_material(name, kept),
            mapping: image.and(colour.texture).map(TextureUse::mapping),
        }
    }

    fn image_of_texture(&mut self, index: usize) -> Option<usize> {
        if let Some(&known) = self.textures.get(&index) {
            return known;
        }
        let source = self.file.document.textures.read(index, |json: Texture| {
            let source = json
                .source
                .or(json.extensions.webp.and_then(|webp| webp.source));
            source.ok_or_else(|| invalid("it has no PNG, JPEG or WebP image"))
        });
        let source = self.file.warnings.tolerate("a texture", source);
        let image = source.and_then(|source| self.image(source));
        *self.textures.entry(index).or_insert(image)
    }

    fn image(&mut self, index: usize) -> Option<usize> {
        if let Some(&known) = self.images.get(&index) {
            return known;
        }
        let file = self.file;
        let image = (file.document.images).read(index, |json| self.read_image(json));
        let image = file.warnings.tolerate("a texture", image);
        *self.images.entry(index).or_insert(image)
    }

    fn read_image(&mut self, image: json::Image) -> Result<usize> {
        if let Some(view) = image.buffer_view {
            return self
                .kept
                .copy_image(&self.file.views.get(view.value())?.bytes);
        }
        let uri = (image.uri).ok_or_else(|| invalid("it has neither a URI nor a buffer view"))?;
        let found = self.file.folder.find(&uri);
        uri::blame(
            &uri,
            found.and_then(|resource| self.kept.read_image(resource)),
        )
    }
}

impl TextureUse {
    fn mapping(self) -> Mapping {
        let transform = self.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        // The angle is counter-clockwise on an image whose v axis points down.
        let angle = -transform.rotation;
        let offset = transform.offset.into();
        Mapping {
            set: transform.tex_coord.unwrap_or(self.tex_coord),
            transform: Affine2::from_scale_angle_translation(scale, angle, offset),
        }
    }
}
