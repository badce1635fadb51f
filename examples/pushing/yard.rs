//! Two characters, a floor, a wall and a slope, and one frame of a game among them.

use std::collections::VecDeque;

use glam::{DVec3, Mat4, Quat};
use occlide::{
    ActorId, Axes, Config, Measures, MeshInput, Model, ModelBuilder, Pusher, Report, Result,
    Transform, World,
};

/// It must be wider than the way that two close in while an answer is late.
const MARGIN: f32 = 0.25;
pub const ON_THE_GROUND: Axes = Axes::Plane([0.0, 1.0, 0.0]);
/// Where the wall, and the foot of the slope, cross the x axis.
pub const WALL: f64 = -6.0;
pub const SLOPE: f64 = 6.0;

pub struct Yard {
    pub world: World,
    pub characters: [ActorId; 2],
    /// With 0, each frame has the report of the one before.
    pub lag: usize,
    pusher: Pusher,
    latest: Report,
    under_way: VecDeque<Report>,
}

impl Yard {
    pub fn new(config: Config, character: &Model) -> Result<Self> {
        let mut world = World::new(config)?;
        world.settings_mut().contacts = false;
        let (wall, slope) = (WALL as f32, SLOPE as f32);
        for (name, start, end) in [
            ("wall", [wall, 4.0], [wall, 0.0]),
            ("floor", [wall, 0.0], [slope, 0.0]),
            ("slope", [slope, 0.0], [slope + 8.0, 3.0]),
        ] {
            let model = world.add_model(&strip(name, start, end)?);
            let actor = world.spawn(model)?;
            world.set_surface_only(actor, true)?;
        }
        let model = world.add_model(character);
        let characters = [world.spawn(model)?, world.spawn(model)?];
        for character in characters {
            let measures = Measures::default().with_depth(true).with_margin(MARGIN);
            world.set_measures(character, measures)?;
        }
        Ok(Self {
            world,
            characters,
            lag: 0,
            pusher: Pusher::new(ON_THE_GROUND)?,
            latest: Report::default(),
            under_way: VecDeque::new(),
        })
    }

    /// Stands each character at a place and a heading, with nothing known of it yet.
    pub fn start(&mut self, axes: Axes, places: [(DVec3, f32); 2]) -> Result<()> {
        (self.pusher, self.latest) = (Pusher::new(axes)?, Report::default());
        self.under_way.clear();
        for (character, (position, heading)) in self.characters.into_iter().zip(places) {
            let transform = Transform {
                position: position.into(),
                rotation: Quat::from_rotation_y(heading).into(),
                ..Transform::default()
            };
            self.world.set_transform(character, transform)?;
        }
        Ok(())
    }

    /// Has each character take a step, pushes it out of what is in its way, and tests the result.
    /// It gives that test's report, which the pusher gets only some frames later.
    pub fn frame(&mut self, steps: [DVec3; 2]) -> Result<Report> {
        self.shift(steps)?;
        let pushes = (self.pusher).moves(&mut self.world, &self.latest, &self.characters)?;
        self.shift(pushes.into_iter().map(DVec3::from))?;

        // A game would `submit` and `poll`. Holding the reports back gives the same lag on any device.
        let report = self.world.test()?;
        self.under_way.push_back(report.clone());
        if self.under_way.len() > self.lag {
            self.latest = self.under_way.pop_front().unwrap_or_default();
        }
        Ok(report)
    }

    pub fn position(&self, character: usize) -> Result<DVec3> {
        let transform = self.world.transform(self.characters[character])?;
        Ok(transform.position.into())
    }

    fn shift(&mut self, moves: impl IntoIterator<Item = DVec3>) -> Result<()> {
        for (index, step) in moves.into_iter().enumerate() {
            let position = self.position(index)? + step;
            (self.world).set_position(self.characters[index], position.into())?;
        }
        Ok(())
    }
}

/// A wide rectangle between two points of the xy plane. Its open side is on the left of that way.
fn strip(name: &str, [x0, y0]: [f32; 2], [x1, y1]: [f32; 2]) -> Result<Model> {
    let corners = [[x0, y0, -9.0], [x0, y0, 9.0], [x1, y1, 9.0], [x1, y1, -9.0]];
    let mut builder = ModelBuilder::new(name);
    let node = builder.add_node(name, Mat4::IDENTITY.to_cols_array());
    builder.add_mesh(node, &MeshInput::new(&corners[..], &[0_u32, 1, 2, 0, 2, 3]))?;
    builder.build()
}
