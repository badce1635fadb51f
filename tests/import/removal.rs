//! `GltfFile::remove_triangles`: the output loads as the model without them.

use fastrand::Rng;
use occlide::Model;
use occlide::export::GltfFile;
use serde_json::{Value, json};

use crate::compression::{DRACO, MESHOPT, draco_grid, meshopt_grid};
use crate::editing::json_of;
use crate::mutation::mutant;
use crate::posing::{NAME, assert_near, corners};
use crate::writer::{Gltf, append, grid};

/// Asks for `asked` to be removed, and checks that just `gone` are, in both containers.
#[track_caller]
fn assert_loses(source: &Gltf, asked: &[u32], gone: &[u32]) -> Value {
    let (model, mut file) = (source.load(), source.open());
    file.remove_triangles(&model, asked).unwrap();
    let time = (!model.clips().is_empty()).then_some(0.5);
    let before = corners(&model, time);
    let kept = (0..).zip(before.chunks(3));
    let kept = kept.filter(|(triangle, _)| !gone.contains(triangle));
    let kept = Vec::from_iter(kept.flat_map(|(_, corners)| corners).copied());
    for bytes in [file.to_glb(), file.to_gltf()] {
        let edited = Model::from_gltf(NAME, &bytes.unwrap()).unwrap();
        assert_near(&corners(&edited, time), &kept);
    }
    json_of(&file)
}

/// Meshes of every kind of primitive, which share vertices and indices, on nodes that share meshes.
fn tangle(random: &mut Rng) -> Gltf {
    const VERTICES: u8 = 9;
    let mut file = Gltf::bare();
    let positions = [(); 2].map(|()| {
        let points = [(); VERTICES as usize].map(|()| [(); 3].map(|()| random.f32()));
        file.accessor(&points)
    });
    // They repeat indices, so strips have slivers that the importer drops.
    let lists = [(); 2].map(|()| {
        let rest = [(); 9].map(|()| random.u8(..VERTICES));
        file.scalars(&[&[0, 1, 2][..], &rest].concat())
    });
    let mut primitive = || {
        let indices = random.choice([None, Some(lists[0]), Some(lists[1])]);
        let attributes = json!({"POSITION": random.choice(positions)});
        json!({"attributes": attributes, "indices": indices, "mode": random.u8(4..=6)})
    };
    let points = json!({"attributes": {"POSITION": positions[0]}, "mode": 0});
    let mesh = |_| json!({"primitives": [primitive(), points, primitive()]});
    file.json["meshes"] = (0..3).map(mesh).collect();
    let node = |n| {
        let scale = [random.choice([-1, 1]).unwrap(), 1, 1];
        json!({"mesh": random.u8(..3), "translation": [n, 0, 0], "scale": scale})
    };
    file.json["nodes"] = (0..5).map(node).collect();
    file.json["scenes"][0]["nodes"] = json!([4, 0, 2, 1]);
    file
}

#[test]
fn just_the_chosen_triangles_go_however_the_file_shares_its_data() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let source = tangle(&mut random);
        let count = source.load().triangle_count() as u32;
        let share = random.f32().sqrt();
        let mut chosen = Vec::from_iter((1..count).filter(|_| random.f32() < share));
        random.shuffle(&mut chosen);
        let json = assert_loses(&source, &chosen, &chosen);
        // No scene shows node 3, so its mesh must stay whole.
        let mesh = json["nodes"][3]["mesh"].as_u64().unwrap() as usize;
        assert_eq!(json["meshes"][mesh], source.json["meshes"][mesh], "{seed}");
    }
}

#[test]
fn a_primitive_that_loses_all_keeps_its_place() {
    let mut source = Gltf::grid(1);
    source.skin([json!({"translation": [0, 0, 2]})]);
    source.attribute("JOINTS_0", &[[0_u8; 4]; 4]);
    source.attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 4]);
    source.morph_target(&[[0.0, 0.0, 1.0]; 4]);
    let twin = source.primitive().clone();
    append(&mut source.json["meshes"][0]["primitives"], twin.clone());
    source.primitive()["material"] = source.push("materials", json!({})).into();
    let json = assert_loses(&source, &[0, 1], &[0, 1]);
    let primitives = &json["meshes"][0]["primitives"];
    assert_eq!(
        (&primitives[0]["material"], &primitives[1]),
        (&json!(0), &twin)
    );
    let indices = primitives[0]["indices"].as_u64().unwrap() as usize;
    assert_eq!(json["accessors"][indices]["count"], 3);
}

