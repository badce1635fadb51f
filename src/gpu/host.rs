//! A host's Vulkan objects as raw handles, so that its version of ash need not match ours.

use std::ffi::c_void;

use ash::vk::{self, Handle};

use crate::error::{Error, Result, require};

/// The storage buffers that the compute shaders bind at once.
const STORAGE_BUFFERS: u32 = 8;

/// A host's instance, and the physical device and queue family that it has chosen.
#[derive(Clone, Copy, Debug)]
pub struct HostGpu {
    /// The address of `vkGetInstanceProcAddr`.
    pub get_instance_proc_addr: *const c_void,
    /// The `VkInstance`.
    pub instance: u64,
    /// The `apiVersion` that the instance was created with. It must be 1.2 or later.
    pub api_version: u32,
    /// The `VkPhysicalDevice`.
    pub physical_device: u64,
    /// The family of the queue that will run the commands. It needs graphics and compute.
    pub queue_family: u32,
}

// SAFETY: its one pointer is a function's address, which is the same on every thread.
unsafe impl Send for HostGpu {}
// SAFETY: as above.
unsafe impl Sync for HostGpu {}

/// A host's logical device.
#[derive(Clone, Copy, Debug)]
pub struct HostDevice {
    /// What it was created on.
    pub gpu: HostGpu,
    /// The `VkDevice`.
    pub device: u64,
    /// Which of the optional features the host has enabled.
    pub features: Features,
}

/// The optional Vulkan features that the library uses. It requires none beyond core Vulkan 1.2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// The device feature `occlusionQueryPrecise`: queries count samples, not just yes or no.
    pub occlusion_query_precise: bool,
    /// The instance extension `VK_EXT_debug_utils`: objects get names, and passes get labels
    /// while a tool such as RenderDoc or the validation layer is loaded.
    pub debug_utils: bool,
}

impl HostGpu {
    /// Checks that a [`Detector`](crate::Detector) can run here. Call it before creating the device.
    ///
    /// It gives the optional features to use: those that the instance has enabled, and those that
    /// the physical device offers, for the host to enable.
    ///
    /// # Errors
    /// [`Error::MissingFeature`] names what is lacking.
    ///
    /// # Safety
    /// The address and the handles must be valid, and belong together.
    pub unsafe fn check(&self) -> Result<Features> {
        // SAFETY: the caller vouches for the address and the instance.
        let (entry, instance) = unsafe { self.load() }?;
        let physical = vk::PhysicalDevice::from_raw(self.physical_device);
        // SAFETY: the caller vouches that the physical device is the instance's.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        // SAFETY: as above.
        let features = unsafe { instance.get_physical_device_features(physical) };
        // SAFETY: as above.
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let lacks = |what: String| Err(Error::MissingFeature(what));
        let version = self.api_version.min(properties.api_version);
        if version < vk::API_VERSION_1_2 {
            return lacks(format!(
                "Vulkan 1.2: it has 1.{}",
                vk::api_version_minor(version)
            ));
        }
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.get(self.queue_family as usize);
        if !family.is_some_and(|family| family.queue_flags.contains(needed)) {
            return lacks(format!(
                "graphics and compute in queue family {}",
                self.queue_family
            ));
        }
        if properties.limits.max_per_stage_descriptor_storage_buffers < STORAGE_BUFFERS {
            return lacks(format!(
                "a maxPerStageDescriptorStorageBuffers of {STORAGE_BUFFERS}"
            ));
        }
        // SAFETY: the instance is valid. The function is null unless its extension is enabled.
        let debug_function = unsafe {
            entry.get_instance_proc_addr(
                instance.handle(),
                c"vkCreateDebugUtilsMessengerEXT".as_ptr(),
            )
        };
        Ok(Features {
            occlusion_query_precise: features.occlusion_query_precise == vk::TRUE,
            debug_utils: debug_function.is_some(),
        })
    }

    /// # Safety
    /// As for [`check`](Self::check).
    pub(super) unsafe fn load(&self) -> Result<(ash::Entry, ash::Instance)> {
        let has_handles = self.instance != 0 && self.physical_device != 0;
        require!(
            has_handles && !self.get_instance_proc_addr.is_null(),
            "the host's vkGetInstanceProcAddr, instance or physical device is null"
        );
        // SAFETY: the address is not null, and the caller vouches that it is that function's.
        let entry = unsafe {
            let get_instance_proc_addr = std::mem::transmute::<
                *const c_void,
                vk::PFN_vkGetInstanceProcAddr,
            >(self.get_instance_proc_addr);
            ash::Entry::from_static_fn(ash::StaticFn {
                get_instance_proc_addr,
            })
        };
        // SAFETY: the caller vouches for the instance.
        let instance =
            unsafe { ash::Instance::load(entry.static_fn(), Handle::from_raw(self.instance)) };
        Ok((entry, instance))
    }
}
