//! Puppets with faults whose order is known.

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::{FOOT, HAND, HEAD, SHIN, Writer, bar, dressed_puppet, puppet_with_sleeve};

const SWORD: usize = 11;

/// A rigid bar along X.
fn prop(
    file: &mut Writer,
    name: &str,
    parent: usize,
    place: Vec3,
    [half_length, half_width]: [f32; 2],
) -> usize {
    let node = file.node(name, Some(parent), place);
    let end = Vec3::X * half_length;
    file.rigid(node, bar(-end, end, half_width, 1));
    node
}

/// The clip `Faults` lasts 1 s, and holds all of these from 0.25 to 0.75 s:
///
/// - the `Sword` goes through the head, and passes 0.1 from its skin;
/// - the shin is 0.06 below height 0;
/// - a `Buckler` grazes the chest by 0.002, along a longer curve than the sword's;
/// - a `Rod` goes through a `Heart`, along a longer one still, and both are inside the chest.
///
/// A `Cuff` crosses the forearm at rest, and a `Pin` is 0.005 deep in the hips. In `Push`, the pin
/// goes 0.1 deeper at 0.5 s, along the same curve.
pub fn faulty_puppet() -> Value {
    dressed_puppet(|file| {
        // The foot is a root, so what hangs from it is no neighbour of the body.
        let buckler = prop(file, "Buckler", FOOT, vec3(0.0, 1.4, 2.0), [0.05, 0.05]);
        let rod = prop(file, "Rod", FOOT, vec3(0.0, 1.0, 3.0), [0.12, 0.04]);
        prop(file, "Heart", HEAD, vec3(0.0, 1.25, 0.0), [0.08, 0.08]);
        prop(file, "Cuff", FOOT, vec3(0.75, 1.46, 0.012), [0.04, 0.045]);
        let pin = prop(file, "Pin", HAND, vec3(-0.295, 1.02, 0.01), [0.15, 0.01]);
        let faults = [
            (SWORD, vec3(0.0, 1.71, 0.01)),
            (SHIN, vec3(0.0, 0.39, 0.0)),
            (buckler, vec3(0.01, 1.47, 0.198)),
            (rod, vec3(0.0, 1.26, 0.005)),
        ];
        let channels = faults.map(|(node, place)| {
            let home = file.places[node];
            file.moves(
                node,
                "STEP",
                &[(0.0, home), (0.25, place), (0.75, home), (1.0, home)],
            )
        });
        file.clip("Faults", channels.into());
        let [home, deep] = [0.0, 0.1].map(|way| file.places[pin] + Vec3::X * way);
        let push = file.moves(pin, "LINEAR", &[(0.0, home), (0.5, deep), (1.0, home)]);
        file.clip("Push", vec![push]);
    })
}

/// In the clip `Turn`, a `Spike` is in the `Heart` throughout. At first it lies across it, along the longer
/// curve, and the chest hides both. From 0.7 s the heart is out in the open, with the spike's tip in it. At
/// 1.9 s the heart is back, and the curve has slid farthest.
pub fn puppet_with_a_bared_heart() -> Value {
    dressed_puppet(|file| {
        let [hidden, bare] = [0.0, 1.0].map(|z| vec3(0.0, 1.25, z));
        let heart = prop(file, "Heart", HEAD, hidden, [0.08, 0.08]);
        let spike = prop(file, "Spike", FOOT, Vec3::Z * 3.0, [0.12, 0.03]);
        let channels = [(heart, Vec3::ZERO), (spike, Vec3::X * 0.14)].map(|(node, shift)| {
            let nudge = if node == spike {
                vec3(0.0, 0.01, 0.005)
            } else {
                Vec3::ZERO
            };
            let keys = [
                (0.0, hidden),
                (0.7, bare + shift),
                (1.9, hidden + 1.2 * shift),
            ];
            file.moves(
                node,
                "STEP",
                &keys.map(|(time, place)| (time, place + nudge)),
            )
        });
        file.clip("Turn", channels.into());
    })
}

/// The puppet, with a `Helmet` that holds its whole head.
pub fn puppet_with_helmet() -> Value {
    dressed_puppet(|file| {
        prop(file, "Helmet", HEAD, vec3(0.0, 1.7, 0.0), [0.12, 0.12]);
    })
}

/// The puppet, with all its props at once. Those of the left hand come first in the file.
pub fn puppet_with_an_armoury() -> Value {
    dressed_puppet(|file| {
        for (slot, y, names) in [
            ("slot.L", 3.0, ["Axe_Offhand", "RoundShield", "TallShield"]),
            ("slot.R", 4.0, ["2H_Axe", "1H_Axe", "Mace"]),
        ] {
            let slot = file.node(slot, Some(HAND), Vec3::Y * y);
            for (step, name) in [0.0, 0.01, 0.02].into_iter().zip(names) {
                prop(file, name, slot, Vec3::Y * y + step, [0.2, 0.05]);
            }
        }
    })
}

/// The puppet with its sleeve, as the materials `Skin` and `Cloth` of the one mesh `Body`.
pub fn puppet_of_two_materials() -> Value {
    let mut file = puppet_with_sleeve();
    let sleeve = file["meshes"].as_array_mut().unwrap().pop().unwrap();
    let nodes = file["nodes"].as_array_mut().unwrap();
    *nodes.last_mut().unwrap() = json!({"name": "nothing"});
    let mut primitives = [&file["meshes"][0], &sleeve].map(|mesh| mesh["primitives"][0].clone());
    (primitives[0]["material"], primitives[1]["material"]) = (json!(0), json!(1));
    file["meshes"][0]["primitives"] = json!(primitives);
    file["materials"] = json!([{"name": "Skin"}, {"name": "Cloth"}]);
    file
}
