//! A job's baseline: judging by it, and changing its file without losing what others have written there.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use occlide::scan::{Baseline, Changes, Findings};
use occlide::scene::Scene;

use crate::files::{self, Kind, OutputFile};
use crate::runner::Inputs;
use crate::terminal::{self, count, printable};

/// The summary names this many of the lines that were added. It names every one that was dropped.
const MOST_NAMED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    Update,
    Prune,
}

impl Edit {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Update => "--update-baseline",
            Self::Prune => "--prune-baseline",
        }
    }

    fn apply(
        self,
        baseline: &mut Baseline,
        index: usize,
        scene: &Scene,
        found: &Findings,
    ) -> Changes {
        match self {
            Self::Update => baseline.accept_all(index, scene, found),
            Self::Prune => baseline.drop_mended(index, scene, found),
        }
    }
}

pub struct Ledger {
    path: PathBuf,
    baseline: Baseline,
    edit: Option<Edit>,
    /// What each scene's scan found, by its index, if the file is to be changed.
    found: Vec<(usize, Findings)>,
}

impl Ledger {
    pub fn open(path: &Path, edit: Option<Edit>) -> Result<Self> {
        files::protect([path]);
        Ok(Self {
            path: path.into(),
            baseline: read(path, edit)?,
            edit,
            found: Vec::new(),
        })
    }

    /// Matches its scenes with the input's, and refuses an edit that could not be saved.
    pub fn prepare(&mut self, inputs: &Inputs) -> Result<()> {
        let (held, given) = (self.baseline.scene_count(), inputs.list.len());
        let aligned = align(&mut self.baseline, &self.path, inputs);
        if self.edit.is_some() {
            OutputFile::check(&self.path, Kind::Baseline)?;
            terminal::outlive_reader();
            return aligned;
        }
        if let Err(doubt) = aligned {
            log::warn!("{doubt:#}; until then they are matched in order");
        } else if held != given {
            log::warn!(
                "the baseline has {} and the input {given}",
                count(held, "scene", "scenes")
            );
        }
        Ok(())
    }

    /// Judges the scene of this index, by the baseline as the edit will leave it.
    pub fn judge(&mut self, index: usize, scene: &Scene, findings: &mut Findings) {
        if let Some(edit) = self.edit {
            edit.apply(&mut self.baseline, index, scene, findings);
            self.found.push((index, findings.clone()));
        }
        self.baseline.judge(index, scene, findings);
    }

    /// Makes the edit in the file as it is now, since a scan takes long enough for others to have
    /// changed it. It gives a summary for the user.
    pub fn save(&self, inputs: &Inputs, has_failed: bool) -> Result<Vec<String>> {
        let Some(edit) = self.edit else {
            return Ok(Vec::new());
        };
        let path = self.path.display();
        ensure!(
            !has_failed,
            "{path} was not written, because a scene failed"
        );
        files::locked(&self.path, || {
            let mut baseline = read(&self.path, self.edit)?;
            align(&mut baseline, &self.path, inputs)?;
            let apply = |edit: Edit, baseline: &mut Baseline| {
                Vec::from_iter(self.found.iter().filter_map(|(index, findings)| {
                    let scene = inputs.list[*index].scene.as_ref().ok()?;
                    Some(edit.apply(baseline, *index, scene, findings))
                }))
            };
            if let Some(line) = moved_note(&apply(Edit::Update, &mut baseline.clone())) {
                bail!(
                    "{path} was not written: {line} has left one scene and come up in another. If the scenes have changed places, put its headings in their order"
                );
            }
            let changes = apply(edit, &mut baseline);
            let file = OutputFile::check(&self.path, Kind::Baseline)?;
            file.write(|out| Ok(out.write_all(baseline.to_text().as_bytes())?))?;
            let others = baseline.scene_count() - inputs.list.len();
            Ok(summary(&self.path, &changes, others))
        })
    }
}

/// A baseline that is to be updated need not exist yet, or may be empty.
fn read(path: &Path, edit: Option<Edit>) -> Result<Baseline> {
    let is_blank = !path.exists()
        || path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() == 0);
    match edit == Some(Edit::Update) && is_blank {
        true => Ok(Baseline::new(path)),
        false => Baseline::read(path).context("the baseline cannot be read"),
    }
}

fn align(baseline: &mut Baseline, path: &Path, inputs: &Inputs) -> Result<()> {
    let aligned = baseline.align(inputs.list.iter().map(|input| &input.entry));
    aligned.with_context(|| path.display().to_string())
}

/// A line with a note that one scene would drop while another would gain its like.
fn moved_note(changes: &[Changes]) -> Option<&str> {
    let parts = |line: &str| line.split(", frames").next().unwrap_or_default().to_owned();
    let added = changes
        .iter()
        .enumerate()
        .flat_map(|(scene, one)| one.added.iter().map(move |line| (parts(line), scene)));
    let added = HashMap::<_, _>::from_iter(added);
    changes.iter().enumerate().find_map(|(scene, one)| {
        let mut noted = one.dropped.iter().filter(|line| line.contains(", noted "));
        noted
            .find(|line| added.get(&parts(line)).is_some_and(|&other| other != scene))
            .map(String::as_str)
    })
}

fn summary(path: &Path, changes: &[Changes], other_scenes: usize) -> Vec<String> {
    let sum = |number: fn(&Changes) -> usize| changes.iter().map(number).sum::<usize>();
    let added = sum(|one| one.added.len());
    let mut lines = vec![format!(
        "{}: {added} added, {} changed, {} kept, {} dropped",
        path.display(),
        sum(|one| one.changed),
        sum(|one| one.kept + one.not_covered.values().sum::<usize>()),
        sum(|one| one.dropped.len()),
    )];
    let named = changes.iter().flat_map(|one| &one.added).take(MOST_NAMED);
    lines.extend(named.map(|line| format!("  added {line}")));
    lines.extend((added > MOST_NAMED).then(|| format!("  added {} more", added - MOST_NAMED)));
    let mut reasons = BTreeMap::new();
    for (reason, kept) in changes.iter().flat_map(|one| &one.not_covered) {
        *reasons.entry(reason).or_insert(0) += kept;
    }
    for (reason, kept) in reasons {
        let kept = count(kept, "line", "lines");
        lines.push(format!(
            "  kept {kept} that this scan did not cover: {reason}"
        ));
    }
    if other_scenes > 0 {
        let scenes = count(other_scenes, "scene", "scenes");
        lines.push(format!("  kept the lines of {scenes} that the input lacks"));
    }
    let dropped = changes.iter().flat_map(|one| &one.dropped);
    lines.extend(dropped.map(|line| format!("  dropped as mended {line}")));
    lines.into_iter().map(printable).collect()
}
