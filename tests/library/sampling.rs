//! Clips against sampling them channel by channel in f64, and poses that are made only as far as they are needed.

use fastrand::Rng;
use glam::{DMat4, DQuat, DVec3, DVec4, Mat4};
use occlide::{
    ActorId, Actors, Interpolation, Keys, MeshInput, Method, Model, ModelBuilder, unstable,
};

use crate::support::random::Random;
use crate::support::stage::Stage;

const CORNERS: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const NODES: usize = 8;
const TRANSLATION: usize = 0;
const ROTATION: usize = 1;
const SCALE: usize = 2;

struct Channel {
    node: usize,
    property: usize,
    is_stepped: bool,
    times: Vec<f32>,
    values: Vec<[f32; 4]>,
}

impl Channel {
    /// It may be constant. Its rotations are not of unit length, and lie near each other or far apart.
    fn random(times: &[f32], random: &mut Rng) -> Self {
        let (property, step) = (random.usize(..3), [0.0, 0.01, 0.6, 3.0][random.usize(..4)]);
        let (mut rotation, vector) = (random.rotation(), 1.0 + random.point(0.2));
        let values = times.iter().map(|_| {
            if property != ROTATION {
                return (vector + random.point(0.1) * step).extend(0.0);
            }
            rotation *= DQuat::from_scaled_axis(random.direction() * step);
            DVec4::from(rotation)
                * if step > 0.0 && random.bool() {
                    -0.9
                } else {
                    1.1
                }
        });
        Self {
            values: Vec::from_iter(values.map(|value| value.as_vec4().into())),
            node: random.usize(..NODES),
            property,
            is_stepped: random.u8(..5) == 0,
            times: times.into(),
        }
    }

    fn at(&self, time: f32) -> DVec4 {
        let passed = self.times.iter().filter(|&&key| key <= time).count();
        let keys = [passed.saturating_sub(1), passed.min(self.times.len() - 1)];
        let [from, to] = keys.map(|key| DVec4::from(self.values[key].map(f64::from)));
        let [start, end] = keys.map(|key| f64::from(self.times[key]));
        let share = match self.is_stepped || start == end {
            true => 0.0,
            false => (f64::from(time) - start) / (end - start),
        };
        if self.property != ROTATION {
            return from.lerp(to, share);
        }
        let [from, to] = [from, to].map(|value| DQuat::from_vec4(value.normalize()));
        let turn = from.inverse() * to;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        (from * DQuat::from_scaled_axis(turn.to_scaled_axis() * share)).into()
    }
}

/// A chain of nodes, each one above the last. Its skin lists all, and a triangle follows nodes 2, 5 and 6.
fn chain(channels: &[Channel]) -> Model {
    let mut builder = ModelBuilder::new("chain");
    for node in 0..NODES {
        builder.add_node("", Mat4::IDENTITY.to_cols_array());
        builder.set_parent(node, node.checked_sub(1)).unwrap();
        (builder.set_rest(node, [0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0], [1.0; 3])).unwrap();
    }
    let nodes = [[6_u16, 0, 0, 0], [5, 2, 0, 0], [2, 7, 0, 0]];
    let weights = [
        [1.0_f32, 0.0, 0.0, 0.0],
        [0.25, 0.75, 0.0, 0.0],
        [1.0, 0.0, 0.0, 0.0],
    ];
    let mesh = MeshInput::new(&CORNERS, &[0, 1, 2]).weights(&nodes, &weights);
    builder.add_mesh(0, &mesh).unwrap();
    let vectors_of =
        |one: &Channel| Vec::from_iter(one.values.iter().map(|&[x, y, z, _]| [x, y, z]));
    let vectors = Vec::from_iter(channels.iter().map(vectors_of));
    let keys = channels.iter().zip(&vectors).map(|(one, vectors)| {
        let keys = match one.property {
            TRANSLATION => Keys::translation(one.node, &one.times, vectors),
            ROTATION => Keys::rotation(one.node, &one.times, &one.values),
            _ => Keys::scale(one.node, &one.times, vectors),
        };
        match one.is_stepped {
            true => keys.with_interpolation(Interpolation::Step),
            false => keys,
        }
    });
    builder.add_clip("clip", &Vec::from_iter(keys)).unwrap();
    builder.build().unwrap()
}

/// Each node's transform. Of two channels for one property, the later wins.
fn reference(channels: &[Channel], time: f32) -> Vec<DMat4> {
    let mut locals = [[DVec4::Y, DVec4::W, DVec4::ONE]; NODES];
    for channel in channels {
        locals[channel.node][channel.property] = channel.at(time);
    }
    let mut above = DMat4::IDENTITY;
    Vec::from_iter(locals.map(|local| {
        above *= DMat4::from_scale_rotation_translation(
            local[SCALE].truncate(),
            DQuat::from_vec4(local[ROTATION]),
            local[TRANSLATION].truncate(),
        );
        above
    }))
}

