//! A hero, a rival and two dragons, and bouts between them that are drawn by chance.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DQuat, DVec3};
use occlide::{ActorId, Config, Model, Report, Result, Transform, World};

use crate::fighter::{BODY, Fighter};

pub const FRAME_RATE: f64 = 30.0;
/// The seconds of an attack's clip for which it is dangerous.
const DANGER: f64 = 8.0 / FRAME_RATE;
/// Each attack, and when its danger begins.
const ATTACKS: [(&str, f64); 2] = [("Attack", 0.30), ("Overhead", 0.37)];

#[derive(Clone, Copy, PartialEq)]
pub enum Foe {
    Dragons,
    /// He swings too, so that blade may meet blade.
    Rival,
}

/// Where an actor stands in a bout, and what it plays.
struct Role {
    place: Transform,
    clip: &'static str,
    start: f64,
}

/// One swing of the hero's sword, and what the others do meanwhile.
pub struct Bout {
    /// For the hero, the rival and each dragon.
    roles: [Role; 4],
    /// How many times as fast as they were made the clips play.
    speed: f64,
}

impl Bout {
    pub fn seeded(seed: u64, foe: Foe, speed: f64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let [own, rivals] = [(); 2].map(|()| ATTACKS[random.u32(..2) as usize]);
        let dragon_clip = ["Idle", "Walk", "TailSwipe"][random.u32(..3) as usize];
        let mut within = |range: Range<f64>| range.start + random.f64() * (range.end - range.start);
        let attacker = |(clip, earliest), place, delay: f64| Role {
            place,
            clip,
            start: earliest + delay,
        };
        let hero = attacker(own, Transform::default(), within(0.0..1.0 / FRAME_RATE));
        let facing = standing(within(-0.3..0.3), within(1.4..2.1), PI + within(-0.4..0.4));
        let mut rival = attacker(rivals, facing, within(-0.04..0.04));
        let [mut left, mut right] = [-0.8..0.1, -0.1..0.8].map(|bearing| Role {
            place: standing(within(bearing), within(1.2..2.0), within(0.0..TAU)),
            clip: dragon_clip,
            start: within(0.0..4.0),
        });
        let absent = match foe {
            Foe::Dragons => vec![&mut rival],
            Foe::Rival => vec![&mut left, &mut right],
        };
        (absent.into_iter()).for_each(|role| role.place.position[2] += 100.0);
        Self {
            roles: [hero, rival, left, right],
            speed,
        }
    }

    pub fn clip(&self) -> &str {
        self.roles[0].clip
    }

    /// How many frames follow the first.
    pub fn frames(&self) -> u32 {
        (DANGER * FRAME_RATE / self.speed).round() as u32
    }
}

fn standing(bearing: f64, distance: f64, heading: f64) -> Transform {
    Transform {
        position: (DQuat::from_rotation_y(bearing) * DVec3::Z * distance).into(),
        rotation: DQuat::from_rotation_y(heading).as_quat().into(),
        ..Transform::default()
    }
}

pub struct Arena {
    pub world: World,
    pub hero: Fighter,
    pub rival: Fighter,
    pub dragons: [ActorId; 2],
}

impl Arena {
    pub fn new() -> Result<Self> {
        let mut world = World::new(Config::default())?;
        // A first touch names its own bones.
        world.settings_mut().contacts = false;
        let knight = world.add_model(&Model::load("assets/knight.glb")?);
        let dragon = world.add_model(&Model::load("assets/dragon.glb")?);
        let hero = Fighter::spawn(&mut world, knight, "the hero")?;
        let rival = Fighter::spawn(&mut world, knight, "the rival")?;
        let dragons = [world.spawn(dragon)?, world.spawn(dragon)?];
        for (dragon, name) in dragons.into_iter().zip(["one dragon", "the other dragon"]) {
            world.set_name(dragon, name)?;
            world.set_layers(dragon, BODY)?;
        }
        Ok(Self {
            world,
            hero,
            rival,
            dragons,
        })
    }

    /// Tests all of the way from the frame before to this one.
    pub fn sweep(&mut self, bout: &Bout, frame: u32) -> Result<Report> {
        self.pose(bout, f64::from(frame) - 1.0)?;
        // A game does this after each frame that it has submitted. The swords follow their bearers.
        for body in self.bodies() {
            self.world.start_motion(body)?;
        }
        self.pose(bout, frame.into())?;
        // A game would `submit` instead, and `poll` for the report in a later frame.
        self.world.test()
    }

    /// Tests one instant, which may lie between two frames.
    pub fn test_instant(&mut self, bout: &Bout, frame: f64) -> Result<Report> {
        for body in self.bodies() {
            self.world.stop_motion(body)?;
        }
        self.pose(bout, frame)?;
        self.world.test()
    }

    fn bodies(&self) -> [ActorId; 4] {
        [
            self.hero.body,
            self.rival.body,
            self.dragons[0],
            self.dragons[1],
        ]
    }

    fn pose(&mut self, bout: &Bout, frame: f64) -> Result<()> {
        let elapsed = bout.speed * frame / FRAME_RATE;
        for (body, role) in self.bodies().into_iter().zip(&bout.roles) {
            self.world.set_transform(body, role.place)?;
            self.world
                .play_looped(body, role.clip, role.start + elapsed)?;
        }
        Ok(())
    }
}
