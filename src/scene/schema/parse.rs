//! From a file's text to its scenes. One bad scene does not stop the rest.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::spec::{Extras, SceneFile, builtin_name};
use crate::error::{Error, Result};

/// Each syntax error may cost a pass over the rest of the file, so their number is bounded.
const MOST_SYNTAX_ERRORS: usize = 1_000;
const NO_COMMENTS: &str = "JSON has no comments; remove this one, or put the note in `extras`";
const SCENE_EXTENSIONS: [&str; 4] = ["json", "jsonl", "ndjson", "txt"];

/// One scene of a file, or why it could not be read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The scene file, and the line where the scene starts. A scene of model files has neither.
    pub place: Option<(PathBuf, usize)>,
    /// The scene's `extras`, which survive any fault in it but broken JSON.
    pub extras: Extras,
    /// The scene.
    pub scene: Result<SceneFile>,
}

impl Entry {
    /// An error of this scene, with the scene's file and line, or else its model files.
    pub fn locate(&self, cause: impl Display) -> Error {
        match &self.place {
            Some((path, line)) => Error::in_file(path, format!("line {line}: {cause}")),
            None => {
                let actors = self.scene.iter().flat_map(|scene| &scene.actors);
                let files: Vec<_> = actors.map(|actor| actor.model.to_string_lossy()).collect();
                Error::Invalid(format!("{}: {cause}", files.join(", ")))
            }
        }
    }

    pub(in crate::scene) fn unplaced(scene: Result<SceneFile>) -> Self {
        Self {
            place: None,
            extras: Extras::default(),
            scene,
        }
    }
}

impl From<SceneFile> for Entry {
    fn from(scene: SceneFile) -> Self {
        Self {
            place: None,
            extras: scene.extras.clone(),
            scene: Ok(scene),
        }
    }
}

/// Whether an input is a scene file, going by its extension. Anything else is a model.
pub fn is_scene_file(path: &Path) -> bool {
    match path.extension() {
        Some(found) => (SCENE_EXTENSIONS.iter()).any(|known| found.eq_ignore_ascii_case(known)),
        None => builtin_name(path).is_none(),
    }
}

impl SceneFile {
    /// The scenes in the text of the file at `path`. There is at least one.
    pub fn parse(text: &str, path: &Path) -> Vec<Entry> {
        let is_json_lines = LazyCell::new(|| text.lines().any(is_whole_scene));
        let mut entries = Vec::new();
        let mut syntax_errors = 0;
        let (mut rest, mut line) = (text, 1);
        loop {
            let start = rest.trim_start_matches(is_between_scenes);
            line += count_line_breaks(&rest[..rest.len() - start.len()]);
            if start.is_empty() {
                break;
            }
            let mut values = serde_json::Deserializer::from_str(start).into_iter::<&RawValue>();
            let length = match values.next() {
                Some(Ok(_)) => values.byte_offset(),
                _ => {
                    syntax_errors += 1;
                    broken_scene_length(start, *is_json_lines)
                }
            };
            if syntax_errors > MOST_SYNTAX_ERRORS {
                let cause =
                    format!("line {line}: gave up after {MOST_SYNTAX_ERRORS} syntax errors");
                entries.push(Entry::unplaced(Err(Error::in_file(path, cause))));
                break;
            }
            let scene;
            (scene, rest) = start.split_at(length);
            entries.push(parse_scene(scene.trim_ascii_end(), path, line));
            line += count_line_breaks(scene);
        }
        if entries.is_empty() {
            entries.push(Entry::unplaced(Err(Error::in_file(path, "it is empty"))));
        }
        entries
    }
}

