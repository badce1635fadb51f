//! What is read from FBX. Each file is written both as binary and as ASCII.

use std::fs;

use glam::{DMat4, DQuat, DVec3, EulerRot, Vec2};
use occlide::unstable::model_data;
use occlide::{BoneMap, ClipFile, Model};

use crate::fbx_writer::{Fbx, Record, properties, property, record};
use crate::materials::png;
use crate::posing::{assert_near, assert_refused, corners, corners_in, triangle_at};

pub const NAME: &str = "written.fbx";
const CORNERS: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

impl Fbx {
    /// A node with a triangle. It gives the ids of the node and the mesh.
    pub fn triangle(&mut self, parent: i64, own: impl Into<Vec<Record>>) -> (i64, i64) {
        let node = self.node("Body", parent, own);
        (node, self.mesh(node, &CORNERS, &[&[0, 1, 2]]))
    }

    #[track_caller]
    pub fn load(&self) -> [Model; 2] {
        [self.binary(), self.ascii().into()].map(|bytes| Model::from_fbx(NAME, &bytes).unwrap())
    }

    #[track_caller]
    pub fn assert_at(&self, time: Option<f32>, expected: &[[f64; 3]]) {
        (self.load().iter()).for_each(|model| assert_near(&corners(model, time), expected));
    }
}

pub fn moved(matrix: DMat4) -> [[f64; 3]; 3] {
    CORNERS.map(|corner| matrix.transform_point3(corner.into()).into())
}

pub fn shift(offset: [f64; 3]) -> DMat4 {
    DMat4::from_translation(offset.into())
}

pub fn turn(degrees: [f64; 3]) -> DMat4 {
    let [x, y, z] = degrees.map(f64::to_radians);
    DMat4::from_quat(DQuat::from_euler(EulerRot::ZYX, z, y, x))
}

pub fn stretch(factors: [f64; 3]) -> DMat4 {
    DMat4::from_scale(factors.into())
}

#[test]
fn any_units_and_axes_become_metres_with_y_up() {
    for (centimetres, up) in [(1.0, 1), (2.54, 2), (100.0, 2)] {
        let mut file = Fbx::new(centimetres, up);
        file.triangle(0, [property("Lcl Translation", [10.0, 20.0, 30.0])]);
        let upright = turn([if up == 2 { -90.0 } else { 0.0 }, 0.0, 0.0]);
        file.assert_at(
            None,
            &moved(stretch([centimetres / 100.0; 3]) * upright * shift([10.0, 20.0, 30.0])),
        );
    }
}

#[test]
fn pivots_turn_a_node_and_children_do_not_inherit_its_geometric_transform() {
    let (pivot, pre, angles, offset) = (
        [1.0, 2.0, 0.0],
        [0.0, 40.0, 0.0],
        [10.0, 20.0, 30.0],
        [0.0, 0.0, 5.0],
    );
    let mut file = Fbx::in_metres();
    let own = [
        ("RotationPivot", pivot),
        ("PreRotation", pre),
        ("Lcl Rotation", angles),
        ("GeometricTranslation", offset),
    ];
    let mut own = Vec::from(own.map(|(name, values)| property(name, values)));
    own.push(property("RotationActive", [1]));
    let (parent, _) = file.triangle(0, own);
    file.triangle(parent, []);
    let node = shift(pivot) * turn(pre) * turn(angles) * shift(pivot).inverse();
    file.assert_at(None, &[moved(node * shift(offset)), moved(node)].concat());
}

#[test]
fn each_way_to_inherit_a_scale_is_followed() {
    let (scale, place, angles) = ([2.0, 3.0, 4.0], [1.0, 1.0, 0.0], [0.0, 0.0, 30.0]);
    let unsheared = shift([2.0, 3.0, 0.0]) * turn(angles);
    for (way, expected) in [
        (0, unsheared * stretch(scale)),
        (1, stretch(scale) * shift(place) * turn(angles)),
        (2, unsheared),
    ] {
        let mut file = Fbx::in_metres();
        let parent = file.node("Parent", 0, []);
        file.triangle(
            parent,
            [
                property("InheritType", [way]),
                property("Lcl Translation", place),
                property("Lcl Rotation", angles),
            ],
        );
        let layer = file.take("Grow", [0.0, 1.0]);
        file.keys(
            layer,
            parent,
            "Lcl Scaling",
            &[(0.0, [1.0; 3]), (1.0, scale)],
        );
        file.assert_at(Some(1.0), &moved(expected));
    }
}

