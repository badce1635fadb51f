//! Reads a scan's JSON back, and finds its names in a scene.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::findings::{Clash, Findings};
use super::options::Options;
use super::options::flags::options_in;
use super::scanner::Scan;
use crate::error::{Error, Result, require};
use crate::scene::Scene;
use crate::scene::read::read_text;

impl Findings {
    /// Reads what `occlide scan --json` printed: the findings of each scene.
    ///
    /// Their clashes have names, but no `take`, `actors` or `nodes`. [`Scan::reopen`] finds those.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        read_each(path.as_ref())?.into_iter().collect()
    }
}

/// For each scene, its findings or why it has none.
fn read_each(path: &Path) -> Result<Vec<Result<Findings>>> {
    #[derive(Deserialize)]
    struct Failure {
        error: String,
    }
    let refusal = |cause: serde_json::Error| {
        Error::in_file(
            path,
            format!("it is not the output of `occlide scan --json`: {cause}"),
        )
    };
    let text = read_text(path)?;
    let mut scenes = Vec::new();
    for line in serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let line = line.map_err(refusal)?.get();
        scenes.push(match serde_json::from_str(line) {
            Ok(Failure { error }) => Err(Error::in_file(path, format!("its scan failed: {error}"))),
            Err(_) => Ok(serde_json::from_str(line).map_err(refusal)?),
        });
    }
    match scenes.is_empty() {
        true => Err(Error::in_file(path, "it is empty")),
        false => Ok(scenes),
    }
}

/// The options that made some findings.
fn options_of(findings: &Findings) -> Result<Options> {
    let literal = |name: &str| globset::escape(&name.replace('\\', "\\\\")).parse();
    let clips = findings.clips.iter().map(|clip| literal(&clip.name));
    let mut options = options_in(&findings.settings)?;
    options.clips = clips.collect::<Result<_>>()?;
    // The oldest stored results have no flags.
    options.within_actors |=
        findings.settings.is_empty() && findings.clashes.iter().any(|one| one.a == one.b);
    Ok(options)
}

impl Scan {
    /// Reads the findings of the scene of this index from a file of `occlide scan --json`, and plans
    /// the scan that made them, with its hidden meshes. It fails if the scene lacks a name of theirs.
    pub fn reopen(scene: &Scene, path: impl AsRef<Path>, index: usize) -> Result<(Self, Findings)> {
        let path = path.as_ref();
        let missing = || Error::in_file(path, format!("it has no scene {}", index + 1));
        let mut findings = (read_each(path)?.into_iter().nth(index)).ok_or_else(missing)??;
        let mut scene = scene.clone();
        let hidden = findings.hidden_meshes();
        for actor in &mut scene.actors {
            for (name, is_hidden) in actor.model.mesh_names().zip(&mut actor.hidden) {
                *is_hidden |= hidden.contains(&name);
            }
        }
        let mut plan = || {
            if !findings.clips.is_empty() {
                scene.add_range_of_motion()?;
            }
            let wraps = findings.clips.iter().any(|clip| clip.wraps);
            let scan = Self::as_asked(&scene, &options_of(&findings)?, wraps)?;
            for clash in findings.clashes.iter_mut().chain(&mut findings.untested) {
                scan.locate(clash)?;
            }
            Ok(scan)
        };
        let scan = plan().map_err(|cause: Error| Error::in_file(path, cause))?;
        findings.sources = scan.sources.clone();
        Ok((scan, findings))
    }

    fn locate(&self, clash: &mut Clash) -> Result<()> {
        let lack = |kind: &str, name: &str| {
            Error::Invalid(format!(
                "it names the {kind} {name:?}, which the scene lacks"
            ))
        };
        let actors = &self.scene.actors;
        // A clash with the floor has its actor and its part on both sides.
        let sides = [0, usize::from(clash.floor.is_none())];
        for (place, side) in sides.into_iter().enumerate() {
            let name = [&clash.a, &clash.b][side];
            let found = actors.iter().position(|actor| actor.name == *name);
            clash.actors[place] = found.ok_or_else(|| lack("actor", name))?;
        }
        for (pair, bones) in clash.bones.iter().enumerate() {
            let [one, other] = sides.map(|side| {
                let occurrence = clash.bone_occurrences.get(pair).and_then(|both| both[side]);
                let names = actors[clash.actors[side]].model.node_names().enumerate();
                let mut nodes = names.filter(|&(_, name)| name == bones[side]);
                let found = nodes.nth(occurrence.map_or(0, |own| own.saturating_sub(1) as usize));
                found.ok_or_else(|| lack("bone", &bones[side]))
            });
            clash.nodes.push([one?.0, other?.0]);
        }
        let take = self.takes().iter().position(|take| {
            take.clip.as_ref().is_none_or(|clip| {
                Some(&clip.name) == clash.clip.as_ref()
                    && clip.occurrence.unwrap_or(1) == clash.clip_occurrence.unwrap_or(1)
            })
        });
        clash.take = take.ok_or_else(|| lack("clip", clash.clip.as_deref().unwrap_or_default()))?;
        require!(
            clash.first_frame <= clash.last_frame,
            "a clash ends before it starts"
        );
        Ok(())
    }
}
