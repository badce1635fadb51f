//! Turns a shot into draw calls: the ground, the shadows, the actors, their hatches, then the markers.

use std::collections::HashMap;
use std::ops::Range;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use occlide::unstable::{Material, model_data, posed};
use occlide::{Actors, Result, SkinnedVertices, Ticket, Verdict};

use super::costume::Costume;
use super::lens::Lens;
use super::pipelines::Kind;
use super::recording::Recording;
use super::shot::{Figure, Hatch, Marker, MarkerInstance, Shot};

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

pub struct Planner<'a> {
    pub shot: &'a Shot,
    pub lens: Lens,
    pub actors: &'a Actors,
    pub ticket: &'a Ticket,
    /// By each model's serial. It has every figure's.
    pub costumes: &'a HashMap<u64, Costume>,
    /// For patches without an image.
    pub white: vk::DescriptorSet,
}

impl Planner<'_> {
    /// The shot's draws, in order.
    pub fn plan(&self, recording: &mut Recording) -> Result<Vec<(Kind, Draw)>> {
        let shot = self.shot;
        let ground = Draw::Quads {
            instances: None,
            count: 1,
        };
        let mut draws = vec![(Kind::Ground, ground)];
        let mut solids = Vec::new();
        for figure in &shot.figures {
            let Some(vertices) = self.ticket.vertices(figure.actor) else {
                continue;
            };
            let stride = vertices.stride;
            for (has_holes, draw) in self.patches(figure, vertices)? {
                if shot.shadows {
                    draws.push((Kind::Shadow { stride }, draw.clone()));
                }
                let kind = Kind::Actor {
                    stride,
                    has_holes,
                    is_ghost: shot.x_ray,
                };
                solids.push((kind, draw));
            }
        }
        draws.append(&mut solids);
        for hatch in &shot.hatches {
            draws.extend(self.hatch(recording, hatch)?);
        }

        let instance = |marker: &Marker| marker.instance(&self.lens);
        let showing_through = shot.markers.iter().filter(|one| one.shows_through);
        let faint = showing_through
            .filter_map(instance)
            .map(MarkerInstance::faint);
        draws.extend(markers(recording, faint.collect(), true)?);
        let all = shot.markers.iter().filter_map(instance);
        draws.extend(markers(recording, all.collect(), shot.x_ray)?);
        Ok(draws)
    }

    /// A draw for each patch of the meshes that are there, and whether it has holes.
    fn patches(
        &self,
        figure: &Figure,
        vertices: SkinnedVertices,
    ) -> Result<impl Iterator<Item = (bool, Draw)>> {
        let data = model_data(self.actors.model(figure.actor)?);
        let absent = posed(self.actors, figure.actor)?.absent;
        let costume = &self.costumes[&data.serial];
        let [red, green, blue] = figure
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
            let texture = (material.image).and_then(|index| costume.textures.get(&index));
            let draw = Draw::Patch {
                vertices,
                paints: *costume.paints.handle,
                indices: *costume.indices.handle,
                triangles: patch.triangles.clone(),
                texture: texture.map_or(self.white, |texture| texture.set.handle),
                constants: PatchConstants {
                    base_colour: material.base_colour,
                    origin: self.origin(vertices),
                    slot: figure.actor.slot(),
                    alpha_cutoff: material.alpha_cutoff,
                    is_selected: figure.is_selected.into(),
                    told_verdict: match figure.verdict {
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

    fn hatch(&self, recording: &mut Recording, hatch: &Hatch) -> Result<Option<(Kind, Draw)>> {
        let serial = model_data(self.actors.model(hatch.actor)?).serial;
        let drawn = (self.ticket.vertices(hatch.actor)).zip(self.costumes.get(&serial));
        let Some((vertices, costume)) = drawn.filter(|_| !hatch.triangles.is_empty()) else {
            return Ok(None);
        };
        let usage = vk::BufferUsageFlags::INDEX_BUFFER;
        let [red, green, blue] = hatch.colour.map(|byte| f32::from(byte) / 255.0);
        let lean = if hatch.leans_left { -1.0 } else { 1.0 };
        let draw = Draw::Patch {
            vertices,
            paints: *costume.paints.handle,
            indices: recording.scratch("hatch", usage, bytemuck::cast_slice(&hatch.triangles))?,
            triangles: 0..hatch.triangles.len(),
            texture: self.white,
            constants: PatchConstants {
                base_colour: [red, green, blue, lean],
                origin: self.origin(vertices),
                ..Zeroable::zeroed()
            },
        };
        let kind = Kind::Hatch {
            stride: vertices.stride,
            is_on_top: self.shot.x_ray,
        };
        Ok(Some((kind, draw)))
    }

    fn origin(&self, vertices: SkinnedVertices) -> [f32; 3] {
        (DVec3::from(vertices.origin) - self.lens.eye)
            .as_vec3()
            .into()
    }
}

fn markers(
    recording: &mut Recording,
    markers: Vec<MarkerInstance>,
    is_on_top: bool,
) -> Result<Option<(Kind, Draw)>> {
    if markers.is_empty() {
        return Ok(None);
    }
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
    let draw = Draw::Quads {
        instances: Some(recording.scratch("markers", usage, bytemuck::cast_slice(&markers))?),
        count: markers.len() as u32,
    };
    Ok(Some((Kind::Markers { is_on_top }, draw)))
}
