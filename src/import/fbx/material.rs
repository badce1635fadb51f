//! Base colours and their images. Nothing here can stop a load: every fault is a warning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::convert::matrix;
use crate::error::Result;
use crate::import::images::{AppearanceBuilder, BLEND_CUTOFF, MaterialUse};
use crate::import::message::{Within, quoted};
use crate::import::uri::{Folder, Resource, files_among};
use crate::import::warnings::Warnings;
use crate::model::appearance::Material;

/// How corners find their place in a material's image. The default serves a mask, where there is no image.
#[derive(Clone, Copy, Default)]
pub(super) struct Mapping<'a>(Option<&'a ufbx::Texture>);

impl Mapping<'_> {
    /// The place of each corner of a mesh.
    pub fn on(self, mesh: &ufbx::Mesh) -> impl Fn(usize) -> Vec2 {
        let transform =
            (self.0).map_or_else(Default::default, |texture| matrix(&texture.uv_to_texture));
        let named = (self.0)
            .and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
        let uvs = named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
        move |corner| {
            let uv = uvs
                .indices
                .get(corner)
                .and_then(|&row| uvs.values.get(row as usize));
            let uv = uv.map_or(Vec3::ZERO, |uv| Vec3::new(uv.x as f32, uv.y as f32, 0.0));
            let place = transform.transform_point3(uv);
            // FBX counts from the bottom of an image.
            Vec2::new(place.x, 1.0 - place.y)
        }
    }
}

pub(super) struct Materials<'a> {
    /// Where FBX programs unpack a file's images: `hero.fbm` for `hero.fbx`.
    media_folder: PathBuf,
    folder: Folder<'a>,
    warnings: &'a Warnings,
    pub kept: AppearanceBuilder,
    /// By the material's index in the file.
    uses: BTreeMap<u32, MaterialUse<Mapping<'a>>>,
    /// By the name of the image's file. It holds `None` for a faulty one.
    images: BTreeMap<String, Option<usize>>,
}

impl<'a> Materials<'a> {
    pub fn new(file_name: &str, folder: Folder<'a>, warnings: &'a Warnings) -> Self {
        Self {
            media_folder: Path::new(file_name).with_extension("fbm"),
            folder,
            warnings,
            kept: AppearanceBuilder::default(),
            uses: BTreeMap::new(),
            images: BTreeMap::new(),
        }
    }

    /// Every image file that the scene refers to, needed or not.
    pub fn files(&self, scene: &ufbx::Scene) -> Vec<PathBuf> {
        files_among(scene.textures.iter().map(|texture| self.find(texture)))
    }

    pub fn find_or_read(&mut self, material: &'a ufbx::Material) -> MaterialUse<Mapping<'a>> {
        if let Some(&known) = self.uses.get(&material.element.typed_id) {
            return known;
        }
        let (colour, factor) = (&material.pbr.base_color, &material.pbr.base_factor);
        let texture = colour
            .texture
            .as_ref()
            .and_then(|texture| texture.file_textures.first());
        let image = texture.and_then(|texture| self.image(texture));
        let factor = if factor.has_value {
            factor.value_vec4.x
        } else {
            1.0
        };
        let ufbx::Vec4 { x, y, z, .. } = colour.value_vec4;
        // A texture takes the place of the colour, and does not multiply it.
        let [red, green, blue] = match image.is_none() && colour.has_value {
            true => [x, y, z].map(|channel| (channel * factor).clamp(0.0, 1.0) as f32),
            false => [1.0; 3],
        };
        let alphas = [
            &material.pbr.opacity,
            &material.fbx.transparency_color,
            &material.fbx.transparency_factor,
        ];
        let has_holes = alphas.iter().any(|map| map.texture.is_some());
        let kept = Material {
            base_colour: [red, green, blue, 1.0],
            image,
            alpha_cutoff: if has_holes { BLEND_CUTOFF } else { 0.0 },
            is_blended: has_holes,
            is_one_sided: false,
        };
        let used = MaterialUse {
            index: self.kept.add_material(&material.element.name, kept),
            mapping: image.and(texture).map(|texture| Mapping(Some(texture))),
        };
        self.uses.insert(material.element.typed_id, used);
        used
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        let name = written_path(texture);
        if let Some(&known) = self.images.get(name).filter(|_| !name.is_empty()) {
            return known;
        }
        let image = match &*texture.content {
            [] => self
                .find(texture)
                .and_then(|file| self.kept.read_image(file)),
            embedded => self.kept.copy_image(embedded),
        };
        let image = self
            .warnings
            .tolerate("a texture", image.within(quoted(name)));
        self.images.insert(name.into(), image);
        image
    }

    /// The written path is often one of the artist's own machine, so the image is also looked for
    /// beside the model.
    fn find(&self, texture: &ufbx::Texture) -> Result<Resource> {
        let written = written_path(texture);
        let name = written.rsplit(['/', '\\']).next().unwrap_or_default();
        let unpacked = format!("{}/{name}", self.media_folder.display());
        (self.folder.find_path(written))
            .or_else(|_| self.folder.find_path(&unpacked))
            .or_else(|_| self.folder.find_path(name))
    }
}

fn written_path(texture: &ufbx::Texture) -> &str {
    match &*texture.relative_filename {
        "" => &texture.absolute_filename,
        relative => relative,
    }
}