/// Six bones share the first vertex and the first of them has the second. The third has no weight.
pub fn skinned() -> Fbx {
    let mut file = Fbx::in_metres();
    let (_, mesh) = file.triangle(0, [property("Lcl Translation", [0.0, 0.0, 7.0])]);
    let (skin, layer) = (file.skin(mesh), file.take("Rise", [0.0, 1.0]));
    for number in 1..=6 {
        let place = [f64::from(number), 0.0, 0.0];
        let bone = file.node(
            &format!("Bone{number}"),
            0,
            [property("Lcl Translation", place)],
        );
        file.cluster(
            skin,
            bone,
            shift(place),
            &[(0, place[0]), (1, f64::from(number == 1))],
        );
        file.keys(
            layer,
            bone,
            "Lcl Translation",
            &[(0.0, place), (1.0, [place[0], place[0], 0.0])],
        );
    }
    file
}

#[test]
fn a_vertex_has_any_number_of_weights_and_stays_on_its_node_with_none() {
    skinned().assert_at(
        Some(1.0),
        &[[0.0, 91.0 / 21.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 7.0]],
    );
}

#[test]
fn a_concave_polygon_keeps_its_area() {
    let mut file = Fbx::in_metres();
    let node = file.node("Arrow", 0, []);
    let outline =
        [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]].map(|[x, y]| [x, y, 0.0]);
    file.mesh(node, &outline, &[&[0, 1, 2, 3, 4], &[0, 1]]);
    for model in file.load() {
        let points = Vec::from_iter(corners(&model, None).into_iter().map(DVec3::from));
        let areas = points
            .as_chunks()
            .0
            .iter()
            .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
        assert_eq!(areas.sum::<f64>(), 10.0);
    }
}

pub fn with_in_between() -> Fbx {
    let mut file = Fbx::in_metres();
    let (_, mesh) = file.triangle(0, []);
    let channel = file.blend_channel(
        mesh,
        "Smile",
        75.0,
        &[(50.0, [0.0, 0.0, 2.0]), (100.0, [-4.0, 0.0, 0.0])],
    );
    let layer = file.take("Smile", [0.0, 2.0]);
    file.keys(
        layer,
        channel,
        "DeformPercent",
        &[(0.0, [0.0]), (1.0, [100.0]), (2.0, [0.0])],
    );
    file
}

#[test]
fn a_blend_shape_passes_through_its_in_between() {
    let (early, full, late) = ([0.0, 0.0, 1.0], [0.0, 0.0, 2.0], [-2.0, 0.0, 1.0]);
    for (time, first) in [
        (None, late),
        (Some(0.25), early),
        (Some(0.5), full),
        (Some(0.75), late),
        (Some(1.25), late),
        (Some(1.75), early),
    ] {
        with_in_between().assert_at(time, &[first, CORNERS[1], CORNERS[2]]);
    }
}

#[test]
fn each_take_starts_at_zero_and_ends_with_its_frames_and_an_empty_one_is_no_clip() {
    let mut file = Fbx::in_metres();
    let (node, _) = file.triangle(0, []);
    file.take("Take 001", [0.0, 1.0]);
    for (name, span) in [("Rig|Late", [2.0, 3.5]), ("Early", [-1.0, 1.0])] {
        let layer = file.take(name, span);
        file.keys(
            layer,
            node,
            "Lcl Translation",
            &[(-2.0, [-2.0, 0.0, 0.0]), (8.0, [8.0, 0.0, 0.0])],
        );
    }
    for model in file.load() {
        let clips = model
            .clips()
            .iter()
            .map(|clip| (clip.name(), clip.start(), clip.duration()));
        assert_eq!(
            Vec::from_iter(clips),
            [("Rig|Late", 0.0, 1.5), ("Early", 0.0, 2.0)]
        );
        assert_near(&corners_in(&model, 0, 0.5), &triangle_at([2.5, 0.0, 0.0]));
        assert_near(&corners_in(&model, 1, 0.5), &triangle_at([-0.5, 0.0, 0.0]));
    }
}

