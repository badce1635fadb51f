//! Pushing apart with late reports. `examples/pushing` has the tests with characters.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::DVec3;
use occlide::{ActorId, Axes, Error, Measures, Method, Pusher, Report, Verdict};

use crate::support::figure::{Body, Figure};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

const LAG: usize = 3;

struct Game {
    stage: Stage,
    movers: Vec<ActorId>,
    pusher: Pusher,
    reports: VecDeque<Report>,
}

impl Game {
    fn new() -> Self {
        Self {
            stage: Stage::new(Method::Exact),
            movers: Vec::new(),
            pusher: Pusher::new(Axes::All).unwrap(),
            reports: vec![Report::default(); LAG + 1].into(),
        }
    }

    fn add_mover(&mut self, body: &Body, margin: f32) -> ActorId {
        let mover = self.stage.add(body);
        let measures = Measures::default().with_depth(true).with_margin(margin);
        self.stage.set_measures(mover, measures).unwrap();
        self.movers.push(mover);
        mover
    }

    fn position(&self, mover: usize) -> DVec3 {
        self.stage
            .transform(self.movers[mover])
            .unwrap()
            .position
            .into()
    }

    fn shift(&mut self, mover: usize, step: DVec3) {
        let position = self.position(mover) + step;
        self.stage
            .set_position(self.movers[mover], position.into())
            .unwrap();
    }

    /// The first mover takes the step.
    fn frame(&mut self, step: DVec3) -> &Report {
        self.shift(0, step);
        let late = self.reports.pop_front().unwrap();
        let moves = self.pusher.moves(&mut self.stage, &late, &self.movers);
        for (mover, push) in moves.unwrap().into_iter().enumerate() {
            self.shift(mover, push.into());
        }
        self.reports.push_back(self.stage.answer());
        &self.reports[LAG]
    }
}

#[test]
fn a_mover_rests_in_the_corner_of_one_room_in_any_units() {
    for unit in [1.0_f32, 100.0] {
        let (mut game, scale) = (Game::new(), f64::from(unit));
        let room = game
            .stage
            .add(&Body::of(Shape::cube(2.0 * unit).inside_out()));
        game.stage.set_surface_only(room, true).unwrap();
        let crate_ = Body::of(Shape::cube(0.5 * unit));
        game.add_mover(&crate_.at(DVec3::new(1.0, 1.1, 1.2) * scale), 0.2 * unit);
        for frame in 0..150 {
            game.frame(DVec3::splat(0.025 * scale));
            let off = (game.position(0) / scale - 1.5).abs().max_element();
            assert!(
                frame < 40 || off < 0.002,
                "{off} from the corner in frame {frame}"
            );
        }
    }
}

#[test]
fn a_mover_slides_past_an_edge_and_is_not_pulled_back_after_a_teleport() {
    let mut game = Game::new();
    game.stage.add(&Body::of(Shape::cube(0.5)));
    game.add_mover(&Body::of(Shape::cube(0.5)).at([-1.2, 0.0, 0.0]), 0.2);
    for _ in 0..100 {
        game.frame(DVec3::new(0.025, 0.0, 0.02));
    }
    assert!(game.position(0).x > 0.0, "{}", game.position(0));

    game.shift(0, DVec3::X * -1.2 - game.position(0));
    for _ in 0..20 {
        game.frame(DVec3::X * 0.025);
    }
    assert!((game.position(0).x + 1.0).abs() < 0.002);
    game.shift(0, DVec3::X * 5.0);
    let landed = game.position(0);
    for _ in 0..8 {
        game.frame(DVec3::ZERO);
    }
    assert_eq!(game.position(0), landed);
}

#[test]
fn movers_give_way_equally_and_are_pushed_by_what_they_carry() {
    let mut game = Game::new();
    let cube = Body::of(Shape::cube(0.5));
    let carrier = game.add_mover(&cube, 0.2);
    let lance = Shape::cube(0.5).stretched([1.0, 0.2, 0.2]);
    let lance = game.stage.add(&Body::of(lance).at([1.0, 0.0, 0.0]));
    game.stage.attach(lance, carrier, 0).unwrap();
    game.add_mover(&cube.at([2.1, 0.0, 0.0]), 0.2);
    for _ in 0..44 {
        game.frame(DVec3::X * 0.025);
    }
    assert!(game.position(0).distance(DVec3::X * 0.6) < 0.002);
    assert!(game.position(1).distance(DVec3::X * 2.6) < 0.002);
}

