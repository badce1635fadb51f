//! A device and queue of our own.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, Handle};

use super::instance::no_driver;
use super::{HostDevice, HostGpu, Instance, failed};
use crate::error::{Error, Result};

/// A logical device with one queue for graphics and compute, and timeline semaphores.
pub struct Context {
    /// The device's functions.
    pub device: ash::Device,
    /// The queue. Vulkan requires that one thread at a time uses it.
    pub queue: vk::Queue,
    /// The physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The queue's family.
    pub queue_family: u32,
    /// The physical device's name.
    pub name: String,
    /// The instance.
    pub instance: Arc<Instance>,
    /// Whether `fragmentStoresAndAtomics` is on. Only masks need it.
    pub fragment_stores: bool,
    features: super::Features,
}

/// A physical device, and the queue family that we would use.
struct DeviceChoice {
    index: usize,
    name: String,
    rank: usize,
    physical_device: vk::PhysicalDevice,
    queue_family: Result<(u32, super::Features)>,
}

impl Context {
    /// Opens the device whose index is `wanted` or whose name holds it, or else the best one.
    pub fn new(instance: Arc<Instance>, wanted: Option<&str>) -> Result<Arc<Self>> {
        // SAFETY: there is no surface.
        unsafe { Self::presenting(instance, wanted, None) }
    }

    /// The same. With a `surface`, the queue can present to it, and swapchains are enabled.
    ///
    /// # Safety
    /// The surface must be alive, and this instance's.
    pub unsafe fn presenting(
        instance: Arc<Instance>,
        wanted: Option<&str>,
        surface: Option<vk::SurfaceKHR>,
    ) -> Result<Arc<Self>> {
        let DeviceChoice {
            name,
            physical_device,
            queue_family,
            ..
        } = choose(candidates(&instance, surface)?, wanted)?;
        let (queue_family, features) = queue_family?;

        // SAFETY: the physical device is this instance's.
        let offered = unsafe {
            instance
                .raw
                .enumerate_device_extension_properties(physical_device)
        }
        .map_err(failed("vkEnumerateDeviceExtensionProperties"))?;
        let is_offered = |name: &CStr| {
            offered
                .iter()
                .any(|one| one.extension_name_as_c_str() == Ok(name))
        };
        // A device that offers the portability subset, as MoltenVK does, requires it.
        let portability = Some(ash::khr::portability_subset::NAME).filter(|name| is_offered(name));
        let swapchain = surface.map(|_| ash::khr::swapchain::NAME);
        let extensions: Vec<_> = portability
            .into_iter()
            .chain(swapchain)
            .map(CStr::as_ptr)
            .collect();

        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        // SAFETY: the physical device is this instance's.
        let optional = unsafe { instance.raw.get_physical_device_features(physical_device) };
        let fragment_stores = optional.fragment_stores_and_atomics == vk::TRUE;
        let core = vk::PhysicalDeviceFeatures::default()
            .fragment_stores_and_atomics(fragment_stores)
            .occlusion_query_precise(features.occlusion_query_precise);
        let mut timelines = vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core)
            .push_next(&mut timelines);
        // SAFETY: the family and features were checked, and Vulkan 1.2 has timeline semaphores.
        let device = unsafe { instance.raw.create_device(physical_device, &info, None) }
            .map_err(failed("vkCreateDevice"))?;
        // SAFETY: the device was created with this queue.
        let queue = unsafe { device.get_device_queue(queue_family, 0) };
        Ok(Arc::new(Self {
            device,
            queue,
            physical_device,
            queue_family,
            name,
            instance,
            fragment_stores,
            features,
        }))
    }

    /// The raw handles, as an engine would give them to a [`Detector`](crate::Detector).
    pub fn host_device(&self) -> HostDevice {
        HostDevice {
            gpu: host_gpu(&self.instance, self.physical_device, self.queue_family),
            device: self.device.handle().as_raw(),
            features: self.features,
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: every object made through a `Gpu` keeps the context alive, so none is left.
        unsafe { self.device.destroy_device(None) };
    }
}

fn host_gpu(
    instance: &Instance,
    physical_device: vk::PhysicalDevice,
    queue_family: u32,
) -> HostGpu {
    HostGpu {
        get_instance_proc_addr: instance.entry.static_fn().get_instance_proc_addr as _,
        instance: instance.raw.handle().as_raw(),
        api_version: vk::API_VERSION_1_2,
        physical_device: physical_device.as_raw(),
        queue_family,
    }
}

fn candidates(instance: &Instance, surface: Option<vk::SurfaceKHR>) -> Result<Vec<DeviceChoice>> {
    use vk::PhysicalDeviceType as Kind;
    const BEST_FIRST: [Kind; 4] = [
        Kind::DISCRETE_GPU,
        Kind::INTEGRATED_GPU,
        Kind::VIRTUAL_GPU,
        Kind::CPU,
    ];

    // SAFETY: the instance is alive.
    let devices = unsafe { instance.raw.enumerate_physical_devices() }
        .map_err(|result| no_driver(&format!("no driver found a device ({result:?})")))?;
    let describe = |(index, physical_device)| {
        // SAFETY: the physical device is this instance's.
        let properties = unsafe { instance.raw.get_physical_device_properties(physical_device) };
        DeviceChoice {
            index,
            name: properties
                .device_name_as_c_str()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            rank: BEST_FIRST
                .iter()
                .take_while(|&&kind| kind != properties.device_type)
                .count(),
            physical_device,
            queue_family: find_queue_family(instance, physical_device, surface),
        }
    };
    Ok(devices.into_iter().enumerate().map(describe).collect())
}

fn find_queue_family(
    instance: &Instance,
    physical_device: vk::PhysicalDevice,
    surface: Option<vk::SurfaceKHR>,
) -> Result<(u32, super::Features)> {
    let try_family = |family: u32| {
        // SAFETY: the handles are this instance's.
        let features = unsafe { host_gpu(instance, physical_device, family).check() }?;
        let presents = surface.is_none_or(|surface| {
            let surfaces = ash::khr::surface::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the family exists, and the surface is this instance's.
            unsafe {
                surfaces.get_physical_device_surface_support(physical_device, family, surface)
                    == Ok(true)
            }
        });
        if presents {
            Ok((family, features))
        } else {
            Err(Error::MissingFeature(
                "a queue that presents to the window".into(),
            ))
        }
    };
    // SAFETY: the physical device is this instance's.
    let families = unsafe {
        instance
            .raw
            .get_physical_device_queue_family_properties(physical_device)
    };
    try_family(0).or_else(|error| {
        (1..families.len() as u32)
            .find_map(|family| try_family(family).ok())
            .ok_or(error)
    })
}

fn choose(candidates: Vec<DeviceChoice>, wanted: Option<&str>) -> Result<DeviceChoice> {
    let listed: Vec<_> = candidates
        .iter()
        .map(|one| format!("{} {:?}", one.index, one.name))
        .collect();
    let is_wanted = |candidate: &DeviceChoice| {
        wanted.is_none_or(|wanted| match wanted.parse::<usize>() {
            Ok(index) => index == candidate.index,
            Err(_) => candidate
                .name
                .to_lowercase()
                .contains(&wanted.to_lowercase()),
        })
    };
    let best = candidates
        .into_iter()
        .filter(is_wanted)
        .min_by_key(|one| (one.queue_family.is_err(), one.rank));
    best.ok_or_else(|| match wanted {
        Some(wanted) if !listed.is_empty() => Error::NoDevice(format!(
            "none matches {wanted:?}; the devices are {}",
            listed.join(", ")
        )),
        _ => no_driver("no driver found a device"),
    })
}
