//! Says how a baseline's scan differed from this one, where that can make a clash seem new or grown.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::line::{Line, Section};
use crate::scan::filter::floor::FLOOR;
use crate::scan::findings::Findings;
use crate::scan::options::flags::{Flags, spell};
use crate::scene::Scene;

/// A hint lists this many names at most.
const MOST_NAMES: usize = 5;

type NameSet<'a> = BTreeSet<&'a str>;

/// One sentence for each difference.
pub fn differences(section: &Section, scene: &Scene, findings: &Findings) -> Vec<String> {
    let before =
        (section.origin.settings.clone()).unwrap_or_else(|| inferred_flags(section, findings));
    let mut hints = Vec::from_iter(
        other_flags(&before, &findings.settings).or_else(|| other_length(section, findings)),
    );
    if findings.settings.contains_key("no-rank")
        && section.lines.iter().any(|line| line.depth.is_some())
    {
        hints.push(
            "--no-rank measures no depth, so a known clash that has gone deeper passes".into(),
        );
    } else if section.lines.iter().any(Line::has_estimated_depth) {
        hints.push(
            "the baseline has the depths of an older ranking, so a known clash that has only gone deeper passes; --update-baseline measures them"
                .into(),
        );
    }

    let models = || scene.actors.iter().map(|actor| &actor.model);
    let failing: Vec<_> = (findings.failing().map(|clash| Line::new(clash, findings))).collect();
    let [known, failing] = [&section.lines[..], &failing].map(names_in);
    let present: [NameSet; 3] = [
        scene.actors.iter().map(|actor| &*actor.name).collect(),
        (models()
            .flat_map(|model| model.clips())
            .map(|clip| clip.name()))
        .collect(),
        models().flat_map(|model| model.node_names()).collect(),
    ];
    for (index, kind) in ["actor", "clip", "bone"].into_iter().enumerate() {
        let mut gone = &known[index] - &present[index];
        gone.remove(FLOOR);
        let unknown = &failing[index] - &known[index];
        if !gone.is_empty() && !unknown.is_empty() {
            hints.push(format!(
                "the baseline has the {kind} {}, which this scene lacks, and no clash of {}; if it was renamed, its known clashes count as new",
                list(&gone),
                list(&unknown),
            ));
        }
    }

    let scanned: NameSet = section.clips.iter().map(String::as_str).collect();
    let unscanned = &(&failing[1] - &scanned) - &known[1];
    if !scanned.is_empty() && !unscanned.is_empty() {
        hints.push(format!(
            "the baseline did not scan the clip {}",
            list(&unscanned)
        ));
    }
    hints
}

/// The actors, the clips and the bones.
fn names_in(clashes: &[Line]) -> [NameSet<'_>; 3] {
    let clashes = || clashes.iter();
    [
        clashes().flat_map(|clash| [&*clash.a, &*clash.b]).collect(),
        clashes()
            .filter_map(|clash| clash.clip.as_deref())
            .collect(),
        (clashes()
            .flat_map(|clash| clash.bones.as_flattened())
            .map(String::as_str))
        .collect(),
    ]
}

fn list(names: &NameSet) -> String {
    let mut listed: Vec<_> = (names
        .iter()
        .take(MOST_NAMES)
        .map(|name| format!("{name:?}")))
    .collect();
    if names.len() > MOST_NAMES {
        listed.push(format!("and {} more", names.len() - MOST_NAMES));
    }
    listed.join(", ")
}

fn other_flags(before: &Flags, now: &Flags) -> Option<String> {
    // These change only how clashes are ranked.
    let flags =
        (before.keys().chain(now.keys())).filter(|&flag| flag != "camera" && flag != "no-rank");
    let changed: BTreeSet<_> = (flags.filter(|&flag| before.get(flag) != now.get(flag))).collect();
    let [before, now] = [before, now].map(|flags| {
        let words = changed.iter().map(|&flag| match flags.get(flag) {
            None => format!("no --{flag}"),
            Some(value) => spell(flag, value),
        });
        words.collect::<Vec<_>>().join(", ")
    });
    (!changed.is_empty()).then(|| {
        format!("the baseline was made with {before}, and this scan with {now}; that alone can make a clash new or grown")
    })
}

/// The oldest baselines of format 1 have no settings, but their clashes give each frame's time.
pub fn inferred_flags(section: &Section, findings: &Findings) -> Flags {
    let mut flags = findings.settings.clone();
    flags.extend((section.method.iter()).map(|method| ("method".into(), json!(method))));
    let number = |flag| flags.get(flag).and_then(Value::as_f64).unwrap_or(0.0);
    let (from, fps) = (number("from"), number("fps"));
    let moments = (section.lines.iter())
        .flat_map(|clash| {
            [
                clash.first_frame.zip(clash.start),
                clash.last_frame.zip(clash.end),
            ]
        })
        .flatten();
    let fits =
        |fps: f64, (frame, time): (u32, f64)| (from + f64::from(frame) / fps - time).abs() < 1e-5;
    let first = moments.clone().min_by_key(|&(frame, _)| frame);
    let last = moments.max_by_key(|&(frame, _)| frame);
    if let Some((first, last)) = first.zip(last)
        && !(fits(fps, first) && fits(fps, last))
    {
        // One moment alone cannot tell another rate from another start. The rate is the likelier.
        let first = if first.0 < last.0 { first } else { (0, from) };
        let rate = f64::from(last.0 - first.0) / (last.1 - first.1);
        let rate = if rate > 0.0 { rate } else { fps };
        let start = last.1 - f64::from(last.0) / rate;
        if (rate / fps - 1.0).abs() > 1e-3 {
            flags.insert("fps".into(), json!((rate * 100.0).round() / 100.0));
        }
        if (start - from).abs() > 1e-3 {
            flags.insert("from".into(), json!((start * 1e3).round() / 1e3 + 0.0));
        }
    }
    flags
}

/// Without settings, and without a clash after its first frame, only a baseline's length can tell.
fn other_length(section: &Section, findings: &Findings) -> Option<String> {
    let tells_rate = (section.lines.iter()).any(|clash| clash.last_frame > Some(0));
    let has_same_clips = section.clips.len() == findings.clips.len();
    let frames = section.frames.filter(|&frames| frames != findings.frames)?;
    findings.failing().next()?;
    (section.origin.settings.is_none() && !tells_rate && has_same_clips).then(|| {
        format!(
            "the baseline has {frames} frames and this scan {}, so it may have been made at another --fps",
            findings.frames
        )
    })
}
