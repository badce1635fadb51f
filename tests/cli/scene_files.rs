//! Reading and saving scene files. None of this needs a device.

use occlide::scene::{Entry, Loader, Scene, SceneFile};
use serde_json::json;

use crate::sandbox::Sandbox;
use crate::schema::scene_with_every_key;

fn read(sandbox: &Sandbox, name: &str) -> Vec<Entry> {
    Loader::new().read(&[sandbox.path(name)])
}

fn load(text: &str) -> Vec<Result<Scene, String>> {
    let sandbox = Sandbox::new();
    let mut loader = Loader::new();
    sandbox.write("scene.json", text);
    let load = |entry: &Entry| loader.load(entry).map_err(|error| error.to_string());
    read(&sandbox, "scene.json").iter().map(load).collect()
}

#[test]
fn a_scene_saved_on_windows_reads_like_a_clean_one() {
    let sandbox = Sandbox::new();
    let clean = format!(
        "{:#}",
        json!({"actors": [{"name": "épée", "model": "../cube.gltf"}], "extras": {"a": [1, " \" \\"]}})
    );
    let windows = format!(
        "\u{feff}{}\r\n\r\n",
        clean.replace('\n', "\r\n").replace('/', r"\\")
    );
    let mut scenes = Vec::new();
    for bytes in [
        clean.into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
    ] {
        sandbox.write("scenes/SCENE.JSON", bytes);
        let [entry] = read(&sandbox, "scenes/SCENE.JSON").try_into().unwrap();
        scenes.push(Loader::new().load(&entry).unwrap().file);
    }
    assert!(scenes.iter().all(|scene| *scene == scenes[0]));
    assert_eq!(scenes[0].extras.json(), r#"{"a":[1," \" \\"]}"#);

    sandbox.write(
        "latin.json",
        b"{\"actors\": [\n{\"name\": \"\xe9p\xe9e\"}]}",
    );
    let error = read(&sandbox, "latin.json").remove(0).scene.unwrap_err();
    assert!(error.to_string().contains("line 2: not UTF-8"), "{error}");
}

#[test]
fn an_error_gives_the_line_the_key_and_the_cause() {
    let of_actor =
        |keys: &str| format!("{{\"actors\": [\n{{\"model\": \"slider.gltf\",\n{keys}}}\n]}}");
    let many_layers: Vec<_> = (0..65).map(|layer| layer.to_string()).collect();
    let too_many_layers = format!(r#""layers": {many_layers:?}"#);
    #[rustfmt::skip]
    let in_an_actor = [
        (r#""postion": 1"#, "line 3: actors[0].postion: unknown field"),
        (r#""time": "1,5""#, "line 3: actors[0].time: invalid type"),
        (r#""time": NaN"#, "line 3: actors[0].time: this is not a JSON value"),
        (r#""time": 1, "time": 2"#, "duplicate field `time`"),
        (r#""time": 1,"#, "line 3: actors[0]: trailing comma"),
        (r#""time": 1 // é"#, "line 3: JSON has no comments"),
        (r#""name": "é", "time": /* s */ 1"#, "line 3: JSON has no comments"),
        (r#""position": [1, 2, 3 /* m */]"#, "line 3: JSON has no comments"),
        (r#""time": 1e39"#, "actors[0].time: a number is beyond the range of f32"),
        (r#""position": [0, 1e39, 0]"#, "actors[0].position: a number is beyond"),
        (r#""position": [1, 2, 3, 4]"#, "line 3: actors[0].position: the list is too long"),
        (r#""scale": 1e39"#, "actors[0].scale: a number is beyond"),
        (r#""scale": [1, 2]"#, "one number, or a list of three"),
        (r#""rotation": [0, 0, 0, 0]"#, "actors[0].rotation"),
        (r#""clip": -1"#, "a clip's name, or its index"),
        (r#""clip": 0.5"#, "a clip's name, or its index"),
        (r#""clip": "Walk""#, "its clips are 0 \"Slide\""),
        (r#""hide": "left""#, "actors[0].hide: invalid type: string \"left\", expected a list"),
        (r#""hide": ["[a"]"#, "actors[0].hide: \"[a\" is not a glob"),
        (r#""name": "a\model""#, r"as \\ or /"),
        (&too_many_layers, "too many layers in a scene: 65"),
    ];
    #[rustfmt::skip]
    let in_a_scene = [
        (r#"{"actors": [], "resolution": 0}"#, "resolution: 0 is not between"),
        (r#"{"actors": [], "resolution": 1.5}"#, "resolution: 1.5 is not a whole number"),
        (r#"{"actors": [], "camera": {"fov": 0}}"#, "fov"),
        (r#"{"actors": [], "probes": [{"from": [0, 0, 0], "to": [0, 0, 0], "radius": -1}]}"#, "probes[0].radius"),
        (r#"[{"actors": []}]"#, "expected a scene, but found a list"),
        ("actors", "expected a scene"),
        ("// a note", "line 1: JSON has no comments"),
        ("# a note", "line 1: JSON has no comments"),
        ("{\n  // a note\n  \"actors\": []\n}", "line 2: JSON has no comments"),
        (" \n", "it is empty"),
    ];
    let in_an_actor = in_an_actor.map(|(keys, cause)| (of_actor(keys), cause));
    let in_a_scene = in_a_scene.map(|(text, cause)| (text.to_string(), cause));
    for (text, cause) in in_an_actor.into_iter().chain(in_a_scene) {
        let [scene] = load(&text).try_into().unwrap();
        let error = scene.unwrap_err();
        assert!(
            error.contains("scene.json: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_scene_may_name_its_schema() {
    let text = r#"{"$schema": "scene.schema.json", "actors": [{"model": "cube.gltf"}]}"#;
    let scene = load(text).remove(0).unwrap();
    assert_eq!(scene.file.schema.as_deref(), Some("scene.schema.json"));
}

#[test]
fn whole_numbers_may_have_a_point() {
    let text = r#"{"actors": [{"model": "puppet.gltf", "clip": 2.0}], "resolution": 1.28e2}"#;
    let scene = load(text).remove(0).unwrap();
    assert_eq!(scene.actors[0].clip, Some(2));
    assert_eq!(scene.file.resolution, Some(128));
}

#[test]
fn a_faulty_scene_keeps_its_extras_and_nothing_else_passes_for_them() {
    let text = r#"{"actors": 0, "extras": [1]} [{"actors": []}]"#;
    let entries = SceneFile::parse(text, "scene.json".as_ref());
    let extras: Vec<_> = entries.iter().map(|entry| entry.extras.json()).collect();
    assert_eq!(extras, ["[1]", "{}"]);
}

#[test]
fn broken_json_costs_one_scene() {
    let scene = json!({"actors": [{"model": "cube.gltf"}]});
    let loaded = |text: String| load(&text).iter().map(Result::is_ok).collect::<Vec<_>>();
    assert_eq!(
        loaded(format!(
            "{{\"actors\": [\n{scene}\noops\noops\n\n{scene}{scene}"
        )),
        [false, true, false, false, true, true]
    );
    assert_eq!(loaded(format!("\u{feff}{scene}\r\n").repeat(2)), [true; 2]);
    let broken = format!("{scene:#}").replace(']', "");
    assert_eq!(
        loaded(format!("{scene:#}\n{broken}\n{scene}")),
        [true, false, true]
    );
}

#[test]
fn default_names_step_around_given_ones_and_a_file_is_loaded_once() {
    let text = r#"{"actors": [{"model": "cube.gltf"}, {"model": "./cube.gltf"}, {"model": "cube.gltf", "name": "cube-2"}]}"#;
    let actors = load(text).remove(0).unwrap().actors;
    assert_eq!(
        actors.iter().map(|actor| &actor.name).collect::<Vec<_>>(),
        ["cube", "cube-3", "cube-2"]
    );
    assert!(actors[0].shares_model_with(&actors[1]));
    assert!(
        load(&text.replace("\"}, ", "\", \"name\": \"twin\"}, "))
            .remove(0)
            .unwrap_err()
            .contains("twin")
    );
}

#[test]
fn a_saved_scene_is_the_same_but_for_its_paths() {
    let sandbox = Sandbox::new();
    let mut wanted = scene_with_every_key();
    sandbox.write_scenes(&[wanted.clone()]);
    sandbox.write("deep/er/saved.json", "older");
    let scene = read(&sandbox, "scene.json").remove(0).scene.unwrap();
    let text = scene.to_json(&sandbox.path("deep/er/saved.json")).unwrap();
    wanted["actors"][0]["model"] = json!("../../slider.gltf");
    wanted["actors"][0]["animations"] = json!(["../../sl*.gltf"]);
    wanted["actors"][0]["bone_map"] = json!("../../bones.json");
    let saved: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(saved, wanted);
    assert!(scene.to_json(&sandbox.path("gone/saved.json")).is_err());
}

#[test]
fn mutated_scenes_never_panic() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.gltf", sandbox.read("slider.gltf"));
    sandbox.write("bones.json", "{}");
    let mut loader = Loader::new();
    let mut random = fastrand::Rng::with_seed(3);
    let clean: Vec<char> = format!("{0}\n{0:#}", scene_with_every_key())
        .replace("builtin:knight", "puppet.gltf")
        .replace("knight", "puppet")
        .chars()
        .collect();
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..2_000 {
        let mut text = clean.clone();
        for _ in 0..random.usize(1..4) {
            text[random.usize(..clean.len())] = random
                .choice("{}[]\",:\\\n-e09é*".chars().collect::<Vec<_>>())
                .unwrap();
        }
        let text: String = text.into_iter().collect();
        for entry in SceneFile::parse(&text, &sandbox.path("scene.json")) {
            match loader.load(&entry) {
                Ok(_) => loaded += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} {refused}");
}
