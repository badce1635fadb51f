//! The environment's switches really change how the kernels run, and the desktop path keeps to its tables.
//!
//! A process has one environment, so each test here runs an ignored one in a process of its own.

use std::env;
use std::process::Command;

use ash::vk;
use glam::Mat4;
use occlide::unstable::gpu::Gpu;
use occlide::unstable::{ListKind, compile_kernel, diagnostics, validation_messages};
use occlide::{Actors, MeshInput, Method, ModelBuilder, Probe, ProbeResult, Verdict};

use crate::driver::DRIVER;
use crate::host::{Host, context, validated, world};
use crate::scene::Couple;

const DESKTOP_PATH: &str = "OCCLIDE_DESKTOP_PATH";
const REVERSED_LISTS: &str = "OCCLIDE_REVERSED_LISTS";
const LABELS: &str = "OCCLIDE_LABELS";

/// What an ignored test prints after `found: `, with these variables and no other switch.
fn found_by(test: &str, variables: &[(&str, &str)]) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([
        "--ignored",
        "--nocapture",
        "--exact",
        &format!("switches::{test}"),
    ]);
    for switch in [DESKTOP_PATH, REVERSED_LISTS, LABELS] {
        command.env_remove(switch);
    }
    let output = command.envs(variables.iter().copied()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let found = text.lines().find_map(|line| line.split_once("found: "));
    found.expect("the test did not run").1.into()
}

#[test]
#[ignore = "another test runs it"]
fn print_what_a_software_driver_is_told() {
    validated(|| {
        DRIVER.with_borrow_mut(|driver| {
            driver.disguise = Some(|device| {
                device.device_type = vk::PhysicalDeviceType::CPU;
                device.limits.max_texel_buffer_elements = 1 << 27;
                device.limits.max_compute_work_group_invocations = 256;
            })
        });
        // No frame runs, as the device may not have the limits of its disguise.
        let gpu = Gpu::of(&context()).unwrap();
        compile_kernel(&gpu, "skin the clusters that may touch").unwrap();
        let told = DRIVER.with_borrow(|driver| driver.specialisations[0].clone());
        println!("found: texels {}, sharers {}", told[0], told[1]);
    });
}

#[test]
fn the_desktop_path_has_no_texel_reads_and_shares_each_cluster() {
    let told = |variables| found_by("print_what_a_software_driver_is_told", variables);
    assert_eq!(told(&[]), "texels 1, sharers 1");
    assert_eq!(told(&[(DESKTOP_PATH, "1")]), "texels 0, sharers 8");
}

#[test]
#[ignore = "another test runs it"]
fn print_whether_a_frame_has_labels_with_a_tool_and_without() {
    let has_labels = [false, true].map(|hides_tools| {
        validated(|| {
            DRIVER.with_borrow_mut(|driver| driver.hides_tools = hides_tools);
            let (mut host, mut actors) = (Host::new(), Actors::new());
            host.settings.method = Method::Fitted;
            let couple = Couple::spawn(&mut actors);
            couple.check(&host.test(&mut actors, &[]), true);
        });
        DRIVER.with_borrow(|driver| driver.labels > 0)
    });
    println!("found: {has_labels:?}");
}

#[test]
fn labels_are_made_only_for_a_tool_or_when_asked_for() {
    let test = "print_whether_a_frame_has_labels_with_a_tool_and_without";
    assert_eq!(found_by(test, &[]), "[true, false]");
    assert_eq!(found_by(test, &[(LABELS, "1")]), "[true, true]");
}

/// The order shows nowhere else than in who gets the room of a list that is too short.
#[test]
#[ignore = "another test runs it"]
fn print_the_pairs_that_fit_a_short_list() {
    validated(|| {
        let (mut host, mut actors) = (Host::new(), Actors::new());
        Couple::in_a_row(&mut actors, 30);
        diagnostics(&mut host.settings).first_capacity = Some((ListKind::LeafParents, 4));
        let report = host.test(&mut actors, &[]);
        let pairs = report.pairs().iter().enumerate();
        let tested = pairs.filter(|(_, pair)| pair.verdict != Verdict::Untested);
        println!(
            "found: {:?}",
            Vec::from_iter(tested.map(|(index, _)| index))
        );
    });
}

#[test]
fn reversed_lists_serve_other_pairs_first() {
    let served = |variables| found_by("print_the_pairs_that_fit_a_short_list", variables);
    assert_ne!(served(&[]), served(&[(REVERSED_LISTS, "1")]));
}

