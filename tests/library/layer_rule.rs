//! A module imports only from the layers above it, only a few know Vulkan, and no files form a ring.
//!
//! Declaring a child module or re-exporting from it is no import. An item that is reached through
//! a re-export comes from the file that defines it.

mod imports;
mod modules;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::RandomState;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use self::imports::{Import, imports};

/// From the top. A module belongs to the first entry that it lies in.
const LAYERS: &[&[&str]] = &[
    &["error"],
    &["limits", "report"],
    &["model"],
    &["import", "plan"],
    &["export"],
    &["gpu"],
    &["detect::resources"],
    &["detect::frame"],
    &["detect::bvh"],
    &["detect::occlusion", "detect::query"],
    &["detect::visibility"],
    &["detect"],
    &["world"],
    &["scene"],
    &["sight"],
    &["scan"],
    &["fix", "mask"],
    &["unstable"],
];
const VULKAN: [&str; 3] = ["ash", "gpu_allocator", "gpu"];
const KNOW_VULKAN: [&str; 4] = ["gpu", "detect", "world", "unstable"];

fn lies_in(module: &str, outer: &str) -> bool {
    format!("{module}::").starts_with(&format!("{outer}::"))
}

/// The row, and the entry in it.
fn layer_of(module: &str) -> (usize, &str) {
    let rows = LAYERS.iter().enumerate();
    rows.flat_map(|(row, entries)| entries.iter().map(move |&entry| (row, entry)))
        .find(|(_, entry)| lies_in(module, entry))
        .unwrap_or_else(|| panic!("the module `{module}` has no layer"))
}

fn layer_faults(imports: &BTreeSet<Import>) -> Vec<String> {
    let mut faults = Vec::new();
    for Import { user, source, item } in imports {
        let lies_in_any =
            |module, outers: &[&str]| outers.iter().any(|outer| lies_in(module, outer));
        if source.file.is_some() {
            let [own, other] = [user, source].map(|place| layer_of(&place.module));
            if other != own && other.0 >= own.0 {
                faults.push(format!(
                    "{} takes {item} from {}",
                    user.module, source.module
                ));
            }
        }
        // A lone `gpu` that is not our module is a variable.
        let is_path = source.file.is_some() || item.contains("::");
        if is_path
            && lies_in_any(&source.module, &VULKAN)
            && !lies_in_any(&user.module, &KNOW_VULKAN)
        {
            faults.push(format!("{} knows Vulkan, through {item}", user.module));
        }
    }
    faults
}

/// For each knot of files that can all reach each other, the imports that tie it.
fn rings(imports: &BTreeSet<Import>) -> Vec<Vec<String>> {
    let mut items: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for Import { user, source, item } in imports {
        if let (Some(user), Some(source)) = (&user.file, &source.file) {
            items.entry((user, source)).or_default().push(item);
        }
    }
    let graph: DiGraphMap<&str, (), RandomState> = items.keys().copied().collect();
    let describe = |knot: Vec<&str>| {
        (items.iter())
            .filter(|((user, source), _)| knot.contains(user) && knot.contains(source))
            .map(|((user, source), items)| format!("{user} -> {source}: {}", items.join(", ")))
            .collect()
    };
    let knots = tarjan_scc(&graph).into_iter();
    knots.filter(|knot| knot.len() > 1).map(describe).collect()
}

fn own_imports(root: &str) -> BTreeSet<Import> {
    let imports = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root));
    let between_files = imports.iter().filter(|import| import.source.file.is_some());
    assert!(between_files.count() > 100, "{root} was not read whole");
    imports
}

#[test]
fn each_module_keeps_to_its_layer() {
    let faults = layer_faults(&own_imports("src/lib.rs"));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_library_s_files_form_no_ring() {
    let rings = rings(&own_imports("src/lib.rs"));
    assert!(rings.is_empty(), "{rings:#?}");
}

#[test]
fn the_binary_s_files_form_no_ring() {
    let rings = rings(&own_imports("src/bin/occlide/main.rs"));
    assert!(rings.is_empty(), "{rings:#?}");
}

fn imports_among(files: &[(&str, &str)]) -> BTreeSet<Import> {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, code).unwrap();
    }
    imports(&folder.path().join("lib.rs"))
}

