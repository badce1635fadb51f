//! The reference: a body skinned in f64, and what brute force says of it.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::Range;

use glam::{DMat3, DMat4, DVec3};
use occlide::{Bone, Spot};

use super::figure::Body;
use super::geometry::{self, Extent, Segment, Triangle};

/// How far f32 may take the library from the reference, for bodies a unit or two across.
pub const TOLERANCE: f64 = 2e-5;

#[derive(Default)]
pub struct Posed {
    /// In world space.
    pub vertices: Vec<DVec3>,
    /// In the model's order.
    pub triangles: Vec<Triangle>,
    pub corners: Vec<[usize; 3]>,
    extents: Vec<Extent>,
    /// For each vertex, its nodes with weights that sum to one.
    weights: Vec<Vec<(usize, f64)>>,
    /// Each part's vertices.
    parts: Vec<Range<usize>>,
    is_mirrored: bool,
}

/// Two triangles, by index, and their `geometry::clearance`.
#[derive(Clone, Copy, Debug)]
pub struct NearPair {
    pub a: usize,
    pub b: usize,
    pub clearance: f64,
}

impl Posed {
    pub fn new(body: &Body) -> Self {
        let placement = placement_of(body);
        let matrices: Vec<_> = (body.joints.iter().zip(&body.figure.inverse_binds))
            .map(|(joint, inverse_bind)| placement * joint.as_dmat4() * inverse_bind.as_dmat4())
            .collect();
        let mut posed = Self {
            is_mirrored: placement.determinant() < 0.0,
            ..Self::default()
        };
        for (part, morph_weights) in body.figure.parts.iter().zip(&body.morph_weights) {
            let first = posed.vertices.len();
            for (vertex, position) in part.shape.positions.iter().enumerate() {
                let mut bind = position.as_dvec3();
                for (target, &weight) in part.morph_targets.iter().zip(morph_weights) {
                    bind += target[vertex].as_dvec3() * f64::from(weight);
                }
                let weights = match part.weights.get(vertex) {
                    Some(weights) => normalised(weights),
                    None => vec![(part.node, 1.0)],
                };
                let share =
                    |&(node, weight): &(usize, f64)| matrices[node].transform_point3(bind) * weight;
                posed.vertices.push(weights.iter().map(share).sum());
                posed.weights.push(weights);
            }
            posed.parts.push(first..posed.vertices.len());
            for corners in &part.shape.triangles {
                posed.add_triangle(corners.map(|index| first + index as usize));
            }
        }
        posed
    }

    fn add_triangle(&mut self, corners: [usize; 3]) {
        let triangle = corners.map(|vertex| self.vertices[vertex]);
        self.corners.push(corners);
        self.triangles.push(triangle);
        self.extents.push(Extent::around(&triangle));
    }

    /// A triangle's outward normal.
    pub fn normal(&self, triangle: usize) -> DVec3 {
        let normal = geometry::normal(self.triangles[triangle]);
        if self.is_mirrored { -normal } else { normal }
    }

    fn triangles_near(&self, extent: Extent, distance: f64) -> impl Iterator<Item = usize> {
        (0..self.extents.len())
            .filter(move |&index| self.extents[index].is_within(distance, &extent))
    }

    /// The triangles that pass within `distance` of a point.
    pub fn triangles_at(&self, point: DVec3, distance: f64) -> impl Iterator<Item = usize> {
        self.triangles_near(Extent::around(&[point]), distance)
            .filter(move |&index| {
                geometry::point_to_triangle(point, self.triangles[index]).length() <= distance
            })
    }

    /// The node with the most weight at a point of a triangle, and those that nearly tie with it.
    pub fn heaviest_nodes(&self, triangle: usize, point: DVec3) -> Vec<usize> {
        let shares = geometry::shares(self.triangles[triangle], point).to_array();
        let mut totals = BTreeMap::new();
        for (vertex, share) in self.corners[triangle].into_iter().zip(shares) {
            for &(node, weight) in &self.weights[vertex] {
                *totals.entry(node).or_insert(0.0) += share * weight;
            }
        }
        let most = totals.values().copied().fold(0.0, f64::max);
        totals.retain(|_, total| *total > most - 0.01);
        totals.into_keys().collect()
    }