fn parse_scene(text: &str, path: &Path, line: usize) -> Entry {
    let scene = match text.chars().next() {
        Some('{') => {
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
                .map(|scene: SceneFile| scene.with_models_in(path.parent().unwrap_or(path)))
                .map_err(|error| describe(&error, text, line))
        }
        _ if starts_comment(text.as_bytes()) => Err(format!("line {line}: {NO_COMMENTS}")),
        Some('[') => Err(format!(
            "line {line}: expected a scene, but found a list; scenes follow each other without brackets or commas"
        )),
        _ => {
            let found: String = text.chars().take(20).collect();
            Err(format!(
                "line {line}: expected a scene, which starts with `{{`, but found {found:?}"
            ))
        }
    };
    let extras = match &scene {
        Ok(scene) => scene.extras.clone(),
        Err(_) => extras_of_faulty_scene(text).unwrap_or_default(),
    };
    Entry {
        place: Some((path.to_owned(), line)),
        extras,
        scene: scene.map_err(|cause| Error::in_file(path, cause)),
    }
}

fn extras_of_faulty_scene(text: &str) -> Option<Extras> {
    let mut keys: HashMap<String, Extras> = serde_json::from_str(text).ok()?;
    keys.remove("extras")
}

/// The line in the file, the key and the cause.
fn describe(
    error: &serde_path_to_error::Error<serde_json::Error>,
    text: &str,
    first_line: usize,
) -> String {
    let json = error.inner();
    let line = first_line + json.line().saturating_sub(1);
    let at_fault = text.lines().nth(line - first_line).unwrap_or_default();
    let at_fault = at_fault.as_bytes().get(json.column().saturating_sub(1)..);
    if json.is_syntax() && at_fault.is_some_and(starts_comment) {
        return format!("line {line}: {NO_COMMENTS}");
    }
    let key = error.path().to_string();
    let message = json.to_string();
    let place_in_scene = format!(" at line {} column {}", json.line(), json.column());
    let cause = match message.strip_suffix(&place_in_scene).unwrap_or(&message) {
        _ if json.is_eof() => "the scene is cut short: a quote or a bracket is not closed",
        "invalid escape" => r"invalid escape; write each \ of a path as \\ or /",
        "expected value" => {
            "this is not a JSON value: text needs double quotes, and a number must be finite"
        }
        "trailing characters" => "the list is too long",
        cause => cause,
    };
    let cause = (cause.replace("expected f64", "expected a number"))
        .replace("expected f32", "expected a number")
        .replace("expected a sequence", "expected a list");
    match key.trim_end_matches(['.', '?']) {
        "" => format!("line {line}: {cause}"),
        key => format!("line {line}: {key}: {cause}"),
    }
}

fn starts_comment(text: &[u8]) -> bool {
    matches!(text, [b'/', b'/' | b'*', ..] | [b'#', ..])
}

/// Files that were joined end to end have each one's byte order mark.
fn is_between_scenes(character: char) -> bool {
    character.is_ascii_whitespace() || character == '\u{feff}'
}

fn is_whole_scene(line: &str) -> bool {
    #[derive(Deserialize)]
    struct HasActors {
        #[serde(rename = "actors")]
        _actors: IgnoredAny,
    }
    line.trim_ascii_start().starts_with('{') && serde_json::from_str::<HasActors>(line).is_ok()
}

/// Broken JSON has no end. In JSON Lines it is taken to end with its line, and otherwise where a
/// line opens another scene.
fn broken_scene_length(text: &str, is_json_lines: bool) -> usize {
    let opens_scene = |rest: &str| {
        let keys = rest.strip_prefix('{').map_or("", str::trim_ascii_start);
        [r#""actors""#, r#""extras""#, r#""$schema""#]
            .iter()
            .any(|key| keys.starts_with(key))
    };
    let is_one_line = is_json_lines && text.lines().next().map(str::trim_ascii) != Some("{");
    let mut line_starts = text.match_indices('\n').map(|(index, _)| index + 1);
    let next = line_starts.find(|&start| is_one_line || opens_scene(&text[start..]));
    next.unwrap_or(text.len())
}

fn count_line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}
