//! Clips and morph targets.

use serde_json::json;

use crate::posing::{assert_at_rest, assert_near, corners, triangle_at};
use crate::writer::{Gltf, append};

/// The triangle, moving along z.
pub fn sliding(how: &str, times: &[f32], values: &[f32]) -> Gltf {
    let mut file = Gltf::triangle();
    let values: Vec<_> = values.iter().map(|&z| [0.0, 0.0, z]).collect();
    let values = file.accessor(&values);
    file.animate(0, "translation", how, times, values);
    file
}

#[track_caller]
fn assert_slides(file: &Gltf, heights_at_times: &[(f32, f64)]) {
    let model = file.load();
    for &(time, z) in heights_at_times {
        assert_near(&corners(&model, Some(time)), &triangle_at([0.0, 0.0, z]));
    }
}

#[test]
fn step_keys_hold_until_the_next() {
    let file = sliding("STEP", &[1.0, 2.0], &[3.0, 5.0]);
    assert_slides(&file, &[(0.0, 3.0), (1.99, 3.0), (2.0, 5.0), (9.0, 5.0)]);
}

#[test]
fn linear_keys_are_held_at_the_ends_and_jump_at_a_repeated_time() {
    let file = sliding("LINEAR", &[1.0, 3.0, 3.0, 4.0], &[2.0, 6.0, 10.0, 20.0]);
    assert_slides(
        &file,
        &[
            (0.0, 2.0),
            (1.5, 3.0),
            (3.0, 10.0),
            (3.5, 15.0),
            (9.0, 20.0),
        ],
    );
    assert_eq!(file.load().clips()[0].duration(), 4.0);
}

#[test]
fn cubic_keys_follow_the_polynomial_that_they_sample() {
    // z = t³ has the slopes 3 and 27 at t = 1 and t = 3. The outer tangents play no part.
    let file = sliding(
        "CUBICSPLINE",
        &[1.0, 3.0],
        &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0],
    );
    assert_slides(&file, &[(0.0, 1.0), (1.5, 3.375), (2.0, 8.0), (4.0, 27.0)]);
}

#[test]
fn rotations_slerp_the_short_way_between_quantised_keys_of_opposite_sign() {
    let mut file = Gltf::triangle();
    let keys = file.accessor(&[[0_i16, 0, 0, 32_767], [0, 0, -23_170, -23_170]]);
    file.normalise(keys);
    file.animate(0, "rotation", "LINEAR", &[0.0, 1.0], keys);
    let (sin, cos) = 22.5_f64.to_radians().sin_cos();
    let expected = [[0.0; 3], [cos, sin, 0.0], [-sin, cos, 0.0]];
    assert_near(&corners(&file.load(), Some(0.25)), &expected);
}

#[test]
fn a_channel_replaces_only_its_own_part_of_the_transform() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0] = json!({"mesh": 0, "translation": [0, 0, 7], "scale": [9, 9, 9]});
    let keys = file.accessor(&[[2.0_f32, 3.0, 1.0]]);
    file.animate(0, "scale", "LINEAR", &[0.0], keys);
    assert_near(
        &corners(&file.load(), Some(5.0)),
        &[[0, 0, 7], [2, 0, 7], [0, 3, 7]],
    );
}

/// The first target lifts the triangle by 1, and the second by 10.
pub fn morphing() -> Gltf {
    let mut file = Gltf::triangle();
    file.morph_target(&[[0.0, 0.0, 1.0]; 3]);
    file.morph_target(&[[0.0, 0.0, 10.0]; 3]);
    file
}

#[test]
fn default_morph_weights_come_from_the_node_or_else_the_mesh() {
    let mut file = morphing();
    assert_at_rest(&file, &triangle_at([0.0; 3]));
    file.json["meshes"][0]["weights"] = json!([0, 0, 0]);
    assert_at_rest(&file, &triangle_at([0.0; 3]));
    file.json["meshes"][0]["weights"] = json!([0.5, 0.2]);
    assert_at_rest(&file, &triangle_at([0.0, 0.0, 2.5]));
    file.json["nodes"][0]["weights"] = json!([-1, 2]);
    assert_at_rest(&file, &triangle_at([0.0, 0.0, 19.0]));
}

