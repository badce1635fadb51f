//! A borrowed device with an allocator, and handles that destroy themselves.

use std::ffi::CString;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use ash::ext::{debug_utils, tooling_info};
use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::switches::Switches;
use super::{Context, Features, HostDevice};
use crate::error::{Error, Result, require};

/// Small memory blocks, because we may be a guest in an engine.
const BLOCK_BYTES: u64 = 16 << 20;

/// A device that somebody else owns, and what we keep for making objects on it.
pub struct Gpu {
    /// The device's functions.
    pub device: ash::Device,
    /// The instance's functions.
    pub instance: ash::Instance,
    /// The physical device.
    pub physical_device: vk::PhysicalDevice,
    /// Its limits.
    pub limits: vk::PhysicalDeviceLimits,
    /// The most bytes that one buffer in its own memory can have, and the name of that limit.
    pub(crate) most_buffer_bytes: (u64, &'static str),
    /// Whether the driver runs on the CPU.
    pub(crate) is_software: bool,
    pub(crate) switches: Switches,
    /// The family of the queue that runs our commands.
    pub queue_family: u32,
    /// The optional features that are enabled.
    pub features: Features,
    debug_utils: Option<debug_utils::Device>,
    /// Objects are named once, but labels cost in every frame. So they are made only for a tool.
    is_watched: bool,
    /// A validation layer is loaded.
    pub(crate) is_validated: bool,
    pub(super) allocator: Mutex<Allocator>,
    /// Keeps a device of our own alive. It comes last, so that the allocator is dropped first.
    _context: Option<Arc<Context>>,
}

impl Gpu {
    /// Uses a device of our own, and keeps it alive.
    pub fn of(context: &Arc<Context>) -> Result<Arc<Self>> {
        // SAFETY: the handles are the context's, which the result holds on to.
        let gpu = unsafe { Self::borrow(&context.host_device()) }?;
        Ok(Arc::new(Self {
            _context: Some(context.clone()),
            ..gpu
        }))
    }

    /// Uses a host's device.
    ///
    /// # Safety
    /// The handles must be valid and belong together, with the features enabled as they say. They
    /// must outlive the result and everything made with it.
    pub unsafe fn borrow(host: &HostDevice) -> Result<Self> {
        // SAFETY: the caller vouches for the handles.
        let offered = unsafe { host.gpu.check() }?;
        require!(host.device != 0, "the host's device is null");
        if host.features.occlusion_query_precise && !offered.occlusion_query_precise {
            return Err(Error::MissingFeature("occlusionQueryPrecise".into()));
        }
        if host.features.debug_utils && !offered.debug_utils {
            return Err(Error::MissingFeature("VK_EXT_debug_utils".into()));
        }
        let physical_device = vk::PhysicalDevice::from_raw(host.gpu.physical_device);
        // SAFETY: the caller vouches for the handles.
        let (entry, instance) = unsafe { host.gpu.load() }?;
        // SAFETY: as above.
        let device =
            unsafe { ash::Device::load(instance.fp_v1_0(), Handle::from_raw(host.device)) };
        // SAFETY: as above.
        let properties = unsafe { instance.get_physical_device_properties(physical_device) };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        let switches = Switches::from_environment();
        // SAFETY: as above.
        let tools = unsafe { purposes_of_tools(&entry, &instance, physical_device) };
        Ok(Self {
            is_watched: switches.labels || !tools.is_empty(),
            is_validated: tools
                .iter()
                .any(|tool| tool.contains(vk::ToolPurposeFlags::VALIDATION)),
            // SAFETY: as above.
            most_buffer_bytes: unsafe { most_buffer_bytes(&instance, physical_device) },
            debug_utils: host
                .features
                .debug_utils
                .then(|| debug_utils::Device::new(&instance, &device)),
            allocator: Mutex::new(allocator.map_err(|error| Error::Vulkan(error.to_string()))?),
            device,
            instance,
            physical_device,
            limits: properties.limits,
            is_software: properties.device_type == vk::PhysicalDeviceType::CPU,
            switches,
            queue_family: host.gpu.queue_family,
            features: host.features,
            _context: None,
        })
    }

    /// Names and takes charge of what a `vkCreate…` call returned.
    ///
    /// # Safety
    /// The handle must be this device's and have no other owner. The result must not be dropped
    /// while the GPU uses it.
    pub unsafe fn own<T: Destroy>(
        self: &Arc<Self>,
        name: &str,
        created: VkResult<T>,
    ) -> Result<Owned<T>> {
        let handle = created.map_err(super::failed(T::CREATED_BY))?;
        // SAFETY: the caller vouches for the handle.
        unsafe { self.name(handle, name) };
        Ok(Owned {
            handle,
            gpu: self.clone(),
        })
    }

