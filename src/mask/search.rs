//! Starts from all skin that may be covered, and takes out what shows in any pose without having come through the cloth.

use std::f64::consts::TAU;

use glam::{DQuat, Vec3A, vec3a};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::dressed::{Dressed, Over, Showing};
use super::frames::{Frame, Frames};
use super::wardrobe::Wardrobe;
use crate::World;
use crate::error::Result;
use crate::sight::casts::SunkCloth;

/// Skin that shows at this many degrees to its surface stays.
pub const PROMISED_ELEVATION: f32 = 10.0;
/// The search takes a little more, so that its views have a range of directions to hit.
const LEAST_ELEVATION: f32 = 7.0;
/// Skin within this share of the height of what shows stays too.
const MARGIN: f32 = 0.01;
/// Views come in sets of four, from the corners of a tetrahedron, so each set sees every surface at 19° or more.
/// A mask takes at least this many sets.
const LEAST_SETS: usize = 256;
/// A small model is cheap to draw, so a frame gets as many sets as make this many triangles.
const TRIANGLES_PER_FRAME: usize = 12_000;
/// A frame that bares more skin is looked at again with this many sets, until it bares no more.
const SETS_AGAIN: usize = 8;

/// What has been seen of a triangle of skin.
#[derive(Clone, Copy, Default)]
struct State {
    /// It is not dressed, or it has shown at the promised angle.
    is_bare: bool,
    /// It lies in the margin of skin that is not dressed. A cuff that sinks into a wrist must not cut it.
    is_at_hem: bool,
    /// It has shown at any angle that the search takes.
    is_glimpsed: bool,
    is_in_margin: bool,
    /// It, or a neighbour, has been seen to stand out of its cloth.
    has_come_through: bool,
}

impl State {
    /// The margin is only a precaution, so it gives way to a fault that has been seen.
    fn is_masked(self) -> bool {
        !self.is_bare && !self.is_at_hem && (self.has_come_through || !self.is_in_margin)
    }
}

pub struct Search<'a> {
    pub wardrobe: &'a Wardrobe,
    pub frames: &'a Frames,
    /// The skin that is covered at rest, or has come through there.
    pub dressed: Vec<u32>,
    /// For each of the wearer's triangles, as are `states`.
    pub at_rest: Vec<Over>,
    states: Vec<State>,
    sets_so_far: usize,
}

impl<'a> Search<'a> {
    pub fn new(wardrobe: &'a Wardrobe, frames: &'a Frames) -> Result<Self> {
        let faces = wardrobe.faces_of(wardrobe.wearer);
        let pose = Dressed::new(wardrobe, frames.moment((0, 0.0)))?;
        let all = 0..faces.model.triangle_count() as u32;
        let over: Vec<_> = all
            .clone()
            .into_par_iter()
            .map(|one| pose.over(one))
            .collect();
        // What is doubtful counts only where it joins covered skin. A mouth does not, nor a fingertip before a glove.
        let mut is_dressed = vec![false; over.len()];
        for start in all.clone().filter(|&one| over[one as usize] == Over::Cloth) {
            faces.flood(start, |one| {
                over[one as usize] != Over::Nothing
                    && !std::mem::replace(&mut is_dressed[one as usize], true)
            });
        }
        let (dressed, bare): (Vec<_>, _) =
            wardrobe.body().partition(|&one| is_dressed[one as usize]);
        let mut search = Self {
            wardrobe,
            frames,
            dressed,
            states: vec![State::default(); over.len()],
            at_rest: over,
            sets_so_far: 0,
        };
        search.keep(bare);
        (search.states.iter_mut()).for_each(|state| state.is_at_hem = state.is_in_margin);
        Ok(search)
    }

    /// Sorted.
    pub fn masked(&self) -> Vec<u32> {
        self.dressed_where(State::is_masked)
    }

    fn dressed_where(&self, holds: impl Fn(State) -> bool) -> Vec<u32> {
        let dressed = self.dressed.iter().copied();
        dressed
            .filter(|&one| holds(self.states[one as usize]))
            .collect()
    }

    /// Takes some bare triangles out of the mask, with a margin.
    pub fn keep(&mut self, bare: Vec<u32>) {
        (bare.iter()).for_each(|&one| self.states[one as usize].is_bare = true);
        self.add_margin(bare);
    }

    fn add_margin(&mut self, mut glimpsed: Vec<u32>) {
        glimpsed
            .retain(|&one| !std::mem::replace(&mut self.states[one as usize].is_glimpsed, true));
        if glimpsed.is_empty() {
            return;
        }
        let (faces, margin) = (
            self.wardrobe.faces_of(self.wardrobe.wearer),
            MARGIN * self.wardrobe.height,
        );
        let distances = faces.distances(&self.wardrobe.rest, glimpsed.into_iter(), margin);
        for &triangle in &self.dressed {
            let is_near = |vertex: &u32| distances[*vertex as usize].is_finite();
            self.states[triangle as usize].is_in_margin |=
                faces.welded(triangle).iter().any(is_near);
        }
    }

