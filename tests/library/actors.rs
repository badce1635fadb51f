//! What a binding needs: ids as numbers, user data, getters and kinds of error.

use glam::Mat4;
use occlide::{
    ActorId, Actors, ErrorKind, Event, Layers, Method, ModelId, Probe, ProbeResult, Transform,
};

use crate::support::encounters::CREATURES;
use crate::support::figure::Body;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

#[test]
fn ids_go_through_numbers_and_keep_their_order() {
    let mut actors = Actors::new();
    let model = actors.add_model(&CREATURES[0].model);
    let model = ModelId::from(u64::from(model));
    let [first, second] = [(); 2].map(|()| actors.spawn(model).unwrap());
    actors.despawn(first).unwrap();
    let in_first_slot = actors.spawn(model).unwrap();
    let ids = [first, second, in_first_slot];
    assert!(ids.map(u64::from).is_sorted());
    assert_eq!(ids.map(u64::from).map(ActorId::from), ids);

    for stale in [0, u64::MAX, first.into()] {
        assert_eq!(
            actors.despawn(stale.into()).unwrap_err().kind(),
            ErrorKind::StaleActor
        );
        assert_eq!(
            actors.spawn(stale.into()).unwrap_err().kind(),
            ErrorKind::StaleModel
        );
    }
    assert_eq!(
        actors.play(second, "none", 0.0).unwrap_err().kind(),
        ErrorKind::UnknownClip
    );
    assert_eq!(
        actors.set_hidden(second, 99, true).unwrap_err().kind(),
        ErrorKind::Invalid
    );
}

#[test]
fn reports_carry_user_data_even_after_a_despawn() {
    let mut stage = Stage::new(Method::Exact);
    let model = stage.add_model(&Body::of(Shape::cube(1.0)).figure.model);
    let [a, b] = [(); 2].map(|()| stage.spawn(model).unwrap());
    stage.set_user_data(b, 7).unwrap();
    stage.answer();
    stage.set_user_data(b, u64::MAX).unwrap();
    let frame = stage.submit().unwrap().unwrap();
    stage.despawn(b).unwrap();

    let in_flight = stage.report_of(frame);
    let ending = stage.answer();
    assert!(matches!(ending.events(), [Event::Ended { .. }]));
    for report in [in_flight, ending] {
        assert_eq!(
            [a, b].map(|actor| report.user_data(actor)),
            [Some(0), Some(u64::MAX)]
        );
    }
    assert_eq!(stage.answer().user_data(b), None);
}

#[test]
fn getters_give_what_the_setters_set() {
    let mut actors = Actors::new();
    let model = actors.add_model(&CREATURES[0].model);
    let actor = actors.spawn(model).unwrap();
    let transform = Transform {
        position: [1.0; 3],
        rotation: [0.0, 2.0, 0.0, 0.0],
        scale: [1.0, -2.0, 3.0],
    };
    let (layers, bounds) = (Layers { layers: 6, mask: 5 }, Some([[0.0; 3], [1.0; 3]]));
    let joint = Mat4::from_translation(glam::Vec3::Y).to_cols_array();
    let joints = vec![joint; CREATURES[0].inverse_binds.len()];
    actors.set_name(actor, "hero").unwrap();
    actors.set_user_data(actor, 9).unwrap();
    actors.set_transform(actor, transform).unwrap();
    actors.set_position(actor, [4.0; 3]).unwrap();
    actors.set_layers(actor, layers).unwrap();
    actors.set_hidden(actor, 1, true).unwrap();
    actors.set_surface_only(actor, true).unwrap();
    actors.set_host_skinned(actor, bounds).unwrap();
    actors.set_joints(actor, &joints).unwrap();
    actors
        .set_morph_weights(actor, 0, &[0.1, 0.2, 0.3])
        .unwrap();

    assert_eq!(actors.name(actor).unwrap(), "hero");
    assert_eq!(actors.user_data(actor).unwrap(), 9);
    assert_eq!(
        actors.transform(actor).unwrap(),
        Transform {
            position: [4.0; 3],
            ..transform
        }
    );
    assert_eq!(actors.layers(actor).unwrap(), layers);
    assert_eq!(
        [0, 1].map(|mesh| actors.is_hidden(actor, mesh).unwrap()),
        [false, true]
    );
    assert!(actors.is_surface_only(actor).unwrap() && !actors.is_drawn(actor).unwrap());
    assert_eq!(actors.host_skinned(actor).unwrap(), bounds);
    assert_eq!(actors.joints(actor).unwrap(), joints);
    assert_eq!(actors.morph_weights(actor, 0).unwrap(), [0.1, 0.2, 0.3]);
    actors.set_drawn(actor, true).unwrap();
    assert!(actors.is_drawn(actor).unwrap());
}

#[test]
fn probes_that_a_full_ring_kept_can_be_withdrawn() {
    let mut stage = Stage::new(Method::Exact);
    stage.add(&Body::of(Shape::cube(1.0)));
    let frames = [(); Stage::FRAMES_IN_FLIGHT].map(|()| stage.submit().unwrap().unwrap());
    stage
        .cast(&[Probe::ray([0.0, 0.0, 5.0], [0.0; 3])])
        .unwrap();
    assert_eq!(stage.submit().unwrap(), None);

    stage.clear_probes();
    assert_eq!(
        stage
            .cast(&[Probe::ray([0.0, 0.0, 5.0], [0.0, 0.0, 4.0])])
            .unwrap(),
        0
    );
    for frame in frames {
        stage.report_of(frame);
    }
    assert_eq!(stage.answer().probes(), [ProbeResult::Miss]);
}
