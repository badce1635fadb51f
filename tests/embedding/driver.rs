//! A `vkGetInstanceProcAddr` that wraps the real one, to watch the library's calls and make them fail.
//!
//! It also fills new memory with rubbish, as a GPU may. Lavapipe's is all zeros, which would hide
//! a read of what nothing has written. Each test has its own thread, and so its own [`Driver`].

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, CString, c_char};
use std::mem::transmute_copy;
use std::sync::LazyLock;

use ash::vk;

type Function = unsafe extern "system" fn();

/// As an index it is far past any buffer, and as an `f32` it is 1.3e36.
const RUBBISH: u8 = 0x7b;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    /// Submissions and waits return `VK_ERROR_DEVICE_LOST`.
    Lost,
    /// Submissions signal as if they had run, and do not run. Vulkan allows a lost device that.
    SilentlyLost,
    /// Submissions fail, and the device lives on.
    RefusesSubmissions,
    /// The same, after this many more have been taken.
    SubmissionsLeft(usize),
    /// This many more buffers can be created.
    BuffersLeft(usize),
    /// The device has no more than this many bytes to give in all.
    MemoryEndsAt(u64),
}

#[derive(Default)]
pub struct Driver {
    pub fault: Fault,
    /// Changes what the physical device says of itself.
    pub disguise: Option<fn(&mut vk::PhysicalDeviceProperties)>,
    pub hides_precise_queries: bool,
    /// What it gives as its `maxMemoryAllocationSize`, and as the size of each heap.
    pub most_allocation: Option<u64>,
    pub heap_size: Option<u64>,
    /// The most queries that any pool has had.
    pub largest_query_pool: u32,
    /// The cache that each pipeline was made through.
    pub pipeline_caches: Vec<vk::PipelineCache>,
    /// The size of each allocation and each buffer that is alive.
    pub memory: HashMap<vk::DeviceMemory, u64>,
    pub buffers: HashMap<vk::Buffer, u64>,
    /// How many barriers have been recorded. No frame is without one.
    pub barriers: usize,
    /// How many draws have been recorded, direct or indirect, and how many labels.
    pub draws: u32,
    pub labels: usize,
    /// No tool seems to be loaded, though the validation layer is.
    pub hides_tools: bool,
    /// The specialisation constants of each compute pipeline.
    pub specialisations: Vec<Vec<u32>>,
    /// The query pools that are alive.
    pub query_pools: HashSet<vk::QueryPool>,
    /// For each copy of query results, whether a barrier lay between the last timestamp and it.
    pub query_copies: Vec<bool>,
    /// For each submission, the triangles of its direct indexed draws.
    pub submitted_triangles: Vec<u64>,
    recorded_triangles: HashMap<vk::CommandBuffer, u64>,
    barriers_at_timestamp: usize,
    memory_types: Vec<vk::MemoryType>,
    real: HashMap<CString, Function>,
}

thread_local! {
    pub static DRIVER: RefCell<Driver> = RefCell::default();
}

// SAFETY: this loads the system's Vulkan loader.
static LOADER: LazyLock<ash::Entry> = LazyLock::new(|| unsafe { ash::Entry::load() }.unwrap());

/// The loader, seen through the wrappers.
pub fn entry() -> ash::Entry {
    let functions = ash::StaticFn {
        get_instance_proc_addr,
    };
    // SAFETY: the wrapper answers as the real function does, and the loader is never unloaded.
    unsafe { ash::Entry::from_static_fn(functions) }
}

pub fn set_fault(fault: Fault) {
    DRIVER.with_borrow_mut(|driver| driver.fault = fault);
}

fn fault() -> Fault {
    DRIVER.with_borrow(|driver| driver.fault)
}

/// # Safety
/// `F` must be the type of the function of that name.
unsafe fn real<F>(name: &CStr) -> F {
    // SAFETY: the caller vouches for the type.
    unsafe { transmute_copy(&DRIVER.with_borrow(|driver| driver.real[name])) }
}

