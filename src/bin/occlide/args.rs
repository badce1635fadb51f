//! The flags that several commands share.

use std::env;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use occlide::scene::{Loader, Pattern, Scene};
use occlide::{Config, Method, Settings, Views, limits};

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
#[derive(Clone, Debug, Default, Args)]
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
        settings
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
