//! The simple solids of the window's lessons. Each is closed, about one unit across, and centred.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec2};
use occlide::{MeshInput, Model, ModelBuilder, Result};

/// What follows `builtin:` for each.
pub const NAMES: [&str; 4] = ["ball", "cube", "ring", "cup"];

/// Steps around the axis of a turned solid.
const SECTORS: u32 = 48;

/// The solid of a name, if there is one.
pub fn model(name: &str) -> Option<Result<Model>> {
    let solid = match name {
        "ball" => turned(&arc(Vec2::ZERO, 0.5, -PI / 2.0, PI / 2.0)),
        "cube" => cube(1),
        "ring" => turned(&arc(vec2(0.5, 0.0), 0.11, 0.0, TAU)),
        "cup" => turned(&cup_outline()),
        _ => return None,
    };
    let mut builder = ModelBuilder::new(name);
    let node = builder.add_node(name, Mat4::IDENTITY.to_cols_array());
    let mesh = MeshInput::new(&solid.positions, &solid.indices).normals(&solid.normals);
    Some(builder.add_mesh(node, &mesh).and_then(|_| builder.build()))
}

#[derive(Default)]
pub struct Solid {
    pub positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

impl Solid {
    /// Positions are rounded, so that those at a seam or a pole are equal and the solid is closed.
    fn add_vertex(&mut self, position: Vec3, normal: Vec3) {
        let rounded = (position * 4096.0).round() / 4096.0 + Vec3::ZERO;
        self.positions.push(rounded.into());
        self.normals.push(normal.into());
    }

    /// Corners are counter-clockwise from outside. At a pole, two of them meet.
    fn add_quad(&mut self, [a, b, c, d]: [u32; 4]) {
        for triangle in [[a, b, c], [a, c, d]] {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            if a != b && b != c && c != a {
                self.indices.extend(triangle);
            }
        }
    }
}

/// A point of an outline, as distance from the axis and height, with its outward normal.
type OutlinePoint = (Vec2, Vec2);

/// Counter-clockwise it bulges, and clockwise it is hollow.
fn arc(centre: Vec2, radius: f32, from: f32, to: f32) -> Vec<OutlinePoint> {
    const STEPS: u8 = 20;
    let point = |step| {
        let outward = Vec2::from_angle(from + (to - from) * f32::from(step) / f32::from(STEPS));
        (centre + outward * radius, outward * (to - from).signum())
    };
    (0..=STEPS).map(point).collect()
}

/// Up the outside, over the lip, and down the inside.
fn cup_outline() -> Vec<OutlinePoint> {
    let (outer, inner, lip) = (0.5, 0.42, 0.04);
    [
        arc(Vec2::ZERO, outer, -PI / 2.0, 0.0),
        arc(vec2(inner + lip, 0.2), lip, 0.0, PI),
        arc(Vec2::ZERO, inner, 0.0, -PI / 2.0),
    ]
    .concat()
}

/// An outline, turned about the Y axis.
fn turned(outline: &[OutlinePoint]) -> Solid {
    let mut solid = Solid::default();
    for &(point, normal) in outline {
        for sector in 0..SECTORS {
            let turn = Quat::from_rotation_y(TAU * sector as f32 / SECTORS as f32);
            solid.add_vertex(turn * point.extend(0.0), turn * normal.extend(0.0));
        }
    }
    for row in 0..outline.len() as u32 - 1 {
        for sector in 0..SECTORS {
            let vertex = |(up, round)| (row + up) * SECTORS + (sector + round) % SECTORS;
            solid.add_quad([(0, 0), (0, 1), (1, 1), (1, 0)].map(vertex));
        }
    }
    solid
}

/// It has this many squares along each side of a face, and each has four vertices of its own.
pub fn cube(cells: u16) -> Solid {
    let mut solid = Solid::default();
    let along = |steps: u16| f32::from(steps) / f32::from(cells) - 0.5;
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (normal, across) = (Vec3::AXES[axis] * side, Vec3::AXES[(axis + 1) % 3]);
        for cell in 0..cells * cells {
            let first = solid.positions.len() as u32;
            for (right, up) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                let on_face = across * along(cell % cells + right)
                    + normal.cross(across) * along(cell / cells + up);
                solid.add_vertex(normal / 2.0 + on_face, normal);
            }
            solid.add_quad([0, 1, 2, 3].map(|corner| first + corner));
        }
    }
    solid
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use glam::Vec3;

    #[test]
    fn each_solid_is_closed_and_faces_outward() {
        for name in super::NAMES {
            let model = super::model(name).unwrap().unwrap();
            let positions = occlide::unstable::model_data(&model).rest_positions();
            let mut edges = HashSet::new();
            let mut volume = 0.0;
            for triangle in model.triangles() {
                let [a, b, c] = triangle.map(|index| positions[index as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
                let key = |point: Vec3| (point * 4096.0).as_ivec3();
                edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| (key(from), key(to))));
            }
            assert!(volume > 0.05, "{name} holds {volume}");
            let is_shared = |&(from, to): &(_, _)| edges.contains(&(to, from));
            assert!(edges.iter().all(is_shared), "{name} is open");
        }
    }
}
