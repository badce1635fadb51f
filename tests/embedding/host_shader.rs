//! A host's shader reads a ticket's verdicts and vertices, in the ticket's own command buffer.

use ash::vk::{self, Handle};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Quat, Vec3};
use occlide::unstable::gpu::{Buffer, ENTRY_POINT, Owned, shader_module};
use occlide::unstable::{ListKind, diagnostics};
use occlide::{
    ActorId, Actors, GLSL_HEADER, Measures, MeshInput, ModelBuilder, Part, PartPair, Transform,
    Verdict,
};

use crate::host::{FRAMES_IN_FLIGHT, Frame, Host, validated};
use crate::scene::{CORNERS, Couple, INDICES, METHODS};

const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/host/read_ticket.comp.spv"));
const BINDINGS: u32 = 4;
const MOST_READS: u32 = 64;
/// The most that a device may ask of a storage buffer's offset.
const STRICTEST_ALIGNMENT: u64 = 256;

/// What the shader writes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seen {
    is_colliding: u32,
    is_untested: u32,
    vertices: [[Vec3; 2]; CORNERS.len()],
}

impl Seen {
    fn in_buffer(buffer: &Buffer) -> Self {
        bytemuck::pod_read_unaligned(buffer.bytes())
    }

    fn flags(&self) -> (u32, u32) {
        (self.is_colliding, self.is_untested)
    }
}

struct Reader {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set_layout: Owned<vk::DescriptorSetLayout>,
    sets: Owned<vk::DescriptorPool>,
}

impl Reader {
    fn new(Host { gpu, .. }: &Host) -> Self {
        let device = &gpu.device;
        let bindings = Vec::from_iter((0..BINDINGS).map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        }));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let set_layout =
            unsafe { gpu.own("reader", device.create_descriptor_set_layout(&info, None)) }.unwrap();

        let set_layouts = [*set_layout];
        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(8)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&push);
        // SAFETY: as above.
        let layout =
            unsafe { gpu.own("reader", device.create_pipeline_layout(&info, None)) }.unwrap();

        // SAFETY: `build.rs` compiled the code.
        let module = unsafe { shader_module(gpu, "reader", SHADER) }.unwrap();
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*module)
            .name(ENTRY_POINT);
        let info = [vk::ComputePipelineCreateInfo::default()
            .stage(stage)
            .layout(*layout)];
        // SAFETY: the layout is the shader's, and the new handle has no other owner.
        let pipeline = unsafe {
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);
            gpu.own("reader", Ok(created.unwrap()[0])).unwrap()
        };

        let sizes = [vk::DescriptorPoolSize::default()
            .ty(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(BINDINGS * MOST_READS)];
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(MOST_READS)
            .pool_sizes(&sizes);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let sets =
            unsafe { gpu.own("reader", device.create_descriptor_pool(&info, None)) }.unwrap();
        Self {
            pipeline,
            layout,
            set_layout,
            sets,
        }
    }

    /// Appends the shader to a frame, with no barrier before it. It gives the buffer for its [`Seen`].
    fn read(&self, host: &Host, frame: &Frame, actor: ActorId) -> Buffer {
        let seen = host.buffer(
            vk::BufferUsageFlags::STORAGE_BUFFER,
            &[0xff; size_of::<Seen>()],
        );
        let vertices = frame.ticket.vertices(actor).unwrap();
        let given = [
            frame.ticket.verdicts(),
            vertices.positions,
            vertices.normals,
        ]
        .map(|range| {
            assert!(
                range.offset.is_multiple_of(STRICTEST_ALIGNMENT),
                "{range:?}"
            );
            (vk::Buffer::from_raw(range.buffer), range.offset, range.size)
        });
        let ranges: Vec<_> = (given.into_iter().chain([(*seen.handle, 0, seen.size)]))
            .map(|(buffer, offset, range)| vk::DescriptorBufferInfo {
                buffer,
                offset,
                range,
            })
            .collect();

        let device = &host.gpu.device;
        let layouts = [*self.set_layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*self.sets)
            .set_layouts(&layouts);
        // SAFETY: this thread alone uses the pool.
        let sets = unsafe { device.allocate_descriptor_sets(&info) }.unwrap();
        let write = vk::WriteDescriptorSet::default()
            .dst_set(sets[0])
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .buffer_info(&ranges);
        let commands = frame.commands();
        let compute = vk::PipelineBindPoint::COMPUTE;
        let push = [actor.slot(), vertices.stride];
        // SAFETY: the set is new, the buffer is recording, and the ticket's ranges are valid there.
        unsafe {
            device.update_descriptor_sets(&[write], &[]);
            device.cmd_bind_pipeline(commands.buffer, compute, *self.pipeline);
            device.cmd_bind_descriptor_sets(commands.buffer, compute, *self.layout, 0, &sets, &[]);
            let stage = vk::ShaderStageFlags::COMPUTE;
            device.cmd_push_constants(
                commands.buffer,
                *self.layout,
                stage,
                0,
                bytemuck::bytes_of(&push),
            );
            device.cmd_dispatch(commands.buffer, vertices.count, 1, 1);
            commands.barrier(
                (
                    vk::PipelineStageFlags::COMPUTE_SHADER,
                    vk::AccessFlags::SHADER_WRITE,
                ),
                (vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ),
            );
        }
        seen
    }
}

