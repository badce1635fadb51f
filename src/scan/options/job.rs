//! One scan as data: its files, its options and its baseline.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::game_camera::Viewer;
use super::{Distance, Options};
use crate::error::{Error, Result, require};
use crate::scan::baseline::Baseline;
use crate::scan::findings::Findings;
use crate::scan::scanner::Scan;
use crate::scan::track::takes::Take;
use crate::scene::{Loader, Pattern};
use crate::world::World;

/// All that one `occlide scan` is told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Job {
    /// One scene file, or one or more model files.
    pub inputs: Vec<PathBuf>,
    /// Files, folders or globs whose clips are added to every actor.
    pub animations: Vec<PathBuf>,
    /// Names of bones, to match those clips to a rig that is not known.
    pub bone_map: Option<PathBuf>,
    /// The meshes to leave out.
    pub hide: Vec<Pattern>,
    /// The file of accepted clashes.
    pub baseline: Option<PathBuf>,
    /// What to scan.
    pub options: Options,
}

/// A value that is written as its flag's would be: a string, or a number.
struct Text<T>(T);

impl<'de, T: FromStr<Err = Error>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            other => return Err(de::Error::custom(format!("{other} is not a string"))),
        };
        text.parse().map(Self).map_err(de::Error::custom)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    inputs: Vec<PathBuf>,
    animations: Vec<PathBuf>,
    bone_map: Option<PathBuf>,
    hide: Vec<Text<Pattern>>,
    baseline: Option<PathBuf>,
    from: f64,
    to: Option<f64>,
    fps: Option<f64>,
    all_clips: bool,
    clips: Vec<Text<Pattern>>,
    #[serde(rename = "self")]
    within_actors: bool,
    swept: bool,
    between: Vec<[Text<Pattern>; 2]>,
    near: Option<Text<Distance>>,
    min_size: Option<f64>,
    ignore: Vec<Text<Pattern>>,
    ignore_pairs: Vec<[Text<Pattern>; 2]>,
    floor: Option<f64>,
    camera: Option<Text<Viewer>>,
    rank: Option<bool>,
}

impl Job {
    /// Reads one object with the keys of a project file's scan. Its paths stay as they are.
    pub fn from_json(text: &str) -> Result<Self> {
        let value =
            serde_json::from_str(text).map_err(|error| Error::Invalid(error.to_string()))?;
        Self::from_value(value)
    }

    pub(crate) fn from_value(value: Value) -> Result<Self> {
        require!(value.is_object(), "a scan must be an object");
        let keys: Keys = (serde_path_to_error::deserialize(value))
            .map_err(|error| Error::Invalid(error.to_string()))?;
        let globs = |list: Vec<Text<Pattern>>| Vec::from_iter(list.into_iter().map(|glob| glob.0));
        let pairs = |list: Vec<[Text<Pattern>; 2]>| {
            Vec::from_iter(list.into_iter().map(|pair| pair.map(|glob| glob.0)))
        };
        let default = Options::default();
        let options = Options {
            from: keys.from,
            to: keys.to,
            fps: keys.fps.unwrap_or(default.fps),
            // A scan's own clips narrow a project's default of all.
            all_clips: keys.all_clips && keys.clips.is_empty(),
            clips: globs(keys.clips),
            within_actors: keys.within_actors,
            swept: keys.swept,
            between: pairs(keys.between),
            near: keys.near.map(|near| near.0),
            min_size: keys.min_size,
            ignore: globs(keys.ignore),
            ignore_pairs: pairs(keys.ignore_pairs),
            floor: keys.floor,
            camera: keys.camera.map(|camera| camera.0),
            ranks: keys.rank.unwrap_or(default.ranks),
        };
        options.check_numbers()?;
        Ok(Self {
            inputs: keys.inputs,
            animations: keys.animations,
            bone_map: keys.bone_map,
            hide: globs(keys.hide),
            baseline: keys.baseline,
            options,
        })
    }

    /// Loads, scans and judges each scene of its inputs, and blocks until that is done. See [`Scan::run`].
    ///
    /// It goes by the world's settings and then by each scene's. Warnings go to the `log` crate.
    pub fn run<E: From<Error>>(
        &self,
        world: &mut World,
        mut progress: impl FnMut(&Take, u32) -> Result<(), E>,
    ) -> Result<Vec<Findings>, E> {
        let mut baseline = self.baseline.as_ref().map(Baseline::read).transpose()?;
        let mut loader = Loader::new().hiding(&self.hide).animating(&self.animations);
        if let Some(path) = &self.bone_map {
            loader = loader.with_bone_map(path);
        }
        let entries = loader.read(&self.inputs);
        let scenes: Vec<_> =
            (entries.iter().map(|entry| loader.load(entry))).collect::<Result<_>>()?;
        if let Some(Err(doubt)) = baseline.as_mut().map(|own| own.align(&entries)) {
            log::warn!("the baseline is matched in order: {doubt}");
        }
        loader.check_hiding()?;
        self.options.check_patterns(&scenes)?;

        let mut all = Vec::new();
        for (index, (entry, scene)) in entries.iter().zip(&scenes).enumerate() {
            let scan = Scan::new(scene, &self.options).map_err(|error| entry.locate(error))?;
            for warning in scene.warnings.iter().chain(scan.warnings()) {
                log::warn!("{warning}");
            }
            let own = world.settings().clone();
            scene.configure(world.settings_mut());
            let findings = scan.run(world, &mut progress);
            *world.settings_mut() = own;
            let mut findings = findings?;
            if let Some(baseline) = &baseline {
                baseline.judge(index, scene, &mut findings);
            }
            all.push(findings);
        }
        Ok(all)
    }
}
