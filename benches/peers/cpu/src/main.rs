//! The CPU peers of `cargo bench --bench peers`, driven as an expert would.
//!
//! This is a program of its own so that it can be built for the native CPU, while occlide is built
//! as its users get it. Only the actors that have a candidate pair are skinned. Their trees are
//! refitted in place, never rebuilt. Skinning, refitting and testing all run on every core.

mod body;
mod broad_phase;
#[cfg(feature = "embree")]
mod embree;
mod parry;
#[path = "../../protocol.rs"]
mod protocol;
mod skin;

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::time::Instant;

use parry3d::math::Vector;
use rayon::prelude::*;

use self::body::Body;
use self::broad_phase::BroadPhase;
use self::protocol::{Answer, Cast, Pose};
use self::skin::skin;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("parry") => serve::<parry3d::shape::TriMesh>(None),
        Some("parry_within") => serve(Some(parry::distance_within)),
        #[cfg(feature = "embree")]
        Some("embree") => serve::<embree::Scene>(None),
        _ => Err("`cargo bench --bench peers` runs this program".into()),
    }
}

/// The distance between two bodies that are apart, if it is within a margin.
type Measure<B> = fn(&B, &B, f32) -> Option<f32>;

/// Answers frames until the benchmark closes the pipe.
fn serve<B: Body>(measure: Option<Measure<B>>) -> Result<(), Box<dyn Error>> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let cast: Cast = rmp_serde::from_read(&mut input)?;
    let mut crowd = None;
    while !input.fill_buf()?.is_empty() {
        let poses: Vec<Pose> = rmp_serde::from_read(&mut input)?;
        let crowd = crowd.get_or_insert_with(|| Crowd::<B>::new(&cast, &poses));
        let start = Instant::now();
        let mut answer = crowd.answer(&poses, measure);
        answer.time = start.elapsed();
        output.write_all(&rmp_serde::to_vec(&answer)?)?;
        output.flush()?;
    }
    Ok(())
}

struct Crowd<'a, B> {
    cast: &'a Cast,
    /// An actor of which nothing shows has none.
    bodies: Vec<Option<B>>,
    broad_phase: BroadPhase,
}

impl<'a, B: Body> Crowd<'a, B> {
    /// Each tree is built around its actor as it stands, which refits tighter than a shared one.
    fn new(cast: &'a Cast, poses: &[Pose]) -> Self {
        let bodies = cast.actors.par_iter().zip(poses).map(|(role, pose)| {
            let shape = &cast.shapes[role.shape];
            let mut points = vec![Vector::ZERO; shape.vertices.len()];
            skin(shape, pose, &mut points);
            (!points.is_empty()).then(|| B::build(points, shape.triangles.clone()))
        });
        Self {
            cast,
            bodies: bodies.collect(),
            broad_phase: BroadPhase::default(),
        }
    }

    fn answer(&mut self, poses: &[Pose], measure: Option<Measure<B>>) -> Answer {
        let Cast {
            shapes,
            actors,
            margin,
            ..
        } = self.cast;
        let pairs = self.broad_phase.pairs(self.cast, poses);
        if pairs.is_empty() {
            return Answer::default();
        }
        let mut is_paired = vec![false; actors.len()];
        for &(a, b) in &pairs {
            (is_paired[a], is_paired[b]) = (true, true);
        }
        (self.bodies.par_iter_mut().enumerate()).for_each(|(index, body)| {
            if let Some(body) = body.as_mut().filter(|_| is_paired[index]) {
                body.refit(|points| skin(&shapes[actors[index].shape], &poses[index], points));
            }
        });
        let collides = |&(a, b): &(usize, usize)| match (&self.bodies[a], &self.bodies[b]) {
            (Some(a), Some(b)) => a.crosses(b),
            _ => false,
        };
        let Some(measure) = measure else {
            let pairs = pairs.into_par_iter().filter(collides).collect();
            return Answer {
                pairs,
                ..Answer::default()
            };
        };
        let (pairs, apart): (_, Vec<_>) = pairs.into_par_iter().partition(collides);
        let distances = apart.into_par_iter().filter_map(|(a, b)| {
            let distance = measure(self.bodies[a].as_ref()?, self.bodies[b].as_ref()?, *margin)?;
            Some(((a, b), distance.into()))
        });
        Answer {
            pairs,
            distances: distances.collect(),
            ..Answer::default()
        }
    }
}
