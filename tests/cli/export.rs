//! `occlide export`.

use glam::DVec3;
use serde_json::json;

use crate::sandbox::Sandbox;

/// Each object's name and triangles.
pub fn read_obj(text: &str) -> Vec<(String, Vec<[DVec3; 3]>)> {
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let read = tobj::load_obj_buf(&mut text.as_bytes(), &Default::default(), no_materials);
    let object = |tobj::Model { name, mesh }| {
        let point = |index: u32| DVec3::from_slice(&mesh.positions[3 * index as usize..]);
        let faces = mesh.indices.as_chunks().0.iter();
        (name, faces.map(|face| face.map(point)).collect())
    };
    read.unwrap().0.into_iter().map(object).collect()
}

/// The volume is negative if the faces look inward.
fn centre_and_volume(triangles: &[[DVec3; 3]]) -> (DVec3, f64) {
    let corners = || triangles.iter().flatten().copied();
    let centre =
        (corners().reduce(DVec3::min).unwrap()).midpoint(corners().reduce(DVec3::max).unwrap());
    let cones = triangles
        .iter()
        .map(|corners| corners.map(|corner| corner - centre));
    (centre, cones.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum())
}

#[test]
fn writes_posed_outward_triangles_without_the_hidden_ones() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "gone.glb"}]}),
        json!({"actors": [
            {"model": "slider.gltf", "clip": 0, "time": 0.5, "hide": ["right"]},
            {"model": "slider.gltf", "name": "mirror\nv 0 0 0", "hide": ["left"], "scale": [-1, 2, 1]},
            {"model": "cube.gltf", "position": [1e7, 0, 0], "scale": 0.01},
        ]}),
    ]);
    sandbox
        .run("export scene.json --out made/here")
        .exits(2)
        .says(&["gone.glb"]);
    assert!(!sandbox.path("made/here/1.obj").exists());
    let text = sandbox.read("made/here/2.obj");
    let wanted = [
        ("slider", DVec3::Z * 2.0, 1.0),
        (r"mirror\nv 0 0 0", DVec3::X * -3.0, 2.0),
        ("cube", DVec3::X * 1e7, 1e-6),
    ];
    let objects = read_obj(&text);
    assert_eq!(objects.len(), wanted.len());
    for ((name, triangles), wanted) in objects.iter().zip(wanted) {
        let (centre, volume) = centre_and_volume(triangles);
        assert_eq!((name.as_str(), triangles.len()), (wanted.0, 12));
        assert!(
            centre.distance(wanted.1) < 1e-5 && (volume / wanted.2 - 1.0).abs() < 1e-4,
            "{name} {centre} {volume}"
        );
    }
}

#[test]
fn refuses_a_folder_that_cannot_be_made() {
    Sandbox::new()
        .run("export cube.gltf --out cube.gltf/out")
        .exits(2)
        .says(&["cube.gltf/out"]);
}
