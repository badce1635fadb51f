//! `occlide mask`: what goes, what stays, what is written, and what is refused.

use glam::Vec3;
use occlide::Model;
use serde_json::{Value, json};

use crate::models::dressed::{self, CUFF, GAP, HOLE, SHOULDERS, TUG, uv_of};
use crate::sandbox::{Sandbox, items};

const MASK: &str = "mask figure.gltf --clips Other --clips Tug --fps 10";

fn with_figure(figure: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("figure.gltf", figure.to_string());
    sandbox
}

fn triangles_of(model: &Model) -> Vec<[Vec3; 3]> {
    let corners =
        |triangle: &[u32; 3]| triangle.map(|one| model.bind_positions()[one as usize].into());
    model.triangles().iter().map(corners).collect()
}

fn masked_in(result: &Value) -> Vec<usize> {
    serde_json::from_value(result["triangles"].clone()).unwrap()
}

/// For each side, how near to the body and how far from it the masked skin reaches.
fn reach(all: &[[Vec3; 3]], masked: &[usize]) -> [[f32; 2]; 2] {
    [1.0, -1.0].map(|sign| {
        let places = masked
            .iter()
            .flat_map(|&one| all[one])
            .map(|at| sign * at.x);
        (places.filter(|&x| x > 0.0))
            .fold([f32::MAX, 0.0], |[near, far], x| [near.min(x), far.max(x)])
    })
}

#[test]
fn a_mask_ends_a_hole_and_keeps_the_skin_that_shows_at_a_cuff_in_any_frame() {
    let sandbox = with_figure(dressed::dressed_figure());
    let command = format!("{MASK} --body Skin --out masked.glb --texture mask.png --json");
    let result = sandbox.run(&command).exits(0).json();
    let (masked, check) = (masked_in(&result), &result["check"]);
    assert!(check["wrong_before"].as_u64() > Some(1_000), "{check}");
    assert_eq!([&check["wrong_after"], &check["new_holes"]], [0, 0]);

    // A line at 10° to the skin meets the sleeve after this far.
    let seen = GAP / 10.0_f32.to_radians().tan();
    let all = triangles_of(&Model::load(sandbox.path("figure.gltf")).unwrap());
    for ([near, far], cuff) in reach(&all, &masked).into_iter().zip([CUFF - TUG, CUFF]) {
        // The trunk stands before the other opening.
        assert!((0.21..0.31).contains(&near), "{near}");
        assert!((cuff - 0.11..cuff - seen).contains(&far), "{far}");
    }
    let is_deep = |corners: &[Vec3; 3]| corners.iter().all(|at| (0.31..0.61).contains(&at.x.abs()));
    let deep =
        (0..result["body_triangles"].as_u64().unwrap() as usize).filter(|&one| is_deep(&all[one]));
    assert!(deep.clone().count() > 2_000 && deep.clone().all(|one| masked.contains(&one)));

    let kept = (0..all.len())
        .filter(|one| !masked.contains(one))
        .map(|one| all[one]);
    assert_eq!(
        triangles_of(&Model::load(sandbox.path("masked.glb")).unwrap()),
        Vec::from_iter(kept)
    );
    sandbox
        .run("scan masked.glb --clips Other --fps 2")
        .exits(0);

    let image = image::open(sandbox.path("mask.png")).unwrap().into_luma8();
    let shade = |x: f32| {
        let [u, v] = (uv_of(Vec3::new(x, SHOULDERS, 0.0)) * image.width() as f32)
            .as_uvec2()
            .into();
        image.get_pixel(u, v)[0]
    };
    assert_eq!(
        [HOLE, -HOLE, -0.7, 0.7, -0.85].map(shade),
        [255, 255, 255, 0, 0]
    );
}

#[test]
fn materials_of_one_mesh_in_other_units_and_in_a_mirror_get_the_same_mask() {
    let sandbox = with_figure(dressed::figure_of_one_mesh());
    sandbox.write_scenes(&[json!(1), json!([-100, 100, 100])].map(|scale| {
        json!({"actors": [{"model": "figure.gltf", "clip": "Other", "scale": scale, "position": [1e6, 0, 0]}]})
    }));
    let results = sandbox
        .run("mask scene.json --body material:sk* --fps 1 --json")
        .exits(0)
        .lines();
    let all = triangles_of(&Model::load(sandbox.path("figure.gltf")).unwrap());
    let [plain, scaled] = [0, 1].map(|scene| reach(&all, &masked_in(&results[scene])));
    for (one, other) in plain.as_flattened().iter().zip(scaled.as_flattened()) {
        assert!((one - other).abs() < 0.015, "{plain:?} {scaled:?}");
    }
    assert!(
        results
            .iter()
            .all(|result| result["check"]["wrong_after"] == 0)
    );
}

