//! Collision detection with a depth test and occlusion queries, in one file of plain Vulkan.
//!
//!     cargo run --release --example four_passes
//!
//! A knight and a dragon fight. Each frame the GPU skins them, draws them in four passes from three
//! sides, and counts the samples that pass the depth test. Some frames later the CPU reads the
//! counts, and knows whether the two touched. This is the library's `basic` method, which
//! `docs/technique.md` shows in pictures. The library only loads and poses the models here.

use std::{cell::RefCell, io::Cursor, ops::Range, slice, thread, time::Duration};

use ash::Device;
use ash::vk::{self, AccessFlags as Access, BufferUsageFlags as Usage, CompareOp};
use ash::vk::{CullModeFlags as Cull, MemoryPropertyFlags as Memory, PipelineStageFlags as Stage};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{DMat4, DVec3, Mat4, Vec3, Vec4};
use occlide::{ActorId, Actors, Model, Transform};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

// ---- The technique ------------------------------------------------------------------------------
// Seen through one pixel, a solid covers an interval of depth, from its front face to its back
// face. The intervals of A and B overlap exactly when both of these hold:
//
//     A→B: B's back is behind A's front.          B→A: A's back is behind B's front.
//
// Each condition takes two passes. The first culls back faces and keeps the least depth, so it
// stores one solid's nearest front. The second culls front faces, so it draws the other's backs.
// Its reversed test passes where they lie behind the stored front, and a query counts the samples.
// Depth is cleared to 1, and nothing is behind that. So a pixel counts only if both cover it.

#[rustfmt::skip]
const PASSES: [Pass; 4] = [
    Pass { draws: A, culls: Cull::BACK,  compare: CompareOp::LESS_OR_EQUAL,    query: None },
    Pass { draws: B, culls: Cull::FRONT, compare: CompareOp::GREATER_OR_EQUAL, query: Some(0) },
    Pass { draws: B, culls: Cull::BACK,  compare: CompareOp::LESS_OR_EQUAL,    query: None },
    Pass { draws: A, culls: Cull::FRONT, compare: CompareOp::GREATER_OR_EQUAL, query: Some(1) },
];
const A: usize = 0;
const B: usize = 1;

struct Pass {
    draws: usize,
    culls: Cull,
    compare: CompareOp,
    /// Query 0 counts A→B, and 1 counts B→A. Only a pass without one clears and writes depth.
    query: Option<u32>,
}

/// What a frame's queries counted: A→B and B→A, for each view.
type Counts = [[u32; 2]; VIEWS.len()];

/// One count alone says only that one solid stands before the other, so a view needs both. And a
/// single view that sees a gap proves that there is one, so a touch needs every view.
fn touches(counts: Counts) -> bool {
    counts.iter().all(|&[ab, ba]| ab > 0 && ba > 0)
}

// ---- The frame loop -----------------------------------------------------------------------------

const FRAME_RATE: f64 = 60.0;
/// The duel lasts 6.4 seconds, and has a pose for each frame.
const POSES: usize = 384;

fn main() -> Result<()> {
    play_duel().map(drop)
}

/// Prints when the two touch and part, and gives the counts of each pose.
fn play_duel() -> Result<Vec<Counts>> {
    let gpu = Gpu::new()?;
    let mut ring = make_ring(&gpu)?;
    let mut duel = Duel::load()?;
    let skinning = Skinning::new(&gpu, &duel)?;
    let passes = FourPasses::new(&gpu, &duel, skinning.positions)?;

    let mut answers = Vec::new();
    let (mut frame, mut asked, mut were_touching) = (0, 0, false);
    while answers.len() < POSES {
        // Take the answers that are ready. To wait for one would stop the CPU until the GPU had
        // caught up, and then leave the GPU idle while the CPU recorded the next frame.
        while answers.len() < asked
            && let slot = &ring[answers.len() % SLOTS]
            && let Some(counts) = slot.poll(&gpu)?
        {
            if touches(counts) != were_touching {
                were_touching = !were_touching;
                let verb = if were_touching { "touch" } else { "part" };
                let (seconds, late) = (answers.len() as f64 / FRAME_RATE, frame - slot.frame);
                println!("{seconds:.2} s: they {verb} (frames late: {late})");
            }
            answers.push(counts);
        }

        // If the ring is full, the GPU has fallen behind, and this frame asks nothing. A game would
        // play on, and take the frame as untested, never as "apart". Here the duel pauses instead,
        // so that every pose is tested, even on a slow GPU.
        if asked < POSES && asked - answers.len() < SLOTS {
            let (joints, bounds) = duel.pose(asked as f64 / FRAME_RATE)?;
            let slot = &mut ring[asked % SLOTS];
            // SAFETY: the slot has been read, so it is idle. Each step follows those that it needs.
            unsafe {
                slot.begin(&gpu)?;
                skinning.record(&gpu, slot.commands, &duel, &joints);
                passes.record(&gpu, slot, &duel, bounds);
                slot.submit(&gpu)?;
            }
            slot.frame = frame;
            asked += 1;
        }

        // This stands for the rest of a game's frame.
        thread::sleep(Duration::from_secs_f64(1.0 / FRAME_RATE));
        frame += 1;
    }
    Ok(answers)
}

