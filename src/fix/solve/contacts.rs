//! Turns a clean pose into linear constraints: the nearest points of some triangles are to stay apart.

use std::ops::ControlFlow;

use glam::{Vec3, Vec3A};
use nalgebra::DVector;

use super::freedom::{Angles, Shares, Velocities, add_shares, column_of};
use crate::fix::geometry::layout::{PartId, PartPair};
use crate::fix::geometry::pose::{Face, Pose};
use crate::scan::filter::triangle_distance::nearest_points;
use crate::sight::skinned::Triangle;

/// Of a pair of parts in one frame.
const MOST_CONTACTS: usize = 5;
/// Of the triangles that cross in a pose, this many pairs are looked at in the clean one.
const MOST_SUSPECTS: usize = 24;
/// Two contacts this near each other, with normals at a cosine above this, say the same.
const SAME_PLACE: f32 = 0.015;
const SAME_WAY: f32 = 0.9;
/// Points nearer than this give no normal in f32.
const LEAST_GAP: f32 = 2e-6;

/// `gradient · angles ≥ bound`
#[derive(Clone)]
pub struct Row {
    pub gradient: DVector<f64>,
    pub bound: f64,
}

impl Row {
    /// Keeps a figure at `least` or more, which has this value and gradient at some angles.
    pub fn keeping(least: f32, value: f32, gradient: DVector<f64>, at: &Angles) -> Self {
        Self {
            bound: f64::from(least - value) + gradient.dot(at),
            gradient,
        }
    }

    /// By how much some angles satisfy it.
    pub fn margin(&self, angles: &Angles) -> f64 {
        self.gradient.dot(angles) - self.bound
    }
}

pub struct Contact {
    pub faces: [Face; 2],
    pub row: Row,
    point: Vec3A,
    normal: Vec3A,
}

/// A pose in which two parts are apart, ready to be linearised.
pub struct Witness<'a> {
    pub pose: &'a Pose<'a>,
    pub angles: &'a Angles,
    pub velocities: &'a Velocities<'a>,
}

impl Witness<'_> {
    /// The contacts that `wanted` angles would break most, of the suspects and of all that is near.
    pub fn contacts(
        &self,
        pair: PartPair,
        clearance: f32,
        suspects: &[[Face; 2]],
        wanted: &Angles,
    ) -> Vec<Contact> {
        let (mut near, reach) = (Vec::new(), 2.0 * clearance);
        let gap_of = |triangles| gap_within(triangles, reach);
        let _ = self
            .pose
            .visit_near(pair, reach, gap_of, &mut |faces, gap| {
                near.push((faces, gap));
                ControlFlow::Continue(())
            });
        near.sort_by(|one, other| one.1.total_cmp(&other.1));
        let mut faces = thinned(near.iter().map(|&(faces, _)| faces).collect());
        faces.extend(suspects);
        let contacts = faces
            .into_iter()
            .filter_map(|faces| self.contact(faces, clearance));
        most_pressing(contacts.collect(), wanted)
    }

    /// The vertices of a part that come near the floor, kept `level` above it. They need no clean pose.
    pub fn floor_contacts(&self, pair: PartPair, level: f32) -> Vec<Contact> {
        let low = self.pose.low_vertices(pair, level + SAME_PLACE);
        let contacts = low.into_iter().map(|(actor, vertex, point)| {
            let mut shares = Shares::new();
            add_shares(&mut shares, self.pose.layout, (actor, vertex), 1.0);
            let gradient = self.velocities.jacobian(point, &shares).row(1).transpose();
            Contact {
                faces: Default::default(),
                row: Row::keeping(
                    level,
                    point.y - self.pose.frame.floor,
                    gradient,
                    self.angles,
                ),
                point,
                normal: Vec3A::Y,
            }
        });
        most_pressing(contacts.collect(), self.angles)
    }

    fn contact(&self, faces: [Face; 2], clearance: f32) -> Option<Contact> {
        let triangles = faces.map(|face| self.pose.triangle(face));
        let points = nearest(triangles);
        let gap = Some(points[0].distance(points[1])).filter(|&gap| gap > LEAST_GAP)?;
        let (normal, layout) = ((points[0] - points[1]) / gap, self.pose.layout);
        let mut shares = Shares::new();
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let (member, leaf) = (&layout.members[faces[side].0], faces[side].1);
            let model = &layout.scene.actors[member.actor].model;
            let corners = model.triangles()[member.section.triangles[leaf] as usize];
            for (vertex, weight) in corners
                .into_iter()
                .zip(barycentric(triangles[side], points[side]))
            {
                add_shares(&mut shares, layout, (member.actor, vertex), sign * weight);
            }
        }
        let gradient = self
            .velocities
            .jacobian(points[0], &shares)
            .tr_mul(&column_of(normal));
        Some(Contact {
            faces,
            row: Row::keeping(clearance, gap, gradient, self.angles),
            point: points[0],
            normal,
        })
    }
}

