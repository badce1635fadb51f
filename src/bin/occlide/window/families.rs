//! An actor together with all that it carries, which a crowd copies as one.

use std::collections::{HashMap, HashSet};

use occlide::scene::SceneActor;

/// For each actor that nothing carries: its index, and then those of all that it carries.
pub fn families(cast: &[SceneActor]) -> Vec<Vec<usize>> {
    let mut riders: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, actor) in cast.iter().enumerate() {
        let carrier = actor.attachment.as_ref().map(|one| one.to.as_str());
        riders.entry(carrier).or_default().push(index);
    }
    let heads = riders.remove(&None).unwrap_or_default();
    let family = |head: usize| {
        let (mut members, mut next) = (vec![head], 0_usize);
        while let Some(&member) = members.get(next) {
            let name = cast[member].name.as_str();
            members.extend(riders.remove(&Some(name)).unwrap_or_default());
            next += 1;
        }
        members
    };
    heads.into_iter().map(family).collect()
}

/// A family with a number after each name. It keeps its own ties, and no others, and has no `until`.
pub fn numbered_copies(cast: &[SceneActor], family: &[usize], number: usize) -> Vec<SceneActor> {
    let names: HashSet<_> = family.iter().map(|&member| &cast[member].name).collect();
    let copy = |&member: &usize| {
        let mut actor = cast[member].clone();
        actor.motion = None;
        actor.ignored.retain(|name| names.contains(name));
        let carrier = actor.attachment.as_mut().map(|one| &mut one.to);
        for name in actor
            .ignored
            .iter_mut()
            .chain(carrier)
            .chain([&mut actor.name])
        {
            *name += &format!("-{number}");
        }
        actor
    };
    family.iter().map(copy).collect()
}
