//! A scan's options as the flags that its JSON records, and back.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Options;
use super::game_camera::Viewer;
use crate::Settings;
use crate::error::Result;
use crate::scan::findings::{Findings, Flags, texts};
use crate::scene::{Pattern, Scene};

/// The choice of clips is left out, because the findings list them.
pub fn flags(options: &Options, scene: &Scene, settings: &Settings) -> Flags {
    let listed = |globs: &[Pattern]| json!(Vec::from_iter(globs.iter().map(Pattern::as_str)));
    let meshes =
        (scene.actors.iter()).flat_map(|actor| actor.model.mesh_names().zip(&actor.hidden));
    let hidden: BTreeSet<_> =
        (meshes.filter_map(|(name, hidden)| hidden.then_some(name))).collect();
    let precision = Some(settings.precision).filter(|&own| own != Settings::default().precision);
    let flags = [
        ("method", json!(settings.method)),
        ("fps", json!(options.fps)),
        ("from", json!(options.from)),
        ("to", json!(options.to)),
        ("self", json!(options.within_actors)),
        ("swept", json!(options.swept)),
        (
            "precision",
            json!(precision.filter(|_| options.swept || options.floor.is_some())),
        ),
        ("between", listed(options.between.as_flattened())),
        ("near", json!(options.near.map(|near| near.to_string()))),
        ("min-size", json!(options.min_size)),
        ("ignore", listed(&options.ignore)),
        ("ignore-pair", listed(options.ignore_pairs.as_flattened())),
        ("floor", json!(options.floor)),
        (
            "camera",
            json!(options.camera.as_ref().map(Viewer::to_string)),
        ),
        ("no-rank", json!(!options.ranks)),
        ("hide", json!(hidden)),
        ("no-contacts", json!(!settings.contacts)),
        ("no-containment", json!(!settings.containment)),
    ];
    let unset = [json!(null), json!(false), json!([])];
    let given = flags
        .into_iter()
        .filter(|(_, value)| !unset.contains(value));
    given.map(|(flag, value)| (flag.into(), value)).collect()
}

/// The options that made some findings.
pub fn options_of(findings: &Findings) -> Result<Options> {
    let literal = |name: &str| globset::escape(&name.replace('\\', "\\\\")).parse();
    let clips = findings.clips.iter().map(|clip| literal(&clip.name));
    let mut options = options_in(&findings.settings)?;
    options.clips = clips.collect::<Result<_>>()?;
    // The first release recorded no flags.
    options.within_actors |=
        findings.settings.is_empty() && findings.clashes.iter().any(|one| one.a == one.b);
    Ok(options)
}

/// The options that some flags stand for.
pub fn options_in(flags: &Flags) -> Result<Options> {
    let text = |flag| flags.get(flag).and_then(Value::as_str);
    let number = |flag| flags.get(flag).and_then(Value::as_f64);
    let is_given = |flag| flags.contains_key(flag);
    let globs =
        |flag| -> Result<Vec<Pattern>> { texts(flags, flag).into_iter().map(str::parse).collect() };
    let default = Options::default();
    Ok(Options {
        from: number("from").unwrap_or(default.from),
        to: number("to"),
        fps: number("fps").unwrap_or(default.fps),
        all_clips: false,
        clips: Vec::new(),
        within_actors: is_given("self"),
        swept: is_given("swept"),
        between: globs("between")?.as_chunks().0.to_vec(),
        near: text("near").map(str::parse).transpose()?,
        min_size: number("min-size"),
        ignore: globs("ignore")?,
        ignore_pairs: globs("ignore-pair")?.as_chunks().0.to_vec(),
        floor: number("floor"),
        camera: text("camera").map(str::parse).transpose()?,
        ranks: !is_given("no-rank"),
    })
}
