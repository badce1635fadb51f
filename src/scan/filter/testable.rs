//! Whether a scan tests anything at all. One that does not would pass, and so is refused.

use std::collections::{BTreeSet, HashMap};

use super::{CrossingFilter, Side};
use crate::error::{Error, Result};
use crate::scan::options::Distance;
use crate::scene::Scene;

/// Refuses a scan that could find no clash, whatever the poses.
pub(crate) fn require_any(scene: &Scene, filter: &CrossingFilter) -> Result<()> {
    let (options, tests_within) = (&filter.options, filter.tests_within_actors);
    // A crowd has many actors of few kinds.
    let mut kinds = HashMap::<_, Vec<usize>>::new();
    for (index, actor) in scene.actors.iter().enumerate() {
        let layers = [actor.layers.layers, actor.layers.mask];
        let kind = (actor.model.data.serial, &actor.hidden, layers);
        kinds.entry(kind).or_default().push(index);
    }
    let kinds = kinds.into_values().map(|actors| {
        let sides = filter.sides(actors[0]);
        let shown = sides.filter(|side| !scene.actors[actors[0]].hidden[side.mesh]);
        (
            Vec::from_iter(shown.filter(|side| !filter.is_ignored(side))),
            actors,
        )
    });
    let kinds = Vec::from_iter(kinds.filter(|(sides, _)| !sides.is_empty()));

    let admits_any = |ones: &[Side], others: &[Side]| {
        (ones.iter()).any(|&one| others.iter().any(|&other| filter.admits(&[one, other])))
    };
    let meet = |ones: &[usize], others: &[usize], with_riders| {
        let meets =
            |a: usize, b: usize| a != b && scene.actors[a].meets(&scene.actors[b], with_riders);
        let layers = [ones[0], others[0]].map(|actor| scene.actors[actor].layers);
        layers[0].meets(layers[1]) && ones.iter().any(|&a| others.iter().any(|&b| meets(a, b)))
    };
    let has_pair = |with_riders| {
        kinds.iter().any(|(sides, actors)| {
            (kinds.iter()).any(|(others, partners)| {
                meet(actors, partners, with_riders) && admits_any(sides, others)
            })
        })
    };
    // What is all of one rigid piece crosses itself only as it did at rest, and that is a crease.
    let has_creases = options.between.is_empty() && !options.near.is_some_and(Distance::is_zero);
    let has_parts = kinds.iter().any(|(sides, actors)| {
        let bones = BTreeSet::from_iter(sides.iter().map(|side| side.bone));
        let is_morphed = !scene.actors[actors[0]].model.data.surface.morphs.is_empty();
        (bones.len() > 1 || is_morphed || !has_creases) && admits_any(sides, sides)
    });
    if (options.floor.is_some() && !kinds.is_empty())
        || (tests_within && has_parts)
        || has_pair(options.tests_riders())
    {
        return Ok(());
    }
    let cause = if scene.actors.is_empty() {
        "the scene has no actors"
    } else if kinds.is_empty() {
        "every mesh is hidden or ignored"
    } else if !tests_within && (has_parts || has_pair(true)) {
        "no two actors are tested against each other; --self tests each against itself and what it carries"
    } else if scene.actors.len() == 1 && has_creases && options.ignore_pairs.is_empty() {
        "one rigid piece cannot clash with itself; add another model, or --floor"
    } else {
        "the layers, `ignore` and the filters leave no two meshes that may clash"
    };
    Err(Error::Invalid(format!(
        "the scan has nothing to test: {cause}"
    )))
}
