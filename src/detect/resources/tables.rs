//! The tables of `shaders/resources/tables.glsl`, and the descriptor set that binds them.
//!
//! All frames share one of each, and barriers keep the frames in turn. A table that is too small
//! is replaced, and the frames in flight keep the old one alive.

use std::sync::Arc;

use ash::vk;

use super::kernel_path::{KernelPath, MOST_TABLE_BYTES};
use super::rows::ROW_BYTES;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, MemoryLocation, Owned, failed};
use crate::limits;

/// In the order of their bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableKind {
    Geometry,
    Frame,
    Boxes,
    ClusterVertices,
    Positions,
    Normals,
    State,
}

const TABLES: usize = 7;
/// The tables, and then the frame's readback buffer.
const STORAGE_BUFFERS: usize = TABLES + 1;
/// This many of the first tables are bound again as texel buffers.
const TEXEL_TABLES: usize = 4;

fn buffer_limit(gpu: &Gpu) -> (usize, &'static str) {
    let (bytes, name) = gpu
        .most_buffer_bytes
        .min((MOST_TABLE_BYTES as u64 - 1, "the size of one buffer"));
    (bytes as usize / ROW_BYTES * ROW_BYTES, name)
}

/// The most bytes that a shader can write in one buffer, and the name of that limit.
pub(crate) fn storage_limit(gpu: &Gpu) -> (usize, &'static str) {
    let range = gpu.limits.max_storage_buffer_range as usize / ROW_BYTES * ROW_BYTES;
    buffer_limit(gpu).min((range, "this device's maxStorageBufferRange"))
}

impl TableKind {
    pub(crate) const ALL: [Self; TABLES] = [
        Self::Geometry,
        Self::Frame,
        Self::Boxes,
        Self::ClusterVertices,
        Self::Positions,
        Self::Normals,
        Self::State,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Geometry => "model geometry",
            Self::Frame => "poses and work lists",
            Self::Boxes => "cluster boxes",
            Self::ClusterVertices => "skinned clusters",
            Self::Positions => "skinned positions",
            Self::Normals => "skinned normals",
            Self::State => "counters and verdicts",
        }
    }

    /// The most bytes that it can have on a device, and the name of that limit.
    fn limit(self, gpu: &Gpu) -> (usize, &'static str) {
        // Shaders only read the models, and what the CPU wrote after the lists.
        let reaches_past_range =
            matches!(self, Self::Geometry | Self::Frame) && KernelPath::of(gpu).reads_texels;
        if reaches_past_range {
            buffer_limit(gpu)
        } else {
            storage_limit(gpu)
        }
    }

    pub(crate) fn most_bytes(self, gpu: &Gpu) -> usize {
        self.limit(gpu).0
    }
}

/// A buffer in device memory.
pub(crate) struct Table {
    texels: Owned<vk::BufferView>,
    buffer: Buffer,
}

impl Table {
    /// It has at least `bytes`, and room to grow into.
    pub(crate) fn new(gpu: &Arc<Gpu>, kind: TableKind, bytes: usize) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as Usage;
        let name = kind.name();
        let (most, limit) = kind.limit(gpu);
        limits::check(&format!("bytes of {name} for {limit}"), bytes, most)?;
        let size = (bytes + bytes / 4)
            .max(4096)
            .next_multiple_of(ROW_BYTES)
            .min(most) as u64;
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | match kind {
                TableKind::Geometry => Usage::INDEX_BUFFER,
                TableKind::Positions | TableKind::Normals => Usage::VERTEX_BUFFER,
                TableKind::State => Usage::INDIRECT_BUFFER | Usage::VERTEX_BUFFER,
                _ => Usage::empty(),
            };
        let buffer = Buffer::new(gpu, name, size, usage, MemoryLocation::GpuOnly)?;
        let info = vk::BufferViewCreateInfo::default()
            .buffer(*buffer.handle)
            .format(vk::Format::R32G32B32A32_UINT)
            .range(size.min(u64::from(gpu.limits.max_texel_buffer_elements) * ROW_BYTES as u64));
        // SAFETY: every device has this format for texel buffers, and the range is within the limit.
        let texels = unsafe { gpu.own(name, gpu.device.create_buffer_view(&info, None)) }?;
        Ok(Arc::new(Self { texels, buffer }))
    }

    pub(crate) fn size(&self) -> usize {
        self.buffer.size as usize
    }
}

