//! Winds each set of joined triangles outward, and keeps those that can enclose anything.

use std::f64::consts::TAU;

use glam::DVec3;
use rayon::prelude::*;

use super::faces::{Faces, Sidedness};
use super::joins::join;
use crate::model::aabb::Aabb;
use crate::model::topology::{ends_of, group_by};

/// A shell whose openings have less than this share of its area needs no closer look.
const NEARLY_CLOSED: f64 = 0.25;
/// The least [`enclosure`] of a shell that counts. A bowl has 0.3, and a third of a cylinder 0.16.
const LEAST_ENCLOSURE: f64 = 0.22;
/// A shell with this many triangles for each edge of its rim is a sheet, and no tangle of walls whose
/// windings cannot all agree.
const SIMPLE_SHEET: usize = 16;
const SAMPLES: usize = 12;

pub(super) struct Shell {
    /// Each triangle, and whether it must be reversed.
    pub faces: Vec<(u32, bool)>,
    pub bounds: Aabb,
    /// The share of its area that was given facing inward alone.
    pub inward_share: f64,
}

pub(super) fn find(faces: &Faces) -> Vec<Shell> {
    let (mut sets, loose_edges) = join(faces);
    let count = faces.triangles.len();
    let found: Vec<_> = (0..count as u32)
        .map(|triangle| sets.find(triangle))
        .collect();
    let mut loose = vec![0_u8; count];
    for edge in loose_edges {
        loose[edge as usize / 3] |= 1 << (edge % 3);
    }
    let (order, starts) = group_by(count as u32, count, |triangle| {
        found[triangle as usize].0 as usize
    });
    let sets = starts.par_windows(2).with_min_len(4_096);
    let shells = sets.filter(|set| set[1] - set[0] > 1).filter_map(|set| {
        let members = order[set[0] as usize..set[1] as usize].iter();
        let wound_alike = members.map(|&triangle| (triangle, found[triangle as usize].1));
        Shell::new(faces, wound_alike.collect(), &loose)
    });
    shells.collect()
}

/// Twice the area, along the normal.
fn area_of([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

impl Shell {
    fn new(faces: &Faces, mut members: Vec<(u32, bool)>, loose: &[u8]) -> Option<Self> {
        let triangles = || {
            members
                .iter()
                .map(|&(triangle, reversed)| faces.corners(triangle, reversed))
        };
        let area: f64 = triangles().map(|corners| area_of(corners).length()).sum();
        let rim = members.iter().flat_map(|&(triangle, reversed)| {
            let edges = (0..3).filter(move |corner| loose[triangle as usize] >> corner & 1 == 1);
            edges.map(move |corner| {
                let [from, to] = ends_of(faces.triangles, 3 * triangle + corner)
                    .map(|vertex| faces.point(vertex));
                if reversed { [to, from] } else { [from, to] }
            })
        });
        let rim: Vec<_> = rim.collect();
        let hub = rim
            .first()
            .map_or(triangles().next()?[0], |&[from, _]| from);
        let fan = || rim.iter().map(|&[from, to]| [hub, to, from]);
        let openings: f64 = fan().map(|corners| area_of(corners).length()).sum();
        let outwardness = if openings < NEARLY_CLOSED * area {
            triangles()
                .map(|corners| area_of(corners).dot(corners[0] - hub))
                .sum()
        } else {
            Some(enclosure(
                triangles,
                (SIMPLE_SHEET * rim.len() < members.len()).then_some(fan),
                area,
            ))
            .filter(|share| share.abs() > LEAST_ENCLOSURE)?
        };
        let bounds = Aabb::around(triangles().flatten().map(|corner| corner.as_vec3()));

        let mut inward_area = 0.0;
        for (triangle, is_reversed) in &mut members {
            *is_reversed ^= outwardness < 0.0;
            if *is_reversed && faces.sides[*triangle as usize] == Sidedness::One {
                inward_area += area_of(faces.corners(*triangle, false)).length();
            }
        }
        Some(Self {
            faces: members,
            bounds,
            inward_share: inward_area / area,
        })
    }
}

/// How much of the view from its own surface a shell fills, on average: from 0 for a flat one to 0.5
/// for a closed one. It is negative if the shell faces inward, and twists and pleats cancel out.
///
/// `fan` gives triangles that would close it, if it is a simple sheet.
fn enclosure<T, F>(triangles: impl Fn() -> T, fan: Option<impl Fn() -> F>, area: f64) -> f64
where
    T: Iterator<Item = [DVec3; 3]>,
    F: Iterator<Item = [DVec3; 3]>,
{
    // What faces one way throughout is at most a shallow dish.
    if area == 0.0 || triangles().map(area_of).sum::<DVec3>().length() > 0.9 * area {
        return 0.0;
    }
    let (mut passed, mut taken, mut total) = (0.0, 0, 0.0);
    for corners in triangles() {
        passed += area_of(corners).length();
        let due = (passed / area * SAMPLES as f64).round() as usize;
        if due > taken {
            let eye = corners.iter().sum::<DVec3>() / 3.0;
            // Shell and fan together fill a half, give or take whole turns. So the few triangles of
            // the fan tell the answer, but not its sign if it is near a half.
            let by_fan = fan.as_ref().map(|fan| {
                let of_fan: f64 = fan().map(|seen| share_of_view(seen, eye)).sum();
                (-of_fan).rem_euclid(1.0) - 0.5
            });
            let winding = (by_fan.filter(|winding| winding.abs() < 0.4))
                .unwrap_or_else(|| triangles().map(|seen| share_of_view(seen, eye)).sum());
            total += winding.clamp(-0.5, 0.5) * (due - taken) as f64;
            taken = due;
        }
    }
    total / SAMPLES as f64
}

/// A triangle's solid angle over 4 pi, positive from behind. From within its plane it is 0.
fn share_of_view(corners: [DVec3; 3], eye: DVec3) -> f64 {
    let [a, b, c] = corners.map(|corner| (corner - eye).normalize_or_zero());
    let volume = a.dot(b.cross(c));
    if volume.abs() < 1e-9 {
        return 0.0;
    }
    volume.atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a)) / TAU
}
