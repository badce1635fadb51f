//! Which names stand for a humanoid's bones. The maps of well-known rigs are in `assets/bone-maps/`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::anatomy::Bones;
use super::bone_search::BoneSearch;
use crate::error::{Error, Result, require};
use crate::import::format::text;
use crate::import::message::{invalid, quoted};
use crate::import::uri;
use crate::limits;
use crate::model::rig::Rig;
use crate::model::skeleton::Skeleton;

const MOST_BYTES: usize = 1 << 20;
/// Each has every bone but the ones of the face.
const WELL_KNOWN: [&str; 5] = [
    include_str!("../../../assets/bone-maps/mixamo.json"),
    include_str!("../../../assets/bone-maps/blender.json"),
    include_str!("../../../assets/bone-maps/rigify.json"),
    include_str!("../../../assets/bone-maps/unreal.json"),
    include_str!("../../../assets/bone-maps/vroid.json"),
];
const FACE_BONES: [&str; 3] = ["leftEye", "rightEye", "jaw"];

/// The well-known maps, and last the one in which each bone has its own name.
static BUILT_IN: LazyLock<Vec<NamesByBone>> = LazyLock::new(|| {
    let parsed = WELL_KNOWN
        .iter()
        .flat_map(|json| serde_json::from_str(json));
    let mut maps: Vec<NamesByBone> = parsed.map(|map: MapJson| map.humanoid).collect();
    let bones = maps
        .iter()
        .flat_map(NamesByBone::keys)
        .map(String::as_str)
        .chain(FACE_BONES);
    let own_names = bones
        .map(|bone| (bone.into(), OneOrMore::One(bone.into())))
        .collect();
    maps.push(own_names);
    maps
});

type NamesByBone = BTreeMap<String, OneOrMore>;

/// Names of bones, besides those that are known: for a rig of your own, or a node that was renamed.
/// The default adds none. `docs/clips.md` has the file's keys.
#[derive(Clone, Debug, Default)]
pub struct BoneMap(MapJson);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an object with `humanoid` or `rename`"
)]
struct MapJson {
    humanoid: NamesByBone,
    rename: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a node's name, or a list of names")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl OneOrMore {
    fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::More(names) => names,
        }
    }
}

impl BoneMap {
    /// Reads a JSON file. Every failure is an [`Error::File`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let read = || {
            let (mut file, length) = uri::open(path.as_ref())?;
            limits::check("bytes in a bone map", length, MOST_BYTES)?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(invalid)?;
            Self::from_json(&text(&bytes))
        };
        read().map_err(|cause| Error::in_file(path.as_ref(), cause))
    }

    /// Reads the text of such a file.
    pub fn from_json(json: &str) -> Result<Self> {
        let map: MapJson = serde_json::from_str(json).map_err(invalid)?;
        for bone in map.humanoid.keys() {
            require!(
                is_bone(bone),
                "humanoid: {} is no bone of VRM 1.0, such as hips, upperChest or leftLowerArm",
                quoted(bone)
            );
        }
        Ok(Self(map))
    }

    pub(super) fn renames(&self) -> &BTreeMap<String, String> {
        &self.0.rename
    }

    /// The bones that a file declares. Otherwise this map's, with the rest from the built-in map
    /// that finds most.
    pub(super) fn bones(&self, skeleton: &Skeleton, rig: &Rig) -> Bones {
        if let Some(humanoid) = &rig.humanoid {
            let mut bones = humanoid.bones.clone();
            bones.retain(|bone, _| is_bone(bone));
            return bones;
        }
        let mut found = Vec::new();
        for drops_numbers in [false, true] {
            let search = BoneSearch::new(skeleton, rig, drops_numbers);
            for built_in in &*BUILT_IN {
                let maps = [&self.0.humanoid, built_in];
                let bones = BTreeSet::from_iter(maps.into_iter().flat_map(NamesByBone::keys));
                found.extend(search.find(bones.into_iter().map(|bone| {
                    let names = maps.map(|map| map.get(bone).map_or(&[][..], OneOrMore::all));
                    (bone.as_str(), names)
                })));
            }
        }
        // Of equals, the first.
        let best = found.into_iter().rev().max_by_key(|&(score, _)| score);
        best.map(|(_, bones)| bones).unwrap_or_default()
    }
}

fn is_bone(name: &str) -> bool {
    BUILT_IN.iter().any(|map| map.contains_key(name))
}
