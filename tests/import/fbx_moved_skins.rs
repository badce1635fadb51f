//! Skinned FBX meshes whose own node has moved since they were bound.

use std::fs;

use glam::DMat4;
use occlide::{BoneMap, ClipFile};

use crate::fbx::{moved, shift, stretch, turn};
use crate::fbx_writer::{Fbx, Record, property};
use crate::posing::{assert_near, corners, corners_in};

const RISEN: [f64; 3] = [0.0, 2.0, 0.0];

/// A triangle that was bound at the origin to a bone that rises, both in a group. It gives the group,
/// the mesh's node, the mesh and the take's layer.
fn bound(mut file: Fbx, program: &'static str, own: impl Into<Vec<Record>>) -> (Fbx, [i64; 4]) {
    file.program = program;
    let group = file.node("Group", 0, []);
    let (node, mesh) = file.triangle(group, own);
    let (skin, bone) = (file.skin(mesh), file.node("Bone", group, []));
    file.cluster(skin, bone, DMat4::IDENTITY, &[(0, 1.0), (1, 1.0), (2, 1.0)]);
    let layer = file.take("Rise", [0.0, 1.0]);
    file.keys(
        layer,
        bone,
        "Lcl Translation",
        &[(0.0, [0.0; 3]), (1.0, RISEN)],
    );
    (file, [group, node, mesh, layer])
}

#[test]
fn a_meshs_node_moves_its_skin_in_maya_alone() {
    for (program, is_carried, warnings) in
        [("Maya", true, 1), ("3ds Max", false, 0), ("", false, 1)]
    {
        let (mut file, [_, node, _, layer]) = bound(Fbx::new(1.0, 2), program, []);
        let keys = [(0.0, [0.0; 3]), (1.0, [90.0, 0.0, 0.0])];
        file.keys(layer, node, "Lcl Rotation", &keys);
        let upright = stretch([0.01; 3]) * turn([-90.0, 0.0, 0.0]);
        let carried = turn([if is_carried { 90.0 } else { 0.0 }, 0.0, 0.0]);
        file.assert_at(Some(1.0), &moved(upright * carried * shift(RISEN)));
        assert_eq!(file.load()[0].warnings().len(), warnings, "{program}");
    }
}

#[test]
fn each_instance_of_a_maya_skin_is_at_its_own_node_whichever_file_has_the_clip() {
    let (mut file, [_, _, mesh, _]) = bound(Fbx::in_metres(), "Maya", []);
    let own = [
        ("Lcl Translation", [5.0, 0.0, 0.0]),
        ("Lcl Scaling", [1.0, 0.5, 1.0]),
    ];
    let copy = file.node("Copy", 0, own.map(|(name, values)| property(name, values)));
    file.connect(mesh, copy);
    let second = shift([5.0, 0.0, 0.0]) * stretch([1.0, 0.5, 1.0]) * shift(RISEN);
    let expected = [moved(second), moved(shift(RISEN))].concat();
    file.assert_at(Some(1.0), &expected);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rise.fbx"), file.binary()).unwrap();
    let clips = ClipFile::load(folder.path().join("rise.fbx")).unwrap();
    let model = file.load()[0]
        .with_clips(&clips, &BoneMap::default())
        .unwrap();
    assert_near(&corners_in(&model, 1, 1.0), &expected);
}

#[test]
fn a_group_that_holds_a_skin_and_its_bones_moves_it_once() {
    let (still, [group, _, _, layer]) = bound(Fbx::in_metres(), "Maya", []);
    assert_eq!(still.load()[0].warnings(), [""; 0]);
    let (mut animated, mut displaced) = (still.clone(), still);
    animated.keys(layer, group, "Lcl Translation", &[(0.0, [3.0, 0.0, 0.0])]);
    (displaced.object(group).children[0].children)
        .push(property("Lcl Translation", [3.0, 0.0, 0.0]));
    let mut posed = displaced.clone();
    let bone = posed
        .objects
        .iter_mut()
        .rfind(|one| one.name == "Model")
        .unwrap();
    bone.children[0]
        .children
        .push(property("Lcl Translation", [0.0, 1.0, 0.0]));
    for file in [animated, displaced, posed] {
        let [model, _] = file.load();
        assert_near(&corners(&model, Some(1.0)), &moved(shift([3.0, 2.0, 0.0])));
        assert!(model.warnings()[0].contains("follows only the bones"));
    }
}
