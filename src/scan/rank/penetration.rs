//! Penetration depth of one set of triangles into another, by best-first branch and bound.
//!
//! The depth is the greatest distance from a buried point of either set to the other, as in
//! `check --depth`. But a part of a character is no closed solid, so a point counts as buried if it
//! lies squarely behind the nearest triangle. Distance changes no faster than a point moves, so one
//! sample bounds a whole cell of triangles. The search splits the cells that could still beat the best
//! point so far, the most promising first. It has a budget of samples, since it only ranks.

use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec3A;

use crate::model::aabb::Aabb;
use crate::model::part::nearest_on_triangle;
use crate::scan::cpu_skinning::{Triangle, gap_squared};

/// The least cosine between a normal and the way to a point that lies over it, and not past a rim.
const SQUARELY: f32 = 0.7;
/// A set whose normals add up to more than this share of its area is a sheet. A half ball has 0.5.
const SHEET: f32 = 0.6;
/// The search ends when no point can be this many times as deep as the best.
const GOOD_ENOUGH: f32 = 1.05;

/// Some triangles of one actor.
pub struct TriangleSet {
    triangles: Vec<Triangle>,
    boxes: Vec<Aabb>,
    /// The triangles of each cluster, with their box.
    groups: Vec<(Aabb, Range<usize>)>,
    bounds: Aabb,
    /// A sheet has no inside. Otherwise: 1 if the triangles face outward, and -1 if inward.
    facing: Option<f32>,
    /// A few that cross the other set. The search starts from them.
    crossed: Vec<Triangle>,
}

impl TriangleSet {
    pub fn new(
        clusters: impl Iterator<Item = impl Iterator<Item = Triangle>>,
        crossed: Vec<Triangle>,
        has_inside: bool,
    ) -> Self {
        let (mut triangles, mut boxes, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for cluster in clusters {
            let first = triangles.len();
            triangles.extend(cluster);
            boxes.extend(triangles[first..].iter().copied().map(Aabb::around));
            if triangles.len() > first {
                groups.push((union(boxes[first..].iter().copied()), first..boxes.len()));
            }
        }
        let bounds = union(groups.iter().map(|(bounds, _)| *bounds));
        let (mut sum, mut area, mut volume) = (Vec3A::ZERO, 0.0, 0.0);
        for &[a, b, c] in &triangles {
            let normal = (b - a).cross(c - a);
            sum += normal;
            area += normal.length();
            volume += normal.dot(a - bounds.centre());
        }
        Self {
            facing: (has_inside && sum.length() < SHEET * area).then_some(volume.signum()),
            triangles,
            boxes,
            groups,
            bounds,
            crossed,
        }
    }

    /// A point's distance from the set. It is negative unless the point lies squarely on this
    /// side of it: 1 is the front, and -1 the back.
    fn signed_distance(&self, point: Vec3A, side: f32) -> f32 {
        let gap = |bounds| gap_squared(bounds, Aabb::around([point]));
        let gaps = self.groups.iter().map(|(bounds, _)| gap(*bounds));
        let first = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let first = first.map_or(0, |(index, _)| index);
        // Both are squares. The triangles around an edge are equally near, and all must agree.
        let (mut nearest, mut as_near, mut height) = (f32::INFINITY, f32::INFINITY, 0.0_f32);
        for (bounds, range) in self.groups[first..].iter().chain(&self.groups[..first]) {
            if gap(*bounds) > as_near {
                continue;
            }
            for index in range.clone() {
                if gap(self.boxes[index]) > as_near {
                    continue;
                }
                let [a, b, c] = self.triangles[index];
                let way = point - nearest_on_triangle([a, b, c], point);
                let distance = way.length_squared();
                if distance <= as_near {
                    let own = side * way.dot((b - a).cross(c - a).normalize_or_zero());
                    let is_tie = 1.001 * distance >= nearest;
                    height = if is_tie { height.min(own) } else { own };
                    nearest = nearest.min(distance);
                    as_near = 1.001 * nearest;
                }
            }
        }
        let distance = nearest.sqrt();
        match height > SQUARELY * distance {
            true => distance,
            false => -distance,
        }
    }

    /// How far `intruder` has gone into this set, or `known` if that is more.
    fn depth_of(&self, intruder: &Self, known: f32, most_samples: usize) -> f32 {
        let search = |side, known, region| {
            DeepestPointSearch::new(self, side, known).run(intruder, region, most_samples)
        };
        match self.facing {
            _ if self.triangles.is_empty() => known,
            Some(facing) => search(-facing, known, self.bounds),
            // What is through a sheet gets free by the shorter way.
            None => {
                let reach = Vec3A::splat(self.bounds.half_size().length());
                let region = self.bounds.widened(reach);
                match search(-1.0, known, region) {
                    behind if behind > known => behind.min(search(1.0, known, region)),
                    _ => known,
                }
            }
        }
    }
}

/// How far either set has gone into the other, or `known` if that is more. Each way takes at most
/// about this many distance samples.
pub fn depth(sets: &[TriangleSet; 2], known: f32, most_samples: usize) -> f32 {
    let [mut thick, mut thin] = sets.each_ref();
    // The thicker is likely to hold the deepest point, which cuts the other search short.
    if thick.bounds.half_size().min_element() < thin.bounds.half_size().min_element() {
        (thick, thin) = (thin, thick);
    }
    thin.depth_of(
        thick,
        thick.depth_of(thin, known, most_samples),
        most_samples,
    )
}

fn union(boxes: impl Iterator<Item = Aabb>) -> Aabb {
    boxes.fold(Aabb::EMPTY, Aabb::union)
}

fn middle([a, b, c]: Triangle) -> Vec3A {
    (a + b + c) / 3.0
}

/// The search for the point of some triangles that lies farthest on one side of a set.
struct DeepestPointSearch<'a> {
    set: &'a TriangleSet,
    side: f32,
    best: f32,
    triangles: Vec<Triangle>,
    /// Cells: ranges of `triangles`, each with a depth that none of its points exceeds.
    cells: Vec<(Range<usize>, f32)>,
    /// Each cell that is still to be split, by its priority.
    waiting: BinaryHeap<(i64, usize)>,
}

