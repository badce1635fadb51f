//! Volume, separation and self-collision, and the gizmos.

use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use bevy_occlide::occlide::Axes;
use bevy_occlide::{
    Collider, OcclideGizmos, OcclideGizmosPlugin, OcclidePlugin, SelfCollision, SeparationAnswered,
    Separations,
};

use crate::game::{Game, assert_near};

#[derive(Resource, Default)]
struct Steps(Vec<Option<Vec3>>);

#[test]
fn an_overlap_has_a_volume_and_a_way_out() {
    let mut game = Game::new();
    game.app.init_resource::<Steps>().add_systems(
        Update,
        |mut answers: MessageReader<SeparationAnswered>, mut steps: ResMut<Steps>| {
            steps.0.extend(answers.read().map(|answer| answer.step));
        },
    );
    let still = game.cube(1.0, Vec3::ZERO, Collider::default());
    let start = Vec3::new(0.8, 0.5, 0.1);
    let mover = game.cube(1.0, start, Collider::default().with_volume());
    game.ready(&[still, mover]);
    let volume = game.collisions().between(still, mover).unwrap().volume;
    assert_near(volume.unwrap(), 0.2 * 0.5 * 0.9, 0.003);

    let stranger = game.world().spawn_empty().id();
    let mut separations = game.world().resource_mut::<Separations>();
    separations.ask(mover, [still], Axes::Line([0.0, 1.0, 0.0]));
    separations.ask(mover, [still, stranger], Axes::All);
    game.until(|game| game.app.world().resource::<Steps>().0.len() == 2);
    let [Some(step), None] = game.world().resource::<Steps>().0[..] else {
        panic!();
    };
    assert_near(step.distance(Vec3::Y * 0.5), 0.0, 0.003);
    game.place(mover, start + step);
    assert!(!game.touches(still, mover));
}

#[test]
fn named_bones_of_one_collider_are_tested_against_each_other() {
    let mut game = Game::new();
    let body = game.world().spawn(Collider::default().with_depth()).id();
    let [chest, hand, foot] = [(1.0, 0.0), (0.4, 2.0), (0.4, -0.6)].map(|(side, x)| {
        let place = Transform::from_xyz(x, 0.0, 0.0);
        let bone = game.world().spawn((place, ChildOf(body))).id();
        let mesh = game.mesh(Cuboid::from_length(side), Vec3::ZERO);
        game.insert(mesh, ChildOf(bone));
        bone
    });
    game.insert(body, SelfCollision::default().between([hand], [chest]));
    game.ready(&[body]);
    assert_eq!(game.collisions().self_collisions(body), []);

    game.place(hand, Vec3::new(0.6, 0.1, 0.0));
    game.settle();
    let [found] = game.collisions().self_collisions(body) else {
        panic!();
    };
    assert_eq!(found.contacts[0].bones, [hand, chest]);
    assert_near(found.penetration.unwrap().depth, 0.1, 0.01);
    assert_eq!(game.collisions().iter().count(), 0);

    let stranger = game.world().spawn_empty().id();
    game.insert(body, SelfCollision::default().between([foot], [stranger]));
    game.settle();
    game.settle();
    let [fault] = &std::mem::take(&mut game.faults)[..] else {
        panic!();
    };
    assert!(fault.error.to_string().contains("none of its bones"));
    assert!(game.collisions().is_tested(body));
}

#[test]
fn gizmos_show_contacts_and_the_way_of_a_sweep() {
    let mut game = Game::with_more(OcclidePlugin::default(), |app| {
        app.add_plugins((GizmoPlugin, OcclideGizmosPlugin));
    });
    let wall = game.cube(1.0, Vec3::ZERO, Collider::default());
    let ball = game.cube(0.4, Vec3::X * 3.0, Collider::default().swept());
    game.ready(&[wall, ball]);
    let drawn = |game: &Game| {
        let assets = game.app.world().resource::<Assets<GizmoAsset>>().iter();
        Vec::from_iter(assets.flat_map(|(_, asset)| asset.buffer().list_positions.clone()))
    };
    assert_eq!(drawn(&game), []);

    game.place(ball, Vec3::X * 0.6);
    game.until(|game| !game.began.is_empty());
    let (points, contact) = (drawn(&game), game.began[0].contacts[0].point);
    for expected in [contact, Vec3::X * 3.0, Vec3::X * 1.8, Vec3::X * 0.6] {
        assert!(
            points.iter().any(|point| point.distance(expected) < 1e-3),
            "{expected}"
        );
    }
    let mut store = game.world().resource_mut::<GizmoConfigStore>();
    store.config_mut::<OcclideGizmos>().0.enabled = false;
    game.settle();
    assert_eq!(drawn(&game), []);
}