#[test]
fn euler_angles_go_the_long_way_round() {
    let mut file = Fbx::in_metres();
    let (node, _) = file.triangle(0, []);
    let layer = file.take("Spin", [0.0, 1.0]);
    file.keys(
        layer,
        node,
        "Lcl Rotation",
        &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 360.0])],
    );
    file.assert_at(Some(0.25), &moved(turn([0.0, 0.0, 90.0])));
}

/// A triangle with a red material, whose texture has this path and perhaps this content.
pub fn painted(path: &str, content: Option<Vec<u8>>) -> Fbx {
    let mut file = Fbx::in_metres();
    let (node, mesh) = file.triangle(0, []);
    let mut uvs = record("LayerElementUV", 0);
    uvs.children = vec![
        record("MappingInformationType", "ByPolygonVertex"),
        record("ReferenceInformationType", "Direct"),
        record("UV", [0.5, 0.25].repeat(3)),
    ];
    file.object(mesh).children.push(uvs);
    let material = file.add_to(
        node,
        "Material",
        "Red",
        "",
        vec![properties([property("DiffuseColor", [1.0, 0.0, 0.0])])],
    );
    let texture = file.add("Texture", "", "", vec![record("RelativeFilename", path)]);
    file.connect_to_property(texture, material, "DiffuseColor");
    if let Some(content) = content {
        file.add_to(
            texture,
            "Video",
            "",
            "Clip",
            vec![record("RelativeFilename", path), record("Content", content)],
        );
    }
    file
}

#[test]
fn a_texture_is_embedded_or_near_the_file_and_no_absolute_path_is_followed() {
    for model in painted("skin.png", Some(png())).load() {
        assert_eq!(model_data(&model).appearance.images, [png()]);
        assert_eq!(
            model_data(&model).surface.paints[0].uv,
            Vec2::new(0.5, 0.75)
        );
    }
    let folder = tempfile::tempdir().unwrap();
    for image in [
        "maps/a%20b.png",
        "beside.png",
        "hero.fbm/unpacked.png",
        "maps/absolute.png",
    ] {
        fs::create_dir_all(folder.path().join(image).parent().unwrap()).unwrap();
        fs::write(folder.path().join(image), png()).unwrap();
    }
    let load = |path: &str| {
        fs::write(folder.path().join("hero.fbx"), painted(path, None).binary()).unwrap();
        Model::load(folder.path().join("hero.fbx")).unwrap()
    };
    for path in [
        r"maps\a%20b.png",
        r"C:\art\beside.png",
        "../../elsewhere/unpacked.png",
    ] {
        let model = load(path);
        assert_eq!(
            (
                model_data(&model).appearance.images.len(),
                model_data(&model).files.len()
            ),
            (1, 1),
            "{path}"
        );
    }
    let model = load(folder.path().join("maps/absolute.png").to_str().unwrap());
    assert_eq!(
        model_data(&model).appearance.materials[0].base_colour,
        [1.0, 0.0, 0.0, 1.0]
    );
    assert!(model.warnings()[0].starts_with("left out a texture"));
}

#[test]
fn what_is_not_applied_gets_one_warning_of_each_kind() {
    let mut file = Fbx::in_metres();
    for _ in 0..3 {
        let (node, mesh) = file.triangle(0, []);
        let skin = file.skin(mesh);
        file.object(skin)
            .children
            .push(record("SkinningType", "DualQuaternion"));
        file.cluster(skin, node, DMat4::IDENTITY, &[(0, 1.0)]);
    }
    let (_, mesh) = file.triangle(0, []);
    file.add_to(
        mesh,
        "Deformer",
        "Cloth",
        "VertexCacheDeformer",
        vec![properties([])],
    );
    file.add(
        "Constraint",
        "Grip",
        "Parent-Child",
        vec![properties([property("Active", [1])])],
    );
    for model in file.load() {
        let [constraint, dual, cache] = model.warnings() else {
            panic!("{:?}", model.warnings())
        };
        assert!(
            constraint.contains("Grip")
                && dual.contains("dual-quaternion")
                && cache.contains("geometry cache")
        );
    }
}

#[test]
fn hidden_meshes_and_lesser_levels_of_detail_are_not_there() {
    let mut file = Fbx::in_metres();
    let group = file.node("Hidden group", 0, [property("Visibility", [0.0])]);
    file.add_to(group, "NodeAttribute", "", "LodGroup", vec![properties([])]);
    file.triangle(group, []);
    file.triangle(group, []);
    file.triangle(0, [property("Visibility", [0.0])]);
    for model in file.load() {
        let (data, mut pose) = (model_data(&model), Default::default());
        data.sample(None, &mut pose);
        let shown = data
            .surface
            .meshes
            .iter()
            .filter(|mesh| pose.visible[mesh.node]);
        let parents = shown.map(|mesh| data.skeleton.parents[mesh.node]);
        assert_eq!(Vec::from_iter(parents), [model.find_node("Hidden group")]);
    }
}

