//! Matches the nodes of two skeletons by name.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use crate::model::skeleton::Skeleton;

/// A name without its namespace. Converters that allow no colon leave `mixamorigHips` or `mixamorig_Hips`.
pub(super) fn plain(name: &str) -> &str {
    let name = name.rsplit(':').next().unwrap_or(name);
    let rest = name.strip_prefix("mixamorig").unwrap_or_default();
    match rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '_') {
        "" => name,
        rest => rest,
    }
}

/// A name without the number that an exporter may have added, as in `thigh.L_017` or `Hips.001`.
pub(super) fn without_number(name: &str) -> Option<&str> {
    let rest = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (rest.strip_suffix(['_', '.', ' '])).filter(|_| rest.len() < name.len())
}

/// The names without their numbers, if an exporter has given most nodes one of their own. A name
/// keeps a number that tells it from another.
fn unnumbered<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let split = |name: &'a str| name.split_at(without_number(name).unwrap_or(name).len());
    let numbers = names.iter().map(|name| split(name).1);
    let numbers = HashSet::<_>::from_iter(numbers.filter(|number| number.starts_with('_')));
    if 2 * numbers.len() <= names.len() {
        return names.to_vec();
    }
    let mut uses = HashMap::<_, usize>::new();
    for name in names {
        *uses.entry(split(name).0).or_default() += 1;
    }
    let shorten = |&name: &&'a str| {
        Some(split(name).0)
            .filter(|rest| uses[rest] == 1)
            .unwrap_or(name)
    };
    names.iter().map(shorten).collect()
}

/// For each node of `source`, its namesake in `target`. No two get the same one.
///
/// It is a greedy matching, in passes from the strictest comparison to the loosest. A mesh often has
/// the name of a bone, so names are first tried together with their parents'.
pub(super) fn namesakes(
    source: &Skeleton,
    target: &Skeleton,
    renames: &BTreeMap<String, String>,
) -> Vec<Option<usize>> {
    let renamed = source.names.iter().map(|name| {
        let given = renames.get(&**name).or_else(|| renames.get(plain(name)));
        given.map_or(&**name, String::as_str)
    });
    let names: [Vec<&str>; 2] = [
        renamed.collect(),
        target.names.iter().map(AsRef::as_ref).collect(),
    ];
    let parents = [&source.parents, &target.parents];
    // `node 3` says nothing, unless the two hierarchies are alike.
    let is_alike = source.parents == target.parents;
    let is_named = |node: usize| {
        is_alike
            || *source.names[node] != format!("node {node}")
            || names[0][node] != &*source.names[node]
    };

    let mut found = vec![None; source.names.len()];
    let mut is_taken = vec![false; target.names.len()];
    let shortened = names.each_ref().map(|names| unnumbered(names));
    let ways = [(true, true), (false, true), (true, false), (false, false)];
    let passes = [&names, &shortened].map(|names| ways.map(|way| (names, way)));
    for &(names, (keeps_namespace, needs_parent)) in passes.as_flattened() {
        let key = |side: usize, node: usize| {
            let name = names[side][node];
            let parent = parents[side][node].filter(|_| needs_parent);
            (
                if keeps_namespace { name } else { plain(name) },
                parent.map(|parent| plain(names[side][parent])),
            )
        };
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for node in (0..is_taken.len()).filter(|&node| !is_taken[node]) {
            free.entry(key(1, node)).or_default().push_back(node);
        }
        for (node, found) in found.iter_mut().enumerate() {
            if found.is_none() && is_named(node) {
                *found = free.get_mut(&key(0, node)).and_then(VecDeque::pop_front);
                found.inspect(|&namesake| is_taken[namesake] = true);
            }
        }
    }
    found
}
