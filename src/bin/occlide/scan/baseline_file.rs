//! A job's baseline file: reading it, and changing it without losing what others have written there.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use occlide::scan::{Baseline, Changes, Findings, LoadedJob};
use occlide::scene::{Scene, SceneList};

use crate::files::{self, Kind, OutputFile};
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

    pub fn apply(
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

/// Warns where a baseline of `held` scenes does not fit its job, and refuses an edit that could not be saved.
pub fn check(job: &LoadedJob, held: usize, edit: Option<Edit>) -> Result<()> {
    let Some(path) = &job.job.baseline else {
        return Ok(());
    };
    let doubt = (job.baseline_doubt.as_ref()).map(|doubt| format!("{}: {doubt}", path.display()));
    let given = job.scenes.all.len();
    if edit.is_some() {
        OutputFile::check(path, Kind::Baseline)?;
        terminal::outlive_reader();
        doubt.map_or(Ok(()), |doubt| bail!(doubt))?;
    } else if let Some(doubt) = doubt {
        log::warn!("{doubt}; until then they are matched in order");
    } else if held != given {
        let held = count(held, "scene", "scenes");
        log::warn!("the baseline has {held} and the input {given}");
    }
    Ok(())
}

/// Makes the edit in the file as it is now, since a scan takes long enough for others to have
/// changed it. `results` has one for each scene. It gives a summary for the user.
pub fn save(
    path: &Path,
    edit: Edit,
    scenes: &SceneList,
    results: &[occlide::Result<Findings>],
) -> Result<Vec<String>> {
    let name = path.display();
    let found = Vec::from_iter(
        results
            .iter()
            .flatten()
            .filter(|one| one.untested.is_empty()),
    );
    ensure!(
        found.len() == scenes.all.len(),
        "{name} was not written, because a scene failed"
    );
    files::locked(path, || {
        let mut baseline = read(path, Some(edit))?;
        let aligned = baseline.align(scenes.all.iter().map(|one| &one.entry));
        aligned.with_context(|| name.to_string())?;
        let apply = |edit: Edit, baseline: &mut Baseline| {
            let all = scenes.good().zip(&found).enumerate();
            Vec::from_iter(
                all.map(|(index, (scene, found))| edit.apply(baseline, index, scene, found)),
            )
        };
        if let Some(line) = moved_note(&apply(Edit::Update, &mut baseline.clone())) {
            bail!(
                "{name} was not written: {line} has left one scene and come up in another. If the scenes have changed places, put its headings in their order"
            );
        }
        let changes = apply(edit, &mut baseline);
        let file = OutputFile::check(path, Kind::Baseline)?;
        file.write(|out| Ok(out.write_all(baseline.to_text().as_bytes())?))?;
        Ok(summary(
            path,
            &changes,
            baseline.scene_count() - found.len(),
        ))
    })
}

/// A baseline that is to be updated need not exist yet, or may be empty.
pub fn read(path: &Path, edit: Option<Edit>) -> Result<Baseline> {
    files::protect([path]);
    let is_blank = !path.exists()
        || path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() == 0);
    match edit == Some(Edit::Update) && is_blank {
        true => Ok(Baseline::new(path)),
        false => Baseline::read(path).context("the baseline cannot be read"),
    }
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
