//! Where a scene comes from, and loading it. Loading may run on any thread.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use occlide::scene::{self, ActorSpec, BUILTIN_PREFIX, Pattern, Scene, SceneActor, SceneFile};
use occlide::unstable::model_data;

use super::animated::AnimatedScene;
use super::lessons::Lesson;
use super::project::ProjectScan;
use super::stamps::Stamps;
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
        /// The scan that names those files, if a project file was opened.
        project: Option<ProjectScan>,
    },
    /// Actors of the open scene, which are read again for their models and clips.
    Actors(Vec<ActorSpec>),
}

pub struct Loaded {
    pub source: Source,
    /// What it was loaded with, besides the keys of a project.
    pub flags: LoadArgs,
    /// Of the source's [`text_files`](Source::text_files).
    pub texts: Stamps,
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
            project: None,
        }
    }

    pub fn of_project(project: ProjectScan, scene: usize) -> Self {
        Self::Files {
            paths: project.job().inputs.clone(),
            scene,
            project: Some(project),
        }
    }

    /// If it names a project file, that file's scan of this index takes its place.
    pub fn or_project_scan(self, index: usize) -> Result<Self> {
        match self {
            Self::Files { paths, scene, .. }
                if paths.len() == 1 && files::is_project(&paths[0]) =>
            {
                Ok(Self::of_project(
                    ProjectScan::read(&paths[0], index)?,
                    scene,
                ))
            }
            other => Ok(other),
        }
    }

    pub fn project(&self) -> Option<&ProjectScan> {
        match self {
            Self::Files { project, .. } => project.as_ref(),
            _ => None,
        }
    }

    /// The first of the files that it names.
    pub fn first_input(&self) -> Option<&Path> {
        match self {
            Self::Files { paths, .. } => Some(&paths[0]),
            _ => None,
        }
    }

    /// Which scene of its file it is.
    pub fn scene_index(&self) -> usize {
        match self {
            Self::Files { scene, .. } => *scene,
            _ => 0,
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
        self.first_input().filter(|path| scene::is_scene_file(path))
    }

    pub fn is_of_model_files(&self) -> bool {
        self.first_input().is_some() && self.scene_file().is_none()
    }

    /// The files that say which actors there are: its scene file and its project file.
    pub fn text_files(&self) -> impl Iterator<Item = &Path> {
        let project = self.origin().project().map(|project| &*project.path);
        self.origin().scene_file().into_iter().chain(project)
    }

    /// What a crowd is made of, or else this source.
    pub fn origin(&self) -> &Self {
        match self {
            Self::Crowd(_, kinds) => kinds.origin(),
            _ => self,
        }
    }

    /// Reads its files as they are now, a project file among them.
    pub fn load(self, typed: &LoadArgs) -> Result<Loaded> {
        let start = SystemTime::now();
        let (source, flags) = match self.project() {
            Some(ProjectScan { path, index, .. }) => {
                let project = ProjectScan::read(path, *index)?;
                let flags = project.flags_with(typed);
                (Self::of_project(project, self.scene_index()), flags)
            }
            None => (self, typed.clone()),
        };
        let mut loaded = source.load_with(&flags)?;
        loaded.flags = typed.clone();
        loaded.texts = loaded.texts.read_since(start);
        loaded.animated.files = loaded.animated.files.read_since(start);
        Ok(loaded)
    }

    fn load_with(self, flags: &LoadArgs) -> Result<Loaded> {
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
                loader.load(&file.into())?
            }
            Self::Files { paths, scene, .. } => {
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

        // A link may come to lead elsewhere and a folder may gain a file, so they count as they were named.
        let named =
            (scene.file.actors.iter()).flat_map(|spec| spec.animations.iter().chain([&spec.model]));
        let named = named.chain(&flags.animations).map(PathBuf::as_path);
        let files = Stamps::of(loader.model_files().chain(named));

        let mut animated = AnimatedScene::new(scene);
        animated.files = files;
        keep_hidden(&mut animated.scene, &flags.hide);
        let mut row_width = 0.0;
        match &self {
            // A project's models stay where its scan has them.
            Self::Files { project: None, .. } if self.is_of_model_files() => {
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
            flags: flags.clone(),
            texts: Stamps::of(self.text_files()),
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
