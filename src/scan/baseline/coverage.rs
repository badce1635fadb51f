//! Whether a scan covers a line: whether it would have found the line's clash, if that were still there.
//! Only then may the line be dropped as mended.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::line::{Line, MatchedScene};
use crate::Method;
use crate::scan::filter::floor::FLOOR;
use crate::scan::filter::{CrossingFilter, Side};
use crate::scan::findings::Findings;
use crate::scan::options::Options;
use crate::scan::options::flags::{Flags, options_in, texts};
use crate::scan::track::takes::occurrence;
use crate::scene::Scene;
use crate::scene::actor::SLACK_SECONDS;

/// Why a line is not covered, for the user.
type Reason = String;

/// One scan's options, applied to the present scene.
struct ScanRules {
    flags: Flags,
    filter: CrossingFilter,
}

impl ScanRules {
    fn new(flags: &Flags, scene: &Scene) -> Option<Self> {
        let options = options_in(flags).ok()?;
        Some(Self {
            flags: flags.clone(),
            filter: CrossingFilter::new(scene, &options),
        })
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.contains_key(flag)
    }

    fn precision(&self) -> Option<f64> {
        self.flags.get("precision").and_then(Value::as_f64)
    }
}

pub struct Coverage<'a> {
    scene: &'a Scene,
    findings: &'a Findings,
    matched_scene: Option<&'a MatchedScene>,
    /// The baseline's.
    folder: Option<&'a Path>,
    actors: HashMap<&'a str, usize>,
    /// Those of the present scan, and of each that has accepted a line. Most baselines have one.
    rules: Vec<ScanRules>,
}

fn unless(holds: bool, reason: &str) -> Result<(), Reason> {
    holds.then_some(()).ok_or_else(|| reason.into())
}

impl<'a> Coverage<'a> {
    pub fn new(
        scene: &'a Scene,
        findings: &'a Findings,
        matched_scene: Option<&'a MatchedScene>,
        folder: Option<&'a Path>,
    ) -> Self {
        Self {
            scene,
            findings,
            matched_scene,
            folder,
            actors: (scene.actors.iter().map(|one| &*one.name).zip(0..)).collect(),
            rules: Vec::new(),
        }
    }

    pub fn check(&mut self, line: &Line) -> Result<(), Reason> {
        let is_floor = line.b == FLOOR && line.bones.iter().all(|[_, bone]| bone == FLOOR);
        let index = |name: &str| {
            let found = self.actors.get(name).copied();
            found.ok_or_else(|| format!("the scene has no actor {name:?}"))
        };
        let actors = [
            index(&line.a)?,
            index(if is_floor { &line.a } else { &line.b })?,
        ];
        let frames = self.frames_of_clip(line, actors)?;
        self.check_source(line)?;

        let now = self.rules_of(Some(&self.findings.settings))?;
        let then = self.rules_of(line.origin.settings.as_ref())?;
        let rules @ [then, now] = [then, now].map(|index| &self.rules[index]);
        let clips = self.scene.actors.iter().flat_map(|actor| actor.playing());
        let chosen = actors
            .iter()
            .flat_map(|&actor| self.scene.actors[actor].model.clips());
        let chosen = chosen.filter(|clip| Some(clip.name()) == line.clip.as_deref());
        let longest = clips
            .chain(chosen)
            .map(|clip| clip.duration())
            .fold(0.0, f64::max);
        let [old, new] = rules.map(|one| &one.filter.options);
        check_times(line, [old, new], frames, longest)?;
        let is_coarser = now.precision().is_some() && now.precision() > then.precision();
        let [a, b] = actors.map(|actor| &self.scene.actors[actor]);
        if is_floor {
            let is_as_high = new.floor.is_some() && new.floor >= old.floor;
            unless(is_as_high, "--floor is lower, or is not given")?;
        } else if actors[0] == actors[1] {
            unless(now.filter.tests_within_actors, "--self is not given")?;
        } else {
            unless(
                a.meets(b, new.tests_riders()),
                "its two actors are not tested against each other",
            )?;
            unless(new.swept || !old.swept, "--swept is not given")?;
        }
        unless(!is_coarser, "--precision is coarser")?;
        unless(
            new.min_size.unwrap_or(0.0) <= old.min_size.unwrap_or(0.0),
            "--min-size is larger",
        )?;
        let least = |options: &Options| options.min_severity.unwrap_or(0.0);
        unless(least(new) <= least(old), "--min-severity is larger")?;
        unless(
            least(new) == 0.0 || new.camera == old.camera,
            "--min-severity is judged from another --camera",
        )?;
        let is_exact = self.findings.method == Method::Exact;
        let finds_less = |flag| now.has(flag) && !then.has(flag);
        unless(
            (is_exact || now.flags.get("method") == then.flags.get("method"))
                && !finds_less("no-contacts")
                && !finds_less("no-containment"),
            "the method finds less",
        )?;
        let pairs = (0..line.bones.len()).map(Some);
        (pairs.chain(line.bones.is_empty().then_some(None)))
            .try_for_each(|pair| self.check_filters(line, pair, (actors, is_floor), rules))
    }

    fn rules_of(&mut self, flags: Option<&Flags>) -> Result<usize, Reason> {
        let unread = || Reason::from("its settings cannot be read");
        let flags = flags.ok_or_else(unread)?;
        if let Some(index) = self.rules.iter().position(|rules| rules.flags == *flags) {
            return Ok(index);
        }
        (self.rules).push(ScanRules::new(flags, self.scene).ok_or_else(unread)?);
        Ok(self.rules.len() - 1)
    }