// ---- 1. A device --------------------------------------------------------------------------------
// It needs no extension and no optional feature. For MoltenVK, add the portability extensions.

struct Gpu {
    device: Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
    deletion_queue: RefCell<Vec<Deletion>>,
    _instance: (Instance, ash::Entry),
}

impl Gpu {
    fn new() -> Result<Self> {
        // SAFETY: this loads the system's Vulkan loader.
        let loader = unsafe { ash::Entry::load() }?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: `info` asks for nothing but a version.
        let owner = Instance(unsafe { loader.create_instance(&info, None) }?);
        let instance = &owner.0;
        // SAFETY: these calls only ask about the instance's own first device.
        let (physical, families, memory) = unsafe {
            let devices = instance.enumerate_physical_devices()?;
            let first = *devices.first().ok_or("there is no Vulkan device")?;
            if instance.get_physical_device_properties(first).api_version < vk::API_VERSION_1_2 {
                return Err("the first device lacks Vulkan 1.2".into());
            }
            let families = instance.get_physical_device_queue_family_properties(first);
            let memory = instance.get_physical_device_memory_properties(first);
            (first, families, memory)
        };
        let needs = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|f| f.queue_flags.contains(needs));
        let family = family.ok_or("the first device cannot draw")? as u32;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        Ok(Self {
            // SAFETY: the device has that family.
            device: unsafe { instance.create_device(physical, &info, None) }?,
            family,
            memory,
            deletion_queue: RefCell::default(),
            _instance: (owner, loader),
        })
    }
}

// ---- 2. A ring of query pools -------------------------------------------------------------------
// The GPU runs some frames behind the CPU. So each frame in flight has a slot of its own, which is
// not used again until its counts have been read.

const SLOTS: usize = 3;
const QUERIES: u32 = 2 * VIEWS.len() as u32;

struct Slot {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    queries: vk::QueryPool,
    /// The buffer that the GPU copies the results into, and its mapped memory.
    counts: (vk::Buffer, *mut Counts),
    /// The frame that last submitted it.
    frame: u32,
}

fn make_ring(gpu: &Gpu) -> Result<Vec<Slot>> {
    let info = vk::CommandPoolCreateInfo::default()
        .queue_family_index(gpu.family)
        .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
    // SAFETY: the device has a queue of that family.
    let pool = unsafe { gpu.device.create_command_pool(&info, None) }?;
    let info = vk::CommandBufferAllocateInfo::default()
        .command_pool(gpu.own(pool, Device::destroy_command_pool))
        .command_buffer_count(SLOTS as u32);
    let mut ring = Vec::new();
    // SAFETY: no other thread uses the pool.
    for commands in unsafe { gpu.device.allocate_command_buffers(&info) }? {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::OCCLUSION)
            .query_count(QUERIES);
        // SAFETY: every device has occlusion queries.
        let queries = unsafe { gpu.device.create_query_pool(&info, None) }?;
        let queries = gpu.own(queries, Device::destroy_query_pool);
        // SAFETY: the default description is valid.
        let fence = unsafe { gpu.device.create_fence(&Default::default(), None) }?;
        ring.push(Slot {
            commands,
            fence: gpu.own(fence, Device::destroy_fence),
            queries,
            counts: gpu.buffer(&[Counts::default()], Usage::TRANSFER_DST)?,
            frame: 0,
        });
    }
    Ok(ring)
}

