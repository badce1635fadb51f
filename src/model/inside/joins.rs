//! Joins the triangles that meet along an edge, and notes which of them disagree in winding.
//!
//! Most share the edge's vertices. The edges that are left are matched by where they lie, which
//! joins separate meshes, seams that rounding has opened, and T-junctions.

use std::f64::consts::TAU;

use glam::DVec3;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::faces::{Faces, Sidedness};
use crate::model::disjoint::DisjointSets;
use crate::model::topology::{ends_of, for_twin_edges};

/// An edge lies along another if it is nearer than this share of its length.
const WIDEST_CRACK: f64 = 0.01;
/// Faces that are less than this many radians apart lie on one another.
const FOLDED: f64 = 0.005;
/// Where more faces than this meet, none is joined.
const MOST_AT_AN_EDGE: usize = 8;

/// Gives the sets of joined triangles, and the loose edges: those that share their vertices with no
/// edge that they have joined.
pub(super) fn join(faces: &Faces) -> (DisjointSets, Vec<u32>) {
    let mut sets = DisjointSets::new(faces.triangles.len());
    let mut loose_edges = Vec::new();
    let mut link =
        |one: u32, other: u32| sets.join(one / 3, other / 3, runs_with(faces, one, other));
    let counts = |triangle: u32| faces.sides[triangle as usize] != Sidedness::None;
    for_twin_edges(
        faces.triangles,
        |triangle| counts(triangle).into(),
        |twins| match *twins {
            [first, ..] if !counts(first / 3) => {}
            [one, other] if !lie_on_one_another(faces, one, other) => link(one, other),
            _ if twins.len() > MOST_AT_AN_EDGE => loose_edges.extend(twins),
            _ => {
                for &edge in twins {
                    match partner(faces, edge, twins) {
                        Some(other) if partner(faces, other, twins) == Some(edge) => {
                            link(edge, other)
                        }
                        _ => loose_edges.push(edge),
                    }
                }
            }
        },
    );
    for (one, other) in match_by_place(faces, &loose_edges) {
        link(one, other);
    }
    (sets, loose_edges)
}

fn ends(faces: &Faces, edge: u32) -> [DVec3; 2] {
    ends_of(faces.triangles, edge).map(|vertex| faces.point(vertex))
}

/// Neighbours that are wound alike run along their edge in opposite directions.
fn runs_with(faces: &Faces, one: u32, other: u32) -> bool {
    let [own, others] = [one, other].map(|edge| ends_of(faces.triangles, edge));
    if own == others || own == [others[1], others[0]] {
        return own == others;
    }
    let [one, other] = [one, other]
        .map(|edge| ends(faces, edge))
        .map(|[from, to]| to - from);
    one.dot(other) > 0.0
}

/// Whether two faces that share an edge's vertices are the front and the back of one sheet.
fn lie_on_one_another(faces: &Faces, one: u32, other: u32) -> bool {
    let normal = |edge: u32, is_reversed| {
        let [a, b, c] = faces.corners(edge / 3, is_reversed);
        (b - a).cross(c - a).normalize_or_zero()
    };
    normal(one, false).dot(normal(other, runs_with(faces, one, other))) < -FOLDED.cos()
}

/// Of the edges that lie along one, that of the face which goes on with its surface.
///
/// A face with one side comes before a doubled one, such as a wall between two cells. Next comes one
/// that is wound alike, and then the first that is met on turning towards the face's back.
fn partner(faces: &Faces, edge: u32, others: &[u32]) -> Option<u32> {
    let [from, to] = ends(faces, edge);
    let along = (to - from).normalize_or_zero();
    let into_face = |edge: u32| {
        let far_corner = faces.triangles[edge as usize / 3][(edge as usize + 2) % 3];
        (faces.point(far_corner) - ends(faces, edge)[0]).reject_from_normalized(along)
    };
    let own = into_face(edge);
    let rank = |&other: &u32| {
        let into_other = into_face(other);
        let angle = (own.cross(along).dot(into_other))
            .atan2(own.dot(into_other))
            .rem_euclid(TAU);
        let sides = faces.sides[other as usize / 3];
        let steps = (angle / FOLDED) as u32;
        (FOLDED..TAU - FOLDED)
            .contains(&angle)
            .then(|| (sides, runs_with(faces, edge, other), steps, other))
    };
    others
        .iter()
        .filter(|&&other| other / 3 != edge / 3)
        .filter_map(rank)
        .min()
        .map(|(.., other)| other)
}

fn match_by_place(faces: &Faces, edges: &[u32]) -> Vec<(u32, u32)> {
    let entry = |&edge: &u32| {
        let [from, to] = ends(faces, edge).map(|end| end.as_vec3().to_array());
        GeomWithData::new(Rectangle::from_corners(from, to), edge)
    };
    let tree = RTree::bulk_load(edges.iter().map(entry).collect());
    let partner_by_place = |edge: u32| {
        let [from, to] = ends(faces, edge);
        let (middle, crack) = (from.midpoint(to), WIDEST_CRACK * from.distance(to));
        let lies_along = |&other: &u32| {
            let [start, end] = ends(faces, other);
            let is_near = |point: DVec3| {
                let share = ((point - start).dot(end - start) / start.distance_squared(end))
                    .clamp(0.0, 1.0);
                start.lerp(end, share).distance(point) < crack
            };
            is_near(from) && is_near(to)
        };
        let around = AABB::from_corners(
            (middle - crack).as_vec3().into(),
            (middle + crack).as_vec3().into(),
        );
        // In a thicket of long edges every box holds every middle, so the search has an end.
        let near = tree
            .locate_in_envelope_intersecting(&around)
            .take(8 * MOST_AT_AN_EDGE);
        let others: Vec<_> = near.map(|entry| entry.data).filter(lies_along).collect();
        partner(faces, edge, &others).filter(|_| others.len() <= MOST_AT_AN_EDGE)
    };
    // The long edge of a T-junction lies along none of the short ones, so it has no say.
    let is_welcome = |edge, other| partner_by_place(other).is_none_or(|chosen| chosen == edge);
    let matched = edges.par_iter().with_min_len(1_024).filter_map(|&edge| {
        partner_by_place(edge)
            .filter(|&other| is_welcome(edge, other))
            .map(|other| (edge, other))
    });
    matched.collect()
}
