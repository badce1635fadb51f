//! Resolves a scene file's models, names, clips, hidden meshes and layers.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::clip_library::ClipLibrary;
use super::model_cache::ModelCache;
use crate::error::{Error, Result, require};
use crate::scene::actor::{Motion, SceneActor};
use crate::scene::links::Links;
use crate::scene::loaded::Scene;
use crate::scene::pattern::Pattern;
use crate::scene::schema::{ActorSpec, ClipSpec, SceneFile, builtin_name};
use crate::{Layers, Model, Probe, limits};

/// How many layers the actors of one scene may be in: one for each bit of [`Layers`].
const MOST_LAYERS: usize = u64::BITS as usize;

impl Scene {
    /// Checks a scene and loads its models. `hide` adds to every actor's patterns.
    pub(super) fn resolve(
        file: SceneFile,
        models: &mut ModelCache,
        clips: &mut ClipLibrary,
        hide: &[Pattern],
    ) -> Result<Self> {
        file.check()?;
        let mut resolver = Resolver {
            models,
            clips,
            hide,
            layers: layer_names(&file.actors)?,
            patterns: HashMap::new(),
            warnings: Vec::new(),
        };
        let mut actors = Vec::with_capacity(file.actors.len());
        for (index, name) in actor_names(&file.actors)?.into_iter().enumerate() {
            let actor = resolver.actor(&file.actors[index], name);
            actors.push(actor.map_err(|cause| Error::Invalid(format!("actors[{index}].{cause}")))?);
        }
        let links = Links::new(&actors);
        links.check()?;
        links.check_probes(&file.probes)?;
        let probes = (file.probes.iter())
            .map(|spec| Probe {
                mask: resolver.bits(&spec.mask).unwrap_or(u64::MAX),
                passes_through: spec.through,
                ..Probe::capsule(spec.from, spec.to, spec.half_axis, spec.radius)
            })
            .collect();
        let mut warnings = resolver.warnings;
        warnings.sort();
        warnings.dedup();
        Ok(Self {
            file,
            actors,
            probes,
            warnings,
            travel_times: None,
        })
    }
}

struct Resolver<'a> {
    models: &'a mut ModelCache,
    clips: &'a mut ClipLibrary,
    hide: &'a [Pattern],
    /// The name of each bit.
    layers: Vec<&'a str>,
    /// A crowd repeats its patterns, and compiling one is slow.
    patterns: HashMap<&'a str, Pattern>,
    warnings: Vec<String>,
}

impl<'a> Resolver<'a> {
    /// An error starts with the key that is at fault.
    fn actor(&mut self, spec: &'a ActorSpec, name: String) -> Result<SceneActor> {
        let in_key = |key| move |cause| Error::Invalid(format!("{key}: {cause}"));
        let model = self.models.get(&spec.model).map_err(in_key("model"))?;
        (self.clips.bone_map(spec.bone_map.as_deref())).map_err(in_key("bone_map"))?;
        let model = self
            .clips
            .with_animations(model, spec)
            .map_err(in_key("animations"))?;
        let clip = spec.clip.as_ref().map(|clip| match clip {
            ClipSpec::Index(index) => model.find_clip(*index),
            ClipSpec::Name(name) => model.find_clip(name.as_str()),
        });
        Ok(SceneActor {
            name,
            clip: clip.transpose().map_err(in_key("clip"))?,
            time: spec.time,
            looped: spec.looped,
            transform: spec.transform(),
            hidden: self.hidden(spec, &model).map_err(in_key("hide"))?,
            surface_only: spec.surface_only,
            layers: Layers {
                layers: self
                    .bits(&spec.layers)
                    .unwrap_or_else(|| self.bit("default")),
                mask: self.bits(&spec.mask).unwrap_or(u64::MAX),
            },
            ignored: spec.ignore.clone(),
            attachment: spec.attach.clone(),
            motion: spec.until.map(|until| Motion {
                seconds: until.time.map_or(0.0, |time| time - spec.time),
                position: until.position,
                rotation: until.rotation,
            }),
            model,
            is_model_file: spec.is_model_file,
        })
    }

    fn hidden(&mut self, spec: &'a ActorSpec, model: &Model) -> Result<Vec<bool>> {
        for text in &spec.hide {
            if !self.patterns.contains_key(text.as_str()) {
                self.patterns.insert(text, text.parse()?);
            }
        }
        let own = spec.hide.iter().map(|text| &self.patterns[text.as_str()]);
        for pattern in own.clone() {
            if !model.mesh_names().any(|name| pattern.matches(name)) {
                (self.warnings).push(format!(
                    "hide: {pattern} matches no mesh of {}{}",
                    model.name(),
                    pattern.suggestion(model.mesh_names()).unwrap_or_default()
                ));
            }
        }
        let is_hidden = |name| (own.clone().chain(self.hide)).any(|pattern| pattern.matches(name));
        Ok(model.mesh_names().map(is_hidden).collect())
    }

    fn bits(&mut self, names: &Option<Vec<String>>) -> Option<u64> {
        let names = names.as_ref()?;
        Some(names.iter().fold(0, |bits, name| bits | self.bit(name)))
    }

    fn bit(&mut self, name: &str) -> u64 {
        let index = self.layers.iter().position(|&known| known == name);
        if index.is_none() {
            (self.warnings).push(format!("mask: no actor is in the layer {name:?}"));
        }
        index.map_or(0, |index| 1 << index)
    }
}

/// The layers that hold an actor. A name that is only in masks needs no bit.
fn layer_names(actors: &[ActorSpec]) -> Result<Vec<&str>> {
    let named = actors
        .iter()
        .flat_map(|actor| actor.layers.iter().flatten());
    let mut names: Vec<_> = named.map(String::as_str).collect();
    if actors.iter().any(|actor| actor.layers.is_none()) {
        names.push("default");
    }
    // `default` takes the lowest bit, as it does in the library.
    names.sort_by_key(|&name| (name != "default", name));
    names.dedup();
    limits::check("layers in a scene", names.len(), MOST_LAYERS)?;
    Ok(names)
}

/// The given names, and for the rest the first of `cube`, `cube-2`, `cube-3` that is free.
pub(crate) fn actor_names(actors: &[ActorSpec]) -> Result<Vec<String>> {
    let mut taken = HashSet::new();
    for (index, actor) in actors.iter().enumerate() {
        if let Some(name) = &actor.name {
            require!(
                taken.insert(name.clone()),
                "actors[{index}].name: two actors are named {name:?}"
            );
        }
    }
    let mut uses: HashMap<_, usize> = HashMap::new();
    let mut default_name = |model| {
        let stem = stem_of(model);
        let count = uses.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let name = match count {
                1 => stem.clone(),
                _ => format!("{stem}-{count}"),
            };
            if taken.insert(name.clone()) {
                return name;
            }
        }
    };
    let names = actors.iter().map(|actor| match &actor.name {
        Some(name) => name.clone(),
        None => default_name(&actor.model),
    });
    Ok(names.collect())
}

/// What a file or a built-in model is called, without its folder and its extension.
pub(crate) fn stem_of(path: &Path) -> String {
    let file = builtin_name(path).map_or(path, Path::new);
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}