impl Slot {
    /// Starts to record a frame. The slot must be idle.
    unsafe fn begin(&self, Gpu { device, .. }: &Gpu) -> Result<()> {
        // SAFETY: nothing uses the slot. Queries are reset before each use, outside a render pass.
        unsafe {
            device.reset_fences(&[self.fence])?;
            device.begin_command_buffer(self.commands, &Default::default())?;
            device.cmd_reset_query_pool(self.commands, self.queries, 0, QUERIES);
        }
        Ok(())
    }
}

// ---- 3. Skinning --------------------------------------------------------------------------------
// `skin.comp` poses both characters once a frame, into a vertex buffer that every pass draws.
// These two have at most four weights a vertex, no morph targets and no mirrored joints. A mirror
// turns fronts into backs, so a mirrored character would need the other `FrontFace`.

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BindVertex {
    position: Vec4,
    joints: [u32; 4],
    weights: [f32; 4],
}

/// What your engine would supply. In each list, B's part comes after A's.
#[derive(Default)]
struct Duel {
    actors: Actors,
    /// Each one's model, its actor, and its part of `indices`.
    characters: Vec<(Model, ActorId, Range<u32>)>,
    vertices: Vec<BindVertex>,
    indices: Vec<u32>,
    joint_count: usize,
}

impl Duel {
    fn load() -> Result<Self> {
        let mut duel = Self::default();
        for (file, side) in [("assets/knight.glb", -1.0), ("assets/dragon.glb", 1.0)] {
            let model = Model::load(file)?;
            let model_id = duel.actors.add_model(&model);
            let actor = duel.actors.spawn(model_id)?;
            let facing_the_middle = Transform {
                position: [f64::from(side), 0.0, 0.0],
                rotation: [0.0, -side, 0.0, 1.0],
                ..Transform::default()
            };
            duel.actors.set_transform(actor, facing_the_middle)?;

            let (first_index, first_vertex) = (duel.indices.len(), duel.vertices.len());
            for &index in model.triangles().as_flattened() {
                duel.indices.push(first_vertex as u32 + index);
            }
            for (index, &position) in model.bind_positions().iter().enumerate() {
                let mut vertex = BindVertex::zeroed();
                vertex.position = Vec3::from(position).extend(1.0);
                for (i, (joint, weight)) in model.skin_weights(index).enumerate() {
                    assert!(i < 4, "{file}: a vertex has more than four weights");
                    vertex.joints[i] = (duel.joint_count + joint) as u32;
                    vertex.weights[i] = weight;
                }
                duel.vertices.push(vertex);
            }
            duel.joint_count += model.skin_joints().len();
            let indices = first_index as u32..duel.indices.len() as u32;
            duel.characters.push((model, actor, indices));
        }
        Ok(duel)
    }

    /// Gives each joint's matrix, and a loose box around both characters. It moves no vertex.
    fn pose(&mut self, seconds: f64) -> Result<(Vec<Mat4>, [Vec3; 2])> {
        let (mut joints, mut min, mut max) = (Vec::new(), DVec3::MAX, DVec3::MIN);
        for (model, actor, _) in &self.characters {
            self.actors.play_looped(*actor, "Duel", seconds)?;
            let nodes = self.actors.node_transforms(*actor)?;
            for (node, inverse_bind) in model.skin_joints() {
                let to_world = DMat4::from_cols_array(&nodes[node]);
                joints.push((to_world * DMat4::from_cols_array(&inverse_bind)).as_mat4());
            }
            let [low, high] = self.actors.bounds(*actor)?.ok_or("a model is empty")?;
            (min, max) = (min.min(low.into()), max.max(high.into()));
        }
        Ok((joints, [min.as_vec3(), max.as_vec3()]))
    }
}

struct Skinning {
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    set: vk::DescriptorSet,
    joints: vk::Buffer,
    positions: vk::Buffer,
}

