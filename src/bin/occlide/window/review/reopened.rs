//! An earlier scan's JSON, matched to the open scene. That may run on any thread.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use occlide::scan::{Findings, Scan};

use crate::args::LoadArgs;
use crate::files;
use crate::render::DecodedImages;
use crate::window::scene::{AnimatedScene, ProjectScan, Source};

/// What a file of `scan --json` says of one scene.
pub struct StoredScan {
    path: PathBuf,
    /// Of that scene, among the file's.
    index: usize,
    findings: Findings,
}

pub struct Reopened {
    /// The open scene, as that scan had it.
    pub animated: AnimatedScene,
    /// What the scene is to be read with from now on.
    pub flags: LoadArgs,
    /// Of its models, if they were read again.
    pub images: Vec<DecodedImages>,
    pub scan: Scan,
    pub findings: Findings,
}

impl StoredScan {
    pub fn read(path: &Path, source: &Source) -> Result<Self> {
        files::protect([path]);
        let all = Findings::read(path)?;
        // The file may be of a whole project, or of just the scan that is open.
        let own = source.scene_index();
        let in_project = own + source.project().map_or(0, ProjectScan::earlier_scenes);
        let index = if in_project < all.len() {
            in_project
        } else {
            own
        };
        let missing = || format!("{}: it has no scene {}", path.display(), index + 1);
        Ok(Self {
            path: path.into(),
            index,
            findings: all.into_iter().nth(index).with_context(missing)?,
        })
    }

    /// Some flags, with the scan's `--animation` and `--bone-map` in place of those that were not given.
    pub fn completed(&self, flags: &LoadArgs, source: &Source) -> LoadArgs {
        let input = source.first_input().unwrap_or(Path::new(""));
        let added = self.findings.added_clips.beside(input);
        let given = (source.project()).map_or(flags.clone(), |project| project.flags_with(flags));
        let mut flags = flags.clone();
        if given.animations.is_empty() {
            flags.animations = added.animations;
        }
        if given.bone_map.is_none() {
            flags.bone_map = added.bone_map;
        }
        flags
    }

    /// `animated` is the open scene, which came from `source` with `flags`.
    pub fn reopen(
        self,
        mut animated: AnimatedScene,
        source: &Source,
        flags: &LoadArgs,
    ) -> Result<Reopened> {
        let (completed, mut images) = (self.completed(flags, source), Vec::new());
        if completed != *flags {
            let fresh = Source::Actors(animated.bare_specs()).load(&completed);
            let fresh = fresh.with_context(|| self.advice())?;
            animated = animated.with_models_of(&fresh.animated);
            for (spec, own) in
                (animated.scene.file.actors.iter_mut()).zip(fresh.animated.scene.file.actors)
            {
                (spec.animations, spec.bone_map) = (own.animations, own.bone_map);
            }
            images = fresh.images;
        }
        animated.restore_places();
        animated.restore_clips();
        animated.hide_only(&self.findings.hidden_meshes());
        let (scan, findings) = Scan::reopen(&animated.scene, &self.path, self.index)?;
        Ok(Reopened {
            animated,
            flags: completed,
            images,
            scan,
            findings,
        })
    }

    /// For an error in loading with [`completed`](Self::completed) flags.
    pub fn advice(&self) -> String {
        format!(
            "cannot load the scene with the clips that {} names (--animation and --bone-map name others)",
            self.path.display()
        )
    }
}
