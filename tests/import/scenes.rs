//! Nodes, scenes and instances.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::json;

use crate::posing::{assert_at_rest, triangle_at};
use crate::writer::{Gltf, TRIANGLE};

#[test]
fn transforms_compose_when_a_parent_follows_its_child() {
    let mut file = Gltf::triangle();
    file.json["nodes"] = json!([
        {"mesh": 0, "scale": [2, 3, 1], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "translation": [1, 0, 0]},
        {"children": [0], "matrix": [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 5, 1]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([1]);
    assert_at_rest(&file, &[[1, 0, 5], [1, 0, 7], [-2, 0, 5]]);
}

#[test]
fn a_mirrored_node_keeps_its_triangles_facing_out() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_at_rest(&file, &[[0, 0, 0], [0, 1, 0], [-1, 0, 0]]);
}

#[test]
fn only_the_default_scene_counts_and_meshes_keep_the_order_of_their_nodes() {
    let mut file = Gltf::triangle();
    let other = file.json["meshes"][0].clone();
    file.push("meshes", other);
    file.json["nodes"] = json!([{"mesh": 0, "name": "a"}, {"mesh": 1}, {"mesh": 0, "name": "c"}]);
    file.json["scenes"] = json!([{"nodes": [0]}, {}, {"nodes": [2, 1, 2]}]);
    let names = |file: &Gltf| file.load().mesh_names().collect::<Vec<_>>().join(",");
    assert_eq!(names(&file), "a");
    file.json["scene"] = json!(2);
    assert_eq!(names(&file), "node 1,c");
    assert_eq!(file.load().find_node("c"), Some(2));
    file.json["scene"] = json!(1);
    file.assert_refused("no triangles");
    file.json["scenes"] = json!([]);
    assert_eq!(names(&file), "a,node 1,c");
}

#[test]
fn a_very_deep_hierarchy_needs_no_deep_stack() {
    let mut file = Gltf::triangle();
    for child in 0..50_000 {
        file.push(
            "nodes",
            json!({"children": [child], "translation": [0, 0, 1]}),
        );
    }
    file.json["scenes"][0]["nodes"] = json!([50_000]);
    assert_at_rest(&file, &triangle_at([0.0, 0.0, 50_000.0]));
}

#[test]
fn a_mesh_is_closed_if_each_edge_has_an_opposite_even_across_seams() {
    let corners = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [0.0, 0.0, 1.0]];
    let faces = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    let is_closed = |faces: &[[usize; 3]]| {
        let split: Vec<_> = faces.as_flattened().iter().map(|&n| corners[n]).collect();
        let mut file = Gltf::with_positions(&split);
        // A second copy, whose vertices do not start at zero.
        file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}]);
        file.json["scenes"] = json!(null);
        occlide::unstable::model_data(&file.load())
            .surface
            .closed_meshes()
    };
    assert_eq!(is_closed(&faces), [true; 2]);
    assert_eq!(is_closed(&[faces, faces].concat()), [true; 2]);
    assert_eq!(is_closed(&[&faces[..], &[[1, 1, 2]]].concat()), [true; 2]);
    assert_eq!(is_closed(&faces[1..]), [false; 2]);
    assert_eq!(is_closed(&[&faces[..], &faces[..1]].concat()), [false; 2]);
    assert_eq!(
        is_closed(&[[0, 1, 2], faces[1], faces[2], faces[3]]),
        [false; 2]
    );
}

pub fn instanced() -> Gltf {
    let mut file = Gltf::triangle();
    let rotations = file.accessor(&[[0_i16, 0, 0, 32_767], [0, 0, 23_170, 23_170]]);
    file.normalise(rotations);
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({
        "TRANSLATION": file.accessor(&[[0.0_f32, 0.0, 1.0], [5.0, 0.0, 0.0]]),
        "ROTATION": rotations,
        "SCALE": file.accessor(&[[1.0_f32; 3], [2.0, 1.0, 1.0]]),
    });
    file.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    file
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut file = instanced();
    file.json["nodes"][0]["scale"] = json!([1, 10, 1]);
    let expected = [
        [0, 0, 1],
        [1, 0, 1],
        [0, 10, 1],
        [5, 0, 0],
        [5, 20, 0],
        [4, 0, 0],
    ];
    assert_at_rest(&file, &expected);
}

#[test]
fn slips_that_change_no_geometry_are_read() {
    let mut file = Gltf::triangle();
    file.json["asset"]["version"] = json!(2.0);
    file.json["nodes"][0] = json!({
        "mesh": 0, "name": 7, "extras": "text", "camera": -1, "skin": null, "children": [],
        "extensions": {"KHR_lights_punctual": {"light": "none"}},
    });
    file.json["accessors"][0]["count"] = json!(3.0);
    file.json["accessors"][0]["min"] = json!("low");
    file.json["bufferViews"][0]["byteStride"] = json!(0);
    file.json["bufferViews"][0]["target"] = json!(-1);
    file.primitive()["material"] = json!(-1);
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "NORMAL": -1, "TANGENT": 99, "TEXCOORD_0": -1, "_ID": "x"});
    file.primitive()["extras"] = (0..100).fold(json!(0), |inner, _| json!([inner]));
    file.json["cameras"] = json!([{"type": "fisheye"}]);
    file.json["samplers"] = json!(3);
    file.push("accessors", json!({"bufferView": 99}));
    file.push("buffers", json!({"uri": "unused.bin", "byteLength": 4}));
    assert_at_rest(&file, &TRIANGLE);
}

#[test]
fn a_required_extension_stops_the_load_only_if_it_may_change_geometry() {
    let mut file = Gltf::triangle();
    for name in [
        "KHR_materials_unlit",
        "KHR_texture_basisu",
        "KHR_lights_punctual",
        "VRMC_springBone",
    ] {
        file.json["extensionsRequired"] = json!([name]);
        assert!(file.load().warnings()[0].contains(name));
    }
    file.json["extensionsUsed"] = json!(["ACME_packed_vertices"]);
    assert_at_rest(&file, &TRIANGLE);
    file.json["extensionsRequired"] = json!(["ACME_packed_vertices"]);
    file.assert_refused("requires the extension \"ACME_packed_vertices\"");
}
