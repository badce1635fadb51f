//! A world that holds the self-test's models, and the modes in which it is tested.

use anyhow::Result;
use glam::Quat;
use occlide::{ActorId, Measures, Method, ModelId, Transform, World};

use super::shapes;
use crate::builtin;

/// Of sweeps and depths.
pub const PRECISION: f32 = 0.001;
/// Of distances.
pub const MARGIN: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// The default settings.
    Exact,
    /// `exact` without contacts, which takes other kernels.
    YesOrNo,
    Fitted,
    Basic,
    /// `exact`, with motions.
    Sweep,
    /// `exact`, with a [`MARGIN`].
    Distance,
    Depth,
    /// `exact`, with each actor against itself too.
    SelfCollision,
    /// `exact`, with the volume and its gradients.
    Volume,
    /// `exact`, with points that the caller asks about.
    SignedDistance,
    /// `exact`, with the depth and the buried surface of the pairs of parts that the caller sets.
    Parts,
}

impl Mode {
    pub const ALL: [Self; 11] = [
        Self::Exact,
        Self::YesOrNo,
        Self::Fitted,
        Self::Basic,
        Self::Sweep,
        Self::Distance,
        Self::Depth,
        Self::SelfCollision,
        Self::Volume,
        Self::SignedDistance,
        Self::Parts,
    ];
    /// Those that ask only whether two actors collide.
    pub const OF_VERDICTS: [Self; 4] = [Self::Exact, Self::YesOrNo, Self::Fitted, Self::Basic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::YesOrNo => "exact, yes or no",
            Self::Fitted => "fitted",
            Self::Basic => "basic",
            Self::Sweep => "exact, sweep",
            Self::Distance => "exact, distance",
            Self::Depth => "exact, depth",
            Self::SelfCollision => "exact, self-collision",
            Self::Volume => "exact, volume",
            Self::SignedDistance => "exact, signed distance",
            Self::Parts => "exact, parts",
        }
    }
}

/// The solids are one unit across, and centred.
#[derive(Clone, Copy)]
pub enum Shape {
    Ball,
    Cube,
    /// About the Y axis. Its hole has a radius of 0.39.
    Ring,
    HoledCube,
    /// [`shapes::arm`], with its forearm up from (1, 0, 0) to (1, 1, 0).
    BentArm,
    /// The same, with a forearm that reaches (1, 1.5, 0).
    LongArm,
    /// The same, in a motion from straight to bent.
    SwingingArm,
    /// [`shapes::tail`], which the caller poses.
    Tail,
    /// [`shapes::figure`], which the caller poses.
    Figure,
    Knight,
    Dragon,
}

/// A shape, and where it stands.
#[derive(Clone, Copy)]
pub struct TestActor(Shape, Transform);

impl Shape {
    pub fn at(self, position: [f64; 3]) -> TestActor {
        TestActor(
            self,
            Transform {
                position,
                ..Transform::default()
            },
        )
    }
}

impl TestActor {
    /// A negative factor mirrors it.
    pub fn scaled(mut self, factor: f32) -> Self {
        self.1.scale = [factor; 3];
        self
    }

    pub fn turned(mut self, rotation: Quat) -> Self {
        self.1.rotation = rotation.into();
        self
    }
}

pub struct Fixture {
    pub world: World,
    /// In the order of [`Shape`].
    models: Vec<ModelId>,
    actors: Vec<ActorId>,
}

impl Fixture {
    pub fn new(mut world: World) -> Result<Self> {
        world.settings_mut().precision = PRECISION;
        let arm = shapes::arm()?;
        let models = [
            builtin::model("ball")?,
            builtin::model("cube")?,
            builtin::model("ring")?,
            shapes::holed_cube()?,
            arm.clone(),
            arm.clone(),
            arm,
            shapes::tail()?,
            shapes::figure()?,
            builtin::model("knight")?,
            builtin::model("dragon")?,
        ];
        Ok(Self {
            models: models.iter().map(|model| world.add_model(model)).collect(),
            world,
            actors: Vec::new(),
        })
    }

    /// Replaces the actors with these, which are to be tested in this mode.
    pub fn set(&mut self, mode: Mode, bodies: &[TestActor]) -> Result<Vec<ActorId>> {
        let world = &mut self.world;
        let settings = world.settings_mut();
        settings.method = match mode {
            Mode::Fitted => Method::Fitted,
            Mode::Basic => Method::Basic,
            _ => Method::Exact,
        };
        (settings.contacts, settings.containment) = (mode != Mode::YesOrNo, mode != Mode::YesOrNo);
        settings.self_collision = mode == Mode::SelfCollision;
        let measures = Measures::default()
            .with_margin(if mode == Mode::Distance { MARGIN } else { 0.0 })
            .with_depth(matches!(mode, Mode::Depth | Mode::Parts))
            .with_buried_surface(mode == Mode::Parts)
            .with_gradients(mode == Mode::Volume);
        self.actors
            .drain(..)
            .try_for_each(|actor| world.despawn(actor))?;
        for &TestActor(shape, transform) in bodies {
            let actor = world.spawn(self.models[shape as usize])?;
            self.actors.push(actor);
            world.set_transform(actor, transform)?;
            world.set_measures(actor, measures)?;
            if matches!(shape, Shape::SwingingArm) {
                world.start_motion(actor)?;
            }
            if matches!(shape, Shape::BentArm | Shape::LongArm | Shape::SwingingArm) {
                world.set_joints(actor, &shapes::bent_arm())?;
            }
            if matches!(shape, Shape::LongArm) {
                world.set_morph_weights(actor, 0, &[1.0])?;
            }
        }
        Ok(self.actors.clone())
    }
}
