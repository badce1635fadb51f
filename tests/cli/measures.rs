//! `check`'s distances and depths, its probes' shapes, and the faces that its points lie on.

use glam::DVec3;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_near, assert_within, items, point};

fn cubes_at(places: &[f64]) -> Value {
    let cube = |x: &f64| json!({"model": "cube.gltf", "position": [x, 0, 0]});
    json!({"actors": Vec::from_iter(places.iter().map(cube))})
}

#[test]
fn within_lists_the_pairs_that_are_apart_but_near() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[cubes_at(&[0.0, 1.25, 3.0])]);
    let answer = sandbox
        .run("check scene.json --within 0.5 --json")
        .exits(0)
        .json();
    let [near] = items(&answer["near"]) else {
        panic!("{answer}");
    };
    assert_eq!(
        [&near["a"], &near["b"], &near["bone_a"]],
        ["cube", "cube-2", "box"]
    );
    assert_near(&near["distance"], 0.25);
    assert_near(&near["point_a"][0], 0.5);
    assert_near(&near["point_b"][0], 0.75);
    assert!(
        sandbox
            .run("check scene.json --within 1")
            .stdout
            .contains("2 near pairs")
    );
    assert_eq!(
        sandbox.run("check scene.json --json").json().get("near"),
        None
    );

    for (flags, cause) in [
        ("--within -1", "it cannot be negative"),
        ("--within 1 --method basic", "--within needs --method exact"),
        ("--depth --method fitted", "--depth needs --method exact"),
    ] {
        sandbox
            .run(&format!("check scene.json {flags}"))
            .exits(2)
            .says(&[cause]);
    }
}

#[test]
fn depth_is_of_the_overlap_and_null_once_a_motion_has_passed() {
    let sandbox = Sandbox::new();
    let mut sunk = cubes_at(&[0.0, 0.55]);
    sunk["actors"][1]["scale"] = 0.5.into();
    let mut passing = cubes_at(&[0.0, -3.0]);
    passing["actors"][1]["until"] = json!({"position": [3, 0, 0]});
    sandbox.write_scenes(&[sunk, passing]);
    let lines = sandbox
        .run("check scene.json --depth --json")
        .exits(1)
        .lines();
    let found = &lines[0]["collisions"][0];
    assert_within(&found["depth"], 0.2, 0.011);
    assert_within(&found["push"][0], 1.0, 0.01);
    assert_eq!(lines[1]["collisions"][0].get("depth"), Some(&Value::Null));
    assert!(
        sandbox
            .run("check scene.json --depth")
            .stdout
            .contains("Push B along")
    );
}

#[test]
fn a_capsule_reaches_further_and_a_probe_may_go_through() {
    let sandbox = Sandbox::new();
    let mut scene = cubes_at(&[3.0, 0.0]);
    let (from, to) = ([-2.0, 1.0, 0.0], [5.0, 1.0, 0.0]);
    scene["probes"] = json!([
        {"from": from, "to": to, "radius": 0.1},
        {"from": from, "to": to, "radius": 0.1, "half_axis": [0, 0.6, 0]},
        {"from": [-2, 0.1, 0.2], "to": [5, 0.1, 0.2], "through": true},
    ]);
    sandbox.write_scenes(&[scene]);
    let hits = &sandbox.run("check scene.json --json").exits(0).json()["hits"];
    assert_eq!(hits[0], Value::Null);
    assert_near(&hits[1]["distance"], 1.4);
    assert_eq!(hits[1].get("along"), None);
    let along = Vec::from_iter(items(&hits[2]["along"]).iter().map(|hit| &hit["actor"]));
    assert_eq!(along, ["cube-2", "cube"]);
    assert_near(&hits[2]["along"][1]["distance"], 4.5);
}

/// The faces of one actor of an OBJ file.
fn faces(obj: &str, actor: &str) -> Vec<[DVec3; 3]> {
    let (mut vertices, mut faces, mut is_wanted) = (Vec::new(), Vec::new(), false);
    for line in obj.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["o", name] => is_wanted = name == actor,
            ["v", x, y, z] => {
                vertices.push(DVec3::from([x, y, z].map(|text| text.parse().unwrap())))
            }
            ["f", a, b, c] if is_wanted => {
                faces.push([a, b, c].map(|text| vertices[text.parse::<usize>().unwrap() - 1]))
            }
            _ => {}
        }
    }
    faces
}

#[test]
fn a_point_lies_on_the_exported_face_that_it_names_however_its_actor_is_mirrored() {
    let sandbox = Sandbox::new();
    for [own, carriers] in [[1, 1], [-1, 1], [1, -1], [-1, -1]] {
        sandbox.write_scenes(&[json!({
            "actors": [
                {"name": "carrier", "model": "slider.gltf", "position": [0, -5, 0], "scale": [1, 1, carriers]},
                {"name": "rider", "model": "slider.gltf", "position": [0, 5, 0], "scale": [1, 1, own], "attach": {"to": "carrier", "node": "left"}},
                {"name": "post", "model": "cube.gltf", "position": [3.6, 0.3, 0.2]},
            ],
            "probes": [{"from": [2.8, 0.1, 4], "to": [2.8, 0.1, 0]}],
        })]);
        let answer = sandbox.run("check scene.json --json").exits(1).json();
        sandbox.run("export scene.json --out .").exits(0);
        let obj = sandbox.read("1.obj");
        let (hit, contact) = (&answer["hits"][0], &answer["collisions"][0]["contacts"][0]);
        for (found, spot, actor, mesh) in [
            (hit, hit, "rider", "right"),
            (contact, &contact["on_a"], "rider", "right"),
            (contact, &contact["on_b"], "post", "box"),
        ] {
            let [a, b, c] = faces(&obj, actor)[spot["triangle"].as_u64().unwrap() as usize];
            let blend = glam::DMat3::from_cols(a, b, c) * point(&spot["barycentric"]);
            assert!(blend.distance(point(&found["point"])) < 1e-4, "{found}");
            assert_eq!(spot["mesh"], mesh);
        }
        let [a, b, c] = faces(&obj, "rider")[hit["triangle"].as_u64().unwrap() as usize];
        assert!((b - a).cross(c - a).z > 0.0, "the face looks inward");
        let in_bone = DVec3::new(-0.2, 0.1, 0.5 * f64::from(own * carriers));
        assert!(point(&hit["in_bone"]).distance(in_bone) < 1e-4, "{hit}");
    }
}
