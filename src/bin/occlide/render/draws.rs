//! Turns a draw list into draw calls: the ground, the shadows, the actors, their hatches, then the markers.

use std::collections::HashMap;
use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use occlide::unstable::{Material, model_data, posed};
use occlide::{Actors, Result, SkinnedVertices, Ticket, Verdict};

use super::camera::CameraBasis;
use super::draw_list::{DrawItem, DrawList, Hatch, Marker, MarkerInstance};
use super::gpu_mesh::GpuMesh;
use super::pipelines::PipelineKind;
use super::recording::Recording;

/// `Patch` in `shaders/draw/patch.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PatchConstants {
    base_colour: [f32; 4],
    origin: [f32; 3],
    slot: u32,
    alpha_cutoff: f32,
    is_selected: u32,
    told_verdict: u32,
}

/// One draw call.
#[derive(Clone)]
pub enum Draw {
    Quads {
        instances: Option<vk::Buffer>,
        count: u32,
    },
    Patch {
        vertices: SkinnedVertices,
        paints: vk::Buffer,
        indices: vk::Buffer,
        triangles: Range<usize>,
        texture: vk::DescriptorSet,
        constants: PatchConstants,
    },
}

pub struct DrawBuilder<'a> {
    pub list: &'a DrawList,
    pub basis: CameraBasis,
    pub actors: &'a Actors,
    pub ticket: &'a Ticket,
    /// By each model's serial. It has every item's.
    pub meshes: &'a HashMap<u64, GpuMesh>,
    /// For patches without an image.
    pub white: vk::DescriptorSet,
}

impl DrawBuilder<'_> {
    /// The draw list's draws, in order.
    pub fn build(&self, recording: &mut Recording) -> Result<Vec<(PipelineKind, Draw)>> {
        let list = self.list;
        let ground = Draw::Quads {
            instances: None,
            count: 1,
        };
        let mut draws = vec![(PipelineKind::Ground, ground)];
        let mut solids = Vec::new();
        for item in &list.items {
            let Some(vertices) = self.ticket.vertices(item.actor) else {
                continue;
            };
            let stride = vertices.stride;
            for (has_holes, draw) in self.patches(item, vertices)? {
                if list.shadows {
                    draws.push((PipelineKind::Shadow { stride }, draw.clone()));
                }
                let kind = PipelineKind::Actor {
                    stride,
                    has_holes,
                    is_ghost: list.x_ray,
                };
                solids.push((kind, draw));
            }
        }
        draws.append(&mut solids);
        for hatch in &list.hatches {
            draws.extend(self.hatch(recording, hatch)?);
        }

        let instance = |marker: &Marker| marker.instance(&self.basis);
        let showing_through = list.markers.iter().filter(|one| one.shows_through);
        let faint = showing_through
            .filter_map(instance)
            .map(MarkerInstance::faint);
        draws.extend(markers(recording, faint.collect(), true)?);
        let all = list.markers.iter().filter_map(instance);
        draws.extend(markers(recording, all.collect(), list.x_ray)?);
        Ok(draws)
    }

    /// A draw for each patch of the meshes that are there, and whether it has holes.
    fn patches(
        &self,
        item: &DrawItem,
        vertices: SkinnedVertices,
    ) -> Result<impl Iterator<Item = (bool, Draw)>> {
        let data = model_data(self.actors.model(item.actor)?);
        let absent = posed(self.actors, item.actor)?.absent;
        let gpu_mesh = &self.meshes[&data.serial];
        let [red, green, blue] = item
            .plain_colour
            .map(|byte| (f32::from(byte) / 255.0).powf(2.2));
        let plain = Material {
            base_colour: [red, green, blue, 1.0],
            image: None,
            alpha_cutoff: 0.0,
        };
        let meshes = data.surface.meshes.iter().zip(absent);
        let patches = (meshes.filter(|(_, absent)| !**absent)).flat_map(|(mesh, _)| &mesh.patches);
        Ok(patches.map(move |patch| {
            let material = (patch.material).and_then(|index| data.appearance.materials.get(index));
            let material = material.unwrap_or(&plain);
            let texture = (material.image).and_then(|index| gpu_mesh.textures.get(&index));
            let draw = Draw::Patch {
                vertices,
                paints: *gpu_mesh.paints.handle,
                indices: *gpu_mesh.indices.handle,
                triangles: patch.triangles.clone(),
                texture: texture.map_or(self.white, |texture| texture.set.handle),
                constants: PatchConstants {
                    base_colour: material.base_colour,
                    origin: self.origin(vertices),
                    slot: item.actor.slot(),
                    alpha_cutoff: material.alpha_cutoff,
                    is_selected: item.is_selected.into(),
                    told_verdict: match item.verdict {
                        Some(Verdict::Separate) => 0,
                        Some(Verdict::Colliding) => 1,
                        Some(Verdict::Untested) => 2,
                        None => u32::MAX,
                    },
                },
            };
            (material.alpha_cutoff > 0.0, draw)
        }))
    }

    fn hatch(
        &self,
        recording: &mut Recording,
        hatch: &Hatch,
    ) -> Result<Option<(PipelineKind, Draw)>> {
        let serial = model_data(self.actors.model(hatch.actor)?).serial;
        let drawn = (self.ticket.vertices(hatch.actor)).zip(self.meshes.get(&serial));
        let Some((vertices, gpu_mesh)) = drawn.filter(|_| !hatch.triangles.is_empty()) else {
            return Ok(None);
        };
        let usage = vk::BufferUsageFlags::INDEX_BUFFER;
        let [red, green, blue] = hatch.colour.map(|byte| f32::from(byte) / 255.0);
        let lean = if hatch.leans_left { -1.0 } else { 1.0 };
        let draw = Draw::Patch {
            vertices,
            paints: *gpu_mesh.paints.handle,
            indices: recording.scratch("hatch", usage, bytemuck::cast_slice(&hatch.triangles))?,
            triangles: 0..hatch.triangles.len(),
            texture: self.white,
            constants: PatchConstants {
                base_colour: [red, green, blue, lean],
                origin: self.origin(vertices),
                ..Zeroable::zeroed()
            },
        };
        let kind = PipelineKind::Hatch {
            stride: vertices.stride,
            is_on_top: self.list.x_ray,
        };
        Ok(Some((kind, draw)))
    }

    fn origin(&self, vertices: SkinnedVertices) -> [f32; 3] {
        (DVec3::from(vertices.origin) - self.basis.eye)
            .as_vec3()
            .into()
    }
}

fn markers(
    recording: &mut Recording,
    markers: Vec<MarkerInstance>,
    is_on_top: bool,
) -> Result<Option<(PipelineKind, Draw)>> {
    if markers.is_empty() {
        return Ok(None);
    }
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
    let draw = Draw::Quads {
        instances: Some(recording.scratch("markers", usage, bytemuck::cast_slice(&markers))?),
        count: markers.len() as u32,
    };
    Ok(Some((PipelineKind::Markers { is_on_top }, draw)))
}