/// A couple and a bystander, all drawn. The bystander has the slot of an actor that has gone.
fn cast(actors: &mut Actors) -> (Couple, [ActorId; 3]) {
    let gone = Couple::spawn(actors);
    let couple = Couple::spawn(actors);
    let model = actors.add_model(&crate::scene::octahedron());
    actors.despawn(gone.still).unwrap();
    actors.despawn(gone.mover).unwrap();
    let bystander = actors.spawn(model).unwrap();
    actors.set_position(bystander, [9.0; 3]).unwrap();
    let everyone = [couple.still, couple.mover, bystander];
    for actor in everyone {
        actors.set_drawn(actor, true).unwrap();
    }
    (couple, everyone)
}

/// The SPIR-V keeps its sources, for RenderDoc.
#[test]
fn the_shader_was_compiled_with_the_header_that_hosts_get() {
    let header = GLSL_HEADER.as_bytes();
    assert!(SHADER.windows(header.len()).any(|text| text == header));
}

#[test]
fn a_shader_sees_the_verdicts_of_its_own_frame() {
    validated(|| {
        let mut host = Host::new();
        let reader = Reader::new(&host);
        let mut actors = Actors::new();
        let (couple, everyone) = cast(&mut actors);
        for method in METHODS {
            host.settings.method = method;
            let frames = Vec::from_iter((0..FRAMES_IN_FLIGHT).map(|index| {
                let collides = index.is_multiple_of(2);
                couple.place(&mut actors, collides);
                let frame = host.record(&mut actors, &[]);
                let seen = everyone.map(|actor| reader.read(&host, &frame, actor));
                (host.submit(frame), seen, collides)
            }));
            for (frame, seen, collides) in frames {
                couple.check(&host.complete(&frame).unwrap(), collides);
                let flags = seen.map(|buffer| Seen::in_buffer(&buffer).flags());
                let of_couple = (collides.into(), 0);
                assert_eq!(flags, [of_couple, of_couple, (0, 0)], "{method}");
            }
        }
    });
}

#[test]
fn a_shader_sees_a_touch_between_two_frames() {
    validated(|| {
        let mut host = Host::new();
        let reader = Reader::new(&host);
        let mut actors = Actors::new();
        let (couple, everyone) = cast(&mut actors);
        // Both ends are apart. Only the lower path leads through the other.
        for (height, collides) in [(0.4, true), (1.9, false)] {
            let end = |x| [x, height, 0.3];
            actors.set_position(couple.mover, end(-3.0)).unwrap();
            actors.start_motion(couple.mover).unwrap();
            actors.set_position(couple.mover, end(3.0)).unwrap();
            let frame = host.record(&mut actors, &[]);
            let seen = everyone.map(|actor| reader.read(&host, &frame, actor));
            let frame = host.submit(frame);
            couple.check(&host.complete(&frame).unwrap(), collides);
            let flags = seen.map(|buffer| Seen::in_buffer(&buffer).flags());
            let of_couple = (collides.into(), 0);
            assert_eq!(flags, [of_couple, of_couple, (0, 0)]);
        }
    });
}

