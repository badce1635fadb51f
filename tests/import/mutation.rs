//! Seeded damage to sound files. A mutant may load or be refused, but never panic or take much memory.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use occlide::{Actors, Error, Model, Result};
use serde_json::{Value, json};

use crate::allocator::with_peak;
use crate::animation::{morphing, sliding};
use crate::avatars::constrained;
use crate::compression::{draco_grid, meshopt_grid};
use crate::materials::painted;
use crate::posing::NAME;
use crate::scenes::instanced;
use crate::skins::skinned;
use crate::writer::{Gltf, TRIANGLE};

const MUTANTS_OF_EACH: u64 = 1_500;
/// The sound files are a few kilobytes.
const MOST_BYTES: usize = 32 << 20;

fn sound_files() -> Vec<Gltf> {
    let mut skinned = skinned();
    skinned.indices(&[0_u16, 1, 2]);
    let identity = glam::Mat4::IDENTITY.to_cols_array();
    skinned.json["skins"][0]["inverseBindMatrices"] = skinned.accessor(&[identity; 2]).into();
    skinned.json["nodes"][1] = json!({"children": [2], "matrix": identity});
    let keys = skinned.accessor(&[[0.0_f32, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    skinned.animate(1, "rotation", "LINEAR", &[0.0, 1.0], keys);

    let mut morphing = morphing();
    morphing.make_sparse(1, &[0, 2], &TRIANGLE[1..]);
    morphing.primitive()["mode"] = json!(5);
    morphing.json["meshes"][0]["weights"] = json!([0.5, 1]);
    let keys = morphing.scalars(&[0.0_f32, 1.0, 1.0, 0.0]);
    morphing.animate(0, "weights", "LINEAR", &[0.0, 1.0], keys);

    vec![
        skinned,
        morphing,
        sliding("CUBICSPLINE", &[0.0, 1.0], &[1.0; 6]),
        constrained(
            json!({"aim": {"source": 2, "aimAxis": "PositiveY", "weight": 1}}),
            [glam::DQuat::IDENTITY; 3],
        ),
        instanced(),
        painted(),
        meshopt_grid("TRIANGLES"),
        meshopt_grid("INDICES"),
        draco_grid(false),
        draco_grid(true),
    ]
}

fn collect_pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        collect_pointers(member, format!("{pointer}/{key}"), all);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(item, format!("{pointer}/{index}"), all);
    }
    all.push(pointer);
}

/// Changes one count, index or other value, or its nesting.
fn mutate_json(json: &mut Value, random: &mut Rng) {
    let mut pointers = Vec::new();
    collect_pointers(json, String::new(), &mut pointers);
    let mut pick = || &pointers[random.usize(..pointers.len())];
    let other = json.pointer(pick()).unwrap().clone();
    let value = json.pointer_mut(pick()).unwrap();
    let number = value.as_i64().unwrap_or(0);
    let extremes = json!([
        -1,
        0.5,
        255,
        65_535,
        i32::MAX,
        u32::MAX,
        1_u64 << 32,
        u64::MAX,
        3e38,
        1e300
    ]);
    *value = match random.u8(..10) {
        0..3 => json!(random.u8(..6)),
        3 => json!(number.saturating_add(random.i64(-4..=4))),
        4 | 5 => extremes[random.usize(..10)].clone(),
        6 => json!([null, "", {}, [], true])[random.usize(..5)].clone(),
        7 => (0..random.usize(1..200)).fold(value.take(), |inner, _| Value::Array(vec![inner])),
        8 => json!([value.clone(), value.clone()]),
        _ => other,
    };
}

pub fn mutate_bytes(bytes: &mut [u8], random: &mut Rng) {
    let at = random.usize(..bytes.len() - 3);
    let words = [u32::MAX, f32::MAX.to_bits(), f32::INFINITY.to_bits(), 0];
    match random.u8(..3) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[at] = random.u8(..),
        _ => bytes[at & !3..][..4].copy_from_slice(&words[random.usize(..4)].to_le_bytes()),
    }
}

pub fn mutant(sound: &Gltf, random: &mut Rng) -> Vec<u8> {
    let mut file = sound.clone();
    let kind = random.u8(..10);
    for _ in 0..random.u8(1..=3) {
        match kind {
            0..5 => mutate_json(&mut file.json, random),
            5..8 => mutate_bytes(&mut file.binary, random),
            _ => {}
        }
    }
    let mut bytes = file.glb();
    match kind {
        8 => mutate_bytes(&mut bytes, random),
        9 => {
            // Cut short, with a header that agrees.
            let length = random.u32(12..bytes.len() as u32);
            bytes.truncate(length as usize);
            bytes[8..12].copy_from_slice(&length.to_le_bytes());
        }
        _ => {}
    }
    bytes
}

/// A pose may be refused for being out of range. One that is not has a finite box.
fn check_poses(model: &Model) {
    let vertices = model.vertex_count() as u32;
    assert!(
        model
            .triangles()
            .as_flattened()
            .iter()
            .all(|&index| index < vertices)
    );
    let mut actors = Actors::new();
    let id = actors.add_model(model);
    let actor = actors.spawn(id).unwrap();
    for time in [None, Some(0.0), Some(0.4), Some(9.0)] {
        if let Some(time) = time.filter(|_| !model.clips().is_empty()) {
            actors.play(actor, 0, time).unwrap();
        }
        if let Ok(Some(bounds)) = actors.bounds(actor) {
            assert!(
                bounds
                    .as_flattened()
                    .iter()
                    .all(|number| number.is_finite())
            );
        }
    }
}

/// Whether the mutant loads.
fn try_mutant(load: impl FnOnce() -> Result<Model>) -> bool {
    let (result, peak) = with_peak(load);
    assert!(peak <= MOST_BYTES, "{peak} bytes at the peak");
    match &result {
        Ok(model) => check_poses(model),
        Err(error) => {
            assert!(matches!(error, Error::File { .. }));
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
        }
    }
    result.is_ok()
}

#[track_caller]
pub fn assert_mutants_are_handled(
    sound: &[u8],
    load: impl Fn(&[u8]) -> Result<Model>,
    mutant: impl Fn(&mut Rng) -> Vec<u8>,
) {
    assert!(try_mutant(|| load(sound)));
    let mut loaded = 0;
    for seed in 0..MUTANTS_OF_EACH {
        let bytes = mutant(&mut Rng::with_seed(seed));
        let outcome = catch_unwind(AssertUnwindSafe(|| try_mutant(|| load(&bytes))));
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    // Otherwise the mutations would be too gentle or too rough to reach much.
    let plausible = MUTANTS_OF_EACH / 50..MUTANTS_OF_EACH * 3 / 4;
    assert!(plausible.contains(&loaded), "{loaded} mutants load");
}

#[test]
fn mutants_load_or_are_refused_cleanly() {
    for sound in sound_files() {
        let load = |bytes: &[u8]| Model::from_gltf(NAME, bytes);
        assert_mutants_are_handled(&sound.glb(), load, |random| mutant(&sound, random));
    }
}
