//! Buffers and images with their memory. Keep each alive until the GPU has finished with it.

use std::sync::{Arc, PoisonError};

use ash::vk;
pub use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Gpu, Owned, failed};
use crate::error::{Error, Result};

/// An allocation that is freed when it is dropped.
struct Memory {
    allocation: Allocation,
    gpu: Arc<Gpu>,
}

impl Memory {
    fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        let mut allocator = gpu.allocator.lock().unwrap_or_else(PoisonError::into_inner);
        let allocation = allocator.allocate(&description).map_err(|error| {
            Error::Vulkan(format!(
                "allocating {} bytes for {name}: {error}",
                requirements.size
            ))
        })?;
        // SAFETY: the memory is this device's, and its block is shared only under the allocator's lock.
        unsafe { gpu.name(allocation.memory(), "occlide memory") };
        Ok(Self {
            allocation,
            gpu: gpu.clone(),
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut allocator = self
            .gpu
            .allocator
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = allocator.free(std::mem::take(&mut self.allocation)) {
            log::error!("freeing GPU memory: {error}");
        }
    }
}

/// A buffer with memory of its own.
pub struct Buffer {
    /// The buffer.
    pub handle: Owned<vk::Buffer>,
    /// Its size in bytes.
    pub size: u64,
    memory: Memory,
}

impl Buffer {
    /// Any location but `GpuOnly` is mapped and coherent. A size of 0 gives a tiny buffer.
    pub fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let size = size.max(16);
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let handle = unsafe { gpu.own(name, gpu.device.create_buffer(&info, None)) }?;
        // SAFETY: the buffer is this device's.
        let requirements = unsafe { gpu.device.get_buffer_memory_requirements(*handle) };
        let memory = Memory::new(gpu, name, requirements, location, true)?;
        // SAFETY: the memory was allocated to this buffer's requirements.
        unsafe {
            gpu.device.bind_buffer_memory(
                *handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )
        }
        .map_err(failed("vkBindBufferMemory"))?;
        Ok(Self {
            handle,
            size,
            memory,
        })
    }

    /// The mapped bytes, or none if it is `GpuOnly`. Read them only once the GPU has written them.
    pub fn bytes(&self) -> &[u8] {
        self.memory
            .allocation
            .mapped_slice()
            .map_or(&[], |bytes| &bytes[..self.size as usize])
    }

    /// The mapped bytes, or none if it is `GpuOnly`. Write them only while the GPU does not read them.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let size = self.size as usize;
        self.memory
            .allocation
            .mapped_slice_mut()
            .map_or(&mut [], |bytes| &mut bytes[..size])
    }
}

/// A 2D image in device memory, with a view of all of it.
pub struct Image {
    /// The view.
    pub view: Owned<vk::ImageView>,
    /// The image.
    pub handle: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    /// A description with one layer, level and sample, to adjust and pass to [`new`](Self::new).
    pub fn info(
        format: vk::Format,
        extent: vk::Extent2D,
        usage: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage)
    }

    /// Its layout starts undefined.
    ///
    /// # Safety
    /// The device must support the description, and the format must have these aspects.
    pub unsafe fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        info: &vk::ImageCreateInfo,
        aspects: vk::ImageAspectFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for `info`, and the new handle has no other owner.
        let handle = unsafe { gpu.own(name, gpu.device.create_image(info, None)) }?;
        // SAFETY: the image is this device's.
        let requirements = unsafe { gpu.device.get_image_memory_requirements(*handle) };
        let memory = Memory::new(gpu, name, requirements, MemoryLocation::GpuOnly, false)?;
        // SAFETY: the memory was allocated to this image's requirements.
        unsafe {
            gpu.device.bind_image_memory(
                *handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )
        }
        .map_err(failed("vkBindImageMemory"))?;
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspects)
            .level_count(info.mip_levels)
            .layer_count(1);
        let view = vk::ImageViewCreateInfo::default()
            .image(*handle)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(info.format)
            .subresource_range(whole);
        // SAFETY: the image is bound, and the new handle has no other owner.
        let view = unsafe { gpu.own(name, gpu.device.create_image_view(&view, None)) }?;
        Ok(Self {
            view,
            handle,
            _memory: memory,
        })
    }
}