/// One table of each kind. A clone keeps them alive.
#[derive(Clone)]
pub(crate) struct Tables(Vec<Arc<Table>>);

impl Tables {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        TableKind::ALL
            .iter()
            .map(|&kind| Table::new(gpu, kind, 0))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(crate) fn replace(&mut self, kind: TableKind, table: Arc<Table>) {
        self.0[kind as usize] = table;
    }

    /// Makes a table at least this large. Its contents do not survive that.
    pub(crate) fn reserve(&mut self, gpu: &Arc<Gpu>, kind: TableKind, bytes: usize) -> Result<()> {
        if self.0[kind as usize].size() < bytes {
            self.replace(kind, Table::new(gpu, kind, bytes)?);
        }
        Ok(())
    }

    pub(crate) fn buffer(&self, kind: TableKind) -> vk::Buffer {
        *self.0[kind as usize].buffer.handle
    }
}

fn descriptor_type(binding: usize) -> vk::DescriptorType {
    if binding < STORAGE_BUFFERS {
        vk::DescriptorType::STORAGE_BUFFER
    } else {
        vk::DescriptorType::UNIFORM_TEXEL_BUFFER
    }
}

/// The stages that read the tables and the push constants.
pub(crate) const SHADER_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::COMPUTE.as_raw() | vk::ShaderStageFlags::VERTEX.as_raw(),
);

pub(crate) fn set_layout(gpu: &Arc<Gpu>) -> Result<Owned<vk::DescriptorSetLayout>> {
    let bindings: [_; STORAGE_BUFFERS + TEXEL_TABLES] = std::array::from_fn(|binding| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding as u32)
            .descriptor_type(descriptor_type(binding))
            .descriptor_count(1)
            .stage_flags(SHADER_STAGES)
    });
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: `info` is valid, and the new handle has no other owner.
    unsafe {
        gpu.own(
            "tables",
            gpu.device.create_descriptor_set_layout(&info, None),
        )
    }
}

/// One frame's descriptor set.
pub(crate) struct TableSet {
    pub set: vk::DescriptorSet,
    pool: Owned<vk::DescriptorPool>,
}

impl TableSet {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: &str, layout: vk::DescriptorSetLayout) -> Result<Self> {
        let sizes =
            [(0, STORAGE_BUFFERS), (STORAGE_BUFFERS, TEXEL_TABLES)].map(|(binding, count)| {
                vk::DescriptorPoolSize {
                    ty: descriptor_type(binding),
                    descriptor_count: count as u32,
                }
            });
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(&sizes);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let pool = unsafe { gpu.own(name, gpu.device.create_descriptor_pool(&info, None)) }?;
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*pool)
            .set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for exactly this set.
        let set = unsafe { gpu.device.allocate_descriptor_sets(&info) }
            .map_err(failed("vkAllocateDescriptorSets"))?[0];
        // SAFETY: the set is new, and this device's.
        unsafe { gpu.name(set, name) };
        Ok(Self { set, pool })
    }

    /// # Safety
    /// No command buffer that will yet run may have this set bound.
    pub(crate) unsafe fn point_at(&mut self, tables: &Tables, readback: &Buffer) {
        let gpu = self.pool.gpu();
        let ranges: [_; STORAGE_BUFFERS] = std::array::from_fn(|index| {
            let buffer = tables.0.get(index).map_or(readback, |table| &table.buffer);
            let range = buffer.size.min(gpu.limits.max_storage_buffer_range.into());
            [vk::DescriptorBufferInfo {
                buffer: *buffer.handle,
                offset: 0,
                range,
            }]
        });
        let views: [_; TEXEL_TABLES] = std::array::from_fn(|index| [*tables.0[index].texels]);
        let writes: [_; STORAGE_BUFFERS + TEXEL_TABLES] = std::array::from_fn(|binding| {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.set)
                .dst_binding(binding as u32)
                .descriptor_type(descriptor_type(binding));
            match ranges.get(binding) {
                Some(range) => write.buffer_info(range),
                None => write.texel_buffer_view(&views[binding - STORAGE_BUFFERS]),
            }
        });
        // SAFETY: the caller vouches that the set is idle, and each write fits its binding.
        unsafe { gpu.device.update_descriptor_sets(&writes, &[]) };
    }
}