impl Skinning {
    fn new(gpu: &Gpu, duel: &Duel) -> Result<Self> {
        assert!(duel.joint_count <= 1024, "`cmd_update_buffer` takes 64 KB");
        let (device, storage) = (&gpu.device, Usage::STORAGE_BUFFER);
        let (vertices, _) = gpu.buffer(&duel.vertices, storage)?;
        let zeros = vec![Mat4::ZERO; duel.joint_count];
        let (joints, _) = gpu.buffer(&zeros, storage | Usage::TRANSFER_DST)?;
        let zeros = vec![Vec4::ZERO; duel.vertices.len()];
        let (positions, _) = gpu.buffer(&zeros, storage | Usage::VERTEX_BUFFER)?;
        let (layout, set) = gpu.bind([vertices, joints, positions])?;
        let stage = gpu.shader(SKIN_COMP)?.stage(vk::ShaderStageFlags::COMPUTE);
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage)
            .layout(layout);
        // SAFETY: the layout has the shader's three buffers.
        let made = unsafe { device.create_compute_pipelines(NO_CACHE, &[info], None) };
        Ok(Self {
            layout,
            pipeline: gpu.own(made.map_err(|(_, e)| e)?[0], Device::destroy_pipeline),
            set,
            joints,
            positions,
        })
    }

    /// `commands` must be recording, outside a render pass.
    unsafe fn record(&self, gpu: &Gpu, commands: vk::CommandBuffer, duel: &Duel, joints: &[Mat4]) {
        let (device, compute) = (&gpu.device, vk::PipelineBindPoint::COMPUTE);
        let workgroups = duel.vertices.len().div_ceil(64) as u32;
        // SAFETY: each buffer has the size and the usage, and a barrier stands between its uses.
        unsafe {
            // All frames share the joints and the positions. So before it overwrites either, a
            // frame waits for the last one's use of it. The GPU waits here, and never the CPU.
            gpu.barrier(commands, Stage::COMPUTE_SHADER, Stage::TRANSFER);
            device.cmd_update_buffer(commands, self.joints, 0, cast_slice(joints));
            let before = Stage::TRANSFER | Stage::COMPUTE_SHADER | Stage::VERTEX_INPUT;
            gpu.barrier(commands, before, Stage::COMPUTE_SHADER);
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(commands, workgroups, 1, 1);
            gpu.barrier(commands, Stage::COMPUTE_SHADER, Stage::VERTEX_INPUT);
        }
    }
}

// ---- 4. The four passes -------------------------------------------------------------------------

/// Pixels along a side of a view. A touch that covers no pixel's centre is missed.
const RESOLUTION: u32 = 512;

/// Right, up and back, for a view along each axis. One view alone is easily fooled: an arm in front
/// of the other's body and a leg behind it make both counts pass, at different pixels.
const VIEWS: [[Vec3; 3]; 3] = [
    [Vec3::NEG_Z, Vec3::Y, Vec3::X],
    [Vec3::X, Vec3::NEG_Z, Vec3::Y],
    [Vec3::X, Vec3::Y, Vec3::Z],
];

/// An orthographic view that frames a box. Vulkan's clip space has Y down, and depth from 0 to 1.
fn view_matrix([right, up, back]: [Vec3; 3], [min, max]: [Vec3; 2]) -> Mat4 {
    // The margin keeps every surface off the near and far planes. Clipping would open a solid.
    let extent = |direction: Vec3| 1.02 * (max - min).dot(direction.abs());
    let width = extent(right).max(extent(up));
    let (x, y, z) = (2.0 * right / width, -2.0 * up / width, -back / extent(back));
    let rows = Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.5), Vec4::W);
    rows.transpose() * Mat4::from_translation(-min.midpoint(max))
}

struct FourPasses {
    target: vk::RenderPassBeginInfo<'static>,
    layout: vk::PipelineLayout,
    /// One for each of `PASSES`.
    pipelines: Vec<vk::Pipeline>,
    positions: vk::Buffer,
    indices: vk::Buffer,
}

