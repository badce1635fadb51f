use occlide::{Config, Model, unstable};

use crate::trials;
use crate::yard::Yard;

fn at_each_lag(check: impl Fn(&mut Yard)) {
    let mut config = Config::default();
    config.validation = true;
    let mut yard = Yard::new(config, &Model::load("assets/knight.glb").unwrap()).unwrap();
    for lag in 0..=3 {
        yard.lag = lag;
        check(&mut yard);
    }
    drop(yard);
    assert_eq!(unstable::validation_messages(), Vec::<String>::new());
}

#[test]
fn a_character_rests_against_a_wall() {
    at_each_lag(|yard| {
        let trials::AtWall { shake, last } = trials::walk_into_wall(yard).unwrap();
        assert!(shake <= 0.005, "{shake} at lag {}", yard.lag);
        let with_wall = last.pairs().iter().filter_map(|pair| pair.near.as_ref());
        let mut upright = with_wall.filter(|near| near.point_a[1] > 0.0);
        assert!(upright.any(|near| near.distance < 0.005));
    });
}

#[test]
fn overlaps_part_within_ten_frames_above_the_floor() {
    at_each_lag(|yard| {
        let trials::Parting { frames, lowest } = trials::part_overlaps(yard).unwrap();
        assert!(frames <= 10, "{frames} at lag {}", yard.lag);
        assert_eq!(lowest, 0.0);
    });
}