#[test]
fn a_shader_takes_no_crossing_of_parts_for_a_collision() {
    validated(|| {
        let mut host = Host::new();
        let reader = Reader::new(&host);
        let mut builder = ModelBuilder::new("twins");
        for shift in [0.0, 0.5] {
            let node = builder.add_node("twin", Mat4::IDENTITY.to_cols_array());
            let corners = CORNERS.map(|[x, y, z]| [x + shift, y + shift, z]);
            builder
                .add_mesh(node, &MeshInput::new(&corners, &INDICES))
                .unwrap();
        }
        let (model, mut actors) = (builder.build().unwrap(), Actors::new());
        let [one, other] = [0, 1].map(|bone| Part::of_bones(&model, &[bone]).unwrap());
        let model = actors.add_model(&model);
        let actor = actors.spawn(model).unwrap();
        actors.set_drawn(actor, true).unwrap();
        actors
            .set_part_pairs(actor, &[PartPair::new(&one, &other).unwrap()])
            .unwrap();
        actors
            .set_measures(actor, Measures::default().with_depth(true))
            .unwrap();

        let frame = host.record(&mut actors, &[]);
        let seen = reader.read(&host, &frame, actor);
        let frame = host.submit(frame);
        let report = host.complete(&frame).unwrap();
        assert!(report.part_pairs(actor)[0].penetration.is_some());
        assert_eq!(Seen::in_buffer(&seen).flags(), (0, 0));
    });
}

#[test]
fn a_shader_sees_that_a_pair_went_untested() {
    validated(|| {
        let mut host = Host::new();
        let reader = Reader::new(&host);
        let mut actors = Actors::new();
        let (couple, everyone) = cast(&mut actors);
        diagnostics(&mut host.settings).first_capacity = Some((ListKind::Crossings, 1));
        let frame = host.record(&mut actors, &[]);
        let seen = everyone.map(|actor| reader.read(&host, &frame, actor));
        let frame = host.submit(frame);
        let report = host.complete(&frame).unwrap();
        assert_eq!(
            report.verdict(couple.still, couple.mover),
            Verdict::Untested
        );
        let flags = seen.map(|buffer| Seen::in_buffer(&buffer).flags());
        assert_eq!(flags, [(0, 1), (0, 1), (0, 0)]);
    });
}

#[test]
fn a_shader_sees_the_skinned_vertices_of_its_own_frame() {
    validated(|| {
        let mut host = Host::new();
        let reader = Reader::new(&host);
        let mut actors = Actors::new();
        let (couple, [.., actor]) = cast(&mut actors);
        actors.set_drawn(couple.still, false).unwrap();
        let frames = [1.0, -2.0, 3.0].map(|scale: f32| {
            let turn = Quat::from_rotation_y(scale);
            let joint = Mat4::from_rotation_translation(Quat::from_rotation_x(scale), Vec3::Y);
            let transform = Transform {
                position: [1e7, f64::from(scale), 0.25],
                rotation: turn.into(),
                scale: [scale; 3],
            };
            actors.set_transform(actor, transform).unwrap();
            actors.set_joints(actor, &[joint.to_cols_array()]).unwrap();
            let frame = host.record(&mut actors, &[]);
            let seen = reader.read(&host, &frame, actor);
            let placed =
                Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO);
            (host.submit(frame), seen, scale, placed * joint)
        });
        for (frame, seen, scale, matrix) in frames {
            host.complete(&frame).unwrap();
            assert_eq!(frame.ticket.vertices(couple.still), None);
            let vertices = frame.ticket.vertices(actor).unwrap();
            assert_eq!(
                DVec3::from(vertices.origin),
                DVec3::new(1e7, scale.into(), 0.25)
            );
            assert_eq!(vertices.mirrored, scale < 0.0);
            let seen = Seen::in_buffer(&seen).vertices;
            for (corner, [position, normal]) in CORNERS.map(Vec3::from).into_iter().zip(seen) {
                let outward = matrix.transform_vector3(corner).normalize();
                assert!(
                    position.abs_diff_eq(matrix.transform_point3(corner), 1e-5),
                    "{position}"
                );
                assert!(normal.abs_diff_eq(outward, 1e-5), "{normal} for {outward}");
            }
        }
    });
}
