//! The model of a mesh that is animated by its vertices, and keeping it from one call to the next.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::Mat4;

use super::seams::Seams;
use super::vertices::Vertices;
use crate::error::Result;
use crate::model::builder::ModelBuilder;
use crate::model::mesh_input::MeshInput;
use crate::model::{Model, ModelData};

/// The default precision follows a model's size, so a model serves only meshes within this factor of it.
const SIZE_FACTOR: f32 = 2.0;
/// A gap of this share of a mesh's size is more than rounding. If it closes, the mesh may have gained an inside.
const REAL_GAP: f32 = 1e-4;
/// How many topologies keep their models on a device while other meshes are measured.
const MOST_RESIDENTS: usize = 32;

/// The models of the topologies that were used last, the latest first.
static RESIDENTS: Mutex<Vec<Weak<ModelData>>> = Mutex::new(Vec::new());

/// A mesh's triangles, for many calls with [`MeshFrames::new`](crate::MeshFrames::new).
///
/// The first call builds its model, which then stays on the device. The inside rule is applied to that call's vertices.
/// The model is built again if later ones open a seam, close a gap, or have another count or a very different size.
pub struct Topology {
    triangles: Vec<[u32; 3]>,
    bound: Mutex<Option<BoundModel>>,
}

impl Topology {
    /// The indices are checked when their vertices come.
    pub fn new(triangles: Vec<[u32; 3]>) -> Self {
        Self {
            triangles,
            bound: Mutex::default(),
        }
    }

    /// Each triangle's vertex indices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(super) fn model_for(&self, vertices: &Vertices) -> Result<Model> {
        let mut kept = self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        let model = match kept.as_ref().filter(|bound| bound.is_like(vertices)) {
            Some(bound) if bound.has_seams_of(vertices) => bound.model.clone(),
            earlier => {
                let seams = earlier.map(|bound| &bound.seams);
                let bound = BoundModel::new(vertices, &self.triangles, seams)?;
                kept.insert(bound).model.clone()
            }
        };
        let mut residents = RESIDENTS.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = Arc::downgrade(&model.data);
        residents.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&latest));
        residents.insert(0, latest);
        residents.truncate(MOST_RESIDENTS);
        Ok(model)
    }
}

impl fmt::Debug for Topology {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Topology"))
            .field("triangles", &self.triangles.len())
            .finish_non_exhaustive()
    }
}

/// The models that a device is not to forget. Each goes to a device only with a frame that needs it.
pub(super) fn resident_models() -> Vec<Model> {
    let residents = RESIDENTS.lock().unwrap_or_else(PoisonError::into_inner);
    let living = residents.iter().filter_map(Weak::upgrade);
    living.map(|data| Model { data }).collect()
}

/// A model, and what it assumes of the vertices that pose it.
pub(super) struct BoundModel {
    pub model: Model,
    seams: Seams,
    /// The vertices at which a gap may close.
    rim: Vec<usize>,
    size: f32,
}

impl BoundModel {
    /// It is bound in a frame where the mesh is spread out, since clusters are made of what lies together.
    ///
    /// Vertices that were apart in `earlier` seams stay unwelded, so lips that open and close do not cost a model each time.
    pub(super) fn new(
        vertices: &Vertices,
        triangles: &[[u32; 3]],
        earlier: Option<&Seams>,
    ) -> Result<Self> {
        let count = vertices.sources.len();
        let mut seams = Seams::find(vertices, 0..count);
        if let Some(earlier) = earlier {
            seams.intersect(earlier);
        }
        let (frame, size) = vertices.widest_frame();
        let mut bind = vertices.centred(frame);
        seams.unweld_others(&mut bind, size);

        let name = vertices.frames.name;
        let mut builder = ModelBuilder::new(name);
        let node = builder.add_node(name, Mat4::IDENTITY.to_cols_array());
        builder.add_mesh(node, &MeshInput::new(&bind, triangles.as_flattened()))?;
        Ok(Self {
            model: builder.build()?,
            rim: seams.rim(triangles, count),
            seams,
            size,
        })
    }

    fn is_like(&self, vertices: &Vertices) -> bool {
        let (_, size) = vertices.widest_frame();
        self.model.vertex_count() == vertices.sources.len()
            && (self.size / SIZE_FACTOR..=self.size * SIZE_FACTOR).contains(&size)
    }

    fn has_seams_of(&self, vertices: &Vertices) -> bool {
        let closed = Seams::find(vertices, self.rim.iter().copied());
        self.seams.hold_in(vertices)
            && closed.widest_gap_in(self.model.bind_positions()) <= REAL_GAP * self.size
    }
}
