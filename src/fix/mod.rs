//! Mends the clashes that a scan has found, by turning a few joints a little.
//!
//! ```
//! use occlide::fix::{self, Outcome};
//! use occlide::scan::{self, Scan};
//! use occlide::scene::Scene;
//! use occlide::{Config, Error, World};
//!
//! let (scene, mut options) = (Scene::open("assets/knight.glb")?, scan::Options::default());
//! options.clips = vec!["Clumsy".parse()?];
//! let mut world = World::new(Config::default())?;
//! let scan = Scan::new(&scene, &options)?;
//! let findings = scan.run(&mut world, |_, _| Ok::<_, Error>(()))?;
//!
//! let options = fix::Options::default();
//! let fixed = fix::fix(&mut world, &scan, &findings, &options, |_, _| Ok::<_, Error>(()))?;
//! assert_eq!(fixed.changes[0].outcome, Outcome::Mended);
//! let bytes = fix::Output::new("knight.fixed.glb", &scene, &scan, &options)?.bytes(&fixed)?;
//! # Ok::<(), Error>(())
//! ```
//!
//! `docs/fixing.md` has the rules and the method.

// `takes` has `survey` pose a take, and `choice` group its clashes into goals. For each, `mender` has `solve` find
// offsets, which are a `spline` for each joint of the `rig`. `keys` writes them into the clip, and `check` plays that.

mod changes;
mod check;
mod choice;
mod fixed;
mod geometry;
mod keys;
mod mender;
mod options;
mod output;
mod rig;
mod solve;
mod spline;
mod survey;
mod takes;
mod turns;

use std::collections::BTreeSet;

pub use self::changes::{Change, Outcome, Turn};
use self::choice::Found;
pub use self::fixed::Fixed;
use self::geometry::layout::Filters;
pub use self::options::Options;
pub use self::output::Output;
use self::rig::joints::Joints;
use self::takes::TakeMender;
use crate::World;
use crate::error::{Error, Result, require};
use crate::scan::{CrossingFilter, Findings, Scan};
use crate::scene::Scene;

/// Mends what a scan has found, and blocks until that is done. The same input gives the same keys.
///
/// The findings must be that scan's, and ranked. A baseline may have judged them. `progress` is told, many times
/// a second, how many of how many takes are done, and its error ends the work. The world must hold no other actors.
pub fn fix<E: From<Error>>(
    world: &mut World,
    scan: &Scan,
    findings: &Findings,
    options: &Options,
    mut progress: impl FnMut(usize, usize) -> Result<(), E>,
) -> Result<Fixed, E> {
    let actor = options.actor_for(scan)?;
    require_usable(scan, findings)?;
    let mut guarded = scan.options().clone();
    (guarded.between, guarded.within_actors) = (Vec::new(), true);
    let guard = CrossingFilter::new(&scan.scene, &guarded);
    let filters = Filters {
        asked: &scan.filter,
        guard: &guard,
    };
    let mender = TakeMender {
        actor,
        filters,
        joints: Joints::new(guard.parts(actor), &options.locks),
        options,
    };

    let (mut scene, mut changes) = (scan.scene.clone(), Vec::new());
    let mut changed = BTreeSet::new();
    for (index, take) in scan.takes().iter().enumerate() {
        let mut proceed = || progress(index, scan.takes().len());
        proceed()?;
        let is_wanted = |event: Option<u32>| {
            options.events.is_empty() || event.is_some_and(|own| options.events.contains(&own))
        };
        let own = (findings.clashes.iter().enumerate())
            .filter(|(_, clash)| clash.take == index && is_wanted(clash.event));
        let found = Vec::from_iter(own.map(|(index, clash)| Found::new(filters, index, clash)));
        let played = take.played_scene(&scan.scene)?;
        let clip = played.actors[actor].clip;
        let hindrance = match clip {
            None => Some("the actor to mend plays no clip"),
            Some(clip) if changed.contains(&clip) => Some("its clip was mended for another take"),
            Some(_) => None,
        };
        let (mut own, mended) =
            mender.mend(world, (take, &played), (found, hindrance), &mut proceed)?;
        if let Some((clip, mended)) = clip.zip(mended) {
            let with_mend = scene.with_clip(actor, clip, mended);
            if spoils_another_take(world, &mender, (scan, index), clip, [&scene, &with_mend])? {
                own.iter_mut().for_each(|change| {
                    change.withdraw("it would make a clash where another take plays this clip")
                });
            } else {
                scene = with_mend;
                changed.insert(clip);
            }
        }
        changes.extend(own);
    }
    changes.sort_by_key(|change| {
        (
            change.outcome == Outcome::Spared,
            change.event.unwrap_or(u32::MAX),
        )
    });
    Ok(Fixed {
        extras: findings.extras.clone(),
        changes,
        actor,
        model: scene.actors[actor].model.clone(),
        changed_clips: changed.into_iter().collect(),
    })
}

fn spoils_another_take(
    world: &mut World,
    mender: &TakeMender,
    (scan, own): (&Scan, usize),
    clip: usize,
    [old, new]: [&Scene; 2],
) -> Result<bool> {
    for (_, take) in scan
        .takes()
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != own)
    {
        let (old, new) = (take.played_scene(old)?, take.played_scene(new)?);
        if old.actors[mender.actor].clip == Some(clip)
            && check::spoils(
                world,
                (mender.filters.guard, mender.actor),
                take,
                [&old, &new],
            )?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn require_usable(scan: &Scan, findings: &Findings) -> Result<()> {
    for clash in &findings.clashes {
        scan.worst_time(clash)?;
        let nodes = clash
            .actors
            .map(|actor| scan.scene.actors[actor].model.node_names().len());
        require!(
            clash.nodes.len() == clash.bones.len()
                && clash
                    .nodes
                    .iter()
                    .all(|[a, b]| *a < nodes[0] && *b < nodes[1]),
            "the findings are of another scan"
        );
        require!(
            clash.kind.is_some(),
            "a fix needs ranked clashes, so it takes the method `exact` with contacts, and no --no-rank"
        );
    }
    require!(
        findings.untested.is_empty(),
        "some frames of the scan got no answer"
    );
    Ok(())
}
