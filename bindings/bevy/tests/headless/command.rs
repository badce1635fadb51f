//! Bevy loads and animates a scene, and the plugin answers as the `occlide` command does on the same files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use bevy::prelude::*;
use bevy_occlide::{Cast, Collider, Collision};
use serde_json::{Value, json};

use crate::game::{Game, assert_near, asset, checkout, hit_of, scatter};

/// Runs the binary that `OCCLIDE` names, or the checkout's release build, and gives a result for each scene.
fn run(command: &str, file: &Path, flags: &[&str]) -> Vec<Value> {
    let built = || checkout().join("target/release/occlide");
    let binary = std::env::var_os("OCCLIDE").map_or_else(built, PathBuf::from);
    let mut process = Command::new(&binary);
    process.arg(command).arg(file).arg("--json").args(flags);
    let output = (process.output()).unwrap_or_else(|error| panic!("{binary:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{errors}");
    let results = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    results.map(Result::unwrap).collect()
}

pub fn check(name: &str, scenes: &[Value], flags: &[&str]) -> Vec<Value> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(
        &file,
        String::from_iter(scenes.iter().map(|scene| format!("{scene}\n"))),
    )
    .unwrap();
    run("check", &file, flags)
}

pub fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn numbers<const N: usize>(value: &Value) -> [f32; N] {
    std::array::from_fn(|index| number(&value[index]))
}

type Bones = BTreeSet<[String; 2]>;

fn names(pair: [&Value; 2]) -> [String; 2] {
    pair.map(|name| name.as_str().unwrap().into())
}

/// With the bone of `first` first.
fn bones(game: &Game, collision: &Collision, first: Entity) -> Bones {
    let side = collision.side_of(first).unwrap();
    let contacts = collision.contacts.iter();
    Bones::from_iter(contacts.map(|one| [side, 1 - side].map(|side| game.name(one.bones[side]))))
}

fn knight_and_dragon(game: &mut Game, collider: Collider) -> [Entity; 2] {
    ["knight.glb", "dragon.glb"].map(|file| game.character(&asset(file), 4, collider))
}

#[test]
fn the_duel_has_the_clashes_that_scan_finds() {
    let file = asset("duel.json");
    let scan = run("scan", &file, &[]).remove(0);
    let scene: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut game = Game::new();
    let actors = knight_and_dragon(&mut game, Collider::default());
    for (&root, actor) in actors.iter().zip(items(&scene["actors"])) {
        let turn = Quat::from_array(numbers(&actor["rotation"])).normalize();
        let place = Transform::from_translation(numbers(&actor["position"]).into());
        game.insert(root, place.with_rotation(turn));
    }
    game.settle();

    // The runs of frames come from the messages, and their bones from the resource.
    let mut clashes: Vec<(u64, u64, Bones)> = Vec::new();
    for frame in 0..scan["frames"].as_u64().unwrap() {
        game.began.clear();
        game.ended.clear();
        for root in actors {
            game.pose(root, &[(0, frame as f32 / 30.0, 1.0)]);
        }
        game.settle();
        clashes.extend(game.began.iter().map(|_| (frame, u64::MAX, Bones::new())));
        if let Some((_, last, all)) = clashes.last_mut() {
            if !game.ended.is_empty() {
                *last = frame - 1;
            }
            let touching = game.collisions().iter();
            all.extend(touching.flat_map(|collision| bones(&game, collision, actors[0])));
        }
    }
    let expected = Vec::from_iter(items(&scan["clashes"]).iter().map(|clash| {
        let [first, last] = ["first_frame", "last_frame"].map(|key| clash[key].as_u64().unwrap());
        let pairs = items(&clash["bones"]).iter();
        (
            first,
            last,
            pairs.map(|pair| names([&pair[0], &pair[1]])).collect(),
        )
    }));
    assert_eq!(expected.len(), 2);
    assert_eq!(clashes, expected);
}

/// Two actors, some of them stretched or mirrored, and rays and spheres through their middle.
fn random_scene(random: &mut fastrand::Rng) -> Value {
    let actors = [("knight.glb", 0.0), ("dragon.glb", 1.2)].map(|(file, spread)| {
        let mirror = if random.u8(..3) == 0 { -1.0 } else { 1.0 };
        let scale = (1.0 + 0.2 * scatter(random)) * Vec3::new(1.0, 1.0, mirror);
        json!({
            "model": asset(file),
            "clip": random.u32(..4),
            "time": random.f32(),
            "position": (scatter(random) * Vec3::new(spread, 0.1, spread)).to_array(),
            "rotation": Quat::from_rotation_y(7.0 * random.f32()).to_array(),
            "scale": scale.to_array(),
        })
    });
    let probes = [0.0, 0.0, 0.0, 0.05].map(|radius| {
        let (middle, way) = (Vec3::Y + 0.4 * scatter(random), 4.0 * scatter(random).normalize());
        json!({"from": (middle - way).to_array(), "to": (middle + way).to_array(), "radius": radius})
    });
    json!({"actors": actors, "probes": probes})
}

