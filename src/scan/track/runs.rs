//! Joins what each frame found into clashes: unbroken runs of frames.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3A;

use crate::report::{Crossing, Report, TriangleTouch};
use crate::scan::filter::subject::Subject;
use crate::scan::filter::{CrossingFilter, length};
use crate::scene::Spawned;
use crate::sight::faces::MeshMaterial;

/// A run keeps at most this many evenly spaced frames.
const MOST_SPREAD: u32 = 8;

/// Where a curve's middle lies on each side, in that side's rest pose. How far these move is the curve's drift.
pub type Anchors = [Vec3A; 2];

/// One frame of a run, kept so that it can be measured.
#[derive(Clone, Debug, Default)]
pub struct KeptFrame {
    pub frame: u32,
    /// Each crossing has its sides in the subject's order.
    pub curve: Arc<[Crossing]>,
    /// How far the curve has slid over the two surfaces since it began, or how deep a part has sunk.
    pub drift: f32,
}

/// A subject over an unbroken run of frames.
#[derive(Clone, Debug)]
pub struct Run {
    pub frames: RangeInclusive<u32>,
    /// The first frame in which the curve along which the surfaces cross is longest.
    pub longest: KeptFrame,
    /// The frame with the most drift. A blade that sinks deeper has no longer a curve, but it has this.
    pub farthest: KeptFrame,
    /// Every `stride`th frame. The longest curve is often the most buried, and others show more.
    spread: Vec<KeptFrame>,
    stride: u32,
    /// What drift is measured from.
    pub anchors: Option<Anchors>,
    /// The longest curve's length.
    pub size: f64,
    /// How much of it lies on spring bones.
    pub size_on_springs: f64,
    /// Each pair of nodes that crossed, and its longest share of the curve in any frame.
    pub bones: BTreeMap<[usize; 2], f64>,
    /// The same for meshes and materials.
    pub mesh_materials: BTreeMap<[MeshMaterial; 2], f64>,
    /// An actor that lay inside the other in some frame.
    pub contained: Option<usize>,
    /// In a swept scan, its first touch: when, in frames, and where.
    pub touch: Option<(f64, [f64; 3])>,
}

impl Run {
    pub fn at(frame: u32) -> Self {
        let kept = KeptFrame {
            frame,
            ..KeptFrame::default()
        };
        Self {
            frames: frame..=frame,
            longest: kept.clone(),
            farthest: kept,
            spread: Vec::new(),
            stride: 1,
            anchors: None,
            size: 0.0,
            size_on_springs: 0.0,
            bones: BTreeMap::new(),
            mesh_materials: BTreeMap::new(),
            contained: None,
            touch: None,
        }
    }

    /// A frame's run of a subject that crosses along a curve.
    pub fn along(
        frame: u32,
        subject: Subject,
        curve: Vec<Crossing>,
        filter: &CrossingFilter,
    ) -> Self {
        let mut run = Self::at(frame);
        let actors = subject.actors;
        for crossing in &curve {
            let length = length(crossing);
            run.size += length;
            let rig = |side: usize| &filter.parts(actors[side]).model.data.rig;
            if (0..2).any(|side| rig(side).on_springs[crossing.nodes[side]]) {
                run.size_on_springs += length;
            }
            let bones = subject.parts.unwrap_or(crossing.nodes);
            *run.bones.entry(bones).or_default() += length;
            let mesh_materials = [0, 1].map(|side| {
                filter
                    .parts(actors[side])
                    .faces
                    .mesh_material_of(crossing.triangles[side])
            });
            *run.mesh_materials.entry(mesh_materials).or_default() += length;
        }
        run.longest.curve = curve.into();
        run.farthest = run.longest.clone();
        run.spread.push(run.longest.clone());
        run
    }

    /// Adds the touches that count of two actors on their way to this frame. They come by time.
    pub fn add_touches(
        &mut self,
        actors: [usize; 2],
        touches: &[TriangleTouch],
        filter: &CrossingFilter,
    ) {
        let start = f64::from(*self.frames.end()) - 1.0;
        for touch in touches {
            if filter
                .subject_at(actors, touch.triangles, touch.nodes)
                .is_some()
            {
                self.bones.entry(touch.nodes).or_default();
                let mesh_materials = [0, 1].map(|side| {
                    filter
                        .parts(actors[side])
                        .faces
                        .mesh_material_of(touch.triangles[side])
                });
                self.mesh_materials.entry(mesh_materials).or_default();
                (self.touch).get_or_insert((start + touch.fraction, touch.point));
            }
        }
    }

