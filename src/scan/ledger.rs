//! A baseline of format 2, which reads well in a diff.
//!
//! It is JSON Lines, so no line needs a comma and no change touches its neighbour. Each scene has a
//! heading with its settings, and then one line for each clash, sorted and rounded.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::earlier::{EarlierClash, EarlierScene};
use super::findings::Flags;
use crate::error::{Error, Result, require};

const FORMAT: u32 = 2;
const FORMAT_KEY: &str = "occlide_baseline";

#[derive(Serialize, Deserialize)]
struct Heading {
    occlide_baseline: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Flags>,
}

pub fn is_ledger(text: &str) -> bool {
    let start = text.trim_start().strip_prefix('{').unwrap_or_default();
    start.trim_start().starts_with(&format!("\"{FORMAT_KEY}\""))
}

pub fn parse(text: &str) -> Result<Vec<EarlierScene>> {
    let mut scenes: Vec<EarlierScene> = Vec::new();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let value = value.map_err(|error| Error::Invalid(error.to_string()))?;
        let at_line = |error| {
            let line = text[..values.byte_offset()].lines().count();
            Error::Invalid(format!("line {line}: {error}"))
        };
        if let Some(format) = value.get(FORMAT_KEY) {
            require!(
                *format == FORMAT,
                "its format is {format}, and this occlide reads {FORMAT}"
            );
            scenes.push(EarlierScene {
                settings: Heading::deserialize(value).map_err(at_line)?.settings,
                ..EarlierScene::default()
            });
        } else if let Some(scene) = scenes.last_mut() {
            let clash = EarlierClash::deserialize(value).map_err(at_line)?;
            scene.clashes.get_or_insert_default().push(clash);
        }
    }
    Ok(scenes)
}

pub fn write(scenes: &[EarlierScene]) -> String {
    let mut text = String::new();
    // Even a baseline of nothing says what it is.
    let empty = scenes.is_empty().then(EarlierScene::default);
    for scene in scenes.iter().chain(&empty) {
        text += &line(&Heading {
            occlide_baseline: FORMAT,
            settings: scene.settings.clone(),
        });
        let mut clashes = Vec::from_iter(scene.clashes().iter().map(tidied));
        clashes.sort_by(|one, other| {
            let [one, other] = [one, other].map(|own| {
                (
                    own.place(),
                    &own.bones,
                    &own.bone_occurrences,
                    own.first_frame,
                )
            });
            one.cmp(&other)
        });
        text.extend(clashes.iter().map(line));
    }
    text
}

fn line(value: &impl Serialize) -> String {
    // Nothing in it can fail to be serialised.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// Without the digits and the order that differ from one device to the next.
fn tidied(clash: &EarlierClash) -> EarlierClash {
    let rounded = |number: Option<f64>| format!("{:.2e}", number?).parse().ok();
    let (bones, occurrences): (_, Vec<_>) = clash.sorted_bones().into_iter().unzip();
    // A clash that came from format 1 may need its times, to be told from its namesakes.
    let is_of_format_1 = |_: &f64| clash.seconds.is_none();
    EarlierClash {
        bones,
        bone_occurrences: occurrences.into_iter().flatten().collect(),
        start: clash.start.filter(is_of_format_1),
        end: clash.end.filter(is_of_format_1),
        seconds: rounded(clash.seconds),
        size: rounded(clash.size),
        depth: rounded(clash.depth),
        ..clash.clone()
    }
}
