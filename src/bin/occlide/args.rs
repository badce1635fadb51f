//! The flags that several commands share.

use std::env;
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use occlide::scene::{Loader, Pattern, Scene};
use occlide::{ActorId, Actors, Config, Measures, Method, Settings, Views, limits};

use crate::builtin;

// The flags of every command, and of the window.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    #[command(flatten)]
    pub loading: LoadArgs,
    /// The Vulkan device: its index, or a part of its name [default: the best]
    #[arg(long, global = true, value_name = "INDEX_OR_NAME")]
    pub device: Option<String>,
    /// How many frames the GPU may be behind
    #[arg(long, global = true, value_name = "N", default_value_t = Config::default().frames_in_flight,
        value_parser = RangedU64ValueParser::<usize>::from(1..=limits::FRAMES_IN_FLIGHT as u64))]
    pub frames_in_flight: usize,
    /// Pixels along a side of a view of the depth methods
    #[arg(long, global = true, value_name = "N",
        value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::RESOLUTION)))]
    pub resolution: Option<u32>,
    /// Run the Vulkan validation layer, and fail on any message [env: OCCLIDE_VALIDATE=1]
    #[arg(long, global = true)]
    validate: bool,
}

// The flags that change every actor.
#[derive(Clone, Debug, Default, PartialEq, Args)]
pub struct LoadArgs {
    /// Add the clips of a file, a folder, a glob or builtin:range to every actor; may be repeated
    #[arg(long = "animation", global = true, value_name = "PATH")]
    pub animations: Vec<PathBuf>,
    /// Names of bones, to match those clips to a rig that is not known
    #[arg(long, global = true, value_name = "FILE.json")]
    pub bone_map: Option<PathBuf>,
    /// Leave the mesh nodes that match out of every actor; may be repeated
    #[arg(long, global = true, value_name = "GLOB")]
    pub hide: Vec<Pattern>,
}

impl LoadArgs {
    /// A loader that obeys them.
    pub fn loader(&self) -> Loader {
        let loader = builtin::loader()
            .hiding(&self.hide)
            .animating(&self.animations);
        match &self.bone_map {
            Some(path) => loader.with_bone_map(path),
            None => loader,
        }
    }
}

impl Global {
    /// The device, the ring and the validation that were asked for.
    pub fn config(&self) -> Config {
        let mut config = Config::default();
        config.device.clone_from(&self.device);
        config.frames_in_flight = self.frames_in_flight;
        config.validation =
            self.validate || env::var_os("OCCLIDE_VALIDATE").is_some_and(|value| value == "1");
        config
    }
}

// The flags that choose how a scene is tested.
#[derive(Clone, Debug, Default, PartialEq, Args)]
pub struct MethodArgs {
    /// How to test [default: the scene's, or else exact in check and scan, and fitted elsewhere]
    #[arg(long, value_parser = named::<Method>(&["basic", "fitted", "exact"]))]
    pub method: Option<Method>,
    /// Where basic looks from [default: the scene's, or else xyz]
    #[arg(long, value_parser = named::<Views>(&["camera", "z", "xyz"]))]
    pub views: Option<Views>,
    /// With exact, stop at the verdict and find no contacts
    #[arg(long)]
    pub no_contacts: bool,
    /// With exact, do not test whether one actor lies inside another
    #[arg(long)]
    pub no_containment: bool,
    /// In scene units: how fine a depth is, and a third of how near a sweep may pass and count [default: by the actors' size, 0.001 in metres]
    #[arg(long, value_name = "D", value_parser = precision, allow_negative_numbers = true)]
    pub precision: Option<f32>,
}

impl MethodArgs {
    /// The flags' settings, then the scene's, then the command's default.
    pub fn settings(&self, global: &Global, scene: &Scene, default: Method) -> Settings {
        let mut settings = Settings::default();
        settings.method = default;
        scene.configure(&mut settings);
        settings.method = self.method.unwrap_or(settings.method);
        settings.views = self.views.unwrap_or(settings.views);
        settings.resolution = global.resolution.or(settings.resolution);
        settings.contacts = !self.no_contacts;
        settings.containment = !self.no_containment;
        settings.precision = self.precision.unwrap_or(settings.precision);
        settings
    }

    /// Chooses `exact` for a flag or a key that needs it, unless `--method` has named another.
    pub fn take_exact(&self, settings: &mut Settings, need: Option<&str>) -> anyhow::Result<()> {
        if let Some(need) = need {
            self.allow_exact(need)?;
            settings.method = Method::Exact;
        }
        Ok(())
    }

    pub fn allow_exact(&self, need: &str) -> anyhow::Result<()> {
        let method = self.method.unwrap_or(Method::Exact);
        ensure!(
            method == Method::Exact,
            "{need} needs --method exact, and not {method}"
        );
        Ok(())
    }

    /// What these settings cannot do for this scene.
    pub fn warnings(&self, scene: &Scene, settings: &Settings) -> Vec<String> {
        let method = settings.method;
        let mut warnings = Vec::new();
        if method != Method::Exact && scene.actors.iter().any(|actor| actor.surface_only) {
            warnings.push(format!(
                "{method} ignores surface_only, so what lies inside such an actor may collide with it; exact honours it"
            ));
        }
        if method != Method::Basic && self.views.is_some() {
            warnings.push(format!(
                "--views is for basic alone, and the method is {method}"
            ));
        }
        if method == Method::Basic && settings.views == Views::Camera && scene.file.camera.is_none()
        {
            warnings.push(
                "the scene has no camera, and basic misses what the default one does not see"
                    .into(),
            );
        }
        warnings
    }
}

// The flags that ask how near and how deep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Args)]
pub struct MeasureArgs {
    /// Find the distance of the pairs that are apart, but this near
    #[arg(long, value_name = "D", value_parser = margin, allow_negative_numbers = true)]
    pub within: Option<f32>,
    /// Find how deep each collision goes, and which way to push
    #[arg(long)]
    pub depth: bool,
}

impl MeasureArgs {
    /// One of them that was given.
    pub fn flag(self) -> Option<&'static str> {
        (self.within.map(|_| "--within")).or(self.depth.then_some("--depth"))
    }

    pub fn apply(self, actors: &mut Actors, ids: &[ActorId]) -> occlide::Result<()> {
        let measures = Measures::default()
            .with_margin(self.within.unwrap_or(0.0))
            .with_depth(self.depth);
        ids.iter()
            .try_for_each(|&id| actors.set_measures(id, measures))
    }
}

fn margin(text: &str) -> Result<f32, String> {
    length_from(0.0, text)
}

fn precision(text: &str) -> Result<f32, String> {
    length_from(1e-9, text)
}

fn length_from(least: f32, text: &str) -> Result<f32, String> {
    match finite(text)? as f32 {
        ..0.0 => Err("it cannot be negative".into()),
        length if (least..=limits::REACH).contains(&length) => Ok(length),
        _ => Err(format!("it must be from {least:?} to {:e}", limits::REACH)),
    }
}

/// Reads one of the names that a scene file has for the same setting.
fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

/// Reads a number that is finite in f32.
pub fn finite(text: &str) -> Result<f64, String> {
    let number = text.parse::<f64>().ok();
    let number = number.filter(|&number| (number as f32).is_finite());
    number.ok_or("it must be a finite number, such as 1.5".into())
}

/// Reads a finite number above zero.
pub fn positive(text: &str) -> Result<f64, String> {
    let number = Some(finite(text)?).filter(|&number| number > 0.0);
    number.ok_or("it must be above zero".into())
}
