//! Finds the triangles of a body that its outfit hides in every frame. Without them, no skin can come through.
//!
//! ```
//! use occlide::mask::{Options, mask};
//! use occlide::scene::Scene;
//! use occlide::{Config, World};
//!
//! let scene = Scene::open("assets/villager.glb")?;
//! let mut options = Options::new("Body".parse()?);
//! options.fps = 2.0;
//!
//! let mut world = World::new(Config::default())?;
//! let mask = mask(&mut world, &scene, &options, |_, _| {})?;
//! assert!(mask.check.wrong_after < mask.check.wrong_before);
//!
//! let mut file = occlide::export::GltfFile::open("assets/villager.glb")?;
//! file.remove_triangles(&scene.actors[mask.actor].model, &mask.triangles)?;
//! let masked = file.to_glb()?;
//! # Ok::<(), occlide::Error>(())
//! ```

// `wardrobe` tells skin from cloth, and `frames` lists the poses. `search` looks at each through `dressed`, and keeps
// the skin that shows. `check` counts wrong pixels in other poses, and `texture` draws the result.

mod check;
mod dressed;
mod frames;
mod options;
mod search;
mod texture;
mod wardrobe;

use serde::Serialize;

pub use self::check::Check;
use self::frames::Frames;
pub use self::options::Options;
use self::search::Search;
pub use self::texture::Texture;
use self::wardrobe::Wardrobe;
use crate::World;
use crate::error::{Result, require};
use crate::scene::{Pattern, Scene};

/// A mask that fails its check keeps the skin that was missed, and is checked in new poses, this many times at most.
const MOST_CHECKS: usize = 4;

/// The triangles that can go. Serialised, it is most of a line of `occlide mask --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mask {
    /// The index in the scene of the actor that has the body.
    #[serde(skip)]
    pub actor: usize,
    /// How many poses were looked at.
    pub frames: usize,
    /// How many triangles the body has.
    pub body_triangles: usize,
    /// What it changes for a viewer.
    pub check: Check,
    /// Sorted indices into the [`triangles`](crate::Model::triangles) of that actor's model.
    pub triangles: Vec<u32>,
    #[serde(skip)]
    body: Vec<u32>,
}

/// Plays the clips that a scan would and, on a humanoid, the range of motion. It blocks until that is done.
///
/// `progress` is told how many frames have been looked at, and how many there are. A body that matches nothing,
/// or of which nothing is always covered, is an error.
pub fn mask(
    world: &mut World,
    scene: &Scene,
    options: &Options,
    mut progress: impl FnMut(usize, usize),
) -> Result<Mask> {
    let wardrobe = Wardrobe::new(scene, &options.body)?;
    let frames = Frames::new(scene, wardrobe.wearer, options)?;
    let globs = Vec::from_iter(options.body.iter().map(Pattern::to_string)).join(" ");
    let mut search = Search::new(&wardrobe, &frames)?;
    require!(
        !search.masked().is_empty(),
        "--body {globs}: nothing covers it. An outfit is any other mesh or material, and must be opaque"
    );
    for (done, frame) in frames.coarse_to_fine().into_iter().enumerate() {
        search.look_at(world, frame)?;
        progress(done + 1, frames.count());
    }
    let mut round = 0;
    let check = loop {
        let (check, holes) = check::run(world, &mut search, round)?;
        round += 1;
        let is_last = holes.is_empty() || round == MOST_CHECKS;
        search.keep(holes);
        if is_last {
            break check;
        }
    };
    let triangles = search.masked();
    require!(
        !triangles.is_empty(),
        "--body {globs}: nothing covers any of it in every frame"
    );
    let body = Vec::from_iter(wardrobe.body());
    Ok(Mask {
        actor: wardrobe.wearer,
        frames: frames.count(),
        body_triangles: body.len(),
        check,
        triangles,
        body,
    })
}
