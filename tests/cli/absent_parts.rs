//! A part that is invisible or scaled to nothing is in no export and in no picture.

use serde_json::{Value, json};

use crate::export::read_obj;
use crate::models;
use crate::report::between;
use crate::sandbox::Sandbox;

/// The body and two props, of which the first clashes with it. The second is too large to overlook.
fn cubes() -> Value {
    let mut model = models::passers(&["Prop", "Extra"], 0, &[("Go", &[(0.0, 0.7), (1.0, 0.7)])]);
    model["nodes"][2]["translation"] = json!([0, 0, -2]);
    model["nodes"][2]["scale"] = json!([3, 3, 1]);
    model
}

/// What `output` gives for the model without its extra part must be the same however that goes.
fn assert_absent<T: PartialEq>(output: impl Fn(&Sandbox) -> T) {
    let sandbox = Sandbox::new();
    let output_of = |change: fn(&mut Value)| {
        let mut model = cubes();
        change(&mut model);
        sandbox.write("cubes.gltf", model.to_string());
        output(&sandbox)
    };
    let without = output_of(|model| model["scenes"][0]["nodes"] = json!([0, 1]));
    assert!(output_of(|_| ()) != without, "the part does not show");
    let shrunk = output_of(|model| model["nodes"][2]["scale"] = json!([0, 0, 0]));
    assert!(shrunk == without, "a part that is scaled to nothing shows");
    let invisible = output_of(|model| {
        model["extensionsUsed"] = json!(["KHR_node_visibility"]);
        model["nodes"][2]["extensions"] = json!({"KHR_node_visibility": {"visible": false}});
    });
    assert!(invisible == without, "an invisible part shows");
}

#[test]
fn an_export_leaves_them_out() {
    assert_absent(|sandbox| {
        sandbox.run("export cubes.gltf --out .").exits(0);
        sandbox.read("1.obj")
    });
}

#[test]
fn an_export_leaves_out_the_skin_of_a_bone_that_is_scaled_to_nothing() {
    let sandbox = Sandbox::new();
    let counts = |model: &Value| {
        sandbox.write("puppet.gltf", model.to_string());
        sandbox.run("export puppet.gltf --out .").exits(0);
        let text = sandbox.read("1.obj");
        [read_obj(&text)[0].1.len(), text.matches("\nv ").count()]
    };
    let mut puppet = models::puppet();
    let [triangles, vertices] = counts(&puppet);
    // The head is a box whose triangles share no vertex.
    puppet["nodes"][2]["scale"] = json!([0, 0, 0]);
    assert_eq!(counts(&puppet), [triangles - 12, vertices - 36]);
}

#[test]
fn a_reports_picture_leaves_them_out() {
    assert_absent(|sandbox| {
        (sandbox.run("scan cubes.gltf --between Body Prop --to 0 --report report.html")).exits(1);
        between(&sandbox.read("report.html"), "base64,", "\"")[0].to_owned()
    });
}

#[test]
#[cfg(feature = "demo")]
fn a_screenshot_leaves_them_out() {
    assert_absent(|sandbox| {
        let mut window = sandbox.command("cubes.gltf --frames 1 --screenshot shot.png");
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            window.env_remove(name);
        }
        crate::sandbox::Ran::of(&mut window).exits(0);
        std::fs::read(sandbox.path("shot.png")).unwrap()
    });
}