impl FourPasses {
    fn new(gpu: &Gpu, duel: &Duel, positions: vk::Buffer) -> Result<Self> {
        let (device, target) = (&gpu.device, gpu.depth_target()?);
        let matrix = vk::PushConstantRange::default().size(size_of::<Mat4>() as u32);
        let ranges = [matrix.stage_flags(vk::ShaderStageFlags::VERTEX)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
        // SAFETY: every device has room for a matrix in its push constants.
        let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        let layout = gpu.own(layout, Device::destroy_pipeline_layout);

        let stages = [gpu.shader(DEPTH_VERT)?.stage(vk::ShaderStageFlags::VERTEX)];
        let (stride, format) = (size_of::<Vec4>() as u32, vk::Format::R32G32B32_SFLOAT);
        let bindings = [vk::VertexInputBindingDescription::default().stride(stride)];
        let attributes = [vk::VertexInputAttributeDescription::default().format(format)];
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let side = RESOLUTION as f32;
        let square = vk::Viewport::default().width(side).height(side);
        let (viewports, scissors) = ([square.max_depth(1.0)], [target.render_area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default();
        let viewport = viewport.viewports(&viewports).scissors(&scissors);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);

        let mut pipelines = Vec::new();
        for pass in PASSES {
            // Only these two states differ between the passes.
            let raster = vk::PipelineRasterizationStateCreateInfo::default()
                .cull_mode(pass.culls)
                .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
                .line_width(1.0);
            let depth = vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_compare_op(pass.compare)
                .depth_write_enable(pass.query.is_none());
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(&stages)
                .vertex_input_state(&input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&samples)
                .depth_stencil_state(&depth)
                .layout(layout)
                .render_pass(target.render_pass);
            // SAFETY: a render pass without colour needs no fragment shader and no blend state.
            let made = unsafe { device.create_graphics_pipelines(NO_CACHE, &[info], None) };
            pipelines.push(gpu.own(made.map_err(|(_, e)| e)?[0], Device::destroy_pipeline));
        }
        Ok(Self {
            target,
            layout,
            pipelines,
            positions,
            indices: gpu.buffer(&duel.indices, Usage::INDEX_BUFFER)?.0,
        })
    }

    /// Draws the four passes in each view. The slot must have begun, and recorded the skinning.
    unsafe fn record(&self, gpu: &Gpu, slot: &Slot, duel: &Duel, bounds: [Vec3; 2]) {
        let (device, commands, vertex) = (&gpu.device, slot.commands, vk::ShaderStageFlags::VERTEX);
        let mut far = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::DEPTH);
        far.clear_value.depth_stencil = vk::ClearDepthStencilValue::default().depth(1.0);
        let everywhere = vk::ClearRect::default().rect(self.target.render_area);
        let everywhere = [everywhere.layer_count(1)];
        // SAFETY: each query has been reset and is used once. The library has checked the indices.
        unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &[self.positions], &[0]);
            device.cmd_bind_index_buffer(commands, self.indices, 0, vk::IndexType::UINT32);
            for (view, axes) in (0..).zip(VIEWS) {
                let matrix = view_matrix(axes, bounds);
                device.cmd_push_constants(commands, self.layout, vertex, 0, bytes_of(&matrix));
                device.cmd_begin_render_pass(commands, &self.target, vk::SubpassContents::INLINE);
                for (pass, &pipeline) in PASSES.iter().zip(&self.pipelines) {
                    let (_, _, Range { start, end }) = duel.characters[pass.draws];
                    device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
                    if let Some(query) = pass.query.map(|which| 2 * view + which) {
                        // Without the `PRECISE` flag a count means only zero or not. That will do.
                        device.cmd_begin_query(commands, slot.queries, query, Default::default());
                        device.cmd_draw_indexed(commands, end - start, 1, start, 0, 0);
                        device.cmd_end_query(commands, slot.queries, query);
                    } else {
                        device.cmd_clear_attachments(commands, &[far], &everywhere);
                        device.cmd_draw_indexed(commands, end - start, 1, start, 0, 0);
                    }
                }
                device.cmd_end_render_pass(commands);
            }
        }
    }
}

// ---- 5. Reading the counts, with no wait --------------------------------------------------------
// `vkGetQueryPoolResults` can block on some drivers, even without its wait flag. So the GPU copies
// the results into a mapped buffer, and the CPU only asks a fence whether that has happened.

