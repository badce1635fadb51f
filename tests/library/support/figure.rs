//! Models and poses as plain data, which both the library and the reference are given.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use occlide::{MeshInput, Model, ModelBuilder, Transform};

use super::random::Random;
use super::shape::Shape;

/// Two sets of four.
pub const MOST_INFLUENCES: usize = 8;

/// One mesh of a figure.
#[derive(Default)]
pub struct Part {
    pub shape: Shape,
    /// What it follows if it has no weights.
    pub node: usize,
    /// For each vertex, its nodes with weights that need not sum to one.
    pub weights: Vec<Vec<(u16, f32)>>,
    /// For each morph target, what it adds to each vertex.
    pub morph_targets: Vec<Vec<Vec3>>,
}

impl Part {
    pub fn rigid(shape: Shape, node: usize) -> Self {
        Self {
            shape,
            node,
            ..Self::default()
        }
    }

    fn add_to(&self, builder: &mut ModelBuilder) {
        let arrays = |points: &Vec<Vec3>| points.iter().map(Vec3::to_array).collect::<Vec<_>>();
        let positions = arrays(&self.shape.positions);
        let morph_targets: Vec<_> = self.morph_targets.iter().map(arrays).collect();
        let most = self.weights.iter().map(Vec::len).max().unwrap_or(0);
        let sets: Vec<_> = (0..most).step_by(4).map(|n| self.four_from(n)).collect();

        let mut mesh = MeshInput::new(&positions, self.shape.triangles.as_flattened());
        for (nodes, weights) in &sets {
            mesh = mesh.weights(nodes, weights);
        }
        for target in &morph_targets {
            mesh = mesh.morph_target(target);
        }
        builder.add_mesh(self.node, &mesh).unwrap();
    }

    fn four_from(&self, first: usize) -> (Vec<[u16; 4]>, Vec<[f32; 4]>) {
        let four = |all: &Vec<(u16, f32)>| {
            let four = [0, 1, 2, 3].map(|n| all.get(first + n).copied().unwrap_or_default());
            (four.map(|(node, _)| node), four.map(|(_, weight)| weight))
        };
        self.weights.iter().map(four).unzip()
    }
}

pub struct Figure {
    /// One for each node. Node `n` is named `bone n`.
    pub inverse_binds: Vec<Mat4>,
    pub parts: Vec<Part>,
    pub model: Model,
}

impl Figure {
    pub fn new(inverse_binds: Vec<Mat4>, parts: Vec<Part>) -> Arc<Self> {
        let mut builder = ModelBuilder::new("figure");
        for (node, matrix) in inverse_binds.iter().enumerate() {
            builder.add_node(&format!("bone {node}"), matrix.to_cols_array());
        }
        for part in &parts {
            part.add_to(&mut builder);
        }
        Arc::new(Self {
            inverse_binds,
            parts,
            model: builder.build().unwrap(),
        })
    }

    /// A worm about two units long, with a spine of `joints`, a rigid club and an open fin.
    pub fn creature(random: &mut Rng, rings: u32, joints: usize) -> Arc<Self> {
        let heights: Vec<f32> = (0..joints)
            .map(|joint| (2 * joint + 1) as f32 / joints as f32 - 1.0)
            .collect();
        let body = Shape::sphere(1.0, rings).stretched([0.3, 1.0, 0.3]);
        let fin = Shape::sheet(0.25, 3).moved([0.5, -0.2, 0.0]);
        let club = Shape::cube(0.05).stretched([1.0, 1.0, 6.0]);
        let parts = vec![
            skin_to_spine(body, &heights, random),
            Part::rigid(club.moved([-0.45, 0.7, 0.0]), joints - 1),
            skin_to_spine(fin, &heights, random),
        ];
        let inverse_bind = |&height: &f32| {
            inverse(&Mat4::from_rotation_translation(
                random.rotation().as_quat(),
                Vec3::Y * height,
            ))
        };
        Self::new(heights.iter().map(inverse_bind).collect(), parts)
    }

    /// A creature's body alone, which is closed.
    pub fn worm(random: &mut Rng, rings: u32, joints: usize) -> Arc<Self> {
        let creature = Self::creature(random, rings, joints);
        let Part { shape, weights, .. } = &creature.parts[0];
        let body = Part {
            shape: shape.clone(),
            weights: weights.clone(),
            ..Part::default()
        };
        Self::new(creature.inverse_binds.clone(), vec![body])
    }
}

/// Its last row stays exact, or the reference would scale a distant position by its rounding.
fn inverse(matrix: &Mat4) -> Mat4 {
    Affine3A::from_mat4(*matrix).inverse().into()
}

