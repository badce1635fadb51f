//! A scan's options as the flags that its JSON and its baseline record, and back.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::Options;
use crate::Settings;
use crate::error::{Error, Result};
use crate::scene::Scene;

/// What decides a scan's result besides the scene: each flag that is in force, with its value.
pub type Flags = BTreeMap<String, Value>;

/// The keys of [`Options`] that hold pairs. Their flags hold one flat list.
const PAIR_KEYS: [&str; 2] = ["between", "ignore_pairs"];

/// The keys of some options, with their values. The choice of clips is left out, because the findings list them.
fn keys_of(options: &Options) -> Map<String, Value> {
    let mut keys: Map<_, _> = serde_json::from_value(json!(options)).unwrap_or_default();
    keys.retain(|key, _| key != "clips" && key != "all_clips");
    keys
}

fn flag_of(key: &str) -> String {
    match key {
        "ignore_pairs" => "ignore-pair".into(),
        "rank" => "no-rank".into(),
        _ => key.replace('_', "-"),
    }
}

pub fn flags(options: &Options, scene: &Scene, settings: &Settings) -> Flags {
    let mut flags = Flags::from_iter(keys_of(options).into_iter().map(|(key, value)| {
        let value = match value {
            Value::Array(pairs) if PAIR_KEYS.contains(&&*key) => {
                (pairs.iter().filter_map(Value::as_array).flatten().cloned()).collect()
            }
            Value::Bool(ranks) if key == "rank" => json!(!ranks),
            other => other,
        };
        (flag_of(&key), value)
    }));
    let meshes =
        (scene.actors.iter()).flat_map(|actor| actor.model.mesh_names().zip(&actor.hidden));
    let hidden = BTreeSet::from_iter(meshes.filter_map(|(name, hidden)| hidden.then_some(name)));
    let uses_precision = options.swept || options.floor.is_some();
    let precision = Some(settings.precision).filter(|&own| uses_precision && own != 0.0);
    let others = [
        ("method", json!(settings.method)),
        ("precision", json!(precision)),
        ("hide", json!(hidden)),
        ("no-contacts", json!(!settings.contacts)),
        ("no-containment", json!(!settings.containment)),
    ];
    flags.extend(others.map(|(flag, value)| (flag.into(), value)));
    flags.retain(|_, value| ![json!(null), json!(false), json!([])].contains(value));
    flags
}

/// The options that some flags stand for. Any other flag is passed over.
pub fn options_in(flags: &Flags) -> Result<Options> {
    let given = keys_of(&Options::default())
        .into_iter()
        .filter_map(|(key, _)| {
            let value = match flags.get(&flag_of(&key))? {
                Value::Array(globs) if PAIR_KEYS.contains(&&*key) => {
                    json!(globs.as_chunks::<2>().0)
                }
                _ if key == "rank" => json!(false),
                other => other.clone(),
            };
            Some((key, value))
        });
    serde_json::from_value(given.collect()).map_err(|error| Error::Invalid(error.to_string()))
}

/// A flag with its value, for people to read.
pub fn spell(flag: &str, value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::Bool(_), _) => format!("--{flag}"),
        (Value::String(text), _) => format!("--{flag} {text}"),
        (_, Some(number)) => format!("--{flag} {number}"),
        _ => format!("--{flag} {value}"),
    }
}

/// The values of a flag that may be repeated.
pub fn texts<'a>(flags: &'a Flags, flag: &str) -> Vec<&'a str> {
    let values = flags.get(flag).and_then(Value::as_array);
    (values.into_iter().flatten().filter_map(Value::as_str)).collect()
}