#[test]
fn skin_stays_under_cloth_that_is_cut_away() {
    let sandbox = with_figure(dressed::figure_with_cut_out_sleeves());
    let result = sandbox
        .run("mask figure.gltf --clips Sink --fps 1 --body Skin --json")
        .exits(0)
        .json();
    let all = triangles_of(&Model::load(sandbox.path("figure.gltf")).unwrap());
    let masked = masked_in(&result);
    let is_near_cut = |&one: &usize| all[one].iter().any(|at| (0.27..0.45).contains(&at.x.abs()));
    assert!(masked.len() > 1_000 && !masked.iter().any(is_near_cut));
}

#[test]
fn bare_skin_stays_where_cloth_has_sunk_into_the_far_side_of_its_limb() {
    let sandbox = with_figure(dressed::figure_with_a_splint());
    let result = sandbox
        .run("mask figure.gltf --clips Sink --fps 1 --body Skin --json")
        .exits(0)
        .json();
    let all = triangles_of(&Model::load(sandbox.path("figure.gltf")).unwrap());
    let is_on_top = |&one: &usize| all[one].iter().any(|at| at.x > CUFF && at.y > SHOULDERS);
    assert!(!masked_in(&result).iter().any(is_on_top));
}

#[test]
fn a_veil_and_an_outline_cover_nothing() {
    let mut veiled = dressed::dressed_figure();
    veiled["materials"][1] =
        json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.6]}});
    for figure in [veiled, dressed::figure_with_an_outline()] {
        let ran = with_figure(figure).run("mask figure.gltf --clips Sink --fps 1 --body Skin");
        ran.exits(2).says(&["nothing covers"]);
    }
}

#[test]
fn bad_input_gets_a_clear_error_and_writes_nothing() {
    let sandbox = with_figure(dressed::dressed_figure());
    let mut bare = dressed::dressed_figure();
    (bare["meshes"][0]["primitives"][0]["attributes"]
        .as_object_mut()
        .unwrap())
    .remove("TEXCOORD_0");
    sandbox.write("no-uvs.gltf", bare.to_string());
    let before = sandbox.read("figure.gltf");
    let outputs = "--out masked.glb --texture mask.png";
    for (words, cause) in [
        (
            format!("figure.gltf --body Flesh {outputs}"),
            "matches no mesh or material; there are: Skin, Coat",
        ),
        (
            format!("figure.gltf --body Skin --hide Coat --hide Sword {outputs}"),
            "nothing covers it",
        ),
        (
            format!("figure.gltf --body Skin --hide Skin {outputs}"),
            "hidden",
        ),
        (
            format!("figure.gltf --body '*' {outputs}"),
            "nothing covers it",
        ),
        (
            format!("figure.gltf figure.gltf --body Skin {outputs}"),
            "a mask is of one actor",
        ),
        (
            format!("no-uvs.gltf --body Skin --clips Sink --fps 1 {outputs}"),
            r#""Skin" has no UVs"#,
        ),
        (
            "figure.gltf --body Skin --out ./figure.gltf".into(),
            "which this run reads",
        ),
        (
            "figure.gltf --body Skin --texture figure.gltf".into(),
            "which this run reads",
        ),
        (
            "figure.gltf --body Skin --out masked.fbx".into(),
            "must end in .glb",
        ),
    ] {
        sandbox
            .run(&format!("mask {words}"))
            .exits(2)
            .says(&[cause]);
    }
    assert!(
        ["masked.glb", "mask.png", "masked.fbx"]
            .iter()
            .all(|name| !sandbox.path(name).exists())
    );
    assert_eq!(sandbox.read("figure.gltf"), before);
}

#[test]
fn the_villager_is_masked_in_his_clips_and_the_range_of_motion() {
    let sandbox = Sandbox::new();
    let result = sandbox
        .run("mask builtin:villager --body Body --fps 2 --out masked.gltf --json")
        .exits(0)
        .json();
    // The rest pose, 16 s of the range, and three clips.
    assert_eq!(result["frames"], 1 + 33 + 15);
    let [before, after] =
        ["wrong_before", "wrong_after"].map(|key| result["check"][key].as_f64().unwrap());
    assert!(
        after < 0.05 * before && result["check"]["new_holes"] == 0,
        "{}",
        result["check"]
    );
    assert_eq!(items(&result["written"]).len(), 1);
    let scan = |model| sandbox.run(&format!("scan {model} --fps 5 --min-severity 5"));
    scan("builtin:villager").exits(1);
    scan("masked.gltf").exits(0);
    // Behind what is left of his skin lies the far side of a sleeve, which it has not come through.
    let left = sandbox.run("scan masked.gltf --fps 5 --json").json();
    assert!(
        items(&left["clashes"])
            .iter()
            .all(|clash| clash["depth"].as_f64() < Some(0.02)),
        "{left}"
    );
}
