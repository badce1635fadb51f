//! Parses one item of a file into the `gltf` crate's types, without the parts that do not matter.
//!
//! Those types refuse much that viewers accept: `extras` that are not an object, a `null`, a name
//! that is a number, a count written as `8.0`. So the JSON is tidied on its way to them.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Number, Value};

use super::extensions::READ_EXTENSIONS;
use crate::error::{Result, require};
use crate::import::message::{Within, invalid};

/// Numbers, strings, lists and objects in one item, such as a mesh or an animation.
const MOST_VALUES: usize = 1_000_000;
/// glTF itself needs fewer than half as many levels.
const MOST_DEPTH: usize = 16;
const IGNORED_KEYS: &[&str] = &["extras", "min", "max", "camera", "skeleton", "TANGENT"];
/// The keys whose values the crate keeps in 64 bits.
const SIZE_KEYS: &[&str] = &["count", "byteLength", "byteOffset"];

pub(super) fn parse<T: DeserializeOwned>(json: &RawValue) -> Result<T> {
    let value = Tidier { values: 0 }.value("", json, 0)?;
    // Serde would take a list for a struct's fields in order.
    require!(value.is_object(), "it is not a JSON object");
    from_value(value)
}

/// An error names the key at fault.
fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(invalid)
}

/// Takes an extension out of those that the crate's types leave unparsed.
pub(super) fn take_extension<T: DeserializeOwned>(
    extensions: Option<&mut Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let value = extensions.and_then(|extensions| extensions.remove(name));
    value.map(from_value).transpose().within(name)
}

struct Tidier {
    values: usize,
}

impl Tidier {
    fn value(&mut self, key: &str, json: &RawValue, depth: usize) -> Result<Value> {
        self.values += 1;
        require!(
            self.values <= MOST_VALUES,
            "it holds more than {MOST_VALUES} JSON values, which is the limit"
        );
        require!(depth <= MOST_DEPTH, "its JSON is nested too deeply");
        let text = json.get();
        match text.as_bytes().first() {
            Some(b'{') => {
                let members: BTreeMap<String, &RawValue> =
                    serde_json::from_str(text).map_err(invalid)?;
                let mut object = Map::new();
                for (name, member) in members {
                    if matters(key, &name, member.get()) {
                        let member = self.value(&name, member, depth + 1)?;
                        object.insert(name, member);
                    }
                }
                Ok(Value::Object(object))
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
                let tidy = |item| self.value(key, item, depth + 1);
                items.into_iter().map(tidy).collect()
            }
            _ => match serde_json::from_str(text) {
                Ok(Value::Number(number)) => Ok(tidy_number(key, number)),
                // Half of a surrogate pair, from a name that its exporter cut short.
                Err(_) if key == "name" => Ok(Value::Null),
                other => other.map_err(invalid).within(key.escape_debug()),
            },
        }
    }
}

fn matters(parent_key: &str, key: &str, json: &str) -> bool {
    match key {
        _ if json == "null" || IGNORED_KEYS.contains(&key) => false,
        _ if parent_key == "extensions" => READ_EXTENSIONS.contains(&key),
        // A buffer view's target is a number, and only a hint. A channel's is an object.
        "extensions" | "target" => json.starts_with('{'),
        "name" => json.starts_with('"'),
        // These change no geometry. Some exporters write -1 for "none".
        _ if is_for_looks(key) => json.parse::<u32>().is_ok(),
        "byteStride" => json != "0",
        _ => true,
    }
}

fn is_for_looks(key: &str) -> bool {
    let starts = ["material", "NORMAL", "COLOR_", "TEXCOORD_", "_"];
    starts.iter().any(|start| key.starts_with(start))
}

/// Makes whole numbers integers, but not those that the crate would wrap into a valid 32-bit index.
fn tidy_number(key: &str, number: Number) -> Value {
    let most = if SIZE_KEYS.contains(&key) {
        u64::MAX
    } else {
        u32::MAX.into()
    };
    match number.as_f64() {
        Some(float) if float > most as f64 => float.into(),
        Some(float) if number.is_f64() && float >= 0.0 && float.fract() == 0.0 => {
            (float as u64).into()
        }
        _ => number.into(),
    }
}
