//! What to call the two sides of a clash, in a list where the words that all rows share only take room.

use std::collections::BTreeSet;

use occlide::scan::{Clash, Findings};

/// The names for the clashes of one scan.
pub struct Labels {
    with_actors: bool,
    /// Whether every side of every clash is of one mesh.
    is_one_mesh: bool,
    is_one_material: bool,
    /// Such as `mixamorig:`, or empty.
    namespace: String,
}

impl Labels {
    /// With `with_actors`, each label starts with its actor.
    pub fn new(findings: &Findings, with_actors: bool) -> Self {
        let clashes = || findings.clashes.iter().chain(&findings.untested);
        let names = |list: fn(&Clash) -> &[[String; 2]]| {
            BTreeSet::from_iter(clashes().flat_map(|clash| {
                // The floor is no part of the model.
                let sides = if clash.floor.is_some() { 1 } else { 2 };
                let first = list(clash).first().into_iter().flatten();
                first.take(sides).map(String::as_str)
            }))
        };
        let (bones, meshes) = (names(|clash| &clash.bones), names(|clash| &clash.meshes));
        let is_one_mesh = meshes.len() == 1;
        let mut shown = bones;
        shown.extend(meshes.iter().filter(|_| !is_one_mesh));
        Self {
            with_actors,
            is_one_mesh,
            is_one_material: names(|clash| &clash.materials).len() == 1,
            namespace: shared_namespace(&shown).unwrap_or_default().into(),
        }
    }

    /// Each side as `Mesh/Material (bone)`, without what would tell nothing apart.
    pub fn of(&self, clash: &Clash) -> [String; 2] {
        let Some(bones) = clash.bones.first() else {
            // Whole actors clash, so there is nothing to leave out.
            return clash.labels(self.with_actors);
        };
        [(0, &clash.a), (1, &clash.b)].map(|(side, actor)| {
            if side == 1 && clash.floor.is_some() {
                return actor.clone();
            }
            let bone = self.short(&bones[side]);
            let label = match &*self.surface(clash, side) {
                surface if surface.is_empty() || surface == bone => bone.into(),
                surface => format!("{surface} ({bone})"),
            };
            match self.with_actors {
                true => format!("{actor}: {label}"),
                false => label,
            }
        })
    }

    /// A side's mesh, and its material where the mesh does not tell it from the other side.
    fn surface(&self, clash: &Clash, side: usize) -> String {
        let meshes = clash.meshes.first();
        let is_same_mesh = clash.a == clash.b && meshes.is_some_and(|[one, other]| one == other);
        let materials = (clash.materials.first()).filter(|[one, other]| match self.is_one_mesh {
            true => !self.is_one_material,
            false => is_same_mesh && one != other,
        });
        let mesh = (meshes.filter(|_| !self.is_one_mesh)).map(|both| self.short(&both[side]));
        let names = mesh.into_iter().chain(materials.map(|both| &*both[side]));
        Vec::from_iter(names.filter(|name| !name.is_empty())).join("/")
    }

    fn short<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.namespace).unwrap_or(name)
    }
}

/// The only namespace among some names, unless two of them would be alike without it. A prop often has none.
fn shared_namespace<'a>(names: &BTreeSet<&'a str>) -> Option<&'a str> {
    let split = |&name: &&'a str| Some(name.split_at(name.rfind(':')? + 1));
    let (namespace, _) = names.iter().find_map(split)?;
    let can_go =
        |(own, rest): (&str, &str)| own == namespace && !rest.is_empty() && !names.contains(rest);
    (names.iter().filter_map(split).all(can_go)).then_some(namespace)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Each side is `mesh/material/bone`.
    fn clash(sides: [&str; 2]) -> Value {
        let names = |index| [sides.map(|side| side.split('/').nth(index).unwrap())];
        json!({
            "a": "hero", "b": "hero", "first_frame": 0, "last_frame": 0, "start": 0, "end": 0,
            "meshes": names(0), "materials": names(1), "bones": names(2),
        })
    }

    fn titles(clashes: &[Value], with_actors: bool) -> Vec<String> {
        let findings = json!({"method": "exact", "frames": 1, "clashes": clashes, "untested": []});
        let findings: Findings = serde_json::from_str(&findings.to_string()).unwrap();
        let labels = Labels::new(&findings, with_actors);
        Vec::from_iter((findings.clashes.iter()).map(|clash| labels.of(clash).join(" × ")))
    }

    #[test]
    fn materials_take_the_place_of_a_mesh_that_all_rows_share() {
        let clashes = [
            clash(["Body/Sleeve/rig:arm", "Body/Skin/rig:hand"]),
            clash(["Body/Skin/rig:hand", "Body/Skin/rig:head"]),
        ];
        assert_eq!(
            titles(&clashes, false),
            ["Sleeve (arm) × Skin (hand)", "Skin (hand) × Skin (head)"]
        );
        assert_eq!(titles(&clashes[1..], false), ["hand × head"]);
    }

    #[test]
    fn among_several_meshes_materials_tell_only_the_sides_of_one_apart() {
        let clashes = [
            clash(["Body/Sleeve/rig:arm", "Body/Skin/rig:hand"]),
            clash(["Body/Skin/rig:head", "Sword/Steel/Sword"]),
        ];
        assert_eq!(
            titles(&clashes, false),
            [
                "Body/Sleeve (arm) × Body/Skin (hand)",
                "Body (head) × Sword"
            ]
        );
    }

    #[test]
    fn a_namespace_that_tells_bones_apart_stays() {
        for other in ["horse:head", "head"] {
            let clashes = [clash(["Body//rider:head", &format!("Body//{other}")])];
            assert_eq!(titles(&clashes, false), [format!("rider:head × {other}")]);
        }
    }

    #[test]
    fn the_floor_is_no_mesh_and_has_no_actor() {
        let mut sunk = clash(["Body/Skin/rig:foot", "floor/floor/floor"]);
        (sunk["b"], sunk["floor"]) = (json!("floor"), json!(0));
        assert_eq!(titles(&[sunk], true), ["hero: foot × floor"]);
    }
}