impl Slot {
    /// Ends the frame and submits it. The slot must have recorded the passes.
    unsafe fn submit(&self, gpu: &Gpu) -> Result<()> {
        let (device, commands, pool) = (&gpu.device, self.commands, self.queries);
        // `WAIT` makes the GPU wait for its own queries before it copies them. The CPU goes on.
        let (counts, wait) = (self.counts.0, vk::QueryResultFlags::WAIT);
        // SAFETY: every query has ended, each has 4 bytes of the buffer, and the fence is reset.
        unsafe {
            device.cmd_copy_query_pool_results(commands, pool, 0, QUERIES, counts, 0, 4, wait);
            // A fence alone does not make the GPU's writes visible to the CPU.
            gpu.barrier(commands, Stage::TRANSFER, Stage::HOST);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(gpu.family, 0);
            let batch = vk::SubmitInfo::default().command_buffers(slice::from_ref(&commands));
            Ok(device.queue_submit(queue, &[batch], self.fence)?)
        }
    }

    /// The counts of the frame that was last submitted, if the GPU has finished it.
    fn poll(&self, gpu: &Gpu) -> Result<Option<Counts>> {
        // SAFETY: the fence is the device's.
        let is_done = unsafe { gpu.device.get_fence_status(self.fence) }?;
        // SAFETY: the copy has finished, into memory that is mapped, aligned and coherent.
        Ok(is_done.then(|| unsafe { self.counts.1.read() }))
    }
}

// ---- The rest is what any Vulkan program has ----------------------------------------------------

// `build.rs` compiles the two shaders that lie beside this file.
const SKIN_COMP: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/four_passes/skin.comp.spv"));
const DEPTH_VERT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/four_passes/depth.vert.spv"));
const NO_CACHE: vk::PipelineCache = vk::PipelineCache::null();
type Deletion = Box<dyn FnOnce(&Device)>;
type Destroy<T> = unsafe fn(&Device, T, Option<&vk::AllocationCallbacks>);

impl Gpu {
    /// A depth image and a render pass that draws into it, with no colour. Every view reuses them.
    fn depth_target(&self) -> Result<vk::RenderPassBeginInfo<'static>> {
        // Every device has this format. 16 bits will do, since depth spans only the two characters.
        let (device, format) = (&self.device, vk::Format::D16_UNORM);
        let size = vk::Extent2D::default().width(RESOLUTION).height(RESOLUTION);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(size.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let depth = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::DEPTH);
        let view = vk::ImageViewCreateInfo::default()
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(depth.level_count(1).layer_count(1));
        // SAFETY: the image gets the memory that it needs before its view is made.
        let view = unsafe {
            let image = self.own(device.create_image(&info, None)?, Device::destroy_image);
            let needs = device.get_image_memory_requirements(image);
            device.bind_image_memory(image, self.allocate(needs, Memory::DEVICE_LOCAL)?, 0)?;
            device.create_image_view(&view.image(image), None)?
        };
        let views = [self.own(view, Device::destroy_image_view)];