/// Each answer of a huddle of knights, to the last bit.
#[cfg(feature = "gltf")]
#[test]
#[ignore = "another test runs it"]
fn print_every_kind_of_answer() {
    let mut world = world();
    world.settings_mut().self_collision = true;
    let knight = world.add_model(&occlide::Model::load("assets/knight.glb").unwrap());
    let measures = occlide::Measures::default()
        .with_depth(true)
        .with_volume(true)
        .with_buried_surface(true)
        .with_margin(0.5);
    for place in (0..6).map(f64::from) {
        let actor = world.spawn(knight).unwrap();
        let position = [0.12 * place * place, 0.0, 0.1 * place];
        world.set_position(actor, position).unwrap();
        world.set_measures(actor, measures).unwrap();
        world.play(actor, "Attack", 0.15 * place).unwrap();
        world.start_motion(actor).unwrap();
        world.play(actor, "Attack", 0.15 * place + 0.1).unwrap();
    }
    let report = world.test().unwrap();
    let pairs = report.pairs();
    assert!(pairs.iter().any(|pair| pair.impact.is_some()));
    assert!(pairs.iter().any(|pair| pair.near.is_some()));
    assert!(pairs.iter().any(|pair| pair.penetration.is_some()));
    assert!(pairs.iter().any(|pair| pair.overlap.is_some()));
    println!("found: {pairs:?}");
}

/// `occlide selftest` relies on it, when it takes any difference between two runs for a race.
#[cfg(feature = "gltf")]
#[test]
fn neither_the_path_nor_the_order_changes_an_answer() {
    let answers = |variables| found_by("print_every_kind_of_answer", variables);
    let plain = answers(&[]);
    let switched = answers(&[(DESKTOP_PATH, "1"), (REVERSED_LISTS, "1")]);
    for (plain, switched) in plain.split("Pair {").zip(switched.split("Pair {")) {
        assert_eq!(plain, switched);
    }
    assert_eq!(plain.len(), switched.len());
}

/// Such an actor has one matrix. That of its last joint would lie far past the end of the table.
#[test]
#[ignore = "another test runs it"]
fn print_whether_a_ray_hits_many_joints_that_the_cpu_skins() {
    const JOINTS: u16 = 30_000;
    let mut builder = ModelBuilder::new("many joints");
    for _ in 0..JOINTS {
        builder.add_node("", Mat4::IDENTITY.to_cols_array());
    }
    // A row of triangles, each of whose corners has a joint to itself.
    let corner = |joint: u16| {
        [
            f32::from(joint / 3) + f32::from(joint % 3 == 1),
            f32::from(joint % 3 == 2),
            0.0,
        ]
    };
    let corners = Vec::from_iter((0..JOINTS).map(corner));
    let nodes = Vec::from_iter((0..JOINTS).map(|joint| [joint; 4]));
    let (indices, weights) = (
        Vec::from_iter(0..u32::from(JOINTS)),
        vec![[1.0, 0.0, 0.0, 0.0]; corners.len()],
    );
    let mesh = MeshInput::new(&corners, &indices).weights(&nodes, &weights);
    builder.add_mesh(0, &mesh).unwrap();
    let mut world = world();
    let model = world.add_model(&builder.build().unwrap());
    let actor = world.spawn(model).unwrap();
    world.set_vertices(actor, &corners).unwrap();
    let last = f64::from(JOINTS / 3) - 0.75;
    world
        .cast(&[Probe::ray([last, 0.25, -1.0], [last, 0.25, 1.0])])
        .unwrap();
    let report = world.test().unwrap();
    let mut messages = validation_messages();
    // The layer warns where it cannot check device addresses, which no kernel uses.
    messages.retain(|message| !message.contains("shaderInt64"));
    assert_eq!(messages, [""; 0]);
    println!(
        "found: {}",
        matches!(report.probes(), [ProbeResult::Hit(_)])
    );
}

/// A software driver gives zeros past a buffer's end, where a GPU may fault. GPU-assisted validation tells.
#[test]
fn skinning_reads_no_matrix_that_an_actor_lacks() {
    let variables = [
        (DESKTOP_PATH, "1"),
        (
            "VK_LAYER_ENABLES",
            "VK_VALIDATION_FEATURE_ENABLE_GPU_ASSISTED_EXT",
        ),
    ];
    let is_hit = found_by(
        "print_whether_a_ray_hits_many_joints_that_the_cpu_skins",
        &variables,
    );
    assert_eq!(is_hit, "true");
}