#[test]
fn tangled_creatures_part_within_ten_frames() {
    let (mut game, mut random) = (Game::new(), Rng::with_seed(5));
    let mut tangles = 0;
    for _ in 0..12 {
        game.stage.clear();
        game.movers.clear();
        let [a, b] = [(); 2].map(|()| {
            let body = Body::random(&Figure::worm(&mut random, 6, 4), &mut random);
            game.add_mover(&body.at(random.direction() * 0.1), 0.1)
        });
        let verdicts = [(); 16].map(|()| game.frame(DVec3::ZERO).verdict(a, b));
        tangles += usize::from(verdicts[0] == Verdict::Colliding);
        assert_eq!(verdicts[10..], [Verdict::Separate; 6]);
    }
    assert!(tangles >= 8, "{tangles}");
}

#[test]
fn mistakes_are_named() {
    let (mut game, mut other) = (Game::new(), Stage::new(Method::Exact));
    let cube = Body::of(Shape::cube(0.5));
    let (mover, plain) = (game.add_mover(&cube, 0.1), game.stage.add(&cube));
    let rider = game.add_mover(&cube, 0.1);
    game.stage.attach(rider, mover, 0).unwrap();
    let (own, foreign) = (game.stage.answer(), other.answer());
    for (report, movers, cause) in [
        (&foreign, vec![mover], "another world"),
        (&own, vec![plain], "depth and a margin"),
        (&own, vec![mover, mover], "twice"),
        (&own, vec![rider], "attached"),
    ] {
        let error = game
            .pusher
            .moves(&mut game.stage, report, &movers)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    game.stage.despawn(mover).unwrap();
    let gone = game.pusher.moves(&mut game.stage, &own, &[mover]);
    assert!(matches!(gone, Err(Error::StaleActor)));
    Pusher::new(Axes::Line([0.0; 3])).unwrap_err();
}

#[test]
fn a_small_mover_that_slides_fast_stays_on_its_side_of_a_wall() {
    let mut game = Game::new();
    let wall = game.stage.add(&Body::of(Shape::sheet(5.0, 1)));
    game.stage.set_surface_only(wall, true).unwrap();
    game.add_mover(&Body::of(Shape::cube(0.05)).at([-2.0, 0.0, 0.2]), 0.1);
    for _ in 0..50 {
        game.frame(DVec3::new(0.06, 0.0, -0.01));
        assert!(game.position(0).z > 0.05);
    }
}

#[test]
fn a_limb_that_keeps_growing_into_a_huts_wall_does_not_throw_its_owner_out() {
    let mut game = Game::new();
    let hut = Shape::cube(1.6).joined(Shape::cube(1.5).inside_out());
    game.stage.add(&Body::of(hut));
    let mover = game.add_mover(&Body::of(Shape::cube(0.5)).at([0.99, 0.0, 0.0]), 0.2);
    for frame in 0..30 {
        let mut grown = game.stage.transform(mover).unwrap();
        grown.scale[0] = 1.0 + 0.01 * frame as f32;
        game.stage.set_transform(mover, grown).unwrap();
        game.frame(DVec3::ZERO);
        assert!((0.8..1.0).contains(&game.position(0).x));
    }
}

#[test]
fn what_a_movers_mask_leaves_out_does_not_push_it() {
    let mut game = Game::new();
    let cube = Body::of(Shape::cube(0.5));
    let ghost = game.add_mover(&cube, 0.2);
    game.add_mover(&cube.at([0.9, 0.1, 0.1]), 0.2);
    let measures = game.stage.measures(ghost).unwrap().with_mask(2);
    game.stage.set_measures(ghost, measures).unwrap();
    for _ in 0..20 {
        game.frame(DVec3::ZERO);
    }
    assert_eq!(game.position(0), DVec3::ZERO);
    assert!(game.position(1).x > 1.0);
}
