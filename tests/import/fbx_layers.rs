//! How an FBX take's layers add up, and what stays visible.

use glam::{DMat4, DQuat, EulerRot};
use occlide::Model;
use occlide::unstable::model_data;

use crate::fbx::{NAME, moved, shift, stretch, turn};
use crate::fbx_writer::{Fbx, Record, STEP, property};
use crate::posing::{assert_near, corners, triangle_at};

const ADDITIVE: i64 = 0;
const OVERRIDE: i64 = 1;
const PASSTHROUGH: i64 = 2;

/// A triangle at X = 1 in its base layer. It gives the node, the mesh and that layer.
fn with_base(own: impl Into<Vec<Record>>) -> (Fbx, [i64; 3]) {
    let mut file = Fbx::in_metres();
    let (node, mesh) = file.triangle(0, own);
    let base = file.take("Take", [0.0, 1.0]);
    file.keys(base, node, "Lcl Translation", &[(0.0, [1.0, 0.0, 0.0])]);
    (file, [node, mesh, base])
}

fn mode(mode: i64, percent: f64) -> [Record; 2] {
    [property("BlendMode", [mode]), property("Weight", [percent])]
}

fn is_shown(model: &Model, time: Option<f32>) -> bool {
    let (data, mut pose) = (model_data(model), Default::default());
    data.sample(time.map(|time| (&model.clips()[0], time)), &mut pose);
    pose.visible[data.surface.meshes[0].node]
}

#[test]
fn a_layers_visibility_counts_only_if_it_has_keys() {
    for blend in [ADDITIVE, OVERRIDE, PASSTHROUGH] {
        for own in [vec![], vec![property("Visibility", [1.0])]] {
            let (mut file, [node, _, base]) = with_base(own);
            let layer = file.layer(base, mode(blend, 30.0));
            file.still(base, node, "Visibility", 1.0);
            file.still(layer, node, "Visibility", 1.0);
            for model in file.load() {
                assert!(is_shown(&model, None) && is_shown(&model, Some(0.5)));
            }

            let [keyed, top] = [0; 2].map(|_| file.layer(base, mode(blend, 100.0)));
            file.key_flags = STEP;
            file.keys(keyed, node, "Visibility", &[(0.0, [1.0]), (0.5, [0.0])]);
            file.still(top, node, "Visibility", 1.0);
            for model in file.load() {
                assert!(is_shown(&model, Some(0.4999)) && !is_shown(&model, Some(0.5)));
            }
        }
    }
}

#[test]
fn an_old_files_visibility_is_a_percentage_and_its_shapes_are_keyed_on_the_mesh() {
    let text = r#"; FBX 5.0.0 project file
Model: "Box" {
    Vertices: 0,0,0,1,0,0,0,1,0
    PolygonVertexIndex: 0,1,-3
    MaterialAssignation: "AllSame"
    Shape: "Bulge" { Indexes: 0 Vertices: 0,0,200 }
    Channel: "Visibility" { Default: 100 }
    Channel: "Bulge (Shape)" { Default: 0 }
}
Takes: { Take: "Swell" { LocalTime: 0,46186158000 Model: "Box" {
    Channel: "Visibility" { Default: 100 }
    Channel: "Bulge (Shape)" { Default: 0 KeyVer: 4005 KeyCount: 2 Key: 0,0,L,46186158000,100,L }
} } }
"#;
    let model = Model::from_fbx(NAME, text.as_bytes()).unwrap();
    assert!(is_shown(&model, None) && is_shown(&model, Some(0.5)));
    let [half, full] = [0.5, 1.0].map(|time| corners(&model, Some(time))[0][2]);
    assert!(full > 0.0 && (2.0 * half - full).abs() < 1e-6 * full);

    let (faded, _) = with_base([property("Visibility", [0.5])]);
    assert!(is_shown(&faded.load()[0], None));
}

