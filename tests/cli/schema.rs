//! Holds `docs/scene.schema.json` to the types that read a scene.

use std::collections::BTreeSet;

use boon::{Compiler, Schemas};
use occlide::limits;
use occlide::scene::SceneFile;
use serde_json::{Value, json};

use crate::sandbox::items;

/// Where each kind of object is in the schema, and in the scene below.
const OBJECTS: [(&str, &str); 6] = [
    ("", ""),
    ("/$defs/actor", "/actors/0"),
    ("/$defs/attach", "/actors/0/attach"),
    ("/$defs/until", "/actors/0/until"),
    ("/$defs/probe", "/probes/0"),
    ("/$defs/camera", "/camera"),
];

/// No key has its default.
pub fn scene_with_every_key() -> Value {
    json!({
        "actors": [{
            "name": "hero", "model": "slider.gltf", "animations": ["sl*.gltf"], "bone_map": "bones.json", "clip": "Slide", "time": 0.1, "loop": true,
            "position": [1e7, 0.1, 0.0], "rotation": [0.0, 0.38, 0.0, 0.92], "scale": [1.0, -1.1, 1.0],
            "hide": ["r*"], "surface_only": true, "layers": ["ally"], "mask": [],
            "ignore": ["knight"], "attach": {"to": "knight", "node": "head"},
            "until": {"time": 0.2, "position": [1e7, 0.2, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0]},
        }, {"model": "builtin:knight", "clip": 1, "scale": 0.5}],
        "probes": [{"from": [0.0, 1.0, 2.0], "to": [3.0, 4.0, 5.0], "radius": 0.02, "half_axis": [0.0, 0.5, 0.0], "through": true, "mask": ["ally"]}],
        "method": "basic", "views": "camera", "resolution": 128,
        "camera": {"position": [1.0, 2.0, 3.0], "target": [0.0, 0.5, 0.0], "fov": 30.0, "aspect": 1.5},
        "extras": {"z": null, "a": [1, "two"]},
    })
}

fn schema() -> Value {
    serde_json::from_str(include_str!("../../docs/scene.schema.json")).unwrap()
}

/// The full scene, with one key of one object set or removed.
fn scene_with(object: &str, key: &str, value: Option<&Value>) -> Value {
    let mut scene = scene_with_every_key();
    let object = scene.pointer_mut(object).unwrap().as_object_mut().unwrap();
    match value {
        Some(value) => object.insert(key.into(), value.clone()),
        None => object.remove(key),
    };
    scene
}

fn read_with(object: &str, key: &str, value: Option<&Value>) -> Result<SceneFile, String> {
    let scene = scene_with(object, key, value);
    serde_json::from_str(&scene.to_string()).map_err(|error| error.to_string())
}

/// The names that serde lists when it meets an unknown one.
fn expected_names(error: &str) -> BTreeSet<&str> {
    error.split('`').skip(3).step_by(2).collect()
}

#[test]
fn has_the_types_keys_defaults_and_choices() {
    let schema = schema();
    for (in_schema, object) in OBJECTS {
        let described = schema.pointer(in_schema).unwrap();
        let properties = described["properties"].as_object().unwrap();
        let unknown = read_with(object, "unknown", Some(&json!(0))).unwrap_err();
        assert_eq!(
            expected_names(&unknown),
            properties.keys().map(String::as_str).collect()
        );
        assert_eq!(described["additionalProperties"], false);

        for (key, property) in properties {
            let without = read_with(object, key, None);
            assert_eq!(
                without.is_err(),
                items(&described["required"]).contains(&json!(key)),
                "{key}"
            );
            if let Some(default) = property.get("default") {
                assert_eq!(read_with(object, key, Some(default)), without, "{key}");
            }
            if let Some(choices) = property.get("enum") {
                let unknown = read_with(object, key, Some(&json!("unknown"))).unwrap_err();
                assert_eq!(
                    expected_names(&unknown),
                    items(choices).iter().filter_map(Value::as_str).collect()
                );
            }
        }
    }
    assert_eq!(
        schema["properties"]["resolution"]["maximum"],
        limits::RESOLUTION
    );
    assert_eq!(schema["properties"]["actors"]["maxItems"], limits::ACTORS);
    assert_eq!(schema["properties"]["probes"]["maxItems"], limits::PROBES);
}

#[test]
fn accepts_the_shapes_that_the_types_accept() {
    let mut schemas = Schemas::new();
    let mut compiler = Compiler::new();
    compiler.add_resource("urn:scene", schema()).unwrap();
    let compiled = compiler.compile("urn:scene", &mut schemas).unwrap();
    schemas.validate(&scene_with_every_key(), compiled).unwrap();

    let values = json!([
        true,
        2,
        0.5,
        "text",
        ["text"],
        [1, 2],
        [1, 2, 3],
        [1, 2, 3, 4]
    ]);
    for (in_schema, object) in OBJECTS {
        let described = &schema().pointer(in_schema).unwrap()["properties"].clone();
        for key in described.as_object().unwrap().keys() {
            for value in items(&values) {
                let scene = scene_with(object, key, Some(value));
                let is_valid = schemas.validate(&scene, compiled).is_ok();
                let is_read = read_with(object, key, Some(value)).is_ok();
                assert_eq!(is_valid, is_read, "{key}: {value}");
            }
        }
    }
}