        let layout = vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        let attachments = [vk::AttachmentDescription::default()
            .format(format)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)
            .store_op(vk::AttachmentStoreOp::DONT_CARE)
            .final_layout(layout)];
        let depth = vk::AttachmentReference::default().layout(layout);
        let subpasses = [vk::SubpassDescription::default().depth_stencil_attachment(&depth)];
        // The view before this one, in this frame or the last, must have finished with the image.
        let tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
        let dependencies = [vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(tests)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(tests)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&dependencies);
        // SAFETY: the subpass refers to the one attachment.
        let render_pass = unsafe { device.create_render_pass(&info, None) }?;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(self.own(render_pass, Device::destroy_render_pass))
            .attachments(&views)
            .width(RESOLUTION)
            .height(RESOLUTION);
        // SAFETY: the image has that size, and the attachment's format.
        let framebuffer = unsafe { device.create_framebuffer(&info.layers(1), None) }?;
        Ok(vk::RenderPassBeginInfo::default()
            .render_pass(render_pass)
            .framebuffer(self.own(framebuffer, Device::destroy_framebuffer))
            .render_area(size.into()))
    }

    /// A set of three storage buffers for a compute shader, and a pipeline layout that has it.
    fn bind(&self, buffers: [vk::Buffer; 3]) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
        let (device, storage) = (&self.device, vk::DescriptorType::STORAGE_BUFFER);
        let binding = vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(storage)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE);
        let bindings = [0, 1, 2].map(|index| binding.binding(index));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: every device allows three storage buffers.
        let layout = unsafe { device.create_descriptor_set_layout(&info, None) }?;
        let layouts = [self.own(layout, Device::destroy_descriptor_set_layout)];
        let size = vk::DescriptorPoolSize::default().ty(storage);
        let sizes = [size.descriptor_count(3)];
        let info = vk::DescriptorPoolCreateInfo::default().pool_sizes(&sizes);
        // SAFETY: no size is zero.
        let pool = unsafe { device.create_descriptor_pool(&info.max_sets(1), None) }?;
        let pool = self.own(pool, Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        // SAFETY: no other thread uses the pool.
        let set = unsafe { device.allocate_descriptor_sets(&info.set_layouts(&layouts)) }?[0];
        let whole = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
        let buffers = buffers.map(|buffer| whole.buffer(buffer));
        let write = vk::WriteDescriptorSet::default().descriptor_type(storage);
        // SAFETY: the three bindings are alike, so one write runs on through them all.
        unsafe { device.update_descriptor_sets(&[write.dst_set(set).buffer_info(&buffers)], &[]) };
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        // SAFETY: the set's layout is the device's.
        let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        Ok((self.own(layout, Device::destroy_pipeline_layout), set))
    }

    /// A buffer of `items`, and where it is mapped. An engine would keep meshes on the GPU's side.
    fn buffer<T: Pod>(&self, items: &[T], usage: Usage) -> Result<(vk::Buffer, *mut T)> {
        let (device, size) = (&self.device, size_of_val(items) as u64);
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: no buffer here is empty, and each gets memory that holds it and can be mapped.
        unsafe {
            let raw = self.own(device.create_buffer(&info, None)?, Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(raw);
            let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
            device.bind_buffer_memory(raw, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<T>().copy_from(items.as_ptr(), items.len());
            Ok((raw, mapped.cast()))
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, kind: Memory) -> Result<vk::DeviceMemory> {
        let types = self.memory.memory_types;
        let index = (0..self.memory.memory_type_count)
            .filter(|&index| needs.memory_type_bits & (1 << index) != 0)
            .find(|&index| types[index as usize].property_flags.contains(kind));
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index.ok_or("no type of memory fits")?);
        // SAFETY: the device has that type of memory.
        let memory = unsafe { self.device.allocate_memory(&info, None) }?;
        Ok(self.own(memory, Device::free_memory))
    }

    fn shader(&self, spirv: &[u8]) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let code = ash::util::read_spv(&mut Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the build has compiled the code for Vulkan 1.2.
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        Ok(stage.module(self.own(module, Device::destroy_shader_module)))
    }

    /// Later work in the stages `to` waits for earlier work in `from`, and sees what it wrote.
    unsafe fn barrier(&self, commands: vk::CommandBuffer, from: Stage, to: Stage) {
        let memory = [vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        let (device, flags) = (&self.device, vk::DependencyFlags::empty());
        // SAFETY: every caller is recording, outside a render pass.
        unsafe { device.cmd_pipeline_barrier(commands, from, to, flags, &memory, &[], &[]) };
    }

    /// Has an object destroyed with the device. Each object that is made passes through here once.
    fn own<T: Copy + 'static>(&self, object: T, destroy: Destroy<T>) -> T {
        // SAFETY: `drop` runs this once, when the device is idle.
        let deletion = move |device: &Device| unsafe { destroy(device, object, None) };
        self.deletion_queue.borrow_mut().push(Box::new(deletion));
        object
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: after the program's only wait, the device is idle or lost, and uses nothing.
        unsafe {
            let _ = self.device.device_wait_idle();
            for deletion in self.deletion_queue.take().into_iter().rev() {
                deletion(&self.device);
            }
            self.device.destroy_device(None);
        }
    }
}

struct Instance(ash::Instance);

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device has gone, or was never made.
        unsafe { self.0.destroy_instance(None) };
    }
}

#[cfg(test)]
mod tests;
