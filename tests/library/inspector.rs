//! The depth images that the inspector shows.

use fastrand::Rng;
use glam::Quat;
use occlide::unstable::{self, DepthImages};
use occlide::{Method, QueryCounts};

use crate::support::figure::Body;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

const RESOLUTION: u32 = 96;

/// What the two queries must count, for convex solids: each has one front and one back at a pixel.
fn count_samples(images: &DepthImages, method: Method) -> [u32; 2] {
    let DepthImages { front, back, .. } = images;
    let mut counts = [0; 2];
    for pixel in 0..(RESOLUTION * RESOLUTION) as usize {
        let passing = |stored: usize, tested: usize| {
            let is_drawn = back[tested][pixel] > 0.0;
            let passes =
                |depths: &[f32]| u32::from(is_drawn && depths[pixel] >= front[stored][pixel]);
            // `fitted` culls nothing, so it counts fronts too.
            passes(&back[tested]) + passes(&front[tested]) * u32::from(method == Method::Fitted)
        };
        counts[0] += passing(0, 1);
        // Its stencil keeps the second query to where the first has passed.
        if method == Method::Basic || passing(0, 1) > 0 {
            counts[1] += passing(1, 0);
        }
    }
    counts
}

#[test]
fn the_pixels_that_pass_in_the_images_are_those_that_the_queries_count() {
    let mut stage = Stage::new(Method::Basic);
    stage.settings_mut().resolution = Some(RESOLUTION);
    let is_precise = unstable::context(&stage)
        .host_device()
        .features
        .occlusion_query_precise;
    let random = &mut Rng::with_seed(16);
    let solids = [Shape::sphere(0.6, 8), Shape::cube(0.4)].map(Body::of);
    for method in [Method::Basic, Method::Fitted] {
        stage.settings_mut().method = method;
        let mut total = 0;
        for round in 0..12 {
            let view = round % 3;
            let [a, b] = (solids.each_ref())
                .map(|solid| Body::random(&solid.figure, random).at(random.point(0.45)));
            // Another pair comes first, so that the watched one is not in the first tiles.
            stage.set_pair(&a.at([9.0; 3]), &b.at([9.0; 3]));
            let [a, b] = [stage.add(&a), stage.add(&b)];
            stage.diagnostics().watch = Some((a, b));
            stage.diagnostics().inspect_view = Some(view);

            let report = stage.answer();
            let images = unstable::depth_images(&report).unwrap();
            assert_eq!(images.resolution, RESOLUTION);
            let QueryCounts { a_to_b, b_to_a, .. } = report.pair(a, b).unwrap().queries[view];
            for (shown, counted) in count_samples(images, method)
                .into_iter()
                .zip([a_to_b, b_to_a])
            {
                // The images are drawn in other tiles, where an outline may round another way.
                let agree = if is_precise {
                    shown.abs_diff(counted) <= 3
                } else {
                    (shown > 0) == (counted > 0)
                };
                assert!(
                    agree,
                    "{method}, round {round}: {shown} shown, {counted} counted"
                );
                total += shown;
            }
        }
        assert!(total > 10_000);
    }

    stage.diagnostics().inspect_view = None;
    assert!(unstable::depth_images(&stage.answer()).is_none());
}

/// The views are fitted to the ball, so the wall's triangles cross all their borders.
#[test]
fn a_wall_that_is_clipped_to_a_view_stays_one_whole_plane() {
    let mut stage = Stage::new(Method::Fitted);
    stage.settings_mut().resolution = Some(RESOLUTION);
    let random = &mut Rng::with_seed(17);
    let [wall, ball] = [Shape::sheet(5.0, 2), Shape::sphere(0.3, 6)].map(Body::of);
    for round in 0..12 {
        // Near the middle, where six triangles meet.
        let ball = ball.at(random.point(0.2));
        let slope = Quat::from_scaled_axis(random.point(0.4).as_vec3());
        let [a, b] = stage.set_pair(&wall.turned(slope), &ball);
        stage.diagnostics().watch = Some((a, b));
        stage.diagnostics().inspect_view = Some(2);
        let report = stage.answer();
        let depths = &unstable::depth_images(&report).unwrap().front[0];

        let side = RESOLUTION as usize;
        let depth = |x: usize, y: usize| f64::from(depths[y * side + x]);
        let slope_to = |x, y| (depth(x, y) - depth(0, 0)) / (side - 1) as f64;
        let (along_x, along_y) = (slope_to(side - 1, 0), slope_to(0, side - 1));
        for (x, y) in (0..side * side).map(|pixel| (pixel % side, pixel / side)) {
            let expected = depth(0, 0) + along_x * x as f64 + along_y * y as f64;
            assert!(
                expected < 0.9 && (depth(x, y) - expected).abs() < 1e-4,
                "round {round}: {} at {x}, {y}, and not {expected}",
                depth(x, y)
            );
        }
    }
}