#[test]
fn where_a_mesh_cannot_be_copied_a_triangle_goes_only_if_every_use_loses_it() {
    let mut instanced = Gltf::grid(1);
    let places = instanced.accessor(&[[0.0_f32; 3], [0.0, 0.0, 1.0]]);
    instanced.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});

    let mut shared = Gltf::grid(1);
    shared.morph_target(&[[0.0, 0.0, 1.0]; 4]);
    shared.push("nodes", json!({"mesh": 0, "translation": [0, 0, 1]}));
    shared.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_loses(&shared, &[0, 2, 3], &[0, 2, 3]);
    let mut avatar = shared.clone();
    avatar.json["extensions"] = json!({"VRM": {}});
    let mut pointed = shared;
    let weights = pointed.scalars(&[0.0_f32, 1.0]);
    pointed.animate(0, "weights", "LINEAR", &[0.0, 1.0], weights);
    pointed.json["animations"][0]["channels"][0]["target"] = json!({
        "path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/meshes/0/weights"}},
    });
    for source in [instanced, avatar, pointed] {
        assert_loses(&source, &[0, 2, 3], &[0, 2]);
    }
}

#[test]
fn no_index_is_its_types_restart_value() {
    let (positions, _) = grid(255);
    let mut source = Gltf::with_positions(&positions);
    source.indices::<u32>(&[0, 1, 65_534, 0, 1, 65_535]);
    for (removed, component) in [(1, 5123), (0, 5125)] {
        let json = assert_loses(&source, &[removed], &[removed]);
        assert_eq!(json["accessors"][2]["componentType"], component);
    }
}

#[test]
fn meshopt_vertices_stay_compressed() {
    for index_mode in ["TRIANGLES", "INDICES"] {
        let source = meshopt_grid(index_mode);
        let json = assert_loses(&source, &[0, 7, 31], &[0, 7, 31]);
        assert!(json["bufferViews"][0]["extensions"][MESHOPT].is_object());
        assert_eq!(json["buffers"][1], source.json["buffers"][1]);
    }
}

#[test]
fn a_draco_primitive_is_stored_plainly_once_it_changes() {
    for uses_edgebreaker in [false, true] {
        let mut source = draco_grid(uses_edgebreaker);
        source.json["accessors"][1]["max"] = json!([9, 9, 9]);
        // The importer reads neither of these.
        for name in ["TANGENT", "_OWN"] {
            source.primitive()["attributes"][name] = json!(2);
            source.primitive()["extensions"][DRACO]["attributes"][name] = json!(1);
        }
        let json = assert_loses(&source, &[0, 7, 31], &[0, 7, 31]);
        assert!(!json.to_string().contains(DRACO));
        let accessor = |name| {
            let index = json["meshes"][0]["primitives"][0]["attributes"][name].as_u64();
            &json["accessors"][index.unwrap() as usize]
        };
        assert_eq!(accessor("POSITION")["max"], json!([4.0, 4.0, 0.0]));
        assert!(
            accessor("TANGENT")["bufferView"].is_u64() && accessor("_OWN")["bufferView"].is_u64()
        );

        let twin = source.primitive().clone();
        append(&mut source.json["meshes"][0]["primitives"], twin.clone());
        let json = assert_loses(&source, &[5], &[5]);
        assert_eq!(json["meshes"][0]["primitives"][1], twin);
        assert_eq!(json["extensionsRequired"], json!([DRACO]));
    }
}

#[test]
fn a_damaged_file_is_edited_or_refused_but_never_spoilt() {
    let mut random = Rng::with_seed(1);
    let mut edited = 0;
    for source in [
        tangle(&mut random),
        draco_grid(true),
        meshopt_grid("INDICES"),
    ] {
        for _ in 0..500 {
            let bytes = mutant(&source, &mut random);
            let (file, model) = (
                GltfFile::from_bytes(NAME, &bytes),
                Model::from_gltf(NAME, &bytes),
            );
            if let (Ok(mut file), Ok(model)) = (file, model)
                && file.remove_triangles(&model, &[0]).is_ok()
            {
                let after = Model::from_gltf(NAME, &file.to_glb().unwrap()).unwrap();
                assert_eq!(after.triangle_count(), model.triangle_count() - 1);
                edited += 1;
            }
        }
    }
    assert!(edited > 100, "{edited}");
}