impl<'a> DeepestPointSearch<'a> {
    fn new(set: &'a TriangleSet, side: f32, best: f32) -> Self {
        Self {
            set,
            side,
            best,
            triangles: Vec::new(),
            cells: Vec::new(),
            waiting: BinaryHeap::new(),
        }
    }

    fn run(mut self, intruder: &TriangleSet, region: Aabb, most_samples: usize) -> f32 {
        let all = intruder.triangles.iter().zip(&intruder.boxes);
        let near = all.filter(|(_, bounds)| gap_squared(**bounds, region) == 0.0);
        self.triangles = near.map(|(triangle, _)| *triangle).collect();
        self.offer(0..self.triangles.len());
        for &triangle in &intruder.crossed {
            // A graze is too small to be found by splitting, but it is often a corner.
            for corner in triangle {
                self.best = self.best.max(self.set.signed_distance(corner, self.side));
            }
            self.offer_triangle(triangle);
        }
        while let Some((_, index)) = self
            .waiting
            .pop()
            .filter(|_| self.cells.len() < most_samples)
        {
            let (cell, most) = self.cells[index].clone();
            if most > GOOD_ENOUGH * self.best {
                self.split(cell);
            }
        }
        self.best
    }

    fn split(&mut self, cell: Range<usize>) {
        if let [mut corners] = self.triangles[cell.clone()] {
            let edge = |from: usize| corners[from].distance_squared(corners[(from + 1) % 3]);
            let longest = Vec3A::from([0, 1, 2].map(edge)).max_position();
            corners.rotate_left(longest);
            let [a, b, c] = corners;
            self.offer_triangle([a, a.midpoint(b), c]);
            self.offer_triangle([a.midpoint(b), b, c]);
            return;
        }
        let (triangles, half) = (&mut self.triangles[cell.clone()], cell.len() / 2);
        let middles = Aabb::around(triangles.iter().copied().map(middle));
        let axis = middles.half_size().max_position();
        triangles
            .select_nth_unstable_by(half, |&a, &b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        self.offer(cell.start..cell.start + half);
        self.offer(cell.start + half..cell.end);
    }

    fn offer_triangle(&mut self, triangle: Triangle) {
        self.triangles.push(triangle);
        self.offer(self.triangles.len() - 1..self.triangles.len());
    }

    /// Samples a cell at one point, and queues it. None of its points is deeper by more than its radius.
    fn offer(&mut self, cell: Range<usize>) {
        let triangles = &self.triangles[cell.clone()];
        let corners = || triangles.as_flattened().iter().copied();
        let centre = Aabb::around(corners()).centre();
        let off_centre = |point: &Vec3A| point.distance_squared(centre);
        let middles = triangles.iter().copied().map(middle);
        let Some(point) = middles.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))) else {
            return;
        };
        let squares = corners().map(|corner| corner.distance_squared(point));
        let radius = squares.fold(0.0, f32::max).sqrt();
        let depth = self.set.signed_distance(point, self.side);
        self.best = self.best.max(depth);
        // With the whole radius, the budget would go on the large cells that lie outside.
        let priority = (depth + 0.6 * radius) / self.set.bounds.half_size().length();
        self.waiting
            .push(((1e9 * priority) as i64, self.cells.len()));
        self.cells.push((cell, depth + radius));
    }
}
