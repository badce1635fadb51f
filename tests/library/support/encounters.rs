//! Random pairs of posed creatures, with the reference's answers. Several tests share them.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{DQuat, DVec3};
use occlide::ActorId;
use occlide::Crossing;

use super::figure::{Body, Figure};
use super::geometry;
use super::posed::{NearPair, Posed, TOLERANCE};
use super::random::Random;
use super::stage::Stage;

/// How far the grazing pairs are from just touching, on either side.
const GRAZE: f64 = 5.0 * TOLERANCE;

pub struct Encounter {
    pub bodies: [Body; 2],
    pub posed: [Posed; 2],
    /// The triangles that cross, or lie within the tolerance of each other.
    pub near_pairs: Vec<NearPair>,
    /// Where no triangles cross, whether each body has a piece inside the other.
    pub is_inside: [bool; 2],
}

impl Encounter {
    /// It is `None` if rounding could change the answer.
    pub fn new(a: Body, b: Body) -> Option<Self> {
        let posed = [Posed::new(&a), Posed::new(&b)];
        let near_pairs = posed[0].pairs_within(TOLERANCE, &posed[1]);
        let mut is_inside = [false; 2];
        if near_pairs.is_empty() {
            is_inside[0] = posed[0].has_part_inside(&posed[1])?;
            is_inside[1] = posed[1].has_part_inside(&posed[0])?;
        } else if near_pairs.iter().all(|pair| pair.clearance > -TOLERANCE) {
            return None;
        }
        Some(Self {
            bodies: [a, b],
            posed,
            near_pairs,
            is_inside,
        })
    }

    pub fn surfaces_cross(&self) -> bool {
        !self.near_pairs.is_empty()
    }

    pub fn collides(&self) -> bool {
        self.surfaces_cross() || self.is_inside.contains(&true)
    }

    /// The triangles that cross however they are rounded.
    pub fn clear_crossings(&self) -> impl Iterator<Item = &NearPair> {
        (self.near_pairs.iter()).filter(|pair| pair.clearance < -TOLERANCE)
    }

    /// Checks that the library listed each pair of triangles that cross, once, and no others.
    pub fn check_crossings(&self, crossings: &[&Crossing], context: &str) {
        let listed: Vec<_> = crossings
            .iter()
            .map(|crossing| crossing.triangles)
            .collect();
        assert!(listed.is_sorted_by(|one, next| one < next), "{context}");
        let triangles = |pair: &NearPair| [pair.a as u32, pair.b as u32];
        for pair in self.clear_crossings() {
            let is_listed = listed.binary_search(&triangles(pair)).is_ok();
            assert!(is_listed, "{context}: {pair:?} is missing");
        }
        for found in listed {
            let is_near = self
                .near_pairs
                .binary_search_by_key(&found, triangles)
                .is_ok();
            assert!(is_near, "{context}: triangles {found:?} do not cross");
        }
    }

    /// With `b` moved straight towards `a`, until the gap between their surfaces is this.
    fn closed_to(&self, gap: f64) -> Option<Self> {
        let [a, b] = &self.posed;
        let near = a.pairs_within(0.1, b).into_iter();
        let nearest = near.min_by(|one, other| one.clearance.total_cmp(&other.clearance))?;
        let way = geometry::triangle_to_triangle(b.triangles[nearest.b], a.triangles[nearest.a]);
        let [a, b] = &self.bodies;
        Self::new(a.clone(), b.at(b.position + way - way.normalize() * gap))
    }
}

/// From 54 triangles to 2,430, so that trees of differing depths meet.
pub static CREATURES: LazyLock<Vec<Arc<Figure>>> = LazyLock::new(|| {
    let random = &mut Rng::with_seed(1);
    let sizes = [(3, 1), (5, 3), (8, 9), (12, 5), (25, 12)];
    Vec::from(sizes.map(|(rings, joints)| Figure::creature(random, rings, joints)))
});

/// Pairs that cross, lie apart, graze on either side, or hold one another.
pub static ENCOUNTERS: LazyLock<Vec<Encounter>> = LazyLock::new(|| {
    let random = &mut Rng::with_seed(2);
    let mut all = Vec::new();
    for round in 0..170 {
        let [a, b] = [(); 2].map(|()| {
            let figure = &CREATURES[random.usize(..CREATURES.len())];
            Body::random(figure, random)
        });
        let (a, b) = match round % 10 {
            0 => (a.scaled([0.08; 3]).at(random.point(0.3)), b),
            1 => (a, b.scaled([0.08; 3]).at(random.point(0.3))),
            _ => (a, b.at(random.direction() * random.between(0.7, 1.5))),
        };
        let Some(encounter) = Encounter::new(a, b) else {
            continue;
        };
        if !encounter.collides() {
            all.extend(encounter.closed_to(GRAZE));
            all.extend(encounter.closed_to(-GRAZE));
        }
        all.push(encounter);
    }
    all
});

/// Where encounter `index` is put, so that all of them fit one frame without meeting.
pub fn place_of(index: usize) -> DVec3 {
    DVec3::new((index % 16) as f64, 0.0, (index / 16) as f64) * 12.0
}

/// Replaces what is on the stage with all of `ENCOUNTERS`, each at its place.
pub fn stage_all(stage: &mut Stage) -> Vec<[ActorId; 2]> {
    stage.clear();
    let add = |(index, encounter): (usize, &Encounter)| {
        let bodies = encounter.bodies.each_ref();
        bodies.map(|body| stage.add(&body.carried(1.0, DQuat::IDENTITY, place_of(index))))
    };
    ENCOUNTERS.iter().enumerate().map(add).collect()
}
