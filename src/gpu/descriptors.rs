//! Descriptor sets that free themselves.

use std::sync::Arc;

use ash::vk;

use super::{Gpu, Owned, failed};
use crate::error::Result;

/// A set layout with one descriptor in each binding.
pub struct SetLayout {
    /// The layout.
    pub handle: Owned<vk::DescriptorSetLayout>,
    kinds: &'static [vk::DescriptorType],
}

/// A set in a pool of its own.
pub struct Set {
    /// The set.
    pub handle: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl SetLayout {
    /// Its bindings count from 0.
    pub fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        kinds: &'static [vk::DescriptorType],
        stages: vk::ShaderStageFlags,
    ) -> Result<Self> {
        let binding = |(index, &kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(stages)
        };
        let bindings: Vec<_> = (0..).zip(kinds).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let handle =
            unsafe { gpu.own(name, gpu.device.create_descriptor_set_layout(&info, None)) }?;
        Ok(Self { handle, kinds })
    }

    /// A new set. There is one write for each binding, which need hold only its buffer or image.
    ///
    /// # Safety
    /// Each buffer or image must be valid for its binding.
    pub unsafe fn set(&self, name: &str, writes: &[vk::WriteDescriptorSet]) -> Result<Set> {
        let gpu = self.handle.gpu();
        let one = |&kind| {
            vk::DescriptorPoolSize::default()
                .ty(kind)
                .descriptor_count(1)
        };
        let sizes: Vec<_> = self.kinds.iter().map(one).collect();
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(&sizes);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let pool = unsafe { gpu.own(name, gpu.device.create_descriptor_pool(&info, None)) }?;
        let layouts = [*self.handle];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*pool)
            .set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for this set.
        let handle = unsafe { gpu.device.allocate_descriptor_sets(&info) }
            .map_err(failed("vkAllocateDescriptorSets"))?[0];
        // SAFETY: the object is new, and this device's.
        unsafe { gpu.name(handle, name) };

        let mut writes = writes.to_vec();
        for ((binding, write), &kind) in (0..).zip(&mut writes).zip(self.kinds) {
            *write = (write.dst_set(handle).dst_binding(binding)).descriptor_type(kind);
        }
        // SAFETY: nothing uses the new set, and the caller vouches for the writes.
        unsafe { gpu.device.update_descriptor_sets(&writes, &[]) };
        Ok(Set {
            handle,
            _pool: pool,
        })
    }
}