    /// Whether two of its bones touched between frames, and crossed in none.
    pub fn has_touch_without_curve(&self) -> bool {
        self.touch.is_some() && self.bones.values().any(|&length| length == 0.0)
    }

    /// Its first touch, if its surfaces cross in none of its frames.
    pub fn touch_between_frames(&self) -> Option<(f64, [f64; 3])> {
        (self.touch).filter(|_| self.size == 0.0 && self.contained.is_none())
    }

    /// Each frame that it has kept, once. That of the longest curve is first.
    pub fn kept_frames(&self) -> Vec<&KeptFrame> {
        let mut frames = Vec::from_iter(self.spread.iter().chain([&self.longest, &self.farthest]));
        frames.sort_by_key(|kept| (kept.frame != self.longest.frame, kept.frame));
        frames.dedup_by_key(|kept| kept.frame);
        frames
    }

    /// The kept frames that are nearest to a quarter and to three quarters of the way through it. A
    /// short run has none.
    pub fn quartiles(&self) -> impl Iterator<Item = &KeptFrame> {
        let (first, last) = (*self.frames.start(), *self.frames.end());
        let quarter = (last - first) / 4;
        [first + quarter, last - quarter]
            .into_iter()
            .filter(move |_| quarter > 0)
            .filter_map(|frame| (self.spread.iter()).min_by_key(|kept| kept.frame.abs_diff(frame)))
    }

    fn extend(&mut self, next: Self) {
        let first = *self.frames.start();
        if next.frames.end() - first >= MOST_SPREAD * self.stride {
            self.stride *= 2;
        }
        self.spread.extend(next.spread);
        (self.spread).retain(|kept| (kept.frame - first).is_multiple_of(self.stride));
        self.frames = *self.frames.start()..=*next.frames.end();
        if next.size > self.size {
            (self.size, self.longest) = (next.size, next.longest);
            self.size_on_springs = next.size_on_springs;
        }
        if next.farthest.drift > self.farthest.drift {
            self.farthest = next.farthest;
        }
        keep_longest(&mut self.bones, next.bones);
        keep_longest(&mut self.mesh_materials, next.mesh_materials);
        self.anchors = self.anchors.or(next.anchors);
        self.contained = self.contained.or(next.contained);
        self.touch = self.touch.or(next.touch);
    }
}

fn keep_longest<K: Ord>(lengths: &mut BTreeMap<K, f64>, next: BTreeMap<K, f64>) {
    for (key, length) in next {
        let longest = lengths.entry(key).or_default();
        *longest = longest.max(length);
    }
}

/// Runs of frames. It keeps nothing of a frame but what that adds to a run.
#[derive(Default)]
pub struct Runs {
    pub open: BTreeMap<Subject, Run>,
    ended: Vec<(Subject, Run)>,
}

impl Runs {
    /// Takes what the next frame found, and ends every other run.
    pub fn advance(&mut self, mut found: BTreeMap<Subject, Run>) {
        for (subject, mut run) in std::mem::take(&mut self.open) {
            match found.get_mut(&subject) {
                Some(next) => {
                    std::mem::swap(&mut run, next);
                    next.extend(run);
                }
                None => self.ended.push((subject, run)),
            }
        }
        self.open = found;
    }

    /// Every run, by actors and then by time.
    pub fn finish(mut self) -> Vec<(Subject, Run)> {
        self.ended.extend(self.open);
        (self.ended).sort_by_key(|(subject, run)| (subject.actors, *run.frames.start(), *subject));
        self.ended
    }
}

/// A report's crossings, each with its actors' indices in the scene.
pub fn crossings_by_actors<'a>(
    report: &'a Report,
    spawned: &Spawned,
) -> impl Iterator<Item = ([usize; 2], &'a Crossing)> {
    report.crossings.iter().filter_map(|crossing| {
        let [a, b] = crossing.actors.map(|actor| spawned.index_of(actor));
        Some(([a?, b?], crossing))
    })
}
