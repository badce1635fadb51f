//! From paths to loaded scenes.

use std::path::Path;

use super::file::{ActorSpec, ClipSpec, SceneFile};
use super::load::Scene;
use super::models::ModelCache;
use super::pattern::{Pattern, require_matches};
use super::read::{Entry, is_scene_file, read_text};
use crate::Model;
use crate::error::{Error, Result};

/// Reads scenes and loads their models: each model once, however many actors and scenes name it.
#[derive(Debug, Default)]
pub struct Loader {
    models: ModelCache,
    hide: Vec<Pattern>,
}

impl Loader {
    /// A loader that has loaded nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `make` give the model of each `builtin:NAME`, from the name without its prefix.
    pub fn with_builtins(mut self, make: fn(&str) -> Result<Model>) -> Self {
        self.models.builtins = Some(make);
        self
    }

    /// Leaves the meshes that match out of every actor, as `--hide` does.
    pub fn hiding(mut self, patterns: &[Pattern]) -> Self {
        self.hide.extend_from_slice(patterns);
        self
    }

    /// The scenes of one scene file, or the one scene that some model files make. There is at
    /// least one entry, and a bad scene does not spoil the rest.
    ///
    /// A model file stays as it is, and plays its first clip, if it has one. The clip shows its
    /// last pose at its duration, and wraps after that.
    pub fn read(&mut self, inputs: &[impl AsRef<Path>]) -> Vec<Entry> {
        let inputs: Vec<_> = inputs.iter().map(AsRef::as_ref).collect();
        let scene = match (&inputs[..], inputs.iter().find(|path| is_scene_file(path))) {
            ([path], Some(_)) => match read_text(path) {
                Ok(text) => return SceneFile::parse(&text, path),
                Err(error) => Err(error),
            },
            // A misspelt command arrives here as an input without an extension.
            (_, Some(path)) if !path.exists() => Err(Error::in_file(path, "no such file")),
            (_, Some(path)) => Err(Error::in_file(
                path,
                "a scene file must be the only input; models end in .glb, .gltf or .vrm",
            )),
            (_, None) => self.scene_of_models(&inputs),
        };
        vec![Entry::unplaced(scene)]
    }

    /// Checks a scene and loads its models. An error names the scene's file and line.
    pub fn load(&mut self, entry: &Entry) -> Result<Scene> {
        let scene = Scene::load(entry.scene.clone()?, &mut self.models, &self.hide);
        scene.map_err(|error| entry.locate(error))
    }

    /// The model of a file or of a `builtin:` name. Its warnings are logged when it is loaded.
    pub fn model(&mut self, path: impl AsRef<Path>) -> Result<Model> {
        self.models.get(path.as_ref())
    }

    /// Every model file that has been opened, with the buffers and images that it refers to.
    pub fn model_files(&self) -> impl Iterator<Item = &Path> {
        self.models.files()
    }

    /// Fails if a pattern of [`hiding`](Self::hiding) matches no mesh of any model loaded so far.
    pub fn check_hiding(&self) -> Result<()> {
        let names: Vec<_> = self.models.models().flat_map(Model::mesh_names).collect();
        require_matches("--hide", &self.hide, "mesh", &names)
    }

    fn scene_of_models(&mut self, paths: &[&Path]) -> Result<SceneFile> {
        let actor = |path: &&Path| {
            let has_clip = !self.models.get(path)?.clips().is_empty();
            Ok(ActorSpec {
                clip: has_clip.then_some(ClipSpec::Index(0)),
                looped: has_clip,
                is_model_file: true,
                ..ActorSpec::new(path)
            })
        };
        Ok(SceneFile {
            actors: paths.iter().map(actor).collect::<Result<_>>()?,
            ..SceneFile::default()
        })
    }
}

impl Scene {
    /// Loads a file that holds one scene, or a model file as a scene of one actor.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut loader = Loader::new();
        match &loader.read(&[&path])[..] {
            [only] => loader.load(only),
            entries => {
                for entry in entries {
                    entry.scene.as_ref().map_err(Clone::clone)?;
                }
                let cause = format!("it holds {} scenes; a Loader reads each", entries.len());
                Err(Error::in_file(path.as_ref(), cause))
            }
        }
    }
}
