//! An earlier scan's JSON, matched to the open scene. That may run on any thread.

use std::path::Path;

use anyhow::Result;
use occlide::scan::{Findings, Scan};

use crate::files;
use crate::window::script::Script;

pub struct Reopened {
    /// The open scene, as that scan had it.
    pub script: Script,
    pub scan: Scan,
    pub findings: Findings,
}

impl Reopened {
    /// `index` says which scene of the scan's input is open.
    pub fn read(path: &Path, mut script: Script, index: usize) -> Result<Self> {
        files::protect([path]);
        script.restore_places();
        script.restore_clips();
        if let Some(findings) = Findings::read(path)?.get(index) {
            script.hide_only(&findings.hidden_meshes());
        }
        let (scan, findings) = Scan::reopen(&script.scene, path, index)?;
        Ok(Self {
            script,
            scan,
            findings,
        })
    }
}