/// Notes the real function, and gives its wrapper if it has one.
fn wrap(name: &CStr, real: Function) -> Function {
    DRIVER.with_borrow_mut(|driver| driver.real.insert(name.into(), real));
    let wrapper = match name.to_bytes() {
        b"vkGetDeviceProcAddr" => get_device_proc_addr as *const (),
        b"vkGetPhysicalDeviceProperties" => get_properties as _,
        b"vkGetPhysicalDeviceProperties2" => get_more_properties as _,
        b"vkCreateQueryPool" => create_query_pool as _,
        b"vkDestroyQueryPool" => destroy_query_pool as _,
        b"vkCmdWriteTimestamp" => write_timestamp as _,
        b"vkCmdCopyQueryPoolResults" => copy_query_results as _,
        b"vkCmdDrawIndexed" => draw_indexed as _,
        b"vkCmdDraw" => draw as _,
        b"vkCmdDrawIndirect" => draw_indirect as _,
        b"vkCmdDrawIndexedIndirect" => draw_indexed_indirect as _,
        b"vkCmdBeginDebugUtilsLabelEXT" => begin_label as _,
        b"vkGetPhysicalDeviceToolPropertiesEXT" => get_tools as _,
        b"vkCreateComputePipelines" => create_compute_pipelines as _,
        b"vkCreateGraphicsPipelines" => create_graphics_pipelines as _,
        b"vkGetPhysicalDeviceFeatures" => get_features as _,
        b"vkGetPhysicalDeviceMemoryProperties" => get_memory_properties as _,
        b"vkAllocateMemory" => allocate_memory as _,
        b"vkFreeMemory" => free_memory as _,
        b"vkCreateBuffer" => create_buffer as _,
        b"vkDestroyBuffer" => destroy_buffer as _,
        b"vkCmdPipelineBarrier" => pipeline_barrier as _,
        b"vkQueueSubmit" => queue_submit as _,
        b"vkGetSemaphoreCounterValue" => get_counter_value as _,
        b"vkWaitSemaphores" => wait_semaphores as _,
        _ => return real,
    };
    // SAFETY: it is a function's address, and Vulkan's callers cast it back to its own type.
    unsafe { transmute_copy(&wrapper) }
}

unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> Option<Function> {
    // SAFETY: here and in each wrapper, the arguments are valid for the real function.
    unsafe {
        Some(wrap(
            CStr::from_ptr(name),
            LOADER.get_instance_proc_addr(instance, name)?,
        ))
    }
}

