//! A `World` with validation on, which takes bodies as its actors.

use std::ops::{Deref, DerefMut};

use glam::Mat4;
use occlide::unstable::{self, Diagnostics};
use occlide::{ActorId, Config, Method, ModelId, Pair, Report, Verdict, World};

use super::figure::Body;

pub const METHODS: [Method; 3] = [Method::Basic, Method::Fitted, Method::Exact];

pub struct Stage {
    world: World,
    spawned: Vec<(ActorId, ModelId)>,
    /// It comes last, so that it also hears what dropping the world causes.
    _silence: ValidationMustBeSilent,
}

struct ValidationMustBeSilent;

impl Drop for ValidationMustBeSilent {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let messages = unstable::validation_messages();
            assert!(messages.is_empty(), "validation said: {messages:#?}");
        }
    }
}

impl Stage {
    /// The ring has room for this many frames.
    pub const FRAMES_IN_FLIGHT: usize = 3;

    pub fn new(method: Method) -> Self {
        let mut config = Config::default();
        config.validation = true;
        config.frames_in_flight = Self::FRAMES_IN_FLIGHT;
        let mut world = World::new(config).unwrap();
        world.settings_mut().method = method;
        Self {
            world,
            spawned: Vec::new(),
            _silence: ValidationMustBeSilent,
        }
    }

    pub fn diagnostics(&mut self) -> &mut Diagnostics {
        unstable::diagnostics(self.settings_mut())
    }

    pub fn add(&mut self, body: &Body) -> ActorId {
        let model = self.add_model(&body.figure.model);
        let actor = self.spawn(model).unwrap();
        self.spawned.push((actor, model));
        self.pose(actor, body);
        actor
    }

    pub fn pose(&mut self, actor: ActorId, body: &Body) {
        let joints: Vec<_> = body.joints.iter().map(Mat4::to_cols_array).collect();
        self.set_joints(actor, &joints).unwrap();
        for (mesh, weights) in body.morph_weights.iter().enumerate() {
            self.set_morph_weights(actor, mesh, weights).unwrap();
        }
        self.set_transform(actor, body.transform()).unwrap();
    }

    /// Adds a body that moves from one pose and place to another.
    pub fn add_moving(&mut self, [start, end]: &[Body; 2]) -> ActorId {
        let actor = self.add(start);
        self.start_motion(actor).unwrap();
        self.pose(actor, end);
        actor
    }

    /// Removes all that `add` has added.
    pub fn clear(&mut self) {
        for (actor, model) in std::mem::take(&mut self.spawned) {
            self.despawn(actor).unwrap();
            self.remove_model(model).unwrap();
        }
    }

    /// Replaces what is on the stage with two bodies.
    pub fn set_pair(&mut self, a: &Body, b: &Body) -> [ActorId; 2] {
        self.clear();
        [self.add(a), self.add(b)]
    }

    /// The test of two bodies whose boxes overlap, alone on the stage.
    pub fn test_pair(&mut self, a: &Body, b: &Body) -> Pair {
        let [a, b] = self.set_pair(a, b);
        let report = self.answer();
        report.pair(a, b).expect("the boxes are apart").clone()
    }

    /// Whether two bodies collide, alone on the stage.
    pub fn collide(&mut self, a: &Body, b: &Body) -> bool {
        let [a, b] = self.set_pair(a, b);
        self.answer().verdict(a, b) == Verdict::Colliding
    }

    /// A report in which nothing is untested.
    pub fn answer(&mut self) -> Report {
        let report = self.test().unwrap();
        assert!(report.is_complete());
        report
    }

    /// One frame, which is not tried again if a list fills.
    pub fn one_frame(&mut self) -> Report {
        let frame = self.submit().unwrap().expect("the ring is full");
        self.report_of(frame)
    }

    /// Waits for the oldest frame in flight, which must be this one.
    pub fn report_of(&mut self, frame: u64) -> Report {
        self.wait(frame).unwrap();
        let report = self
            .poll()
            .unwrap()
            .expect("a frame that has run has a report");
        assert_eq!(report.frame(), frame);
        report
    }
}

impl Deref for Stage {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

pub fn verdict_of(collides: bool) -> Verdict {
    if collides {
        Verdict::Colliding
    } else {
        Verdict::Separate
    }
}
