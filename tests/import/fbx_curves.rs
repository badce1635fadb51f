//! What an FBX take does between its keys, and past them.

use glam::DVec3;
use occlide::Model;

use crate::fbx::{NAME, moved, shift, stretch, turn};
use crate::fbx_writer::{EASED, Fbx, LINEAR, STEP, STEP_AHEAD, Value, group, property, record};
use crate::posing::{assert_refused, corners, triangle_at};

/// A triangle that turns about Z through these degrees, at these seconds.
fn spinning(keys: &[(f64, f64)]) -> Fbx {
    let mut file = Fbx::in_metres();
    let (node, _) = file.triangle(0, []);
    let layer = file.take("Spin", [0.0, keys[keys.len() - 1].0]);
    let keys = Vec::from_iter(keys.iter().map(|&(time, angle)| (time, [0.0, 0.0, angle])));
    file.keys(layer, node, "Lcl Rotation", &keys);
    file
}

/// A triangle that slides along X, in a take of four seconds.
fn sliding(flags: i32, keys: &[(f64, f64)]) -> Fbx {
    let mut file = Fbx::in_metres();
    let (node, _) = file.triangle(0, []);
    let layer = file.take("Slide", [0.0, 4.0]);
    let keys = Vec::from_iter(keys.iter().map(|&(time, x)| (time, [x, 0.0, 0.0])));
    file.key_flags = flags;
    file.keys(layer, node, "Lcl Translation", &keys);
    file
}

#[track_caller]
fn assert_within(slack: f64, model: &Model, time: f32, expected: [[f64; 3]; 3]) {
    for (found, expected) in corners(model, Some(time)).into_iter().zip(expected) {
        let gap = DVec3::from(found).distance(expected.into());
        assert!(gap <= slack, "at {time} s, {found:?} is not {expected:?}");
    }
}

#[test]
fn any_number_of_turns_lies_between_two_keys() {
    for (seconds, degrees) in [(60.0, 64_800.0), (600.0, -360_000.0), (0.03, 720.0)] {
        let [model, _] = spinning(&[(0.0, 0.0), (seconds, degrees)]).load();
        for share in [0.013, 0.168, 0.5, 0.777] {
            let time = (share * seconds) as f32;
            let angle = f64::from(time) / seconds * degrees;
            assert_within(1e-3, &model, time, moved(turn([0.0, 0.0, angle])));
        }
    }
    let endless = spinning(&[(0.0, 0.0), (1_000.0, 1e12)]).binary();
    assert_refused(Model::from_fbx(NAME, &endless), NAME, "too many keys");
}

#[test]
fn baked_angles_that_wrap_go_the_short_way_and_those_that_spin_do_not() {
    for (angles, between) in [
        ([150.0, 170.0, -170.0, -150.0], 180.0),
        ([340.0, 350.0, 10.0, 20.0], 0.0),
        ([-10.0, 160.0, -30.0, 140.0], 245.0),
        ([0.0, 200.0, 400.0, 600.0], 300.0),
    ] {
        let frames = (0..).map(|frame| f64::from(frame) / 30.0);
        let file = spinning(&Vec::from_iter(frames.zip(angles)));
        file.assert_at(Some(0.05), &moved(turn([0.0, 0.0, between])));
    }
}

#[test]
fn a_fast_turn_about_a_far_pivot_keeps_to_its_arc_in_any_units_and_axes() {
    for (centimetres, up) in [(100.0, 1), (1.0, 2), (2.54, 2)] {
        let (pivot, pre, post) = ([5.0, 2.0, 0.0], [0.0, 40.0, 0.0], [15.0, 0.0, 5.0]);
        let (scale_pivot, offset) = ([0.0, 1.0, 3.0], [0.5, 0.0, 0.25]);
        let own = [
            ("RotationPivot", pivot),
            ("ScalingPivot", scale_pivot),
            ("RotationOffset", offset),
            ("PreRotation", pre),
            ("PostRotation", post),
            ("Lcl Scaling", [1.0, 2.0, 0.5]),
        ];
        let mut file = Fbx::new(centimetres, up);
        let (node, _) = file.triangle(0, own.map(|(name, values)| property(name, values)));
        let layer = file.take("Swing", [0.0, 1.0]);
        let keys = [(0.0, [0.0; 3]), (1.0, [300.0, 0.0, 2_000.0])];
        file.keys(layer, node, "Lcl Rotation", &keys);
        let [model, _] = file.load();
        let unit = centimetres / 100.0;
        let upright = stretch([unit; 3]) * turn([if up == 2 { -90.0 } else { 0.0 }, 0.0, 0.0]);
        for time in [0.004, 0.31, 0.625, 0.99] {
            let turned =
                turn(pre) * turn([300.0 * time, 0.0, 2_000.0 * time]) * turn(post).inverse();
            let scaled =
                shift(scale_pivot) * stretch([1.0, 2.0, 0.5]) * shift(scale_pivot).inverse();
            let node = shift(offset) * shift(pivot) * turned * shift(pivot).inverse() * scaled;
            assert_within(
                6e-4 + 4e-3 * unit,
                &model,
                time as f32,
                moved(upright * node),
            );
        }
    }
}

