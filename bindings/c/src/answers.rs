//! The structs in which a report is told.

use std::ffi::c_char;

use occlide::{
    ActorId, Bone, Contact, Hit, Impact, Near, Pair, Penetration, Report, Spot, StageTime, Verdict,
};

use crate::border::growable;
use crate::ids::{OCCLIDE_NONE, OcclideActorId, OcclideWorldId, index_or_none};
use crate::pair_indices::PairIndices;
use crate::registry::Texts;
use crate::settings::method_number;

/// The answer for a pair of actors.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum OcclideVerdict {
    Separate = 0,
    /// Their surfaces cross or touch, or a piece of one lies inside the other.
    Colliding = 1,
    /// There is no answer: a GPU list was full, or one of them was not in that frame.
    Untested = 2,
}

impl From<Verdict> for OcclideVerdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Separate => Self::Separate,
            Verdict::Colliding => Self::Colliding,
            Verdict::Untested => Self::Untested,
        }
    }
}

/// A report as a whole. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideReportInfo {
    /// Frames count from 0 as they are submitted or recorded.
    pub frame: u64,
    pub method: u32,
    pub pair_count: u32,
    pub event_count: u32,
    pub probe_count: u32,
    pub stage_count: u32,
    /// Whether every pair, probe and point has an answer.
    pub is_complete: bool,
    /// How many later frames had been recorded when this one was read.
    pub latency_frames: u64,
    pub latency_seconds: f64,
}
growable!(OcclideReportInfo, latency_seconds);

impl OcclideReportInfo {
    pub fn of(report: &Report) -> Self {
        Self {
            frame: report.frame(),
            method: method_number(report.method()),
            pair_count: report.pairs().len() as u32,
            event_count: report.events().len() as u32,
            probe_count: report.probes().len() as u32,
            stage_count: report.stages().len() as u32,
            is_complete: report.is_complete(),
            latency_frames: report.latency().frames,
            latency_seconds: report.latency().time.as_secs_f64(),
        }
    }
}

/// Two actors whose boxes overlapped, of which `a` is the older, or two parts of one actor. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclidePair {
    pub a: OcclideActorId,
    pub b: OcclideActorId,
    pub verdict: OcclideVerdict,
    /// One for each pair of bones that cross.
    pub contact_count: u32,
    /// How many views a depth method took.
    pub view_count: u32,
    /// Where no triangles cross, the inner actor. Otherwise its `value` is 0.
    pub contained: OcclideActorId,
}
growable!(OcclidePair, contained);

/// A point of an actor's surface, in terms that still hold when the actor has moved on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideSpot {
    /// The name of the node with the most weight at the point. It lives as long as the report.
    pub bone: *const c_char,
    pub node: u32,
    /// `OCCLIDE_NONE`, as `triangle` is, for an impact in which one actor started inside the other.
    pub mesh: u32,
    pub triangle: u32,
    /// The weight of each of that triangle's corners.
    pub barycentric: [f32; 3],
    /// The point in the node's space.
    pub in_bone: [f32; 3],
}

/// Where the triangles of one pair of bones cross. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideContact {
    pub point: [f64; 3],
    /// The unit normal of `b`'s triangle.
    pub normal: [f32; 3],
    pub on_a: OcclideSpot,
    pub on_b: OcclideSpot,
}
growable!(OcclideContact, on_b);

/// The first touch of two actors during a motion. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideImpact {
    /// How far the motion had gone, from 0 to 1.
    pub fraction: f64,
    pub point: [f64; 3],
    /// A unit normal that leads from `b` to `a`.
    pub normal: [f32; 3],
    pub on_a: OcclideSpot,
    pub on_b: OcclideSpot,
}
growable!(OcclideImpact, on_b);

/// The shortest way between two actors that do not collide. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideNear {
    pub distance: f64,
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    pub on_a: OcclideSpot,
    pub on_b: OcclideSpot,
}
growable!(OcclideNear, on_b);

/// How far two actors have gone into each other. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclidePenetration {
    /// The unit direction in which moving `b` shrinks the overlap fastest.
    pub push: [f32; 3],
    /// The greatest distance from a buried point of either surface to the other surface.
    pub depth: f64,
    /// That point.
    pub deepest: [f64; 3],
}
growable!(OcclidePenetration, deepest);

impl OcclidePenetration {
    pub fn of(
        &Penetration {
            push,
            depth,
            deepest,
            ..
        }: &Penetration,
    ) -> Self {
        Self {
            push,
            depth,
            deepest,
        }
    }
}