#[test]
fn targets_that_move_nothing_keep_their_place_among_the_weights() {
    let mut file = morphing();
    let zeros = file.zeros::<f32>(3, 3);
    file.primitive()["targets"] = json!([{"NORMAL": 1}, {"POSITION": zeros}, {"POSITION": 2}]);
    file.json["meshes"][0]["weights"] = json!([1, 1, 0.5]);
    assert_at_rest(&file, &triangle_at([0.0, 0.0, 5.0]));
}

#[test]
fn morph_weights_follow_each_kind_of_key() {
    let cubic = [9.0, 9.0, 1.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 1.0, 9.0, 9.0];
    let plain = [1.0_f32, 0.0, 0.0, 1.0];
    for (how, keys, z) in [
        ("STEP", &plain[..], 1.0),
        ("LINEAR", &plain, 5.5),
        ("CUBICSPLINE", &cubic, 6.5),
    ] {
        let mut file = morphing();
        let keys = file.scalars(keys);
        file.animate(0, "weights", how, &[0.0, 1.0], keys);
        assert_slides(&file, &[(0.5, z)]);
    }
}

#[test]
fn a_pointer_drives_a_node_but_not_a_material() {
    let mut file = sliding("LINEAR", &[0.0, 1.0], &[0.0, 4.0]);
    let channel = |pointer| {
        let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
        json!({"sampler": 0, "target": {"path": "pointer", "extensions": extensions}})
    };
    file.json["animations"][0]["channels"] = json!([
        channel("/materials/0/emissiveFactor"),
        channel("/nodes/0/translation")
    ]);
    assert_slides(&file, &[(0.5, 2.0)]);
    assert_eq!(file.load().warnings().len(), 1);
}

#[test]
fn clips_keep_their_indices_and_get_names() {
    let mut file = sliding("STEP", &[0.0], &[0.0]);
    append(
        &mut file.json["animations"],
        json!({"name": "Armature|mixamo.com"}),
    );
    append(&mut file.json["animations"], json!({"name": ""}));
    let model = file.load();
    let names: Vec<_> = model.clips().iter().map(|clip| clip.name()).collect();
    assert_eq!(names, ["clip 0", "Armature|mixamo.com", "clip 2"]);
}

/// Makes the last channel drive what a pointer names.
fn point_at(file: &mut Gltf, pointer: &str) {
    let channels = file.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap();
    let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
    channels.last_mut().unwrap()["target"] = json!({"path": "pointer", "extensions": extensions});
}

#[test]
fn a_pointer_drives_one_morph_weight_of_a_node_or_a_mesh() {
    let mut file = morphing();
    file.json["meshes"][0]["weights"] = json!([1, 0]);
    let keys = file.scalars(&[0.0_f32, 1.0]);
    file.animate(0, "weights", "LINEAR", &[0.0, 1.0], keys);
    for pointer in ["/nodes/0/weights/1", "/meshes/0/weights/1"] {
        point_at(&mut file, pointer);
        assert_slides(&file, &[(0.5, 6.0)]);
        assert!(file.load().warnings().is_empty());
    }
    point_at(&mut file, "/nodes/0/weights/2");
    file.assert_refused("weight 2 of node 0, which has 2 morph targets");
}

#[test]
fn a_node_hides_the_meshes_below_it_at_rest_and_in_a_clip() {
    let mut file = Gltf::triangle();
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    file.json["nodes"] = json!([{"children": [1], "extensions": hidden}, {"mesh": 0}]);
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    let keys = file.scalars(&[0_u8, 1, 0]);
    file.animate(0, "scale", "STEP", &[0.0, 1.0, 2.0], keys);
    point_at(&mut file, "/nodes/0/extensions/KHR_node_visibility/visible");
    let model = file.load();
    assert!(model.warnings().is_empty());

    let mut actors = occlide::Actors::new();
    let model = actors.add_model(&model);
    let actor = actors.spawn(model).unwrap();
    assert_eq!(actors.bounds(actor).unwrap(), None);
    for (time, is_there) in [(0.9, false), (1.0, true), (1.9, true), (2.0, false)] {
        actors.play(actor, 0, time).unwrap();
        assert_eq!(actors.bounds(actor).unwrap().is_some(), is_there, "{time}");
    }
}