/// Neighbouring vertices get differing numbers of influences and of morph targets.
fn skin_to_spine(shape: Shape, heights: &[f32], random: &mut Rng) -> Part {
    let seed = random.u64(..);
    let mut part = Part {
        morph_targets: vec![Vec::new(); 3],
        ..Part::default()
    };
    for position in &shape.positions {
        // Vertices in one place draw the same numbers, so that a closed shape stays closed.
        let place = position.to_array().map(|number| (number + 0.0).to_bits());
        let mix = |seed: u64, bits: u32| Rng::with_seed(seed ^ u64::from(bits)).u64(..);
        let mut random = Rng::with_seed(place.into_iter().fold(seed, mix));

        let pull = |height: f32| 1.0 / (0.02 + (height - position.y).powi(2)).powi(2);
        let mut weights: Vec<(u16, f32)> = (0..).zip(heights.iter().copied().map(pull)).collect();
        weights.sort_by(|one, other| other.1.total_cmp(&one.1));
        weights.truncate(random.usize(1..=MOST_INFLUENCES));
        part.weights.push(weights);

        let bulges = [
            position * 0.15,
            Vec3::X * 0.03,
            random.point(0.02).as_vec3(),
        ];
        for (target, bulge) in part.morph_targets.iter_mut().zip(bulges) {
            target.push(if random.bool() { bulge } else { Vec3::ZERO });
        }
    }
    Part { shape, ..part }
}

/// A figure with a pose and a place.
#[derive(Clone)]
pub struct Body {
    pub figure: Arc<Figure>,
    /// Each node's matrix in model space.
    pub joints: Vec<Mat4>,
    /// For each part, the weight of each of its morph targets.
    pub morph_weights: Vec<Vec<f32>>,
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Body {
    pub fn at_rest(figure: &Arc<Figure>) -> Self {
        let zeros = |part: &Part| vec![0.0; part.morph_targets.len()];
        Self {
            figure: figure.clone(),
            joints: figure.inverse_binds.iter().map(inverse).collect(),
            morph_weights: figure.parts.iter().map(zeros).collect(),
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }

    /// One mesh for each shape, each on a node of its own.
    pub fn of_shapes(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let parts = shapes.into_iter().zip(0..);
        let parts: Vec<_> = parts
            .map(|(shape, node)| Part::rigid(shape, node))
            .collect();
        Self::at_rest(&Figure::new(vec![Mat4::IDENTITY; parts.len()], parts))
    }

    pub fn of(shape: Shape) -> Self {
        Self::of_shapes([shape])
    }

    /// Bent at each joint, morphed, turned, unevenly scaled and, one time in four, mirrored.
    pub fn random(figure: &Arc<Figure>, random: &mut Rng) -> Self {
        let mut body = Self::at_rest(figure);
        let most_bend = 3.0 / body.joints.len() as f64;
        let mut bend = DMat4::IDENTITY;
        for joint in &mut body.joints {
            let pivot = DMat4::from_translation(joint.w_axis.truncate().as_dvec3());
            bend *= pivot * DMat4::from_quat(random.turn(most_bend)) * pivot.inverse();
            *joint = Affine3A::from_mat4(bend.as_mat4() * *joint).into();
        }
        for weight in body.morph_weights.iter_mut().flatten() {
            *weight = random.between(-1.0, 1.5) as f32;
        }
        body.rotation = random.rotation().as_quat();
        body.scale = (random.point(0.2) + 1.0).as_vec3();
        if random.u8(..4) == 0 {
            body.scale[random.usize(..3)] *= -1.0;
        }
        body
    }

    pub fn at(&self, position: impl Into<DVec3>) -> Self {
        Self {
            position: position.into(),
            ..self.clone()
        }
    }

    /// Scaled along its own axes.
    pub fn scaled(&self, scale: impl Into<Vec3>) -> Self {
        Self {
            scale: self.scale * scale.into(),
            ..self.clone()
        }
    }

    /// Carried along as the whole world is scaled, then turned, then moved.
    pub fn carried(&self, scale: f64, rotation: DQuat, offset: DVec3) -> Self {
        Self {
            position: rotation * (self.position * scale) + offset,
            rotation: (rotation * self.rotation.as_dquat()).as_quat(),
            scale: self.scale * scale as f32,
            ..self.clone()
        }
    }

    /// Part of the way to another pose and place. Joints have no parents, so each is slerped by itself.
    pub fn towards(&self, end: &Self, share: f64) -> Self {
        let joint = |(from, to): (&Mat4, &Mat4)| {
            let [(_, turn, place), (_, last_turn, last_place)] =
                [from, to].map(|one| one.as_dmat4().to_scale_rotation_translation());
            DMat4::from_rotation_translation(
                turn.normalize().slerp(last_turn.normalize(), share),
                place.lerp(last_place, share),
            )
            .as_mat4()
        };
        let weights = |(from, to): (&Vec<f32>, &Vec<f32>)| {
            Vec::from_iter(
                from.iter()
                    .zip(to)
                    .map(|(from, to)| from + share as f32 * (to - from)),
            )
        };
        let [from, to] = [self, end].map(|one| one.rotation.as_dquat().normalize());
        Self {
            figure: self.figure.clone(),
            joints: self.joints.iter().zip(&end.joints).map(joint).collect(),
            morph_weights: self
                .morph_weights
                .iter()
                .zip(&end.morph_weights)
                .map(weights)
                .collect(),
            position: self.position.lerp(end.position, share),
            rotation: from.slerp(to, share).as_quat(),
            scale: self.scale.lerp(end.scale, share as f32),
        }
    }

    pub fn turned(&self, rotation: Quat) -> Self {
        Self {
            rotation,
            ..self.clone()
        }
    }

    pub fn transform(&self) -> Transform {
        Transform {
            position: self.position.into(),
            rotation: self.rotation.into(),
            scale: self.scale.into(),
        }
    }
}