/// Whether two parts, or a part and the floor, come within a distance.
pub fn is_near(pose: &Pose, pair: PartPair, reach: f32) -> bool {
    if pair[1] == PartId::FLOOR {
        return !pose.low_vertices(pair, reach).is_empty();
    }
    let gap_of = |triangles| gap_within(triangles, reach);
    (pose.visit_near(pair, reach, gap_of, &mut |_, _| ControlFlow::Break(()))).is_break()
}

fn gap_within([one, other]: [Triangle; 2], reach: f32) -> Option<f32> {
    if lies_beyond(one, other, reach) || lies_beyond(other, one, reach) {
        return None;
    }
    let [a, b] = nearest([one, other]);
    Some(a.distance(b)).filter(|&gap| gap < reach)
}

/// Some of the triangles of two parts that cross in a pose.
pub fn suspects(pose: &Pose, pair: PartPair) -> Vec<[Face; 2]> {
    let mut all = Vec::new();
    let _ = pose.visit_crossings(pair, &mut |faces, _| {
        all.push(faces);
        ControlFlow::Continue(())
    });
    thinned(all)
}

fn thinned(all: Vec<[Face; 2]>) -> Vec<[Face; 2]> {
    let stride = all.len().div_ceil(MOST_SUSPECTS).max(1);
    all.into_iter().step_by(stride).collect()
}

fn most_pressing(mut contacts: Vec<Contact>, wanted: &Angles) -> Vec<Contact> {
    contacts.sort_by(|one, other| one.row.margin(wanted).total_cmp(&other.row.margin(wanted)));
    let mut kept = Vec::<Contact>::new();
    for contact in contacts {
        let repeats = |other: &Contact| {
            other.point.distance(contact.point) < SAME_PLACE
                && other.normal.dot(contact.normal) > SAME_WAY
        };
        if kept.len() < MOST_CONTACTS && !kept.iter().any(repeats) {
            kept.push(contact);
        }
    }
    kept
}

/// Whether all of a triangle is further than `reach` from another's plane. It spares most searches for nearest points.
fn lies_beyond(corners: Triangle, [a, b, c]: Triangle, reach: f32) -> bool {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let heights = Vec3A::from(corners.map(|corner| (corner - a).dot(normal)));
    heights.min_element() > reach || heights.max_element() < -reach
}

fn nearest(triangles: [Triangle; 2]) -> [Vec3A; 2] {
    let [one, other] = triangles.map(|corners| corners.map(Vec3::from));
    nearest_points(one, other).map(Vec3A::from)
}

fn barycentric([a, b, c]: Triangle, point: Vec3A) -> [f32; 3] {
    let areas = [[b, c], [c, a], [a, b]]
        .map(|[from, to]| (from - point).cross(to - point).length() + f32::MIN_POSITIVE);
    areas.map(|area| area / areas.iter().sum::<f32>())
}
