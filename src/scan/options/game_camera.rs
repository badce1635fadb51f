//! A game's camera, from which a scan may judge what can be seen.

use std::fmt;
use std::str::FromStr;

use glam::DVec3;

use crate::Camera;
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::sight::skinned::PosedScene;

/// A game's camera. As text it is `scene`, or `X,Y,Z,TX,TY,TZ` with an optional `,FOV`, or a node's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Viewer {
    /// The scene file's `camera`.
    Scene,
    /// One that stands still.
    Fixed(Camera),
    /// It is wherever the first node of this name is, and looks at the clash.
    Node(String),
}

impl FromStr for Viewer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        let Camera { fov, aspect, .. } = Camera::default();
        let camera = match numbers.collect::<Option<Vec<f64>>>().as_deref() {
            None if text == "scene" => return Ok(Self::Scene),
            None | Some([_]) => return Ok(Self::Node(text.into())),
            Some(&[x, y, z, tx, ty, tz]) => Camera::new([x, y, z], [tx, ty, tz], fov, aspect),
            Some(&[x, y, z, tx, ty, tz, fov]) => Camera::new([x, y, z], [tx, ty, tz], fov, aspect),
            Some(_) => {
                let cause = "a camera is six or seven numbers, such as 0,1.5,5,0,1,0,45";
                return Err(Error::Invalid(cause.into()));
            }
        };
        camera.check().map(|()| Self::Fixed(camera))
    }
}

impl fmt::Display for Viewer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scene => formatter.write_str("scene"),
            Self::Node(name) => formatter.write_str(name),
            Self::Fixed(camera) => {
                let ([x, y, z], [tx, ty, tz]) = (camera.position, camera.target);
                write!(formatter, "{x},{y},{z},{tx},{ty},{tz},{}", camera.fov)
            }
        }
    }
}

/// A [`Viewer`] whose camera or node has been looked up in a scene.
#[derive(Clone, Copy)]
pub enum ResolvedViewer {
    Fixed(Camera),
    Node { actor: usize, node: usize },
}

impl ResolvedViewer {
    pub fn new(viewer: &Viewer, scene: &Scene) -> Result<Self> {
        let lack = |what: &str| Error::Invalid(format!("--camera {viewer}: the scene has {what}"));
        match viewer {
            Viewer::Fixed(camera) => camera.check().map(|()| Self::Fixed(*camera)),
            Viewer::Scene => {
                (scene.file.camera.map(Self::Fixed)).ok_or_else(|| lack("no `camera`"))
            }
            Viewer::Node(name) => {
                let found = scene.actors.iter().enumerate().find_map(|(actor, own)| {
                    let node = own.model.find_node(name)?;
                    Some(Self::Node { actor, node })
                });
                found.ok_or_else(|| lack("no node of that name"))
            }
        }
    }

    /// Where it is, as the scene is posed.
    pub fn position(self, posed: &mut PosedScene) -> Result<DVec3> {
        match self {
            Self::Fixed(camera) => Ok(camera.position.into()),
            Self::Node { actor, node } => {
                let actor = posed.placed(actor)?;
                let place = actor.placed_node(node).translation;
                Ok(actor.position + place.as_dvec3())
            }
        }
    }

    /// Whether a point is within its picture.
    pub fn frames(self, point: DVec3) -> bool {
        let Self::Fixed(camera) = self else {
            return true;
        };
        let forward = (DVec3::from(camera.target) - DVec3::from(camera.position)).normalize();
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        let way = point - DVec3::from(camera.position);
        let half_height = way.dot(forward) * (camera.fov.to_radians() / 2.0).tan();
        way.dot(right.cross(forward)).abs() < half_height
            && way.dot(right).abs() < camera.aspect * half_height
    }
}