/// Defines a wrapper, in whose body `call` is the real function.
macro_rules! wrappers {
    ($(fn $wrapper:ident($call:ident = $name:literal, $($argument:ident: $kind:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        unsafe extern "system" fn $wrapper($($argument: $kind),*) $(-> $result)? {
            // SAFETY: the wrapper has the real function's type, and the arguments are valid for that.
            unsafe {
                let $call: unsafe extern "system" fn($($kind),*) $(-> $result)? = real($name);
                $body
            }
        }
    )*};
}

type Allocator = *const vk::AllocationCallbacks<'static>;

wrappers! {
    fn get_device_proc_addr(
        call = c"vkGetDeviceProcAddr", device: vk::Device, name: *const c_char,
    ) -> Option<Function> {
        Some(wrap(CStr::from_ptr(name), call(device, name)?))
    }

    fn get_properties(
        call = c"vkGetPhysicalDeviceProperties",
        device: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties,
    ) {
        call(device, properties);
        if let Some(disguise) = DRIVER.with_borrow(|driver| driver.disguise) {
            disguise(&mut *properties);
        }
    }

    fn get_more_properties(
        call = c"vkGetPhysicalDeviceProperties2", device: vk::PhysicalDevice, first: *mut vk::BaseOutStructure<'static>,
    ) {
        call(device, first);
        let most = DRIVER.with_borrow(|driver| driver.most_allocation);
        let mut next = first;
        while let (false, Some(most)) = (next.is_null(), most) {
            if (*next).s_type == vk::StructureType::PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES {
                (*next.cast::<vk::PhysicalDeviceMaintenance3Properties>()).max_memory_allocation_size = most;
            }
            next = (*next).p_next;
        }
    }

    fn create_query_pool(
        call = c"vkCreateQueryPool", device: vk::Device,
        info: *const vk::QueryPoolCreateInfo<'static>, allocator: Allocator, pool: *mut vk::QueryPool,
    ) -> vk::Result {
        DRIVER.with_borrow_mut(|driver| driver.largest_query_pool = driver.largest_query_pool.max((*info).query_count));
        let result = call(device, info, allocator, pool);
        DRIVER.with_borrow_mut(|driver| driver.query_pools.insert(*pool));
        result
    }

    fn destroy_query_pool(
        call = c"vkDestroyQueryPool", device: vk::Device, pool: vk::QueryPool, allocator: Allocator,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.query_pools.remove(&pool));
        call(device, pool, allocator)
    }

    fn write_timestamp(
        call = c"vkCmdWriteTimestamp",
        commands: vk::CommandBuffer, stage: vk::PipelineStageFlags, pool: vk::QueryPool, query: u32,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.barriers_at_timestamp = driver.barriers);
        call(commands, stage, pool, query)
    }

    fn copy_query_results(
        call = c"vkCmdCopyQueryPoolResults", commands: vk::CommandBuffer, pool: vk::QueryPool, first: u32, count: u32,
        buffer: vk::Buffer, offset: u64, stride: u64, flags: vk::QueryResultFlags,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.query_copies.push(driver.barriers > driver.barriers_at_timestamp));
        call(commands, pool, first, count, buffer, offset, stride, flags)
    }

    fn draw_indexed(
        call = c"vkCmdDrawIndexed", commands: vk::CommandBuffer,
        indices: u32, instances: u32, first_index: u32, first_vertex: i32, first_instance: u32,
    ) {
        DRIVER.with_borrow_mut(|driver| *driver.recorded_triangles.entry(commands).or_default() += u64::from(indices / 3));
        DRIVER.with_borrow_mut(|driver| driver.draws += 1);
        call(commands, indices, instances, first_index, first_vertex, first_instance)
    }

    fn draw(
        call = c"vkCmdDraw", commands: vk::CommandBuffer, vertices: u32, instances: u32, first_vertex: u32, first_instance: u32,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.draws += 1);
        call(commands, vertices, instances, first_vertex, first_instance)
    }

    fn draw_indirect(
        call = c"vkCmdDrawIndirect", commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, count: u32, stride: u32,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.draws += count);
        call(commands, buffer, offset, count, stride)
    }

    fn draw_indexed_indirect(
        call = c"vkCmdDrawIndexedIndirect", commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, count: u32, stride: u32,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.draws += count);
        call(commands, buffer, offset, count, stride)
    }

    fn begin_label(call = c"vkCmdBeginDebugUtilsLabelEXT", commands: vk::CommandBuffer, label: *const ()) {
        DRIVER.with_borrow_mut(|driver| driver.labels += 1);
        call(commands, label)
    }

    fn get_tools(
        call = c"vkGetPhysicalDeviceToolPropertiesEXT", device: vk::PhysicalDevice, count: *mut u32, tools: *mut (),
    ) -> vk::Result {
        if DRIVER.with_borrow(|driver| driver.hides_tools) {
            *count = 0;
            return vk::Result::SUCCESS;
        }
        call(device, count, tools)
    }

    fn create_compute_pipelines(
        call = c"vkCreateComputePipelines", device: vk::Device, cache: vk::PipelineCache,
        count: u32, infos: *const vk::ComputePipelineCreateInfo<'static>, allocator: Allocator, pipelines: *mut vk::Pipeline,
    ) -> vk::Result {
        if let Some(given) = (*infos).stage.p_specialization_info.as_ref() {
            let bytes = std::slice::from_raw_parts(given.p_data.cast::<u8>(), given.data_size);
            DRIVER.with_borrow_mut(|driver| driver.specialisations.push(bytemuck::pod_collect_to_vec(bytes)));
        }
        DRIVER.with_borrow_mut(|driver| driver.pipeline_caches.push(cache));
        call(device, cache, count, infos, allocator, pipelines)
    }

    fn create_graphics_pipelines(
        call = c"vkCreateGraphicsPipelines", device: vk::Device, cache: vk::PipelineCache,
        count: u32, infos: *const (), allocator: Allocator, pipelines: *mut vk::Pipeline,
    ) -> vk::Result {
        DRIVER.with_borrow_mut(|driver| driver.pipeline_caches.push(cache));
        call(device, cache, count, infos, allocator, pipelines)
    }

    fn get_features(
        call = c"vkGetPhysicalDeviceFeatures",
        device: vk::PhysicalDevice, features: *mut vk::PhysicalDeviceFeatures,
    ) {
        call(device, features);
        if DRIVER.with_borrow(|driver| driver.hides_precise_queries) {
            (*features).occlusion_query_precise = vk::FALSE;
        }
    }

    fn get_memory_properties(
        call = c"vkGetPhysicalDeviceMemoryProperties",
        device: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceMemoryProperties,
    ) {
        call(device, properties);
        if let Some(size) = DRIVER.with_borrow(|driver| driver.heap_size) {
            (*properties).memory_heaps.iter_mut().for_each(|heap| heap.size = size);
        }
        let types = (*properties).memory_types.to_vec();
        DRIVER.with_borrow_mut(|driver| driver.memory_types = types);
    }

    fn allocate_memory(
        call = c"vkAllocateMemory", device: vk::Device,
        info: *const vk::MemoryAllocateInfo<'static>, allocator: Allocator, memory: *mut vk::DeviceMemory,
    ) -> vk::Result {
        let in_use: u64 = DRIVER.with_borrow(|driver| driver.memory.values().sum());
        if matches!(fault(), Fault::MemoryEndsAt(most) if in_use + (*info).allocation_size > most) {
            return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
        }
        let result = call(device, info, allocator, memory);
        if result == vk::Result::SUCCESS {
            DRIVER.with_borrow_mut(|driver| driver.memory.insert(*memory, (*info).allocation_size));
            fill_with_rubbish(device, *memory, &*info);
        }
        result
    }

    fn free_memory(
        call = c"vkFreeMemory", device: vk::Device, memory: vk::DeviceMemory, allocator: Allocator,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.memory.remove(&memory));
        call(device, memory, allocator)
    }

    fn create_buffer(
        call = c"vkCreateBuffer", device: vk::Device,
        info: *const vk::BufferCreateInfo<'static>, allocator: Allocator, buffer: *mut vk::Buffer,
    ) -> vk::Result {
        match fault() {
            Fault::BuffersLeft(0) => return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            Fault::BuffersLeft(count) => set_fault(Fault::BuffersLeft(count - 1)),
            _ => {}
        }
        let result = call(device, info, allocator, buffer);
        DRIVER.with_borrow_mut(|driver| driver.buffers.insert(*buffer, (*info).size));
        result
    }

    fn destroy_buffer(
        call = c"vkDestroyBuffer", device: vk::Device, buffer: vk::Buffer, allocator: Allocator,
    ) {
        DRIVER.with_borrow_mut(|driver| driver.buffers.remove(&buffer));
        call(device, buffer, allocator)
    }

    fn pipeline_barrier(
        call = c"vkCmdPipelineBarrier", commands: vk::CommandBuffer,
        before: vk::PipelineStageFlags, after: vk::PipelineStageFlags, flags: vk::DependencyFlags,
        globals: u32, global: *const (), buffers: u32, buffer: *const (), images: u32, image: *const (),
    ) {
        DRIVER.with_borrow_mut(|driver| driver.barriers += 1);
        call(commands, before, after, flags, globals, global, buffers, buffer, images, image)
    }

    fn queue_submit(
        call = c"vkQueueSubmit",
        queue: vk::Queue, count: u32, batches: *const vk::SubmitInfo<'static>, fence: vk::Fence,
    ) -> vk::Result {
        DRIVER.with_borrow_mut(|driver| {
            let all = std::slice::from_raw_parts(batches, count as usize).iter();
            let buffers = all.flat_map(|batch| (0..batch.command_buffer_count).map(|n| *batch.p_command_buffers.add(n as usize)));
            let triangles = buffers.filter_map(|buffer| driver.recorded_triangles.remove(&buffer)).sum();
            driver.submitted_triangles.push(triangles);
        });
        match fault() {
            Fault::Lost => vk::Result::ERROR_DEVICE_LOST,
            Fault::RefusesSubmissions | Fault::SubmissionsLeft(0) => vk::Result::ERROR_OUT_OF_HOST_MEMORY,
            Fault::SubmissionsLeft(left) => {
                set_fault(Fault::SubmissionsLeft(left - 1));
                call(queue, count, batches, fence)
            }
            Fault::SilentlyLost => call(queue, 1, &(*batches).command_buffers(&[]), fence),
            _ => call(queue, count, batches, fence),
        }
    }

    fn get_counter_value(
        call = c"vkGetSemaphoreCounterValue", device: vk::Device, semaphore: vk::Semaphore, value: *mut u64,
    ) -> vk::Result {
        match fault() {
            Fault::Lost => vk::Result::ERROR_DEVICE_LOST,
            _ => call(device, semaphore, value),
        }
    }

    fn wait_semaphores(
        call = c"vkWaitSemaphores",
        device: vk::Device, info: *const vk::SemaphoreWaitInfo<'static>, timeout: u64,
    ) -> vk::Result {
        match fault() {
            Fault::Lost => vk::Result::ERROR_DEVICE_LOST,
            _ => call(device, info, timeout),
        }
    }
}

/// # Safety
/// The memory must be new, and as `info` describes it.
unsafe fn fill_with_rubbish(
    device: vk::Device,
    memory: vk::DeviceMemory,
    info: &vk::MemoryAllocateInfo,
) {
    let kind = DRIVER.with_borrow(|driver| driver.memory_types[info.memory_type_index as usize]);
    if !(kind.property_flags).contains(vk::MemoryPropertyFlags::HOST_COHERENT) {
        return;
    }
    let size = info.allocation_size;
    let mut bytes = std::ptr::null_mut();
    // SAFETY: the types are those functions', and the memory is visible and not yet mapped.
    unsafe {
        let map: vk::PFN_vkMapMemory = real(c"vkMapMemory");
        if map(device, memory, 0, size, Default::default(), &mut bytes) == vk::Result::SUCCESS {
            bytes.cast::<u8>().write_bytes(RUBBISH, size as usize);
            real::<vk::PFN_vkUnmapMemory>(c"vkUnmapMemory")(device, memory);
        }
    }
}