/// The samples of one actor at or behind the front of the other, in one view.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideQueryCounts {
    pub a_to_b: u32,
    pub b_to_a: u32,
}

/// Two actors have begun to collide, or have parted. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideEvent {
    pub began: bool,
    /// Their pair in the same report, or `OCCLIDE_NONE` if their boxes have parted too.
    pub pair: u32,
    pub a: OcclideActorId,
    pub b: OcclideActorId,
}
growable!(OcclideEvent, b);

/// The answer for a probe. It missed if it was tested and has no hits.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideProbeResult {
    pub is_tested: bool,
    /// At most 1, unless the probe passes through.
    pub hit_count: u32,
}

/// A probe's first touch of one actor. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideHit {
    pub actor: OcclideActorId,
    /// How far the probe's centre travelled: 0 if it started in touch.
    pub distance: f64,
    pub point: [f64; 3],
    /// A unit normal that faces the probe.
    pub normal: [f32; 3],
    pub spot: OcclideSpot,
}
growable!(OcclideHit, spot);

/// One stage of a frame, in seconds on the GPU's own clock. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideStageTime {
    pub name: *const c_char,
    pub start: f64,
    pub duration: f64,
}
growable!(OcclideStageTime, duration);

/// Tells one report's answers in C's terms, and keeps the texts and the indices that it has handed out.
pub struct Teller {
    world: OcclideWorldId,
    texts: Texts,
    pub pairs: PairIndices,
}

impl Teller {
    pub fn new(world: OcclideWorldId) -> Self {
        Self {
            world,
            texts: Texts::default(),
            pairs: PairIndices::default(),
        }
    }

    fn spot(&mut self, bone: &Bone, spot: Option<Spot>) -> OcclideSpot {
        OcclideSpot {
            bone: self.texts.lend(bone.name()),
            node: bone.node() as u32,
            mesh: spot.map_or(OCCLIDE_NONE, |spot| spot.mesh),
            triangle: spot.map_or(OCCLIDE_NONE, |spot| spot.triangle),
            barycentric: spot.map_or([0.0; 3], |spot| spot.barycentric),
            in_bone: spot.map_or([0.0; 3], |spot| spot.in_bone),
        }
    }

    pub fn pair(&self, pair: &Pair) -> OcclidePair {
        OcclidePair {
            a: self.world.actor(pair.a),
            b: self.world.actor(pair.b),
            verdict: pair.verdict.into(),
            contact_count: pair.contacts.len() as u32,
            view_count: pair.queries.len() as u32,
            contained: (pair.contained.map(|inner| self.world.actor(inner))).unwrap_or_default(),
        }
    }

    pub fn contact(&mut self, contact: &Contact) -> OcclideContact {
        OcclideContact {
            point: contact.point,
            normal: contact.normal,
            on_a: self.spot(&contact.bone_a, Some(contact.spots[0])),
            on_b: self.spot(&contact.bone_b, Some(contact.spots[1])),
        }
    }

    pub fn impact(&mut self, impact: &Impact) -> OcclideImpact {
        OcclideImpact {
            fraction: impact.fraction,
            point: impact.point,
            normal: impact.normal,
            on_a: self.spot(&impact.bone_a, impact.spots.map(|spots| spots[0])),
            on_b: self.spot(&impact.bone_b, impact.spots.map(|spots| spots[1])),
        }
    }

    pub fn near(&mut self, near: &Near) -> OcclideNear {
        OcclideNear {
            distance: near.distance,
            point_a: near.point_a,
            point_b: near.point_b,
            on_a: self.spot(&near.bone_a, Some(near.spots[0])),
            on_b: self.spot(&near.bone_b, Some(near.spots[1])),
        }
    }

    pub fn event(&self, began: bool, [a, b]: [ActorId; 2], pair: Option<usize>) -> OcclideEvent {
        OcclideEvent {
            began,
            pair: index_or_none(pair),
            a: self.world.actor(a),
            b: self.world.actor(b),
        }
    }

    pub fn hit(&mut self, hit: &Hit) -> OcclideHit {
        OcclideHit {
            actor: self.world.actor(hit.actor),
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            spot: self.spot(&hit.bone, Some(hit.spot)),
        }
    }

    pub fn stage(&mut self, stage: &StageTime) -> OcclideStageTime {
        OcclideStageTime {
            name: self.texts.lend(stage.name),
            start: stage.start.as_secs_f64(),
            duration: stage.duration.as_secs_f64(),
        }
    }
}
