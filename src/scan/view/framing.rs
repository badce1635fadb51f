//! Chooses where to look at a clash from: where the most of its wrong pixels show.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3A};

use crate::detect::visibility::sight::{Role, Sight, View};
use crate::error::Result;
use crate::scan::findings::Kind;
use crate::scan::rank::fault::Fault;
use crate::scan::rank::figures::Figures;
use crate::scan::rank::visibility::{LIFT, VisibilityBatch};
use crate::sight::frustum::Frustum;
use crate::{Camera, World};

const AZIMUTHS: u32 = 12;
const ELEVATIONS_IN_DEGREES: &[f64] = &[15.0, 50.0, -15.0];
/// From above, a sunk foot only looks flat.
const ELEVATIONS_OVER_FLOOR: &[f64] = &[8.0];
/// A side shows at least this share of the greatest breadth.
const BROAD: f32 = 0.9;
/// The first view with this share of the best one's merit is taken, so that a pixel does not decide between mirror images.
const AS_GOOD: f64 = 0.95;
const FOV_IN_DEGREES: f64 = 30.0;
const ASPECT: f64 = 4.0 / 3.0;
/// Along a side of the view that tells which segments of a curve show.
const PIXELS: u32 = 256;

/// From how far a ball of this radius fills the picture.
pub fn distance(radius: f64) -> f64 {
    radius / (FOV_IN_DEGREES / 2.0).to_radians().sin()
}

/// All around a fault.
pub fn directions(kind: Kind) -> impl Iterator<Item = DVec3> {
    let elevations = match kind {
        Kind::Floor => ELEVATIONS_OVER_FLOOR,
        _ => ELEVATIONS_IN_DEGREES,
    };
    elevations.iter().flat_map(|elevation| {
        let (up, level) = elevation.to_radians().sin_cos();
        (0..AZIMUTHS).map(move |step| {
            let (x, z) = (f64::from(step) * TAU / f64::from(AZIMUTHS)).sin_cos();
            DVec3::new(x * level, up, z * level)
        })
    })
}

/// Of some level directions, those from which some points look broadest. A foot is then seen from its side.
pub fn broadside(directions: Vec<DVec3>, points: &[Vec3A]) -> Vec<DVec3> {
    let breadth = |direction: &DVec3| {
        let across = direction.cross(DVec3::Y).as_vec3a();
        let places = points.iter().map(|point| across.dot(*point));
        places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min)
    };
    let most = directions.iter().map(breadth).fold(0.0, f32::max);
    let is_broad = |one: &DVec3| most == 0.0 || breadth(one) >= BROAD * most;
    directions.iter().copied().filter(is_broad).collect()
}

/// A camera on a ball, from the best of some directions. The figures' actors of these indices may be in the way.
pub fn choose(
    world: &mut World,
    (figures, actors): (&Figures, &[usize]),
    fault: &Fault,
    (focus, radius): (DVec3, f64),
    directions: &[DVec3],
) -> Result<Camera> {
    let eye_in = |direction: DVec3| focus + direction * distance(radius);
    let eyes = Vec::from_iter(directions.iter().map(|&one| figures.relative(eye_in(one))));
    let mut batch = VisibilityBatch::new();
    batch.add(world, fault, &figures.actors(actors), &eyes)?;
    let glimpses = batch.finish(world)?.concat();

    let most = (glimpses.iter()).fold(f64::MIN_POSITIVE, |most, one| most.max(one.area));
    let merit = |view: usize| {
        let seen = glimpses[view].area / most + 0.5 * glimpses[view].curve;
        // Of views that are about as good, one from the front is the easiest to recognise.
        (seen + 1e-3) * (1.0 + 0.15 * directions[view].z)
    };
    let most_merit = (0..eyes.len()).map(merit).fold(0.0, f64::max);
    let best = (0..eyes.len()).find(|&view| merit(view) >= AS_GOOD * most_merit);
    let eye = eye_in(directions[best.unwrap_or(0)]);
    Ok(Camera::new(
        eye.into(),
        focus.into(),
        FOV_IN_DEGREES,
        ASPECT,
    ))
}

/// For each segment of a curve, whether an eye sees its middle. `height` is the character's.
pub fn shown(
    world: &mut World,
    (figures, actors): (&Figures, &[usize]),
    (eye, height): (DVec3, f32),
    curve: &[[[f64; 3]; 2]],
) -> Result<Vec<bool>> {
    let (eye, lift) = (figures.relative(eye), LIFT * height);
    let middle =
        |&[from, to]: &[[f64; 3]; 2]| figures.relative(DVec3::from(from).midpoint(to.into()));
    let points = Vec::from_iter(curve.iter().map(middle));
    let Some(frustum) = Frustum::from_eye(eye, &points, 4.0 * lift) else {
        return Ok(vec![false; curve.len()]);
    };
    let mut sight = Sight::new(PIXELS);
    let mut draws = (frustum.occluders(&figures.actors(actors), None)).into_draws(&mut sight, true);
    for point in points {
        draws.push(sight.draw(Role::CountPoints, [point.move_towards(eye, lift).into()]));
    }
    sight.views.push(View {
        view_projection: frustum.view_projection,
        draws,
    });
    let counts = world.look(&sight)?.counts;
    Ok(counts.into_iter().map(|count| count > 0).collect())
}