#[test]
fn a_step_key_takes_no_time() {
    let keys = [(0.0, 0.0), (0.5, 3.0), (0.5004, 5.0), (4.0, 7.0)];
    let file = sliding(STEP, &keys);
    for (time, x) in [
        (0.5_f32.next_down(), 0.0),
        (0.5, 3.0),
        (0.5003, 3.0),
        (4.0_f32.next_down(), 5.0),
        (4.0, 7.0),
    ] {
        file.assert_at(Some(time), &triangle_at([x, 0.0, 0.0]));
    }
    let file = sliding(STEP_AHEAD, &keys);
    for (time, x) in [
        (0.0, 0.0),
        (1e-9, 3.0),
        (0.5, 3.0),
        (0.5_f32.next_up(), 5.0),
    ] {
        file.assert_at(Some(time), &triangle_at([x, 0.0, 0.0]));
    }
}

#[test]
fn an_eased_curve_is_followed_even_between_neighbouring_frames() {
    for seconds in [0.04, 4.0] {
        let [model, _] = sliding(EASED, &[(0.0, 0.0), (seconds, 1.0)]).load();
        for share in [0.2, 0.55, 0.9] {
            let x = share * share * (3.0 - 2.0 * share);
            assert_within(
                1e-3,
                &model,
                (share * seconds) as f32,
                triangle_at([x, 0.0, 0.0]),
            );
        }
    }
}

#[test]
fn a_curve_may_cycle_or_go_on_past_its_keys() {
    for (mode, [early, late, later]) in [
        (b'C', [0.0, 2.0, 2.0]),
        (b'R', [0.5, 0.5, 0.5]),
        (b'M', [1.5, 1.5, 0.5]),
        (b'A', [-1.5, 2.5, 4.5]),
        (b'K', [-1.5, 2.5, 4.5]),
    ] {
        let mut file = sliding(LINEAR, &[(1.0, 0.0), (2.0, 2.0)]);
        for curve in (file.objects.iter_mut()).filter(|one| one.name == "AnimationCurve") {
            let own = vec![record("Type", i64::from(mode)), record("Repetition", -1)];
            let ends = ["Pre-Extrapolation", "Post-Extrapolation"];
            curve
                .children
                .extend(ends.map(|end| group(end, own.clone())));
        }
        for (time, x) in [(0.25, early), (2.25, late), (3.25, later)] {
            file.assert_at(Some(time), &triangle_at([x, 0.0, 0.0]));
        }
    }
}

#[test]
fn keys_are_converted_as_the_rest_pose_is_in_a_left_handed_file() {
    let pose = [
        ("Lcl Translation", [1.0, 2.0, 3.0]),
        ("Lcl Rotation", [20.0, 30.0, 40.0]),
        ("Lcl Scaling", [1.0, 2.0, 3.0]),
    ];
    for (up, flipped) in [(1, 3), (1, 5), (2, 3), (2, 5)] {
        let mut file = Fbx::new(50.0, up);
        let sign = &mut file.settings[flipped].values[4];
        *sign = (if matches!(sign, Value::Integer(1)) {
            -1
        } else {
            1
        })
        .into();
        let (mut parent, layer) = (0, file.take("Hold", [0.0, 1.0]));
        for _ in 0..2 {
            (parent, _) = file.triangle(parent, pose.map(|(name, value)| property(name, value)));
            for (name, value) in pose {
                file.keys(layer, parent, name, &[(0.0, value)]);
            }
        }
        file.assert_at(Some(0.5), &corners(&file.load()[0], None));
    }
}