#[test]
fn the_content_decides_the_format_however_an_editor_saved_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}{}", skinned().ascii().replace('\n', "\r\n"));
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("a.glb", skinned().binary()),
        ("B.FBX", text.into_bytes()),
        ("c.fbx", utf16),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        let model = Model::load(folder.path().join(name)).unwrap();
        assert_near(
            &corners(&model, Some(1.0)),
            &corners(&skinned().load()[0], Some(1.0)),
        );
    }
}

#[test]
fn faults_of_the_surface_are_refused_with_their_cause() {
    let with_mesh = |positions: &[[f64; 3]], polygon: &[i32], copies| {
        let mut file = Fbx::in_metres();
        let node = file.node("Body", 0, []);
        let mesh = file.mesh(node, positions, &[polygon]);
        for _ in 1..copies {
            let node = file.node("Copy", 0, []);
            file.connect(mesh, node);
        }
        file
    };
    let mut only_clips = Fbx::in_metres();
    let (bone, layer) = (
        only_clips.node("Hips", 0, []),
        only_clips.take("Walk", [0.0, 1.0]),
    );
    only_clips.keys(layer, bone, "Lcl Scaling", &[(0.0, [1.0; 3])]);
    let mut deep = Fbx::in_metres();
    (0..2_000).fold(0, |parent, _| deep.node("Link", parent, []));
    for (file, cause) in [
        (
            with_mesh(&CORNERS, &[0, 1, 3], 1),
            "an index or a count does not fit",
        ),
        (
            with_mesh(&[[f64::NAN; 3]; 3], &[0, 1, 2], 1),
            "is not finite",
        ),
        (with_mesh(&CORNERS, &[0, 1], 1), "no triangles"),
        (
            with_mesh(&CORNERS, &[0, 1, 2].repeat(3_000), 1_000),
            "too many triangles",
        ),
        (
            with_mesh(&CORNERS, &[0, 1, 2].repeat(6_000), 1),
            "too many corners of a polygon",
        ),
        (only_clips, "play it on a model with --animation"),
        (deep, "more than 1024 deep"),
    ] {
        assert_refused(Model::from_fbx(NAME, &file.binary()), NAME, cause);
    }
}

#[test]
fn a_take_from_another_file_plays_in_the_models_units_and_finds_blend_shapes_by_name() {
    let rig = |centimetres: f64, up, namespace: &str, shapes: [(&str, f64); 2]| {
        let mut file = Fbx::new(centimetres, up);
        let bone = file.node(&format!("{namespace}Arm"), 0, []);
        let (_, mesh) = file.triangle(bone, []);
        let channels = shapes.map(|(name, depth)| {
            file.blend_channel(mesh, name, 0.0, &[(100.0, [0.0, 0.0, depth])])
        });
        (file, bone, channels)
    };
    let (mut take, bone, [frown, _]) = rig(1.0, 1, "hero:", [("Frown", 9.0), ("Smile", 9.0)]);
    let layer = take.take("mixamo.com", [0.0, 1.0]);
    take.take("Take 001", [0.0, 1.0]);
    take.keys(
        layer,
        bone,
        "Lcl Translation",
        &[(0.0, [0.0; 3]), (1.0, [300.0, 0.0, 0.0])],
    );
    take.keys(layer, frown, "DeformPercent", &[(0.0, [100.0])]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("wave.fbx"), take.binary()).unwrap();

    let [model, _] = rig(100.0, 1, "", [("Smile", 1.0), ("Frown", 2.0)]).0.load();
    let clips = ClipFile::load(folder.path().join("wave.fbx")).unwrap();
    let model = model.with_clips(&clips, &BoneMap::default()).unwrap();
    assert_eq!(model.clips()[0].name(), "wave");
    assert_near(
        &corners(&model, Some(1.0)),
        &[[3.0, 0.0, 2.0], [4.0, 0.0, 0.0], [3.0, 1.0, 0.0]],
    );
}