    /// Takes in what shows in one pose. It says whether that is any skin that the mask would have taken away.
    fn note(&mut self, showing: &[Showing]) -> bool {
        let is_bare = self.bare_among(showing);
        let (shown, through): (Vec<_>, Vec<_>) = showing.iter().partition(|one| is_bare(one));
        let above = |degrees: f32| {
            let steep = shown.iter().filter(|one: &&&Showing| one.is_above(degrees));
            Vec::from_iter(steep.map(|one| one.triangle))
        };
        let glimpsed = above(LEAST_ELEVATION);
        let is_masked = |search: &Self, one: &u32| search.states[*one as usize].is_masked();
        let at_stake = Vec::from_iter(glimpsed.iter().copied().filter(|one| is_masked(self, one)));
        self.keep(above(PROMISED_ELEVATION));
        self.add_margin(glimpsed);
        // Where a hole ends, its last slivers are too small for a pixel.
        let faces = self.wardrobe.faces_of(self.wardrobe.wearer);
        for one in through
            .iter()
            .flat_map(|one: &&Showing| faces.neighbours(one.triangle))
        {
            self.states[one as usize].has_come_through = true;
        }
        !at_stake.iter().all(|one| is_masked(self, one))
    }

    pub fn look_at(&mut self, world: &mut World, frame: Frame) -> Result<()> {
        let pose = Dressed::new(self.wardrobe, self.frames.moment(frame))?;
        let for_size = (TRIANGLES_PER_FRAME / self.states.len()).clamp(1, SETS_AGAIN);
        let mut sets = for_size.max(LEAST_SETS.div_ceil(self.frames.count()));
        loop {
            let asked = self.dressed_where(|state| !state.is_bare);
            let cameras = pose.cameras(&self.new_directions(sets.min(SETS_AGAIN)), &asked);
            let showing = pose.locate(world, &cameras, (&asked, &self.masked()), &self.at_rest)?;
            sets = sets.saturating_sub(SETS_AGAIN);
            if self.note(&showing.concat()) {
                sets = sets.max(SETS_AGAIN);
            } else if sets == 0 {
                return Ok(());
            }
        }
    }

    /// Tells which points of one pose show without having come through cloth.
    ///
    /// Cloth that lies aslant is no proof either way, so such skin is bare if it joins bare skin.
    pub fn bare_among(&self, showing: &[Showing]) -> impl Fn(&Showing) -> bool + use<> {
        let faces = self.wardrobe.faces_of(self.wardrobe.wearer);
        let [plain, mut aslant] = [SunkCloth::Nowhere, SunkCloth::Aslant].map(|cloth| {
            let own =
                (showing.iter()).filter(|one| one.cloth == cloth && one.is_above(LEAST_ELEVATION));
            FxHashSet::from_iter(own.map(|one| one.triangle))
        });
        let is_bare = |one: u32| self.states[one as usize].is_bare || plain.contains(&one);
        let starts = aslant
            .iter()
            .filter(|&&one| faces.neighbours(one).any(is_bare));
        let mut joined = FxHashSet::default();
        for start in Vec::from_iter(starts.copied()) {
            joined.extend(faces.flood(start, |one| aslant.remove(&one)));
        }
        move |one| match one.cloth {
            SunkCloth::Beneath => false,
            SunkCloth::Aslant => joined.contains(&one.triangle),
            SunkCloth::Nowhere => true,
        }
    }

    /// Directions that no earlier call gave. Each set is turned by Shoemake's uniform rotation
    /// ("Uniform Random Rotations", 1992), of a low-discrepancy sequence.
    pub fn new_directions(&mut self, sets: usize) -> Vec<Vec3A> {
        /// The inverse powers of the root of x⁴ = x + 1.
        const STEPS: [f64; 3] = [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9];
        self.sets_so_far += sets;
        let turns = (self.sets_so_far - sets..self.sets_so_far).map(|set| {
            let [share, one, other] = STEPS.map(|step| (0.5 + step * set as f64).fract());
            let [(x, y), (z, w)] = [one, other].map(|angle| (TAU * angle).sin_cos());
            let [near, far] = [1.0 - share, share].map(f64::sqrt);
            DQuat::from_xyzw(near * x, near * y, far * z, far * w).as_quat()
        });
        let corners = [
            Vec3A::ONE,
            vec3a(1.0, -1.0, -1.0),
            vec3a(-1.0, 1.0, -1.0),
            vec3a(-1.0, -1.0, 1.0),
        ];
        (turns.flat_map(|turn| corners.map(|corner| turn * corner.normalize()))).collect()
    }
}