#[test]
fn a_ring_is_found_however_its_imports_are_spelt() {
    let rings_with = |code| {
        rings(&imports_among(&[
            ("lib.rs", "mod model; pub use model::Clip as Take;"),
            (
                "model/mod.rs",
                "mod clip; mod key; mod pose; pub use clip::*;",
            ),
            (
                "model/clip.rs",
                "use super::pose::Pose; pub struct Clip(Pose);",
            ),
            ("model/pose.rs", "pub struct Pose(super::key::Key);"),
            ("model/key.rs", &format!("pub struct Key; {code}")),
        ]))
    };
    let ring = [
        "model/clip.rs -> model/pose.rs: Pose",
        "model/key.rs -> model/clip.rs: Clip",
        "model/pose.rs -> model/key.rs: Key",
    ];
    for code in [
        "use super::clip::Clip;",
        "use crate::{model::{self, Clip}};",
        "use crate::Take;",
        "use super::*; fn f(_: Vec<Clip>) {}",
        "use super::clip as other; fn f() { other::Clip::new(); }",
        "fn f() { use crate::model::Clip; }",
        "fn f() { assert!(matches!(1, crate::Take::FIRST)); }",
        "mod inner { use super::super::Clip; }",
    ] {
        assert_eq!(rings_with(code), [ring], "{code}");
    }
    for code in [
        "/// See [`crate::Take`].\nconst NAME: &str = \"super::Clip\"; // super::Clip",
        "#[cfg(test)] mod tests { use crate::Take; }",
        "use super::*; fn f(clip: u32) -> u32 { clip }",
    ] {
        assert!(rings_with(code).is_empty(), "{code}");
    }
}

#[test]
fn a_parent_joins_a_ring_only_by_using_its_child() {
    let rings_with = |code| {
        let parent = format!("mod child; pub use child::Child; pub struct Shared; {code}");
        rings(&imports_among(&[
            ("lib.rs", &parent),
            ("child.rs", "pub struct Child(crate::Shared);"),
        ]))
    };
    assert!(rings_with("").is_empty());
    assert_eq!(
        rings_with("fn f(_: Child) {}"),
        [["child.rs -> lib.rs: Shared", "lib.rs -> child.rs: Child"]]
    );
}

#[test]
fn an_import_from_the_same_row_or_below_is_found() {
    let root = "pub use world::World;
        mod model; mod plan; mod import; mod gpu; mod detect; mod world; mod scene;";
    let imports = imports_among(&[
        ("lib.rs", root),
        ("model.rs", "pub struct Model(crate::World);"),
        (
            "import.rs",
            "pub struct File(crate::model::Model, crate::plan::Plan);",
        ),
        ("plan.rs", "pub struct Plan(ash::Device);"),
        ("gpu.rs", "pub struct Gpu(ash::Device);"),
        (
            "detect/mod.rs",
            "mod bvh; mod occlusion; mod query; pub struct Detector(query::Mesh);",
        ),
        (
            "detect/bvh.rs",
            "pub struct Cull(super::Detector, crate::gpu::Gpu);",
        ),
        ("detect/occlusion.rs", "pub struct Depth(super::bvh::Cull);"),
        (
            "detect/query.rs",
            "pub struct Mesh(super::occlusion::Depth);",
        ),
        ("world.rs", "pub struct World(crate::detect::Detector);"),
        (
            "scene.rs",
            "pub struct Scene(crate::World, crate::gpu::Gpu);",
        ),
    ]);
    assert_eq!(
        layer_faults(&imports),
        [
            "detect::bvh takes Detector from detect",
            "detect::query takes Depth from detect::occlusion",
            "import takes Plan from plan",
            "model takes World from world",
            "plan knows Vulkan, through ash::Device",
            "scene knows Vulkan, through Gpu",
        ]
    );
}