#[test]
fn a_curve_node_without_a_curve_keeps_its_value() {
    let (mut file, [node, mesh, base]) = with_base([property("Lcl Scaling", [2.0, 3.0, 1.0])]);
    let empty = file.add_to(base, "AnimationCurveNode", "S", "", Vec::new());
    file.connect_to_property(empty, node, "Lcl Scaling");
    let channel = file.blend_channel(mesh, "Smile", 0.0, &[(100.0, [0.0, 0.0, 4.0])]);
    file.still(base, channel, "DeformPercent", 50.0);
    let layer = file.layer(base, mode(ADDITIVE, 100.0));
    file.still(layer, layer, "Weight", 25.0);
    file.keys(layer, node, "Lcl Translation", &[(0.0, [4.0, 0.0, 0.0])]);
    file.assert_at(
        Some(0.5),
        &[[2.0, 0.0, 2.0], [4.0, 0.0, 0.0], [2.0, 3.0, 0.0]],
    );
}

#[test]
fn layers_add_or_override_by_their_weight_unless_they_are_muted() {
    for (own, x) in [
        (mode(ADDITIVE, 25.0).to_vec(), 12.25),
        (mode(PASSTHROUGH, 25.0).to_vec(), 9.5),
        (mode(OVERRIDE, 100.0).to_vec(), 5.0),
        (vec![property("Mute", [1])], 11.0),
        (vec![property("Solo", [1])], 6.0),
    ] {
        let (mut file, [node, _, base]) = with_base([]);
        let (middle, top) = (file.layer(base, []), file.layer(base, own));
        file.keys(middle, node, "Lcl Translation", &[(0.0, [10.0, 0.0, 0.0])]);
        file.keys(top, node, "Lcl Translation", &[(0.0, [5.0, 0.0, 0.0])]);
        file.assert_at(Some(0.5), &triangle_at([x, 0.0, 0.0]));
        assert_eq!(file.load()[0].warnings(), [""; 0]);
    }
}

#[test]
fn a_layer_that_fades_in_turns_and_scales_a_node() {
    let (mut file, [node, _, base]) = with_base([]);
    let layer = file.layer(base, mode(ADDITIVE, 0.0));
    file.keys(layer, layer, "Weight", &[(0.0, [0.0]), (1.0, [100.0])]);
    file.keys(base, node, "Lcl Rotation", &[(0.0, [0.0, 50.0, 0.0])]);
    file.keys(layer, node, "Lcl Rotation", &[(0.0, [0.0, 0.0, 80.0])]);
    file.keys(layer, node, "Lcl Scaling", &[(0.0, [4.0, 9.0, 1.0])]);
    let turned = turn([0.0, 50.0, 0.0]) * turn([0.0, 0.0, 40.0]);
    let expected = shift([1.0, 0.0, 0.0]) * turned * stretch([2.0, 3.0, 1.0]);
    file.assert_at(Some(0.5), &moved(expected));
}

#[test]
fn the_saved_pose_tells_in_which_order_layers_were_blended_or_there_is_a_warning() {
    let (below, above) = ([40.0, 20.0, -30.0], [-10.0, 60.0, 50.0]);
    // The node turns about Z first, and about X last.
    let in_own_order = |degrees: [f64; 3]| {
        let [x, y, z] = degrees.map(f64::to_radians);
        DQuat::from_euler(EulerRot::XYZ, x, y, z)
    };
    let (x, y, z) = (in_own_order(below) * in_own_order(above)).to_euler(EulerRot::XYZ);
    let by_format = [x, y, z].map(f64::to_degrees);
    let (z, y, x) = (turn(below) * turn(above)).to_euler(EulerRot::ZYX);
    let by_maya = [x, y, z].map(f64::to_degrees);
    for (program, saved, expected, warnings) in [
        ("Maya", by_maya, by_maya, 0),
        ("Maya", by_format, by_format, 0),
        ("Maya", [0.0; 3], by_maya, 1),
        ("MotionBuilder", [0.0; 3], by_format, 1),
    ] {
        let own = [
            property("RotationOrder", [5]),
            property("Lcl Rotation", saved),
        ];
        let (mut file, [node, _, base]) = with_base(own);
        file.program = program;
        let layer = file.layer(base, []);
        file.keys(base, node, "Lcl Rotation", &[(0.0, below)]);
        file.keys(layer, node, "Lcl Rotation", &[(0.0, above)]);
        let expected = shift([1.0, 0.0, 0.0]) * DMat4::from_quat(in_own_order(expected));
        for model in file.load() {
            assert_near(&corners(&model, Some(0.5)), &moved(expected));
            assert_eq!(model.warnings().len(), warnings);
        }
    }
}
