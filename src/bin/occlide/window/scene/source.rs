//! Where a scene comes from, and loading it. Loading may run on any thread.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use occlide::scene::{self, ActorSpec, BUILTIN_PREFIX, Pattern, Scene, SceneActor, SceneFile};
use occlide::unstable::model_data;

use super::animated::AnimatedScene;
use super::lessons::Lesson;
use crate::args::LoadArgs;
use crate::files;
use crate::render::DecodedImages;
use crate::terminal::count;

const DUEL: &str = include_str!("../../../../../assets/duel.json");

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Duel,
    Lesson(Lesson),
    /// This many copies of another source's actors.
    Crowd(usize, Box<Source>),
    /// One scene file and the index of a scene in it, or some model files.
    Files {
        paths: Vec<PathBuf>,
        scene: usize,
    },
    /// Actors of the open scene, which are read again for their models and clips.
    Actors(Vec<ActorSpec>),
}

pub struct Loaded {
    pub source: Source,
    pub animated: AnimatedScene,
    /// The file that holds this scene and no other.
    pub save_path: Option<PathBuf>,
    pub images: Vec<DecodedImages>,
    /// The width of the row that model files stand in. Measuring it skins every vertex.
    pub row_width: f64,
}

impl Loaded {
    pub fn into_first_actor(mut self) -> (SceneActor, ActorSpec) {
        let scene = &mut self.animated.scene;
        (scene.actors.remove(0), scene.file.actors.remove(0))
    }
}

impl Source {
    pub fn file(path: PathBuf) -> Self {
        Self::Files {
            paths: vec![path],
            scene: 0,
        }
    }

    pub fn title(&self) -> String {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Duel => "The duel".into(),
            Self::Crowd(count, _) => format!("A crowd of {count}"),
            Self::Lesson(lesson) => lesson.title().into(),
            Self::Actors(_) => "the scene's files".into(),
            Self::Files { paths, .. } => paths.iter().map(name).collect::<Vec<_>>().join(", "),
        }
    }

    /// The scene file that it is a scene of, if any.
    pub fn scene_file(&self) -> Option<&Path> {
        match self {
            Self::Files { paths, .. } => Some(&*paths[0]).filter(|path| scene::is_scene_file(path)),
            _ => None,
        }
    }

    /// When that file was last written.
    pub fn last_written(&self) -> Option<SystemTime> {
        self.scene_file()?.metadata().ok()?.modified().ok()
    }

    /// What a crowd is made of, or else this source.
    pub fn origin(&self) -> &Self {
        match self {
            Self::Crowd(_, kinds) => kinds.origin(),
            _ => self,
        }
    }

    pub fn load(self, flags: &LoadArgs) -> Result<Loaded> {
        let mut loader = flags.loader();
        let mut save_path = None;
        let scene = match &self {
            Self::Crowd(count, kinds) => {
                let mut loaded = kinds.clone().load(flags)?;
                loaded.animated.make_crowd(*count)?;
                return Ok(Loaded {
                    source: self,
                    save_path: None,
                    ..loaded
                });
            }
            Self::Duel => loader.load(&duel()?.into())?,
            Self::Lesson(lesson) => loader.load(&lesson.scene().into())?,
            Self::Actors(specs) => {
                let mut file = SceneFile::default();
                file.actors.clone_from(specs);
                for spec in &mut file.actors {
                    (spec.attach, spec.ignore) = (None, Vec::new());
                }
                loader.load(&file.into())?
            }
            Self::Files { paths, scene } => {
                files::protect(paths);
                let entries = loader.read(paths);
                if let [only] = &entries[..] {
                    save_path = only.place.clone().map(|(path, _)| path);
                    only.scene.as_ref().map_err(Clone::clone)?;
                }
                let entry = entries.get(*scene).with_context(|| {
                    let held = count(entries.len(), "scene", "scenes");
                    format!("--scene {}: {} holds {held}", scene + 1, paths[0].display())
                })?;
                loader.load(entry)?
            }
        };
        files::protect(loader.model_files());
        for warning in &scene.warnings {
            log::warn!("{warning}");
        }

        let mut animated = AnimatedScene::new(scene);
        keep_hidden(&mut animated.scene, &flags.hide);
        let mut row_width = 0.0;
        match &self {
            Self::Files { paths, .. } if !scene::is_scene_file(&paths[0]) => {
                row_width = animated.line_up()
            }
            Self::Lesson(Lesson::Crowd) => animated.make_crowd(Lesson::CROWD)?,
            _ => {}
        }
        let mut seen = HashSet::new();
        let models = animated.scene.actors.iter().map(|actor| &actor.model);
        let models = models.filter(|model| seen.insert(model_data(model).serial));
        Ok(Loaded {
            images: models.map(DecodedImages::new).collect(),
            source: self,
            animated,
            save_path,
            row_width,
        })
    }
}

/// The built-in scene, with the built-in copy of each model that it names.
fn duel() -> Result<SceneFile> {
    let mut file = SceneFile::parse(DUEL, Path::new("duel.json"))
        .remove(0)
        .scene?;
    for actor in &mut file.actors {
        let stem = actor.model.file_stem().unwrap_or_default();
        actor.model = format!("{BUILTIN_PREFIX}{}", stem.display()).into();
    }
    Ok(file)
}

/// Writes `--hide` into the actors that it affects, so that a saved scene needs no flag.
fn keep_hidden(scene: &mut Scene, hide: &[Pattern]) {
    for (spec, actor) in scene.file.actors.iter_mut().zip(&scene.actors) {
        for pattern in hide {
            let text = pattern.as_str().to_owned();
            let applies = actor.model.mesh_names().any(|name| pattern.matches(name));
            if applies && !spec.hide.contains(&text) {
                spec.hide.push(text);
            }
        }
    }
}
