//! Views of a wall whose answers can be worked out by hand. Clip space is the world here.

use glam::{Mat4, Vec2, Vec3A, vec2, vec3a};

use super::sight::{Corner, CutOut};
use super::*;
use crate::gpu::{Context, Instance, validation_messages};

const PIXELS: u32 = 64;

/// Two triangles that face the eye.
fn rectangle(min: Vec2, max: Vec2, depth: f32) -> [Vec3A; 6] {
    [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]]
        .map(|[x, y]| vec3a([min.x, max.x][x], [min.y, max.y][y], depth))
}

/// It covers the left half at depth 0.5, and its image spans it once.
fn wall(sight: &mut Sight, cut_out: Option<CutOut>, is_one_sided: bool, faces_eye: bool) -> Draw {
    let mut corners = rectangle(-Vec2::ONE, Vec2::Y, 0.5).map(|position| Corner {
        position: position.into(),
        uv: vec2(position.x + 1.0, position.y / 2.0 + 0.5),
    });
    if !faces_eye {
        corners.reverse();
    }
    let role = Role::Hide {
        cut_out: cut_out.map(Arc::new),
        is_one_sided,
        bears_points: false,
    };
    sight.draw(role, corners)
}

fn add_view(sight: &mut Sight, draws: Vec<Draw>) {
    sight.views.push(View {
        view_projection: Mat4::IDENTITY,
        draws,
    });
}

/// With precise queries if the device has them, and without.
fn look_both_ways(sight: &Sight) -> [Seen; 2] {
    let context = Context::new(Arc::new(Instance::new(&[], true).unwrap()), None).unwrap();
    let mut counter = VisibilityCounter::new(&Gpu::of(&context).unwrap()).unwrap();
    let seen = [counter.is_precise, false].map(|is_precise| {
        counter.is_precise = is_precise;
        // SAFETY: the queue is this test's own.
        unsafe { counter.look(context.queue, sight) }.unwrap()
    });
    assert_eq!(validation_messages(), [""; 0]);
    seen
}

#[test]
fn counts_the_points_that_no_triangle_hides_in_more_views_than_a_submission_takes() {
    let (mut random, mut sight) = (fastrand::Rng::with_seed(3), Sight::new(PIXELS));
    let wall = wall(&mut sight, None, false, true);
    let wanted = Vec::from_iter((0..400).map(|view| {
        let mut either = || [-1.0, 1.0][random.usize(..2)] * (0.1 + 0.8 * random.f32());
        let point = |_| vec3a(either(), either(), 0.5 + 0.5 * either());
        let points = Vec::from_iter((0..view % 33).map(point));
        let asked = sight.draw(Role::CountPoints, points.iter().map(|&one| one.into()));
        add_view(&mut sight, vec![wall.clone(), asked]);
        (points.iter().filter(|point| point.x > 0.0 || point.z < 0.5)).count() as u32
    }));
    for seen in look_both_ways(&sight) {
        assert_eq!(seen.counts, wanted);
    }
}

#[test]
fn a_pixel_counts_once_and_shows_through_cut_outs_and_the_backs_of_one_sided_faces() {
    let mut sight = Sight::new(PIXELS);
    let quarters = [[-1.0, -1.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 0.0]].map(Vec2::from);
    let layer = |depth| quarters.map(|min| rectangle(min, min + 1.0, depth));
    let [once, twice] = [&[0.7][..], &[0.7, 0.8]].map(|depths| {
        let corners = depths.iter().flat_map(|&depth| layer(depth)).flatten();
        sight.draw(Role::CountPixels, corners.map(Corner::from))
    });
    let upper_half = CutOut {
        size: [1, 2],
        words: vec![0b10],
    };
    for (cut_out, is_one_sided, faces_eye, asked) in [
        (None, true, true, &once),
        (None, false, false, &twice),
        (Some(upper_half), false, true, &once),
        (None, true, false, &once),
    ] {
        let wall = wall(&mut sight, cut_out, is_one_sided, faces_eye);
        add_view(&mut sight, vec![wall, asked.clone()]);
    }
    for seen in look_both_ways(&sight) {
        assert_eq!(seen.counts, [2, 2, 3, 4].map(|n| n * PIXELS * PIXELS / 4));
    }
}

#[test]
fn a_point_that_shows_is_located_on_each_triangle_that_has_one() {
    let (mut random, mut sight) = (fastrand::Rng::with_seed(4), Sight::new(PIXELS));
    let wall = wall(&mut sight, None, false, true);
    let triangles = Vec::from_iter((0..200).map(|_| {
        let mut step = || (random.u32(..7) as f32) / 4.0 - 1.0;
        let min = vec2(step(), step());
        let [a, b, c, ..] = rectangle(min, min + 0.5, [0.25, 0.75][random.usize(..2)]);
        [[a, b, c], [a, c, b]][usize::from(random.u32(..4) == 0)]
    }));
    let asked = sight.locate(triangles.iter().copied());
    (0..3).for_each(|_| add_view(&mut sight, vec![wall.clone(), asked.clone()]));
    let shows = |point: Vec3A| point.x > 0.0 || point.z < 0.5;
    let wanted = Vec::from_iter((0..triangles.len()).filter(|&index| {
        let [a, b, c] = triangles[index];
        (b - a).cross(c - a).z < 0.0 && shows(c)
    }));
    let [seen, _] = look_both_ways(&sight);
    assert_eq!(seen.located.len(), 3);
    for located in seen.located {
        assert_eq!(Vec::from_iter(located.iter().map(|one| one.0)), wanted);
        for (index, weights) in located {
            let [a, b, c] = triangles[index];
            assert!(shows(a + weights.x * (b - a) + weights.y * (c - a)));
        }
    }
}
