//! An earlier scan's JSON, matched to the open scene. That may run on any thread.

use std::path::Path;

use anyhow::Result;
use occlide::scan::{Findings, Scan};

use crate::files;
use crate::window::scene::AnimatedScene;

pub struct Reopened {
    /// The open scene, as that scan had it.
    pub animated: AnimatedScene,
    pub scan: Scan,
    pub findings: Findings,
}

impl Reopened {
    /// `index` says which scene of the scan's input is open.
    pub fn read(path: &Path, mut animated: AnimatedScene, index: usize) -> Result<Self> {
        files::protect([path]);
        animated.restore_places();
        animated.restore_clips();
        if let Some(findings) = Findings::read(path)?.get(index) {
            animated.hide_only(&findings.hidden_meshes());
        }
        let (scan, findings) = Scan::reopen(&animated.scene, path, index)?;
        Ok(Self {
            animated,
            scan,
            findings,
        })
    }
}
