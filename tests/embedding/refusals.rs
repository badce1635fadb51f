//! A host's mistakes and a device's lacks: each is an error that names it, and changes nothing.

use std::fmt::Debug;

use ash::vk::{self, Handle};
use glam::Vec3;
use occlide::{Actors, Detector, Error, Event, HostDevice, HostGpu, HostVertices, Result};

use crate::driver::{self, DRIVER};
use crate::host::{Host, context, validated};
use crate::host_vertices::{BOUNDS, Skinned};
use crate::scene::{Couple, METHODS, cast_ray, check_ray};

#[track_caller]
fn assert_names<T: Debug>(result: Result<T>, cause: &str) -> Error {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    error
}

fn detector_on(device: &HostDevice) -> Result<Detector> {
    // SAFETY: the handles are null or a live context's, and the detector records nothing.
    unsafe { Detector::new(device, 2) }
}

#[test]
fn what_a_device_lacks_is_named_before_and_after_its_creation() {
    type Disguise = fn(&mut vk::PhysicalDeviceProperties);
    validated(|| {
        let context = context();
        let device = context.host_device();
        let assert_lacks = |gpu: HostGpu, feature| {
            // SAFETY: the handles are the context's.
            let error = assert_names(unsafe { gpu.check() }, feature);
            assert!(matches!(error, Error::MissingFeature(_)));
            assert_names(detector_on(&HostDevice { gpu, ..device }), feature);
        };
        let api_version = vk::API_VERSION_1_1;
        assert_lacks(
            HostGpu {
                api_version,
                ..device.gpu
            },
            "Vulkan 1.2",
        );
        let queue_family = 99;
        assert_lacks(
            HostGpu {
                queue_family,
                ..device.gpu
            },
            "graphics and compute in queue family 99",
        );
        let disguises: [(Disguise, _); 2] = [
            (
                |device| device.api_version = vk::API_VERSION_1_0,
                "Vulkan 1.2: it has 1.0",
            ),
            (
                |device| device.limits.max_per_stage_descriptor_storage_buffers = 4,
                "maxPerStageDescriptorStorageBuffers",
            ),
        ];
        for (disguise, feature) in disguises {
            DRIVER.with_borrow_mut(|driver| driver.disguise = Some(disguise));
            assert_lacks(device.gpu, feature);
        }
    });
}

#[test]
fn an_optional_feature_is_refused_only_if_the_host_claims_it() {
    validated(|| {
        DRIVER.with_borrow_mut(|driver| driver.hides_precise_queries = true);
        let mut host = Host::new();
        let mut device = host.context.host_device();
        assert!(!device.features.occlusion_query_precise);
        device.features.occlusion_query_precise = true;
        assert_names(detector_on(&device), "lacks occlusionQueryPrecise");
        check_every_method(&mut host);
    });
}

#[test]
fn debug_utils_are_offered_only_on_an_instance_that_has_enabled_them() {
    validated(|| {
        let context = context();
        let mut device = context.host_device();
        assert!(device.features.debug_utils);

        let entry = driver::entry();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: `info` is valid. The detector is refused before it can use the other's device.
        unsafe {
            let plain = entry.create_instance(&info, None).unwrap();
            device.gpu.instance = plain.handle().as_raw();
            device.gpu.physical_device = plain.enumerate_physical_devices().unwrap()[0].as_raw();
            assert!(!device.gpu.check().unwrap().debug_utils);
            assert_names(detector_on(&device), "lacks VK_EXT_debug_utils");
            plain.destroy_instance(None);
        }
    });
}

#[test]
fn null_handles_and_impossible_rings_are_named() {
    validated(|| {
        let context = context();
        let device = context.host_device();
        assert_names(
            detector_on(&HostDevice {
                device: 0,
                ..device
            }),
            "device is null",
        );
        let gpu = HostGpu {
            get_instance_proc_addr: std::ptr::null(),
            ..device.gpu
        };
        assert_names(
            detector_on(&HostDevice { gpu, ..device }),
            "vkGetInstanceProcAddr",
        );
        for (frames, cause) in [(0, "at least one frame"), (17, "too many frames in flight")] {
            // SAFETY: the handles are the context's.
            assert_names(unsafe { Detector::new(&device, frames) }, cause);
        }
    });
}

