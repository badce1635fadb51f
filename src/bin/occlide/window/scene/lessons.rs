//! Small scenes that each show one thing about the technique.

use glam::{Quat, Vec3};
use occlide::scene::{ActorSpec, BUILTIN_PREFIX, ClipSpec, Scale, SceneFile};
use occlide::{Camera, Method, Views};

use crate::window::tool::Tool;

/// Where the knight's `Attack` passes between two frames, and touches in neither.
const POLE: [f64; 3] = [0.0, 0.9, 1.05];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Lesson {
    Solids,
    Ring,
    Cup,
    Inside,
    Crowd,
    Blade,
}

impl Lesson {
    /// How many walk in [`Lesson::Crowd`].
    pub const CROWD: usize = 9;
    /// [`Lesson::Blade`] opens on the frame after the blade has passed the pole.
    pub const BLADE_SECONDS: f64 = 15.0 / 30.0;

    pub fn title(self) -> &'static str {
        match self {
            Self::Solids => "Two solids",
            Self::Ring => "Ball in a ring",
            Self::Cup => "One view fooled",
            Self::Inside => "One inside another",
            Self::Crowd => "A crowd",
            Self::Blade => "A fast blade",
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Solids => {
                "Looking along Z, the cube (A) stands before the ball (B). A→B counts the pixels \
                 where B's back is behind A's front, and B→A asks the reverse. Only A→B passes \
                 now, so they are apart. Drag the ball into the cube: both pass, and they glow."
            }
            Self::Ring => {
                "The ball touches nothing, yet basic says that it does. The ring passes before \
                 it at some pixels and behind it at others, and a query cannot say which pixels \
                 passed. Choose fitted: its stencil counts B→A only where A→B passed."
            }
            Self::Cup => {
                "From the side, the cup seems filled from its front to its back, so the ball \
                 floating in it is a false hit. Choose the views xyz: the one from above sees \
                 the gap, and any view that sees a gap overrules the others."
            }
            Self::Inside => {
                "No surfaces cross here, so a test of triangles alone would find nothing. Along \
                 each of the ball's pixels, though, its interval lies within the cube's, and \
                 both queries pass. X-ray is on, so that you can see the ball."
            }
            Self::Crowd => {
                "Boxes around the joints choose the few pairs that may touch, and only those get \
                 queries. The CPU reads the answers frames later and never waits for them; the \
                 glow reads them on the GPU at once. Change the method, and watch what it costs."
            }
            Self::Blade => {
                "One frame ago the blade was on one side of the pole, and now it is on the other. \
                 The sweep follows its arc and finds the first touch. Switch Sweep off (T), and \
                 step with ← and →: no frame alone collides."
            }
        }
    }

    /// The panel that it opens.
    pub fn tool(self) -> Option<Tool> {
        match self {
            Self::Crowd => Some(Tool::Plots),
            Self::Blade => None,
            _ => Some(Tool::Inspector),
        }
    }

    pub fn scene(self) -> SceneFile {
        let solid = |name: &str, position, scale| {
            let mut solid = ActorSpec::new(format!("{BUILTIN_PREFIX}{name}"));
            solid.position = position;
            solid.scale = Scale::Uniform(scale);
            solid
        };
        let turned = |turn: Quat, mut solid: ActorSpec| {
            solid.rotation = turn.into();
            solid
        };
        let scene = |method, actors: [ActorSpec; 2]| {
            let mut scene = SceneFile::default();
            scene.actors = actors.into();
            scene.method = Some(method);
            scene
        };
        let camera = |position, target| Some(Camera::new(position, target, 45.0, 16.0 / 9.0));
        let basic = |views, position, actors| {
            let mut scene = scene(Method::Basic, actors);
            scene.views = Some(views);
            scene.camera = camera(position, [0.0, 0.6, 0.0]);
            scene
        };
        // Every axis sees the ring at the same slant.
        let slant = Quat::from_rotation_arc(Vec3::Y, Vec3::ONE.normalize());
        let middle = [0.0, 0.7, 0.0];
        match self {
            Self::Solids => basic(
                Views::Z,
                [4.0, 2.6, 2.2],
                [
                    turned(
                        Quat::from_rotation_y(0.5),
                        solid("cube", [-0.2, 0.45, 0.8], 0.9),
                    ),
                    solid("ball", [0.25, 0.6, -0.8], 1.2),
                ],
            ),
            Self::Ring => basic(
                Views::Xyz,
                [1.4, 2.7, 3.0],
                [
                    turned(slant, solid("ring", middle, 1.3)),
                    solid("ball", middle, 0.8),
                ],
            ),
            Self::Cup => basic(
                Views::Z,
                [1.0, 3.6, 2.2],
                [
                    solid("cup", middle, 1.4),
                    solid("ball", [0.0, 0.75, 0.0], 0.7),
                ],
            ),
            Self::Inside => basic(
                Views::Xyz,
                [2.2, 2.2, 3.2],
                [
                    turned(
                        Quat::from_rotation_y(0.25),
                        solid("cube", [0.0, 0.6, 0.0], 1.2),
                    ),
                    solid("ball", [0.0, 0.6, 0.0], 0.7),
                ],
            ),
            Self::Crowd => scene(
                Method::Fitted,
                ["knight", "dragon"].map(|name| solid(name, [0.0; 3], 1.0)),
            ),
            Self::Blade => {
                let mut knight = solid("knight", [0.0; 3], 1.0);
                knight.clip = Some(ClipSpec::Name("Attack".into()));
                let mut pole = solid("cube", POLE, 1.0);
                (pole.name, pole.scale) = (Some("pole".into()), Scale::PerAxis([0.03, 1.8, 0.03]));
                let mut scene = scene(Method::Exact, [knight, pole]);
                scene.camera = camera([1.2, 3.4, 3.0], [0.0, 1.0, 0.5]);
                scene
            }
        }
    }
}