    /// Every pair of our triangle and the other's whose clearance is at most `distance`.
    pub fn pairs_within(&self, distance: f64, other: &Self) -> Vec<NearPair> {
        let mut pairs = Vec::new();
        for a in self.triangles_near(Extent::around(&other.vertices), distance) {
            for b in other.triangles_near(self.extents[a], distance) {
                let clearance = geometry::clearance(self.triangles[a], other.triangles[b]);
                if clearance <= distance {
                    pairs.push(NearPair { a, b, clearance });
                }
            }
        }
        pairs
    }

    /// The gap to another surface, if it is at most `distance`. It is negative if they cross.
    pub fn gap_within(&self, distance: f64, other: &Self) -> Option<f64> {
        let pairs = self.pairs_within(distance, other).into_iter();
        pairs.map(|pair| pair.clearance).reduce(f64::min)
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        let gaps = self
            .triangles
            .iter()
            .map(|&one| geometry::point_to_triangle(point, one).length());
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// Checks that a spot names this point, with a bone that leads there.
    #[track_caller]
    pub fn check_spot(&self, body: &Body, spot: &Spot, bone: &Bone, point: DVec3, tolerance: f64) {
        let [a, b, c] = self.triangles[spot.triangle as usize];
        let on_triangle = point
            + DMat3::from_cols(a - point, b - point, c - point)
                * DVec3::from(spot.barycentric.map(f64::from));
        assert!(
            (spot.barycentric.iter().sum::<f32>() - 1.0).abs() < 1e-6,
            "{spot:?}"
        );
        assert!(
            on_triangle.distance(point) < tolerance,
            "{spot:?} is at {on_triangle}, not {point}"
        );
        let corner = self.corners[spot.triangle as usize][0];
        assert!(self.parts[spot.mesh as usize].contains(&corner), "{spot:?}");
        let node = placement_of(body) * body.joints[bone.node()].as_dmat4();
        let on_bone = node.transform_point3(spot.in_bone.map(f64::from).into());
        assert!(
            on_bone.distance(point) < tolerance,
            "{spot:?} is at {on_bone} on its bone, not {point}"
        );
        let leaders = self.heaviest_nodes(spot.triangle as usize, on_triangle);
        assert!(
            leaders.is_empty() || leaders.contains(&bone.node()),
            "{bone:?} at {spot:?}"
        );
    }

    /// The generalised winding number.
    pub fn winding(&self, point: DVec3) -> f64 {
        let angle = |&triangle: &Triangle| geometry::solid_angle(triangle, point);
        self.triangles.iter().map(angle).sum::<f64>() / (4.0 * PI)
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.winding(point).abs() > 0.5
    }

    /// Whether one of our parts, each taken as one piece, lies inside a surface that it does not
    /// cross. It is `None` if that depends on which vertex is asked.
    pub fn has_part_inside(&self, outer: &Self) -> Option<bool> {
        let mut is_clear = true;
        for part in &self.parts {
            let samples = self.vertices[part.clone()]
                .iter()
                .step_by(part.len() / 4 + 1);
            let windings: Vec<_> = samples.map(|&point| outer.winding(point).abs()).collect();
            if windings.iter().all(|&winding| winding > 0.55) {
                return Some(true);
            }
            is_clear &= windings.iter().all(|&winding| winding < 0.45);
        }
        is_clear.then_some(false)
    }

    /// How far a sphere travels along a path until it touches us, or infinity.
    pub fn first_touch(&self, path: Segment, radius: f64) -> f64 {
        self.triangles_near(Extent::around(&path), radius)
            .filter_map(|index| geometry::first_touch(path, radius, self.triangles[index]))
            .fold(f64::INFINITY, f64::min)
    }
}

fn placement_of(body: &Body) -> DMat4 {
    let rotation = body.rotation.as_dquat().normalize();
    DMat4::from_scale_rotation_translation(body.scale.as_dvec3(), rotation, body.position)
}

fn normalised(weights: &[(u16, f32)]) -> Vec<(usize, f64)> {
    let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
    let share = |&(node, weight): &(u16, f32)| (node.into(), f64::from(weight) / total);
    weights.iter().map(share).collect()
}
