//! Records a draw list: the ground, the shadows, the actors, their hatches and tints, then the markers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use ash::vk::{self, Handle};
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use occlide::unstable::gpu::{Label, Owned};
use occlide::unstable::{Material, model_data, posed};
use occlide::{ActorId, Actors, Result, SkinnedVertices, Ticket, Verdict};

use super::camera::CameraBasis;
use super::draw_list::{DrawItem, DrawList, Marker, MarkerInstance, Visibility};
use super::gpu_mesh::GpuMesh;
use super::pipelines::PipelineKind;
use super::recording::Recording;

pub const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

/// `Submesh` in `shaders/draw/submesh.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SubmeshConstants {
    base_colour: [f32; 4],
    origin: [f32; 3],
    slot: u32,
    alpha_cutoff: f32,
    is_selected: u32,
    told_verdict: u32,
}

/// The scene pass, while it is active.
pub struct ScenePass<'a, 'r> {
    pub recording: &'a mut Recording<'r>,
    pub pass: vk::RenderPass,
    pub layout: vk::PipelineLayout,
    /// Each is made when it is first used.
    pub pipelines: &'a mut HashMap<PipelineKind, Owned<vk::Pipeline>>,
    /// The pipeline in use, and the label over its draws.
    pub bound: Option<(PipelineKind, Label<'r>)>,
    pub basis: CameraBasis,
    pub actors: &'a Actors,
    pub ticket: &'a Ticket,
    /// By each model's serial. It has every item's.
    pub meshes: &'a HashMap<u64, GpuMesh>,
    pub view: vk::DescriptorSet,
    /// For submeshes without an image.
    pub white: vk::DescriptorSet,
}

impl ScenePass<'_, '_> {
    /// # Safety
    /// The pass must be active, the layout that of `shaders/draw/`, and the ticket's ranges valid.
    pub unsafe fn draw(mut self, list: &DrawList) -> Result<()> {
        let is_solid = list.is_ground_solid;
        self.bind(PipelineKind::Ground { is_solid })?;
        self.quads(1);
        for item in list.items.iter().filter(|_| list.shadows) {
            self.actor(item, |stride, _| PipelineKind::Shadow { stride })?;
        }
        for item in &list.items {
            self.actor(item, |stride, has_holes| PipelineKind::Actor {
                stride,
                has_holes,
                is_ghost: list.x_ray,
            })?;
        }
        let is_on_top = list.x_ray;
        for hatch in &list.hatches {
            let lean = if hatch.leans_left { -1.0 } else { 1.0 };
            let kind = |stride| PipelineKind::Hatch { stride, is_on_top };
            self.over_actor((hatch.actor, &hatch.triangles), (hatch.colour, lean), kind)?;
        }
        for tint in &list.tints {
            let colour = (tint.colour, tint.opacity);
            let kind = |stride| PipelineKind::Tint { stride, is_on_top };
            self.over_actor((tint.actor, &tint.triangles), colour, kind)?;
        }

        let basis = self.basis;
        let instance = |marker: &Marker| marker.instance(&basis);
        let those = |visibility| {
            let all = list.markers.iter();
            (all.filter(move |one| one.visibility == visibility)).filter_map(instance)
        };
        self.markers(those(Visibility::Faint).map(MarkerInstance::faint), true)?;
        let in_view = those(Visibility::Faint).chain(those(Visibility::Hidden));
        self.markers(in_view, list.x_ray)?;
        self.markers(those(Visibility::OnTop), true)
    }

    /// Draws each submesh of the meshes that are there. `kind` gets the stride, and whether it has holes.
    fn actor(&mut self, item: &DrawItem, kind: impl Fn(u32, bool) -> PipelineKind) -> Result<()> {
        let Some(vertices) = self.ticket.vertices(item.actor) else {
            return Ok(());
        };
        let data = model_data(self.actors.model(item.actor)?);
        let absent = posed(self.actors, item.actor)?.absent;
        let gpu_mesh = &self.meshes[&data.serial];
        let [red, green, blue] = item
            .plain_colour
            .map(|byte| (f32::from(byte) / 255.0).powf(2.2));
        let plain = Material {
            base_colour: [red, green, blue, 1.0],
            ..Material::default()
        };
        self.bind_buffers(vertices, gpu_mesh, *gpu_mesh.indices.handle);
        let meshes = data.surface.meshes.iter().zip(absent);
        for submesh in
            (meshes.filter(|(_, absent)| !**absent)).flat_map(|(mesh, _)| &mesh.submeshes)
        {
            let material =
                (submesh.material).and_then(|index| data.appearance.materials.get(index));
            let material = material.unwrap_or(&plain);
            let texture = (material.image).and_then(|index| gpu_mesh.textures.get(&index));
            let texture = texture.map_or(self.white, |texture| texture.set.handle);
            let constants = SubmeshConstants {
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
            };
            self.bind(kind(vertices.stride, material.alpha_cutoff > 0.0))?;
            self.triangles(submesh.triangles.clone(), texture, &constants);
        }
        Ok(())
    }

