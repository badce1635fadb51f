//! Seeded damage to sound FBX files.

use fastrand::Rng;
use occlide::Model;

use crate::fbx::{NAME, painted, skinned, with_in_between};
use crate::fbx_writer::{Fbx, Record, Value};
use crate::materials::png;
use crate::mutation::{assert_mutants_are_handled, mutate_bytes};
use crate::posing::assert_refused;

fn sound_files() -> [Fbx; 3] {
    [
        skinned(),
        with_in_between(),
        painted("skin.png", Some(png())),
    ]
}

/// Changes one number or id, or the length of one list.
fn mutate_record(records: &mut Vec<Record>, random: &mut Rng) {
    let Some(index) = random.choice(0..records.len()) else {
        return;
    };
    if random.u8(..10) == 0 {
        return drop(records.remove(index));
    }
    let Record {
        values, children, ..
    } = &mut records[index];
    if !children.is_empty() {
        return mutate_record(children, random);
    }
    let whole = random
        .choice([-1, 0, 3, 70_000, i32::MAX, i32::MIN])
        .unwrap();
    let real = random
        .choice([-1.0, 0.0, 1e-300, 3e38, 1e300, f64::INFINITY, f64::NAN])
        .unwrap();
    fn change<T>(items: &mut Vec<T>, to: T, random: &mut Rng) {
        match random.choice(0..items.len()) {
            Some(index) if random.bool() => items[index] = to,
            index => items.truncate(index.unwrap_or(0)),
        }
    }
    match random.choice(values.iter_mut()) {
        Some(Value::Integer(number)) if random.bool() => *number = random.i64(1_000..1_020),
        Some(Value::Integer(number)) => *number = i64::from(whole) << 32,
        Some(Value::Real(number)) => *number = real,
        Some(Value::Integers(items)) => change(items, whole, random),
        Some(Value::Ticks(items)) => change(items, i64::from(whole) << 32, random),
        Some(Value::Reals(items)) => change(items, real, random),
        Some(other) => *other = Value::Text(String::new()),
        None => {}
    }
}

fn mutant(sound: &Fbx, random: &mut Rng) -> Vec<u8> {
    let (mut file, kind) = (sound.clone(), random.u8(..10));
    for _ in 0..random.u8(1..=4) {
        match kind {
            0..4 => mutate_record(&mut file.objects, random),
            4 => mutate_record(&mut file.connections, random),
            5 => mutate_record(&mut file.settings, random),
            _ => {}
        }
    }
    let mut bytes = if random.bool() {
        file.binary()
    } else {
        file.ascii().into()
    };
    match kind {
        6 | 7 => (0..3).for_each(|_| mutate_bytes(&mut bytes, random)),
        8 | 9 => bytes.truncate(random.usize(..bytes.len())),
        _ => {}
    }
    bytes
}

#[test]
fn fbx_mutants_load_or_are_refused_cleanly() {
    for sound in sound_files() {
        let load = |bytes: &[u8]| Model::from_fbx(NAME, bytes);
        assert_mutants_are_handled(&sound.binary(), load, |random| mutant(&sound, random));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let file = with_in_between();
    // The last bytes hold no data: a line break, or the marks that end two lists.
    for (bytes, padding) in [(file.binary(), 26), (file.ascii().into(), 1)] {
        for length in 0..bytes.len() - padding {
            assert_refused(Model::from_fbx(NAME, &bytes[..length]), NAME, "");
        }
        assert_refused(
            Model::from_fbx(NAME, &bytes[..bytes.len() / 2]),
            NAME,
            "cut short",
        );
    }
}

#[test]
fn an_array_that_claims_gigabytes_is_refused_before_they_are_taken() {
    let mut bytes = skinned().binary();
    let count = bytes
        .windows(9)
        .position(|name| name == b"Verticesd")
        .unwrap()
        + 9;
    bytes[count..][..8].copy_from_slice([300_000_000, 1].map(u32::to_le_bytes).as_flattened());
    assert_refused(
        Model::from_fbx(NAME, &bytes),
        NAME,
        "unpacks to more than 384 MiB",
    );
}

/// Only before version 7 can a time be something other than a whole number.
#[test]
fn an_endless_key_time_is_refused() {
    let sound = r#"; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: { Model: "Model::Body", "Mesh" { Vertices: 0,0,0,1,0,0,0,1,0 PolygonVertexIndex: 0,1,-3 } }
Connections: { Connect: "OO", "Model::Body", "Model::Scene" }
Takes: { Take: "Slide" { LocalTime: 0,46186158000 Model: "Model::Body" { Channel: "Transform" {
    Channel: "T" { Channel: "X" { Default: 0 KeyVer: 4005 KeyCount: 2 Key: 0,0,L,46186158000,2,L } }
} } } }
"#;
    let model = Model::from_fbx(NAME, sound.as_bytes()).unwrap();
    assert_eq!(model.clips()[0].duration(), 1.0);
    let endless = sound.replace("L,46186158000", "L,1e999");
    assert_refused(
        Model::from_fbx(NAME, endless.as_bytes()),
        NAME,
        "time is not a finite number",
    );
}