    /// Names one of this device's objects for RenderDoc and validation.
    ///
    /// # Safety
    /// The object must be alive and this device's, and no other thread may use it.
    pub unsafe fn name(&self, handle: impl Handle, name: &str) {
        if let Some(debug_utils) = &self.debug_utils {
            let name = c_string(name);
            let info = vk::DebugUtilsObjectNameInfoEXT::default()
                .object_handle(handle)
                .object_name(&name);
            // SAFETY: the extension is enabled. A missing name is no reason to fail.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
    }

    /// The functions that label commands, if anything would read the labels.
    pub(crate) fn labels(&self) -> Option<&debug_utils::Device> {
        self.debug_utils.as_ref().filter(|_| self.is_watched)
    }

    /// The first of these formats that can be a depth attachment, and be copied from.
    pub fn depth_format(&self, formats: &[vk::Format]) -> Result<vk::Format> {
        let needed =
            vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::TRANSFER_SRC;
        let is_usable = |&format: &vk::Format| {
            // SAFETY: the physical device is the instance's.
            let properties = unsafe {
                self.instance
                    .get_physical_device_format_properties(self.physical_device, format)
            };
            properties.optimal_tiling_features.contains(needed)
        };
        let found = formats.iter().copied().find(is_usable);
        found.ok_or_else(|| Error::MissingFeature(format!("any of the depth formats {formats:?}")))
    }

    /// How many bits of a timestamp are valid on our queue: 0 if it has none.
    pub fn timestamp_bits(&self) -> u32 {
        // SAFETY: the physical device is the instance's.
        let families = unsafe {
            self.instance
                .get_physical_device_queue_family_properties(self.physical_device)
        };
        families[self.queue_family as usize].timestamp_valid_bits
    }
}

/// Of each tool, such as RenderDoc or the validation layer, that has made itself known by `VK_EXT_tooling_info`.
///
/// A layer may bring that extension without the device listing it, so this goes by the function. The loader
/// answers it with no tools for a driver that lacks it.
///
/// # Safety
/// The instance must be the entry's, and the physical device the instance's.
unsafe fn purposes_of_tools(
    entry: &ash::Entry,
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
) -> Vec<vk::ToolPurposeFlags> {
    let name = c"vkGetPhysicalDeviceToolPropertiesEXT";
    // SAFETY: the caller vouches for the instance.
    if unsafe { entry.get_instance_proc_addr(instance.handle(), name.as_ptr()) }.is_none() {
        return Vec::new();
    }
    let tooling = tooling_info::Instance::new(entry, instance);
    // SAFETY: the function exists, and the caller vouches for the physical device.
    let tools = unsafe { tooling.get_physical_device_tool_properties(device) };
    Vec::from_iter(tools.iter().flatten().map(|tool| tool.purposes))
}

/// # Safety
/// The physical device must be the instance's, and both must have Vulkan 1.1.
unsafe fn most_buffer_bytes(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
) -> (u64, &'static str) {
    // SAFETY: the caller vouches for the handles.
    let (extensions, memory) = unsafe {
        (
            instance.enumerate_device_extension_properties(device),
            instance.get_physical_device_memory_properties(device),
        )
    };
    let mut allocations = vk::PhysicalDeviceMaintenance3Properties::default();
    let mut buffers = vk::PhysicalDeviceMaintenance4Properties::default().max_buffer_size(u64::MAX);
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut allocations);
    let mut names = extensions
        .iter()
        .flatten()
        .map(|one| one.extension_name_as_c_str());
    if names.any(|name| name == Ok(ash::khr::maintenance4::NAME)) {
        properties = properties.push_next(&mut buffers);
    }
    // SAFETY: as above, and the device knows each structure in the chain.
    unsafe { instance.get_physical_device_properties2(device, &mut properties) };

    let heaps = memory.memory_heaps_as_slice().iter();
    let own_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let heap = own_heaps.map(|heap| heap.size).max().unwrap_or(u64::MAX);
    // A buffer's memory may be rounded up to a page.
    let allocation = allocations
        .max_memory_allocation_size
        .saturating_sub(1 << 16);
    (allocation, "this device's maxMemoryAllocationSize")
        .min((buffers.max_buffer_size, "this device's maxBufferSize"))
        .min((heap / 2, "half of this device's memory"))
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// A handle that is destroyed when it is dropped. It dereferences to the raw handle.
pub struct Owned<T: Destroy> {
    handle: T,
    gpu: Arc<Gpu>,
}

impl<T: Destroy> Owned<T> {
    /// The device that it lives on.
    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: whoever called `Gpu::own` vouched that we own it and that the GPU is done with it.
        unsafe { self.handle.destroy(&self.gpu.device) };
    }
}

/// A kind of handle that a device creates and destroys.
pub trait Destroy: Handle + Copy {
    /// The Vulkan call that creates it, for errors.
    const CREATED_BY: &'static str;

    /// Destroys it.
    ///
    /// # Safety
    /// It must be the device's, and nothing may use it now or later.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($kind:ident: $destroy:ident),* $(,)?) => {$(
        impl Destroy for vk::$kind {
            const CREATED_BY: &'static str = concat!("vkCreate", stringify!($kind));

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller vouches for it.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer: destroy_buffer,
    BufferView: destroy_buffer_view,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Fence: destroy_fence,
    Framebuffer: destroy_framebuffer,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    RenderPass: destroy_render_pass,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}
