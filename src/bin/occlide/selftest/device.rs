//! What a bug report needs to know of the device.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};

use anyhow::Result;
use ash::vk;
use occlide::World;
use occlide::unstable::KernelPath;
use occlide::unstable::gpu::Gpu;
use serde::Serialize;

use crate::terminal::{self, count};

#[derive(Serialize)]
pub struct Device {
    device: String,
    driver: String,
    vulkan: String,
    system: String,
    kernels: String,
    /// By their names in the Vulkan specification.
    limits: BTreeMap<&'static str, u64>,
}

impl Device {
    pub fn of(world: &World) -> Result<Self> {
        let gpu = Gpu::of(occlide::unstable::context(world))?;
        let mut first = vk::PhysicalDeviceVulkan11Properties::default();
        let mut second = vk::PhysicalDeviceVulkan12Properties::default();
        let mut all = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut first)
            .push_next(&mut second);
        // SAFETY: the physical device is the instance's, and a world needs Vulkan 1.2.
        unsafe {
            gpu.instance
                .get_physical_device_properties2(gpu.physical_device, &mut all)
        };
        let (api_version, limits) = (all.properties.api_version, gpu.limits);

        let version = [
            vk::api_version_major,
            vk::api_version_minor,
            vk::api_version_patch,
        ];
        let driver = [
            second.driver_name_as_c_str()?,
            second.driver_info_as_c_str()?,
        ];
        let threads = rayon::current_num_threads();
        Ok(Self {
            device: world.device_name().into(),
            driver: driver.map(|text| text.to_string_lossy()).join(" "),
            vulkan: version.map(|part| part(api_version).to_string()).join("."),
            system: format!("{OS} {ARCH}, {threads} CPU threads"),
            kernels: describe(KernelPath::of(&gpu)),
            limits: BTreeMap::from([
                (
                    "maxComputeSharedMemorySize",
                    limits.max_compute_shared_memory_size.into(),
                ),
                (
                    "maxComputeWorkGroupCount",
                    limits.max_compute_work_group_count[0].into(),
                ),
                ("maxFramebufferWidth", limits.max_framebuffer_width.into()),
                ("maxMemoryAllocationSize", first.max_memory_allocation_size),
                (
                    "maxPerStageDescriptorStorageBuffers",
                    limits.max_per_stage_descriptor_storage_buffers.into(),
                ),
                (
                    "maxPushConstantsSize",
                    limits.max_push_constants_size.into(),
                ),
                (
                    "maxStorageBufferRange",
                    limits.max_storage_buffer_range.into(),
                ),
                (
                    "maxTexelBufferElements",
                    limits.max_texel_buffer_elements.into(),
                ),
                (
                    "occlusionQueryPrecise",
                    gpu.features.occlusion_query_precise.into(),
                ),
                ("subgroupSize", first.subgroup_size.into()),
                ("timestampValidBits", gpu.timestamp_bits().into()),
            ]),
        })
    }

    pub fn print(&self) -> Result<()> {
        terminal::print(format!("Device: {}", self.device))?;
        terminal::print(format!("Driver: {}, Vulkan {}", self.driver, self.vulkan))?;
        terminal::print(format!("System: {}", self.system))?;
        terminal::print(format!("Kernels: {}", self.kernels))?;
        terminal::print("")?;
        let rows = (self.limits.iter()).map(|(name, value)| [name.to_string(), value.to_string()]);
        terminal::print_table(["Limit", ">Value"], rows)
    }
}

fn describe(path: KernelPath) -> String {
    let buffers = if path.reads_texels {
        "texel"
    } else {
        "storage"
    };
    let sharers = count(path.sharers as usize, "invocation", "invocations");
    let order = if path.reverses_lists {
        ", reversed lists"
    } else {
        ""
    };
    format!("{buffers} buffer reads, {sharers} for each cluster{order}")
}
