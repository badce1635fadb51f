//! Matches a baseline's sections with the scenes of an input, which may have been added to, edited or reordered.
//!
//! Sections are matched by their scenes' checksums first, and the rest greedily by the actors and clips that they name.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::line::{Line, MatchedScene, Section};
use crate::error::{Result, require};
use crate::scan::filter::floor::FLOOR;
use crate::scene::load::{actor_names, stem_of};
use crate::scene::{ClipSpec, Entry, SceneFile};

/// What a scene can be known by before its models are loaded.
#[derive(Default)]
struct SceneSignature {
    matched_scene: MatchedScene,
    actors: BTreeSet<String>,
    clips: BTreeSet<String>,
}

impl SceneSignature {
    fn of(entry: &Entry) -> Self {
        let Ok(scene) = &entry.scene else {
            return Self::default();
        };
        let clips = scene.actors.iter().filter_map(|spec| match &spec.clip {
            Some(ClipSpec::Name(name)) => Some(name.clone()),
            _ => None,
        });
        let scene_file = entry.place.as_ref().map(|(path, _)| stem_of(path));
        Self {
            matched_scene: MatchedScene {
                checksum: scene_file.as_ref().map(|_| checksum(scene)),
                scene_file,
            },
            actors: actor_names(&scene.actors).into_iter().flatten().collect(),
            clips: clips.collect(),
        }
    }

    /// How well a section's lines fit this scene, if they may be its own.
    fn likeness(&self, section: &Section) -> Option<usize> {
        let names = [&section.origin.scene_file, &self.matched_scene.scene_file];
        let has_actors = |line: &&Line| {
            self.actors.contains(&line.a) && (self.actors.contains(&line.b) || line.b == FLOOR)
        };
        let has_clip =
            |line: &Line| (line.clip.as_ref()).is_some_and(|clip| self.clips.contains(clip));
        let own = section.lines.iter().filter(has_actors);
        let likeness: usize = own.map(|line| 1 + usize::from(has_clip(line))).sum();
        (likeness > 0 && (names[0].is_none() || names[0] == names[1])).then_some(likeness)
    }
}

/// Of a scene's actors, without the folders of their files: those differ from one checkout to the next.
fn checksum(scene: &SceneFile) -> String {
    let mut actors = scene.actors.clone();
    for spec in &mut actors {
        let clip_files = spec.animations.iter_mut().chain(&mut spec.bone_map);
        for path in clip_files.chain([&mut spec.model]) {
            *path = stem_of(path).into();
        }
    }
    let text = serde_json::to_vec(&actors).unwrap_or_default();
    format!("{:08x}", crc32fast::hash(&text))
}

/// See [`Baseline::align`](super::Baseline::align).
pub fn align<'a>(
    sections: &mut Vec<Section>,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Result<()> {
    let scenes = Vec::from_iter(entries.into_iter().map(SceneSignature::of));
    let mut left = Vec::from_iter(std::mem::take(sections).into_iter().map(Some));

    let mut by_checksum = HashMap::<_, VecDeque<_>>::new();
    for (index, section) in left.iter().flatten().enumerate() {
        if let Some(checksum) = section.checksum.clone() {
            by_checksum.entry(checksum).or_default().push_back(index);
        }
    }
    let mut placed = Vec::from_iter(scenes.iter().map(|scene| {
        let index = by_checksum
            .get_mut(scene.matched_scene.checksum.as_ref()?)?
            .pop_front()?;
        let mut section = left[index].take()?;
        // It is the same scene, whatever its file is called now.
        let old = section.origin.scene_file.clone();
        let lines = section.lines.iter_mut().map(|line| &mut line.origin);
        for origin in lines
            .chain([&mut section.origin])
            .filter(|one| one.scene_file == old)
        {
            origin
                .scene_file
                .clone_from(&scene.matched_scene.scene_file);
        }
        Some(section)
    }));

    let left = Vec::from_iter(left.into_iter().flatten());
    let free = Vec::from_iter((0..scenes.len()).filter(|&scene| placed[scene].is_none()));
    let likeness = |section: &Section, scene: usize| scenes[scene].likeness(section);
    // Scenes that have only been edited are still as many, and none fits another's section better.
    let are_in_order = left.len() == free.len()
        && left.iter().zip(&free).all(|(section, &own)| {
            let own = likeness(section, own);
            own == Some(2 * section.lines.len())
                || free.iter().all(|&other| likeness(section, other) <= own)
        });
    let (mut spare, mut doubtful) = (Vec::new(), None);
    for (number, section) in left.into_iter().enumerate() {
        let scene = match are_in_order {
            true => Some(free[number]),
            false => {
                let open = free.iter().filter(|&&scene| placed[scene].is_none());
                let fitting = open.filter_map(|&scene| Some((likeness(&section, scene)?, scene)));
                let fitting = Vec::from_iter(fitting);
                let best = fitting.iter().map(|&(likeness, _)| likeness).max();
                let mut equals = fitting.iter().filter(|&&(own, _)| Some(own) == best);
                let first = equals
                    .clone()
                    .find(|&&(_, scene)| Some(&scene) >= free.get(number));
                let chosen = first.or(equals.clone().next()).map(|&(_, scene)| scene);
                doubtful = doubtful.or(chosen.filter(|_| equals.nth(1).is_some()));
                chosen
            }
        };
        match scene {
            Some(scene) => placed[scene] = Some(section),
            None => spare.extend(
                Some(section).filter(|one| !one.lines.is_empty() || !one.other_keys.is_empty()),
            ),
        }
    }
    // A section that is left over may have had as good a claim.
    let rival = |&scene: &usize| {
        let own = placed[scene]
            .as_ref()
            .and_then(|section| likeness(section, scene));
        own.is_some()
            && spare
                .iter()
                .any(|section| likeness(section, scene).is_some())
    };
    let doubtful = doubtful.or(free.iter().copied().find(rival));

    sections.extend(
        placed
            .into_iter()
            .zip(scenes)
            .map(|(section, scene)| Section {
                matched_scene: Some(scene.matched_scene),
                ..section.unwrap_or_default()
            }),
    );
    sections.extend(spare);
    require!(
        doubtful.is_none(),
        "it cannot be told which of its headings is that of scene {}, since scenes with the same actors have come or gone; \
         give it one heading for each scene, in order, with {{\"occlide_baseline\":2}} for a new one",
        doubtful.unwrap_or_default() + 1
    );
    Ok(())
}