/// The shaders then read storage buffers, where lavapipe's read texel buffers.
#[test]
fn a_device_with_the_least_texel_buffers_is_not_refused() {
    validated(|| {
        DRIVER.with_borrow_mut(|driver| {
            driver.disguise = Some(|device| device.limits.max_texel_buffer_elements = 65_536);
        });
        check_every_method(&mut Host::new());
    });
}

fn check_every_method(host: &mut Host) {
    let mut actors = Actors::new();
    let couple = Couple::spawn(&mut actors);
    for method in METHODS {
        host.settings.method = method;
        for collides in [true, false] {
            couple.place(&mut actors, collides);
            cast_ray(&mut actors);
            let report = host.test(&mut actors, &[]);
            couple.check(&report, collides);
            check_ray(&report);
        }
    }
}

#[test]
fn a_ticket_is_taken_once_in_order_and_by_its_own_detector() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        let couple = Couple::spawn(&mut actors);
        let [first, second] = [true, false].map(|collides| {
            couple.place(&mut actors, collides);
            host.launch(&mut actors, &[])
        });
        assert_names(
            host.complete(&second),
            "frame 0 must be handed back before frame 1",
        );

        let mut other = detector_on(&host.context.host_device()).unwrap();
        // SAFETY: the frame has run, since the one after it has.
        unsafe {
            assert_names(other.complete(&first.ticket), "another detector's");
            assert_names(other.discard(&first.ticket), "another detector's");
        }

        let report = host.complete(&first).unwrap();
        couple.check(&report, true);
        assert!(matches!(report.events(), [Event::Began { .. }]));
        // This frame takes the first one's place in the ring, and the old ticket must not free it.
        couple.place(&mut actors, true);
        let third = host.launch(&mut actors, &[]);
        let twice = "the ticket of frame 0 has already been handed back";
        assert_names(host.complete(&first), twice);
        assert_names(host.discard(&first), twice);

        let report = host.complete(&second).unwrap();
        couple.check(&report, false);
        assert!(matches!(report.events(), [Event::Ended { .. }]));
        host.discard(&third).unwrap();
        assert_names(
            host.complete(&third),
            "frame 2 has already been handed back",
        );
    });
}

#[test]
fn bad_vertices_are_named_and_nothing_is_recorded() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        let couple = Couple::spawn(&mut actors);
        let gone = Couple::spawn(&mut actors);
        actors.despawn(gone.still).unwrap();
        actors.despawn(gone.mover).unwrap();
        actors.set_name(couple.mover, "mover").unwrap();
        actors.set_host_skinned(couple.mover, BOUNDS).unwrap();
        cast_ray(&mut actors);

        let skinned = Skinned::at(&host, couple.mover, Vec3::ZERO, 0, 20);
        let good = skinned.vertices;
        let spoiled = |spoil: &dyn Fn(&mut HostVertices)| {
            let mut vertices = good;
            spoil(&mut vertices);
            vec![vertices]
        };
        let cases = [
            (
                spoiled(&|one| one.positions.size -= 1),
                "range of \"mover\" is too short: 111 bytes",
            ),
            (spoiled(&|one| one.stride = u32::MAX - 3), "too short"),
            (
                spoiled(&|one| one.stride = 8),
                "stride of \"mover\" is 8 bytes",
            ),
            (
                spoiled(&|one| one.stride = 14),
                "stride of \"mover\" is 14 bytes",
            ),
            (
                spoiled(&|one| one.positions.buffer = 0),
                "buffer of \"mover\" is null",
            ),
            (
                spoiled(&|one| one.actor = couple.still),
                "not marked as skinned by the host",
            ),
            (spoiled(&|one| one.actor = gone.mover), "stale actor"),
            (vec![good, good], "given vertices twice"),
            (vec![], "gave no vertices"),
        ];
        for (vertices, cause) in cases {
            assert_names(host.try_record(&mut actors, &vertices).map(drop), cause);
        }
        assert_eq!(DRIVER.with_borrow(|driver| driver.barriers), 0);

        let report = host.test(&mut actors, &[good]);
        assert_ne!(DRIVER.with_borrow(|driver| driver.barriers), 0);
        assert_eq!(report.frame(), 0);
        couple.check(&report, true);
        // The vertices that it was cast for went with the frame that was refused.
        assert_eq!(report.probes(), [occlide::ProbeResult::Untested]);
        cast_ray(&mut actors);
        check_ray(&host.test(&mut actors, &[good]));
    });
}
