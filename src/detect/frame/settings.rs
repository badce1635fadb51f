//! What a host chooses for each frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::RestCluster;
use crate::error::{Result, require};
use crate::limits;
use crate::plan::actor::precision::FINEST;
use crate::plan::actor::refusals::require_exact;
use crate::plan::actor::registry::Actors;
use crate::plan::frame::ExtraPairs;
use crate::plan::views::{Camera, Views};
use crate::report::{ActorId, Method};

pub(crate) const DEFAULT_TOLERANCE: f32 = 0.05;

/// How a frame is tested. Any of it may change from one frame to the next.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The method. The default is [`Method::Exact`]. Probes are exact with any of them.
    pub method: Method,
    /// Where [`Method::Basic`] looks from.
    pub views: Views,
    /// The camera of [`Views::Camera`].
    pub camera: Camera,
    /// Pixels along a side of each view. `None` is 512 for `basic` and 256 for `fitted`.
    pub resolution: Option<u32>,
    /// Whether [`Method::Exact`] finds contacts, as it does by default. Without them it stops
    /// working on a pair soon after the first crossing.
    pub contacts: bool,
    /// Whether [`Method::Exact`] finds one actor inside another, as it does by default.
    pub containment: bool,
    /// Whether [`Method::Exact`] lists every two triangles that cross, for
    /// [`Report::crossings`](crate::Report::crossings). Off by default.
    pub crossings: bool,
    /// Whether [`Method::Exact`] also tests each actor against itself. Off by default.
    ///
    /// Triangles that share a corner never cross. All others may, so most characters cross themselves
    /// at every bent joint. `scan::CrossingFilter` tells those creases from clipping.
    /// For distance and depth within an actor, see [`Actors::set_part_pairs`](crate::Actors::set_part_pairs).
    pub self_collision: bool,
    /// In scene units: a depth is right to this or to the `tolerance`, and a sweep may take a pass within three times
    /// this for a touch. A finer one takes more work.
    ///
    /// The default, 0, follows the actors' size: it is 0.001 for characters in metres, and 0.1 in centimetres.
    pub precision: f32,
    /// The share by which a depth may be off, from 0.001 to 0.5. The default is 0.05.
    /// A volume is off by about half as much at most. A finer one takes more work.
    pub tolerance: f32,
    /// Whether the GPU times each stage, for [`Report::stages`](crate::Report::stages). Off by default.
    pub timestamps: bool,
    pub(crate) for_scan: ScanSettings,
    pub(crate) diagnostics: Diagnostics,
}

/// By a model's serial: one for each node of its BVH.
pub(crate) type CreaseTables = BTreeMap<u64, Arc<[RestCluster]>>;

/// What a scan and its `CrossingFilter` ask of a frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScanSettings {
    /// An attached actor is tested against its carrier too.
    pub tests_riders: bool,
    /// A sweep reports every two triangles that touch, and not just each pair's first.
    pub every_touch: bool,
    /// With these, the test of an actor against itself may leave out creases.
    pub crease_tables: CreaseTables,
}

/// What only the window's inspector and the tests ask of a frame.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    /// The depth methods query this pair even while its boxes are apart. It is `Separate` then.
    pub watch: Option<(ActorId, ActorId)>,
    /// The depth images of this view of the watched pair are read back.
    pub inspect_view: Option<usize>,
    /// No bound comes from joints: every pair is tested, and every actor is skinned whole.
    pub no_culling: bool,
    /// This list starts with room for only this many items.
    pub first_capacity: Option<(ListKind, usize)>,
    /// The lists are sized as for a device whose buffers hold only this many rows of 16 bytes.
    pub most_rows: Option<usize>,
    /// Every dispatch whose label holds this text is left out, as if its kernel were broken.
    pub skipped_kernel: Option<String>,
    /// A submission may have only this much work, in triangles drawn.
    pub submission_work: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            views: Views::default(),
            camera: Camera::default(),
            resolution: None,
            contacts: true,
            containment: true,
            crossings: false,
            self_collision: false,
            precision: 0.0,
            tolerance: DEFAULT_TOLERANCE,
            timestamps: false,
            for_scan: ScanSettings::default(),
            diagnostics: Diagnostics::default(),
        }
    }
}

impl Settings {
    pub(crate) fn check(&self, actors: &Actors) -> Result<()> {
        let precision = self.precision;
        require!(
            precision == 0.0 || (FINEST..=limits::REACH).contains(&precision),
            "the precision {precision} is not between {FINEST:e} and {:e}, or 0 for the default",
            limits::REACH
        );
        require!(
            (0.001..=0.5).contains(&self.tolerance),
            "the tolerance {} is not between 0.001 and 0.5",
            self.tolerance
        );
        let mut asking = actors.iter().filter(|actor| actor.needs_exact());
        asking.try_for_each(|actor| require_exact(self.method, actor))?;
        require!(self.resolution() > 0, "the resolution is 0");
        limits::check(
            "pixels along a view's side",
            self.resolution() as usize,
            limits::RESOLUTION as usize,
        )?;
        if self.method == Method::Basic && self.views == Views::Camera {
            self.camera.check()?;
        }
        Ok(())
    }

    pub(crate) fn resolution(&self) -> u32 {
        self.resolution.unwrap_or(if self.method == Method::Basic {
            512
        } else {
            256
        })
    }

    pub(crate) fn extra_pairs(&self) -> ExtraPairs {
        let is_exact = self.method == Method::Exact;
        ExtraPairs {
            each_with_itself: is_exact && self.self_collision,
            riders: self.for_scan.tests_riders,
            watched: self.diagnostics.watch.filter(|_| !is_exact),
            all: self.diagnostics.no_culling,
        }
    }
}