/// Channels that share their key times, and that do not.
fn random_channels(most_keys: usize, random: &mut Rng) -> Vec<Channel> {
    let timelines = [1, 2, most_keys, most_keys].map(|keys| {
        let mut times = Vec::from_iter((0..keys).map(|_| random.f32()));
        times.sort_by(f32::total_cmp);
        times
    });
    Vec::from_iter((0..30).map(|_| Channel::random(&timelines[random.usize(..4)], random)))
}

fn spawn(actors: &mut Actors, model: &Model) -> ActorId {
    let model = actors.add_model(model);
    actors.spawn(model).unwrap()
}

#[track_caller]
fn assert_nodes(actors: &mut Actors, actor: ActorId, expected: &[DMat4]) {
    for (found, expected) in actors.node_transforms(actor).unwrap().iter().zip(expected) {
        let found = DMat4::from_cols_array(found);
        assert!(found.abs_diff_eq(*expected, 2e-5), "{found} for {expected}");
    }
}

#[test]
fn any_mix_of_channels_is_sampled_as_each_would_be_alone() {
    let random = &mut Rng::with_seed(24);
    // The last clip is too long for all its keys to be packed.
    for most_keys in [9; 40].into_iter().chain([30_000]) {
        let (channels, mut actors) = (random_channels(most_keys, random), Actors::new());
        let actor = spawn(&mut actors, &chain(&channels));
        let on_keys = channels.iter().map(|one| one.times[one.times.len() / 2]);
        for time in on_keys.chain((-2..23).map(|step| step as f32 / 20.0)) {
            actors.play(actor, 0, time.into()).unwrap();
            assert_nodes(&mut actors, actor, &reference(&channels, time));
        }
    }
}

#[test]
fn a_pose_is_the_same_whenever_its_nodes_are_first_asked_for() {
    let (channels, mut actors) = (random_channels(9, &mut Rng::with_seed(25)), Actors::new());
    let model = chain(&channels);
    let all = [(); 4].map(|()| spawn(&mut actors, &model));
    for (frame, time) in [0.2, 0.4, 0.6].into_iter().enumerate() {
        for actor in all {
            actors.play(actor, 0, time.into()).unwrap();
        }
        assert_nodes(&mut actors, all[0], &reference(&channels, time));
        unstable::pose_all(&mut actors).unwrap();
        // One more is asked after each frame.
        for &actor in &all[..frame + 2] {
            assert_nodes(&mut actors, actor, &reference(&channels, time));
        }
        let palettes = all.map(|actor| unstable::posed(&actors, actor).unwrap().palette);
        assert!(palettes.iter().all(|palette| palette == &palettes[0]));
    }
}

#[test]
fn an_actor_that_was_posed_before_its_motion_started_is_swept() {
    let mut stage = Stage::new(Method::Exact);
    let [spinner, other] = [(); 2].map(|()| spawn(&mut stage, &chain(&[])));
    let mut transform = occlide::Transform::default();
    transform.position[2] = 0.5;
    stage.set_transform(other, transform).unwrap();
    assert_eq!(stage.answer().collisions().count(), 0);

    // Nothing has asked for the nodes of either. The one that turns passes through the other.
    stage.start_motion(other).unwrap();
    stage.start_motion(spinner).unwrap();
    transform.position[2] = 0.0;
    transform.rotation = DQuat::from_rotation_y(-3.0).as_quat().into();
    stage.set_transform(spinner, transform).unwrap();
    let report = stage.answer();
    let impact = report
        .pair(spinner, other)
        .unwrap()
        .impact
        .as_ref()
        .unwrap();
    let expected = 0.5_f64.asin() / 3.0;
    assert!((impact.fraction - expected).abs() < 0.01, "{impact:?}");
}

#[test]
fn only_the_joints_that_move_vertices_have_a_matrix() {
    let channels = random_channels(9, &mut Rng::with_seed(26));
    let (model, mut stage) = (chain(&channels), Stage::new(Method::Exact));
    let actor = spawn(&mut stage, &model);
    stage.play(actor, 0, 0.5).unwrap();
    unstable::pose_all(&mut stage).unwrap();
    assert_eq!(unstable::posed(&stage, actor).unwrap().palette.len(), 3);

    let joints = Vec::from_iter(model.skin_joints().map(|(node, _)| node));
    assert_eq!(joints, [2, 5, 6, 0, 1, 3, 4, 7]);
    let expected = [&[(6, 1.0)][..], &[(2, 0.75), (5, 0.25)], &[(2, 1.0)]];
    let (nodes, found) = (
        reference(&channels, 0.5),
        stage.read_vertices(actor).unwrap(),
    );
    for (vertex, weights) in expected.into_iter().enumerate() {
        let listed = model
            .skin_weights(vertex)
            .map(|(joint, weight)| (joints[joint], weight));
        assert_eq!(Vec::from_iter(listed), weights);
        let bind = DVec3::from(CORNERS[vertex].map(f64::from));
        let shares = (weights.iter())
            .map(|&(node, weight)| nodes[node].transform_point3(bind) * f64::from(weight));
        assert!(shares.sum::<DVec3>().distance(found[vertex].into()) < 1e-4);
    }
}