#[test]
fn random_scenes_have_the_contacts_hits_distances_and_depths_that_check_finds() {
    let mut random = fastrand::Rng::with_seed(17);
    let scenes = Vec::from_iter((0..12).map(|_| random_scene(&mut random)));
    let results = check("random.json", &scenes, &["--within", "0.5", "--depth"]);
    let mut game = Game::new();
    let actors = knight_and_dragon(&mut game, Collider::default());
    let [mut collisions, mut nears, mut hits] = [0; 3];
    for (scene, result) in scenes.iter().zip(&results) {
        for (&root, actor) in actors.iter().zip(items(&scene["actors"])) {
            let transform = Transform {
                translation: numbers(&actor["position"]).into(),
                rotation: Quat::from_array(numbers(&actor["rotation"])),
                scale: numbers(&actor["scale"]).into(),
            };
            game.insert(
                root,
                (transform, Collider::default().with_depth().with_margin(0.5)),
            );
            game.pose(
                root,
                &[(number(&actor["clip"]) as u32, number(&actor["time"]), 1.0)],
            );
        }
        let casts = Vec::from_iter(items(&scene["probes"]).iter().map(|probe| {
            let [from, to] = ["from", "to"].map(|end| numbers(&probe[end]).into());
            Cast::sphere(from, to, number(&probe["radius"]))
        }));
        let answers = game.cast_all(&casts);
        game.settle();

        let (found, expected) = (game.collisions(), items(&result["collisions"]));
        assert_eq!(found.iter().count(), expected.len(), "{scene}");
        for (found, expected) in found.iter().zip(expected) {
            let contacts = items(&expected["contacts"]).iter();
            let pairs = contacts.map(|one| names([&one["bone_a"], &one["bone_b"]]));
            assert_eq!(bones(&game, found, actors[0]), pairs.collect(), "{scene}");
            // Each is right to 1 mm or 5%.
            let (penetration, depth) = (found.penetration.unwrap(), number(&expected["depth"]));
            assert_near(penetration.depth, depth, 0.002 + 0.1 * depth);
            let towards_dragon = if found.colliders[1] == actors[1] {
                1.0
            } else {
                -1.0
            };
            let agreement = penetration.push.dot(numbers(&expected["push"]).into());
            assert_near(agreement, towards_dragon, 0.05);
            collisions += 1;
        }
        assert_eq!(found.near().len(), items(&result["near"]).len(), "{scene}");
        for (found, expected) in found.near().iter().zip(items(&result["near"])) {
            assert_near(found.distance, number(&expected["distance"]), 2e-4);
            nears += 1;
        }
        for (found, expected) in answers.iter().map(hit_of).zip(items(&result["hits"])) {
            assert_eq!(found.is_none(), expected.is_null(), "{scene}");
            let Some(found) = found else { continue };
            assert_eq!(
                found.collider,
                actors[usize::from(expected["actor"] == "dragon")]
            );
            assert_eq!(game.name(found.bone), expected["bone"], "{scene}");
            assert_near(found.distance, number(&expected["distance"]), 2e-4);
            assert_near(
                found.normal.dot(numbers(&expected["normal"]).into()),
                1.0,
                1e-2,
            );
            hits += 1;
        }
    }
    assert!(
        collisions > 2 && nears > 2 && hits > 20,
        "{collisions}, {nears}, {hits}"
    );
}

#[test]
fn a_charge_through_the_dragon_has_the_impact_that_check_finds() {
    let [from, to] = [[-4.0, 0.0, 0.1], [4.0, 0.0, 0.1]];
    let scene = json!({"actors": [
        {"model": asset("knight.glb"), "position": from, "until": {"position": to}},
        {"model": asset("dragon.glb")},
    ]});
    let expected = &check("charge.json", &[scene], &[])[0]["collisions"][0]["impact"];
    let mut game = Game::new();
    let [knight, dragon] = knight_and_dragon(&mut game, Collider::default());
    game.place(knight, from.into());
    assert!(!game.touches(knight, dragon));
    game.began.clear();
    game.insert(knight, Collider::default().swept());
    game.place(knight, to.into());
    game.settle();

    let (impact, side) = (
        game.began[0].impact.unwrap(),
        game.began[0].side_of(knight).unwrap(),
    );
    assert_near(impact.fraction, number(&expected["fraction"]), 1e-3);
    assert_eq!(
        [side, 1 - side].map(|side| game.name(impact.bones[side])),
        names([&expected["bone_a"], &expected["bone_b"]])
    );
}