    /// Actors and clips of the same names may be another scene's, or come from other files.
    fn check_source(&self, line: &Line) -> Result<(), Reason> {
        if let (Some(then), Some(now)) = (&line.origin.scene_file, self.matched_scene)
            && now.scene_file.as_ref() != Some(then)
        {
            return Err(format!("it is from the scene file {then:?}"));
        }
        let sources = line
            .source
            .clone()
            .zip(line.source_in(self.findings, self.folder));
        unless(
            sources.is_none_or(|(then, now)| then == now),
            "it is from another model file, clip file, bone map or start time",
        )
    }

    /// How many frames of the line's clip were tested, all with an answer.
    fn frames_of_clip(&self, line: &Line, actors: [usize; 2]) -> Result<u64, Reason> {
        let Findings {
            clips,
            frames,
            untested,
            ..
        } = self.findings;
        let is_own = |clip: &str| Some(clip) == line.clip.as_deref();
        let mut playing = actors.iter().filter_map(|&actor| {
            let actor = &self.scene.actors[actor];
            let names = actor.model.clips().iter().map(|clip| clip.name());
            Some((actor.playing()?.name(), occurrence(names, actor.clip?)))
        });
        let played = playing.next();
        let number = line.clip_occurrence.unwrap_or(1).max(1) as usize;
        let found = match played {
            _ if !clips.is_empty() => {
                let mut same_named = clips.iter().filter(|clip| is_own(&clip.name));
                same_named.nth(number - 1).map(|clip| clip.frames.into())
            }
            Some((name, own)) => (is_own(name) && own == line.clip_occurrence).then_some(*frames),
            None => line.clip.is_none().then_some(*frames),
        };
        unless(
            untested.iter().all(|run| run.clip != line.clip),
            "some frames got no answer",
        )?;
        found.ok_or_else(|| "its clip was not scanned".into())
    }

    /// Whatever could cross in one of a line's pairs of bones then, or anywhere if it has none, must count now.
    fn check_filters(
        &self,
        line: &Line,
        pair: Option<usize>,
        (actors, is_floor): ([usize; 2], bool),
        [then, now]: [&ScanRules; 2],
    ) -> Result<(), Reason> {
        let hidden_then = texts(&then.flags, "hide");
        // Each side that the bone has: as the accepting scan took it, and as this one does, unless they hid it.
        let sides_of = |side: usize| {
            let (index, side) = (actors[side], if is_floor { 0 } else { side });
            let actor = &self.scene.actors[index];
            let name = pair.map(|pair| &*line.bones[pair][side]);
            let names = Vec::from_iter(actor.model.node_names());
            let meshes = Vec::from_iter(actor.model.mesh_names());
            let is_named = |own: &Side| {
                name.is_none_or(|name| names[own.bone] == name || names[own.part] == name)
            };
            let both = then.filter.sides(index).zip(now.filter.sides(index));
            let both = Vec::from_iter(both.filter(|(own, _)| is_named(own)).map(|(old, new)| {
                let was_shown = !hidden_then.contains(&meshes[old.mesh]);
                [
                    was_shown.then_some(old),
                    (!actor.hidden[new.mesh]).then_some(new),
                ]
            }));
            match both.is_empty() {
                true => Err(format!(
                    "the model has no part {:?}",
                    name.unwrap_or_default()
                )),
                false => Ok(both),
            }
        };
        // How much of a crossing is excused as a crease, if it counts at all.
        let excused = |rules: &ScanRules, one: Option<Side>, other: Option<Side>| {
            let sides = [one?, other?];
            match is_floor {
                true => (!sides.iter().any(|side| rules.filter.is_ignored(side))).then_some(0.0),
                false => {
                    (rules.filter.admits(&sides)).then(|| rules.filter.crease_reach(actors, &sides))
                }
            }
        };
        let (ones, others) = (sides_of(0)?, sides_of(1)?);
        let mut is_tested = false;
        for (one, other) in ones
            .iter()
            .flat_map(|one| others.iter().map(move |other| (one, other)))
        {
            let (before, present) = (
                excused(then, one[0], other[0]),
                excused(now, one[1], other[1]),
            );
            is_tested |= present.is_some();
            if before.is_some() {
                unless(
                    present.is_some(),
                    "--hide, --ignore or --between leaves it out",
                )?;
                unless(present <= before, "more is excused as a crease")?;
            }
        }
        unless(is_tested, "--hide, --ignore or --between leaves it out")
    }
}

/// A clash may have moved in time, so all of the accepting scan's span must have been scanned, and as finely.
fn check_times(
    line: &Line,
    [then, now]: [&Options; 2],
    frames: u64,
    longest_clip: f64,
) -> Result<(), Reason> {
    let [start, end] = line.times().unwrap_or([then.from; 2]);
    let ends_as_late = match (then.to, now.to) {
        (None, to) => to.is_none_or(|to| to >= longest_clip.max(end)),
        (Some(old), Some(new)) => new >= old,
        (Some(_), None) => end < now.from + frames as f64 / now.fps,
    };
    unless(
        now.from <= then.from && ends_as_late,
        "--from or --to is narrower",
    )?;
    let first_frame = ((start - SLACK_SECONDS - now.from) * now.fps).ceil();
    let has_frame = now.from + first_frame / now.fps <= end + SLACK_SECONDS;
    unless(now.fps >= then.fps, "--fps is lower")?;
    unless(has_frame, "it lies between this scan's frames")
}
