//! From paths to loaded scenes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::clip_library::ClipLibrary;
use super::model_cache::ModelCache;
use crate::Model;
use crate::error::{Error, Result};
use crate::import::warnings::Warnings;
use crate::scene::loaded::Scene;
use crate::scene::pattern::{Pattern, require_matches};
use crate::scene::read::read_text;
use crate::scene::schema::{ActorSpec, ClipSpec, Entry, SceneFile, is_scene_file};

/// Reads scenes and loads their models: each model once, however many actors and scenes name it.
///
/// The clips of `animations` are checked, and then left on disk until a spawned actor plays one. So
/// a library of clips costs little memory, and its files must stay as they are meanwhile.
#[derive(Debug, Default)]
pub struct Loader {
    models: ModelCache,
    clips: ClipLibrary,
    hide: Vec<Pattern>,
    animations: Vec<PathBuf>,
    bone_map: Option<PathBuf>,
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

    /// Adds files, folders or globs to every actor's `animations`, as `--animation` does. A file is
    /// left out for an actor that it does not move, and is an error if it moves none.
    pub fn animating(mut self, entries: &[impl AsRef<Path>]) -> Self {
        (self.animations).extend(entries.iter().map(|entry| entry.as_ref().into()));
        self
    }

    /// Gives this `bone_map` to every actor that has none, as `--bone-map` does.
    pub fn with_bone_map(mut self, path: impl AsRef<Path>) -> Self {
        self.bone_map = Some(path.as_ref().into());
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
                "a scene file must be the only input; models end in .glb, .gltf, .vrm or .fbx",
            )),
            (_, None) => self.scene_of_models(&inputs),
        };
        vec![Entry::unplaced(scene)]
    }

    /// Checks a scene and loads its models. An error names the scene's file and line.
    pub fn load(&mut self, entry: &Entry) -> Result<Scene> {
        let mut file = entry.scene.clone()?;
        let scene = (self.add_animations(&mut file.actors))
            .and_then(|()| Scene::resolve(file, &mut self.models, &mut self.clips, &self.hide));
        scene.map_err(|error| entry.locate(error))
    }

    /// The model of a file or of a `builtin:` name. Its warnings are logged when it is loaded.
    pub fn model(&mut self, path: impl AsRef<Path>) -> Result<Model> {
        self.models.get(path.as_ref())
    }

    /// Every model, clip file and bone map that has been opened, with the files that it refers to.
    pub fn model_files(&self) -> impl Iterator<Item = &Path> {
        (self.models.files()).chain(self.clips.files.iter().map(PathBuf::as_path))
    }

    /// Fails if a pattern of [`hiding`](Self::hiding) matches no mesh of any model loaded so far.
    pub fn check_hiding(&self) -> Result<()> {
        let names: Vec<_> = self.models.models().flat_map(Model::mesh_names).collect();
        require_matches("--hide", &self.hide, "mesh", &names)
    }

    fn add_animations(&mut self, actors: &mut [ActorSpec]) -> Result<()> {
        self.clips.bone_map(self.bone_map.as_deref())?;
        for spec in actors.iter_mut().filter(|spec| spec.bone_map.is_none()) {
            spec.bone_map.clone_from(&self.bone_map);
        }
        let warnings = Warnings::default();
        for entry in &self.animations {
            // For each file: why it does not fit the first actor, unless it fits any.
            let mut misfits = BTreeMap::new();
            for spec in actors.iter_mut() {
                let model = self.models.get(&spec.model)?;
                for found in &*self.clips.find(entry, &model, spec)? {
                    let misfit = misfits
                        .entry(found.path.clone())
                        .or_insert_with(|| found.clips.clone().err());
                    if found.clips.is_ok() {
                        *misfit = None;
                        spec.add_animation(&found.path);
                    } else {
                        warnings.add_about(
                            found.path.display(),
                            format_args!("it does not play on {}", model.name()),
                        );
                    }
                }
            }
            misfits.into_values().flatten().next().map_or(Ok(()), Err)?;
        }
        self.clips.warn(&warnings);
        Ok(())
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
