//! Puppets whose skin comes through cloth by a known amount.

use glam::{Vec3, vec3};
use serde_json::Value;

use super::{FOOT, Triangles, bar, dressed_puppet};

/// The puppet with some `Cloth` on a root of its own, which the clip `Slip` has moved by 1 s.
fn puppet_in(cloth: Triangles, moved: Vec3) -> Value {
    dressed_puppet(|file| {
        file.skinned("Cloth", vec![(cloth, |_| FOOT)]);
        let home = file.places[FOOT];
        let slip = file.moves(FOOT, "LINEAR", &[(0.0, home), (1.0, home + moved)]);
        file.clip("Slip", vec![slip]);
    })
}

/// An open sleeve lies `gap` from the forearm all round, until the arm stands out of it by `poke`.
pub fn sleeved_puppet(length: f32, gap: f32, poke: f32, faces_inward: bool) -> Value {
    let [from, to] = [-0.5, 0.5].map(|end| vec3(0.72 + end * length, 1.45, 0.0));
    let mut sleeve = bar(from, to, 0.04 + gap, 3);
    // The first four triangles close its ends.
    sleeve.drain(..12);
    if faces_inward {
        sleeve.reverse();
    }
    puppet_in(sleeve, Vec3::NEG_Y * (gap + poke))
}

/// A flat cape hangs 0.02 from the shin, which is 0.12 thick, until that has passed it by `poke`.
pub fn caped_puppet(poke: f32) -> Value {
    let [a, b, c, d] =
        [[-0.3, 0.05], [0.3, 0.05], [0.3, 0.38], [-0.3, 0.38]].map(|[x, y]| vec3(x, y, -0.08));
    puppet_in(vec![a, b, c, a, c, d], Vec3::Z * (0.02 + poke))
}

/// An open cuff, whose brim cuts 0.03 into the shin. The back of the brim faces up along the leg.
pub fn puppet_with_a_flared_cuff() -> Value {
    let mut cuff = bar(vec3(0.0, 0.05, -0.58), vec3(0.0, 0.12, -0.58), 0.03, 1);
    cuff.drain(..12);
    let corner = |turn: usize, half: f32| {
        let [x, z] = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]][turn % 4];
        vec3(x * half, 0.12, z * half - 0.58)
    };
    for turn in 0..4 {
        let [a, b, c, d] = [(0, 0.03), (0, 0.05), (1, 0.05), (1, 0.03)]
            .map(|(next, half)| corner(turn + next, half));
        cuff.extend([a, b, c, a, c, d]);
    }
    puppet_in(cuff, Vec3::Z * 0.5)
}
