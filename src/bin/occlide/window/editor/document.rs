//! An open scene, with its settings and its camera.

use std::path::PathBuf;

use anyhow::Result;
use glam::DVec3;
use occlide::{Method, Settings};

use crate::args::LoadArgs;
use crate::window::scene::{Lesson, LiveScene, Loaded, Orbit, QuerySwitches, Source, Stamps};

/// How a scene stands to the files that it came from.
#[derive(Clone)]
pub struct OnDisk {
    /// What to read them again with.
    pub flags: LoadArgs,
    /// Of its scene file and its project file, as they were read or saved.
    pub texts: Stamps,
    pub edits: Edits,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edits {
    None,
    /// They are in the scene's own file, whose times start this far along the clock.
    Saved {
        seconds: f64,
    },
    Unsaved,
}

/// A scene, and all else that is replaced when another is opened.
pub struct Document<Scene = LiveScene> {
    pub scene: Scene,
    pub source: Source,
    pub on_disk: OnDisk,
    /// The file that saving replaces without asking.
    pub save_path: Option<PathBuf>,
    pub settings: Settings,
    pub questions: QuerySwitches,
    pub orbit: Orbit,
}

impl Document {
    /// The scene's own settings and camera, and else the window's defaults.
    pub(super) fn new(
        Loaded {
            source,
            flags,
            texts,
            animated,
            save_path,
            ..
        }: Loaded,
    ) -> Result<Self> {
        let mut settings = Settings::default();
        settings.method = Method::Fitted;
        animated.scene.configure(&mut settings);
        let is_blade = source == Source::Lesson(Lesson::Blade);
        let questions = QuerySwitches {
            is_swept: is_blade || animated.scene.has_until(),
            ..QuerySwitches::default()
        };
        if questions.is_swept {
            settings.method = Method::Exact;
        }
        let camera = animated.scene.file.camera;
        let is_walking = animated.is_walking;
        let mut live = LiveScene::new(animated)?;
        if is_blade {
            live.seek(Lesson::BLADE_SECONDS);
        }
        if questions.is_swept {
            let seconds = live.seconds;
            let (animated, actors, spawned) = live.parts();
            questions.pose(animated, actors, spawned, seconds)?;
        }
        let mut orbit = camera.map(Orbit::from).unwrap_or_default();

        if is_walking {
            orbit.look_from(DVec3::Z, 0.6);
            // The rings leave the corners of their box empty.
            let inner = |[min, max]: [DVec3; 2]| {
                let reach = 0.75 * min.abs().max(max).with_y(0.0).max_element();
                [
                    DVec3::new(-reach, min.y, -0.8 * reach),
                    DVec3::new(reach, max.y, 1.2 * reach),
                ]
            };
            orbit.frame(live.whole_bounds().map(inner));
        } else if matches!(source, Source::Lesson(_)) {
            // A lesson's camera gives only the direction. There is room to drag things about.
            orbit.frame(
                live.whole_bounds()
                    .map(|[min, max]| [min - 0.15, max + 0.15]),
            );
        } else if camera.is_none() {
            orbit.frame(live.whole_bounds());
        }
        Ok(Self {
            scene: live,
            source,
            on_disk: OnDisk {
                flags,
                texts,
                edits: Edits::None,
            },
            save_path,
            settings,
            questions,
            orbit,
        })
    }
}
