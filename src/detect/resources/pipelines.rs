//! The layout that every pipeline shares, and the compute pipelines, each made when it is first needed.

use std::cmp::Reverse;
use std::sync::Arc;

use ash::vk;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::arguments::{ArgumentBytes, Push};
use super::kernel_path::KernelPath;
use super::kernels::Shader;
use super::rows::WORD_BYTES;
use super::tables::{SHADER_STAGES, set_layout};
use crate::error::Result;
use crate::gpu::{ENTRY_POINT, Gpu, Owned, shader_module};

pub(crate) struct Pipelines {
    /// By the shader's label.
    kernels: FxHashMap<&'static str, Owned<vk::Pipeline>>,
    pub layout: Owned<vk::PipelineLayout>,
    pub set_layout: Owned<vk::DescriptorSetLayout>,
    /// The host's, or null.
    pub cache: vk::PipelineCache,
    /// That halves the wait on two cores, but each thread keeps the memory that it compiled in.
    pub compiles_on_all_cores: bool,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let set_layout = set_layout(gpu)?;
        let sets = [*set_layout];
        let push = [vk::PushConstantRange::default()
            .stage_flags(SHADER_STAGES)
            .size((size_of::<Push>() + size_of::<ArgumentBytes>()) as u32)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&push);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let layout = unsafe { gpu.own("tables", gpu.device.create_pipeline_layout(&info, None)) }?;
        Ok(Self {
            kernels: FxHashMap::default(),
            layout,
            set_layout,
            cache: vk::PipelineCache::null(),
            compiles_on_all_cores: false,
        })
    }

    /// Makes the pipelines that some kernels lack, the largest first. The others then reuse the memory that it took to compile.
    pub(crate) fn prepare_all<'a>(
        &mut self,
        kernels: impl Iterator<Item = &'a Shader>,
    ) -> Result<()> {
        let mut new =
            Vec::from_iter(kernels.filter(|kernel| !self.kernels.contains_key(kernel.label)));
        new.sort_by_key(|kernel| (Reverse(kernel.code.len()), kernel.label));
        new.dedup_by_key(|kernel| kernel.label);
        let make = |kernel: &Shader| Ok((kernel.label, self.compile(kernel)?));
        let made: Result<Vec<_>> = match self.compiles_on_all_cores && new.len() > 1 {
            true => new.into_iter().par_bridge().map(make).collect(),
            false => new.into_iter().map(make).collect(),
        };
        self.kernels.extend(made?);
        Ok(())
    }

    /// Makes a kernel's pipeline, unless it exists.
    pub(crate) fn prepare(&mut self, kernel: &Shader) -> Result<()> {
        self.prepare_all([kernel].into_iter())
    }

    fn compile(&self, kernel: &Shader) -> Result<Owned<vk::Pipeline>> {
        let (code, stage) = ((kernel.code, kernel.variant), vk::ShaderStageFlags::COMPUTE);
        self.create(kernel.label, code, stage, |gpu, stage| {
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(*self.layout);
            // SAFETY: the layout is the one that the shader declares, and the cache is null or alive.
            unsafe {
                let made = (gpu.device).create_compute_pipelines(self.cache, &[info], None);
                let made = made.map(|all| all[0]).map_err(|(_, error)| error);
                gpu.own(kernel.label, made)
            }
        })
    }

    /// The pipeline of a kernel that has been prepared.
    pub(crate) fn of(&self, kernel: &Shader) -> vk::Pipeline {
        *self.kernels[kernel.label]
    }

    /// Lends `create` a shader as a stage, specialised for the device, and takes the pipeline that it makes.
    pub(crate) fn create(
        &self,
        name: &str,
        (code, variant): (&[u8], u32),
        stage: vk::ShaderStageFlags,
        create: impl FnOnce(&Arc<Gpu>, vk::PipelineShaderStageCreateInfo) -> Result<Owned<vk::Pipeline>>,
    ) -> Result<Owned<vk::Pipeline>> {
        let gpu = self.layout.gpu();
        // SAFETY: `build.rs` supplied the code, for Vulkan 1.2.
        let module = unsafe { shader_module(gpu, name, code) }?;
        let path = KernelPath::of(gpu);
        // In the order of their ids.
        let constants = [
            path.reads_texels.into(),
            path.sharers,
            variant,
            path.reverses_lists.into(),
        ];
        let entries = [0, 1, 2, 3].map(|id| {
            vk::SpecializationMapEntry::default()
                .constant_id(id)
                .offset(id * WORD_BYTES as u32)
                .size(WORD_BYTES)
        });
        let specialisation = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(&constants));
        let info = vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(*module)
            .name(ENTRY_POINT)
            .specialization_info(&specialisation);
        create(gpu, info)
    }
}
