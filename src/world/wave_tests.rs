//! Frames of every kind, for `detect/hazards` to check. They are recorded as for a host, and need not run.

use ash::vk::Handle;
use glam::Mat4;

use crate::detect::hazards::CHECKED;
use crate::detect::resources::kernels;
use crate::detect::resources::records::RestCluster;
use crate::gpu::validation_messages;
use crate::model::part::BuriedSide;
use crate::{
    ActorId, Config, Measures, MeshInput, Method, Model, ModelBuilder, Part, PartPair, Probe, World,
};

/// Four sides of a pyramid, whose foot is open.
fn tent() -> Model {
    let corners = [
        [0.0, 4.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 0.0, -1.0],
        [-1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0],
    ];
    let mut builder = ModelBuilder::new("tent");
    builder.add_node("", Mat4::IDENTITY.to_cols_array());
    let mesh = MeshInput::new(&corners, &[0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1]);
    builder.add_mesh(0, &mesh).unwrap();
    builder.build().unwrap()
}

/// A row in which each reaches into the next.
fn spawn_row<'a>(world: &mut World, models: impl Iterator<Item = &'a Model>) -> Vec<ActorId> {
    Vec::from_iter(models.zip(0..).map(|(model, place)| {
        let model = world.add_model(model);
        let actor = world.spawn(model).unwrap();
        world
            .set_position(actor, [0.0, 0.0, 0.7 * f64::from(place)])
            .unwrap();
        actor
    }))
}

/// With contacts and containment, and without.
fn record_and_drop(world: &mut World) {
    for (contacts, containment) in [(true, true), (true, false), (false, true), (false, false)] {
        (world.settings.contacts, world.settings.containment) = (contacts, containment);
        // SAFETY: the buffer is idle and recording, and is never submitted.
        unsafe {
            let buffer = world.idle_buffers[0].chain.begin(1).unwrap()[0].as_raw();
            let actors = &mut world.actors.duplicate();
            let ticket = world.detector.record(buffer, actors, &world.settings, &[]);
            world.detector.discard(&ticket.unwrap().unwrap()).unwrap();
        }
    }
}

/// Asks ever more of the first actor, which is a knight.
fn ask_everything(world: &mut World, knight: &Model, first: ActorId) {
    // These frames run, and leave witnesses.
    (world.settings.contacts, world.settings.containment) = (false, false);
    assert!(world.test().unwrap().collisions().count() > 0);
    // An actor whose vertices are given is bounded whole, beside those that have joints.
    let given = spawn_row(world, [knight].into_iter())[0];
    world.set_vertices(given, knight.bind_positions()).unwrap();
    world.test().unwrap();
    world.despawn(given).unwrap();
    for method in [Method::Basic, Method::Fitted, Method::Exact] {
        world.settings.method = method;
        record_and_drop(world);
    }
    let plain = Measures::default();
    let (near, deep) = (plain.with_margin(0.05), plain.with_depth(true));
    let everything = near
        .union(deep)
        .with_gradients(true)
        .with_buried_surface(true);
    for measures in [near, deep, plain.with_volume(true), everything] {
        world.set_measures(first, measures).unwrap();
        record_and_drop(world);
    }

    world.start_motion(first).unwrap();
    world.play(first, "Attack", 0.01).unwrap();
    record_and_drop(world);

    let part_of = |bone| Part::of_bones(knight, &[knight.find_node(bone).unwrap()]).unwrap();
    let mut parts = PartPair::new(&part_of("head"), &part_of("hand.L")).unwrap();
    parts.buried_sides[0] = BuriedSide::Nearer;
    world.set_part_pairs(first, &[parts]).unwrap();
    let (from, to) = ([0.0, 1.0, -2.0], [0.0, 1.0, 2.0]);
    world
        .cast(&[
            Probe::ray(from, to),
            Probe::capsule(from, to, [0.0, 0.1, 0.0], 0.1),
        ])
        .unwrap();
    world.ask_signed_distances(first, &[from]).unwrap();
    record_and_drop(world);

    let creases = vec![RestCluster::default(); knight.data.bvh.nodes.len()];
    (world.settings.for_scan.crease_tables).insert(knight.data.serial, creases.into());
    (world.settings.self_collision, world.settings.crossings) = (true, true);
    record_and_drop(world);
}

#[test]
fn no_pass_writes_what_another_of_its_wave_touches() {
    let (knight, tent) = (Model::load("assets/knight.glb").unwrap(), tent());
    let mut world = World::new(Config {
        validation: true,
        ..Config::default()
    })
    .unwrap();
    // Few pairs, a small batch that goes in rounds, a large one, and several batches.
    for (count, most_rows) in [(2, None), (4, None), (24, None), (24, Some(40_000))] {
        (world.actors, world.settings) = Default::default();
        world.settings.diagnostics.most_rows = most_rows;
        let actors = spawn_row(&mut world, [&knight, &tent].into_iter().cycle().take(count));
        ask_everything(&mut world, &knight, actors[0]);
    }
    drop(world);
    assert_eq!(validation_messages(), [""; 0]);

    let checked = CHECKED.take();
    let all = kernels::ALL.iter().map(|(shader, _)| shader.label);
    let unchecked = Vec::from_iter(all.filter(|label| !checked.kernels.contains(label)));
    assert_eq!(unchecked, [""; 0]);
    assert!(checked.kernels.contains("fill"));
    // So the check does see what passes need of each other, and few barriers are to spare.
    assert!(checked.needed_barriers > checked.barriers / 10 * 8);
}
