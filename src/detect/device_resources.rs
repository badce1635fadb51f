//! Makes room on the device for a frame. Where memory runs out, the frame gets less, and more batches.

use std::sync::Arc;

use super::frame::batches::{BatchLimits, Batches};
use super::frame::pass::Pass;
use super::frame::program::Program;
use super::frame::roles::Roles;
use super::frame::settings::Settings;
use super::query::overlap::volume;
use super::query::rounds::repays_rounds;
use super::resources::geometry::GeometryStore;
use super::resources::lists::{Capacities, ListKind, ListSizes, Workload};
use super::resources::pipelines::Pipelines;
use super::resources::rows::{ROW_BYTES, WORD_BYTES};
use super::resources::tables::{TableKind, Tables, storage_limit};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::limits;
use crate::model::ModelData;
use crate::plan::frame::FramePlan;
use crate::report::Method;

/// With less than this for a table, a frame is not worth trying.
const LEAST_ROWS: usize = (1 << 20) / ROW_BYTES;

/// What all frames share on the device.
pub(super) struct DeviceResources {
    gpu: Arc<Gpu>,
    pub pipelines: Pipelines,
    pub geometry: GeometryStore,
    pub tables: Tables,
    pub list_sizes: ListSizes,
    /// The rows that a table could have when memory last ran out.
    pub affordable_rows: usize,
}

impl DeviceResources {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu)?,
            geometry: GeometryStore::new(gpu)?,
            tables: Tables::new(gpu)?,
            list_sizes: ListSizes::default(),
            affordable_rows: usize::MAX,
        })
    }

    /// Finds each of these models a place in the geometry table.
    pub(super) fn admit<'a>(&mut self, models: impl Iterator<Item = &'a ModelData>) -> Result<()> {
        let mut models: Vec<_> = models.collect();
        models.sort_unstable_by_key(|model| model.serial);
        models.dedup_by_key(|model| model.serial);
        let admitted = self.geometry.admit(&self.gpu, &models);
        self.tables
            .replace(TableKind::Geometry, self.geometry.table.clone());
        admitted
    }

    /// Admits the models that a frame needs, and notes their places in its actors' roles.
    pub(super) fn place_models(&mut self, plan: &FramePlan, roles: &mut Roles) -> Result<()> {
        let on_gpu = plan
            .actors
            .iter()
            .zip(&roles.each)
            .filter(|(_, role)| role.is_on_gpu());
        self.admit(on_gpu.map(|(actor, _)| &*actor.model.data))?;
        for (actor, role) in plan
            .actors
            .iter()
            .zip(&mut roles.each)
            .filter(|(_, role)| role.is_on_gpu())
        {
            role.model_rows = self.geometry.model_rows(&actor.model.data);
        }
        Ok(())
    }

    /// Sizes a frame's lists and batches, so that no table needs more than `affordable_rows`.
    pub(super) fn plan_batches(
        &self,
        plan: &FramePlan,
        roles: &Roles,
        settings: &Settings,
        affordable_rows: usize,
    ) -> (Capacities, Batches) {
        let (is_exact, pairs_use_bvh) = (
            settings.method == Method::Exact,
            settings.method != Method::Basic,
        );
        let snapshots = (0..plan.snapshot_count()).map(|snapshot| plan.actor_index(snapshot));
        let with_bvh = snapshots.filter(|&actor| roles.each[actor].uses_bvh);
        let asked = || plan.measured.iter().map(|&(_, asked)| asked);
        let with_points = plan.point_sets.iter().filter_map(|set| set.actor);
        let work = Workload {
            pairs: if pairs_use_bvh { plan.pairs.len() } else { 0 },
            is_light: !repays_rounds(plan) && self.list_sizes.reserved_pairs == 0,
            substeps: plan.motions.substeps.len(),
            near_pairs: asked().filter(|asked| asked.within > 0.0).count(),
            buried_pairs: asked().filter(|asked| asked.asks_how_much()).count(),
            deep_pairs: asked().filter(|asked| asked.depth).count(),
            listed_pairs: asked().filter(|asked| asked.buried_surface).count(),
            rays: asked()
                .map(|asked| volume::rays_in_all_views(asked, settings))
                .sum(),
            point_sets: plan.point_sets.len(),
            points: plan.point_sets.iter().map(|set| set.points.len()).sum(),
            point_set_vertices: with_points
                .map(|actor| plan.actors[actor].bvh().cluster_vertices)
                .sum(),
            near_probes: plan.near_probes.len(),
            cluster_vertices: with_bvh
                .map(|actor| plan.actors[actor].bvh().cluster_vertices)
                .sum(),
            finds_contacts: is_exact && settings.contacts,
            lists_every_crossing: is_exact && settings.crossings,
            fits_views: settings.method == Method::Fitted,
            first_capacity: settings.diagnostics.first_capacity,
        };
        let device_rows = storage_limit(&self.gpu).0 / ROW_BYTES;
        let most_rows = settings
            .diagnostics
            .most_rows
            .unwrap_or(device_rows)
            .min(affordable_rows);
        let capacities = self
            .list_sizes
            .choose(&work, most_rows, device_rows / 8 * 7);
        let limits = BatchLimits {
            batches: capacities.batches,
            most_boxes: most_rows / 8,
        };
        (capacities, Batches::new(plan, pairs_use_bvh, limits))
    }

    /// Makes a program's pipelines, and gives tables that are large enough for it.
    pub(super) fn make(&mut self, program: &Program, roles: &Roles) -> Result<Tables> {
        self.pipelines
            .prepare_all(program.passes.iter().filter_map(|pass| match pass {
                Pass::Compute(dispatch) => Some(dispatch.kernel),
                _ => None,
            }))?;
        let (most_bytes, limit) = storage_limit(&self.gpu);
        limits::check(
            &format!("bytes of lists and views for {limit}"),
            program.first_row * ROW_BYTES,
            most_bytes,
        )?;
        let sizes = [
            (
                TableKind::Frame,
                (program.first_row + program.rows.len()) * ROW_BYTES,
            ),
            (TableKind::Boxes, 2 * program.boxes * ROW_BYTES),
            (
                TableKind::ClusterVertices,
                program.capacities.of(ListKind::Vertices) * ROW_BYTES,
            ),
            (TableKind::Positions, roles.positions * ROW_BYTES),
            (TableKind::Normals, roles.positions * ROW_BYTES),
            (TableKind::State, program.words * WORD_BYTES),
        ];
        // If one fails, those that have grown must not crowd out a smaller try.
        let mut tables = self.tables.clone();
        for (kind, bytes) in sizes {
            tables.reserve(&self.gpu, kind, bytes)?;
        }
        Ok(tables)
    }
}

/// The rows for a table to try with after a program did not fit, unless that would be too few.
pub(super) fn fewer_rows(program: &Program, tried_rows: usize) -> Option<usize> {
    let largest = program
        .first_row
        .max(program.capacities.of(ListKind::Vertices));
    Some(largest.min(tried_rows) / 2).filter(|&rows| rows >= LEAST_ROWS)
}