    /// Draws some of an actor's triangles again. The last of the colour's numbers is the shader's own.
    fn over_actor(
        &mut self,
        (actor, triangles): (ActorId, &[[u32; 3]]),
        (colour, last): ([u8; 3], f32),
        kind: impl Fn(u32) -> PipelineKind,
    ) -> Result<()> {
        let serial = model_data(self.actors.model(actor)?).serial;
        let drawn = (self.ticket.vertices(actor)).zip(self.meshes.get(&serial));
        let Some((vertices, gpu_mesh)) = drawn.filter(|_| !triangles.is_empty()) else {
            return Ok(());
        };
        let usage = vk::BufferUsageFlags::INDEX_BUFFER;
        let indices = bytemuck::cast_slice(triangles);
        let indices = self.recording.scratch("marked triangles", usage, indices)?;
        let [red, green, blue] = colour.map(|byte| f32::from(byte) / 255.0);
        let constants = SubmeshConstants {
            base_colour: [red, green, blue, last],
            origin: self.origin(vertices),
            ..Zeroable::zeroed()
        };
        self.bind(kind(vertices.stride))?;
        self.bind_buffers(vertices, gpu_mesh, indices);
        self.triangles(0..triangles.len(), self.white, &constants);
        Ok(())
    }

    fn markers(
        &mut self,
        markers: impl Iterator<Item = MarkerInstance>,
        is_on_top: bool,
    ) -> Result<()> {
        let markers = Vec::from_iter(markers);
        if !markers.is_empty() {
            let usage = vk::BufferUsageFlags::VERTEX_BUFFER;
            let bytes = bytemuck::cast_slice(&markers);
            let instances = self.recording.scratch("markers", usage, bytes)?;
            self.bind(PipelineKind::Markers { is_on_top })?;
            let (device, buffer) = self.commands();
            // SAFETY: it is a vertex buffer, which the recording keeps.
            unsafe { device.cmd_bind_vertex_buffers(buffer, 0, &[instances], &[0]) };
            self.quads(markers.len() as u32);
        }
        Ok(())
    }

    fn bind(&mut self, kind: PipelineKind) -> Result<()> {
        // Taking the last label ends it.
        self.bound.take_if(|(bound, _)| *bound != kind);
        if self.bound.is_some() {
            return Ok(());
        }
        if let Entry::Vacant(place) = self.pipelines.entry(kind) {
            // SAFETY: the caller of `draw` vouched for the pass and the layout.
            place.insert(unsafe { kind.pipeline(self.recording.gpu, self.pass, self.layout) }?);
        }
        let label = self.recording.commands.label(match kind {
            PipelineKind::Ground { .. } => "ground",
            PipelineKind::Shadow { .. } => "shadows",
            PipelineKind::Actor { .. } => "actors",
            PipelineKind::Hatch { .. } => "marked parts",
            PipelineKind::Tint { .. } => "buried surfaces",
            PipelineKind::Markers { .. } => "markers",
        });
        self.bound = Some((kind, label));
        let (device, buffer) = self.commands();
        // SAFETY: every pipeline has this layout.
        unsafe {
            device.cmd_bind_pipeline(buffer, GRAPHICS, *self.pipelines[&kind]);
            device.cmd_bind_descriptor_sets(buffer, GRAPHICS, self.layout, 0, &[self.view], &[]);
        }
        Ok(())
    }

    fn bind_buffers(&self, vertices: SkinnedVertices, gpu_mesh: &GpuMesh, indices: vk::Buffer) {
        let (device, buffer) = self.commands();
        let [positions, normals] = [vertices.positions, vertices.normals];
        let [first, second] = [positions.buffer, normals.buffer].map(Handle::from_raw);
        let buffers = [first, second, *gpu_mesh.paints.handle];
        let offsets = [positions.offset, normals.offset, 0];
        // SAFETY: the caller of `draw` vouched for the ticket's ranges.
        unsafe {
            device.cmd_bind_vertex_buffers(buffer, 0, &buffers, &offsets);
            device.cmd_bind_index_buffer(buffer, indices, 0, vk::IndexType::UINT32);
        }
    }

    fn triangles(
        &self,
        range: Range<usize>,
        texture: vk::DescriptorSet,
        submesh: &SubmeshConstants,
    ) {
        let (device, buffer) = self.commands();
        let [start, count] = [range.start, range.len()].map(|triangles| 3 * triangles as u32);
        // SAFETY: the bound indices are a model's, and each bound buffer holds all its vertices.
        unsafe {
            device.cmd_bind_descriptor_sets(buffer, GRAPHICS, self.layout, 1, &[texture], &[]);
            device.cmd_push_constants(buffer, self.layout, STAGES, 0, bytemuck::bytes_of(submesh));
            device.cmd_draw_indexed(buffer, count, 1, start, 0, 0);
        }
    }

    fn quads(&self, count: u32) {
        let (device, buffer) = self.commands();
        // SAFETY: the bound buffer, where the pipeline has inputs, holds `count` instances.
        unsafe { device.cmd_draw(buffer, 4, count, 0, 0) };
    }

    fn commands(&self) -> (&ash::Device, vk::CommandBuffer) {
        (&self.recording.gpu.device, self.recording.commands.buffer)
    }

    fn origin(&self, vertices: SkinnedVertices) -> [f32; 3] {
        (DVec3::from(vertices.origin) - self.basis.eye)
            .as_vec3()
            .into()
    }
}
