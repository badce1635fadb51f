//! Every model that is in use, packed into one table on the GPU.
//!
//! Models are appended. When one does not fit, a new table replaces the old, and the models that
//! are still in use are uploaded again as frames need them. An upload is recorded into every frame
//! until one of those frames completes, because the host may drop any of them.

use std::sync::Arc;

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use super::packing::{ModelRows, pack};
use super::rows::ROW_BYTES;
use super::tables::{Table, TableKind};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, MemoryLocation};
use crate::model::ModelData;
use crate::plan::actor::registry::Actors;

/// A model's rows on their way to the table.
pub(crate) struct Upload {
    pub staging: Buffer,
    pub first_row: usize,
}

struct Resident {
    model_rows: ModelRows,
    /// Until a frame that copied it has completed.
    upload: Option<Arc<Upload>>,
}

pub(crate) struct GeometryStore {
    pub table: Arc<Table>,
    used_rows: usize,
    /// By the model's serial.
    residents: FxHashMap<u64, Resident>,
}

impl GeometryStore {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self {
            table: Table::new(gpu, TableKind::Geometry, 0)?,
            used_rows: 0,
            residents: FxHashMap::default(),
        })
    }

    /// Forgets the models that the host has removed.
    pub(crate) fn retain(&mut self, actors: &Actors) {
        let registered: FxHashSet<u64> = actors
            .models
            .values()
            .map(|model| model.data.serial)
            .collect();
        self.residents
            .retain(|serial, _| registered.contains(serial));
    }

    /// Finds room for these models, which must differ, and stages those that are new.
    pub(crate) fn admit(&mut self, gpu: &Arc<Gpu>, models: &[&ModelData]) -> Result<()> {
        let rows_of = |model: &&ModelData| ModelRows::new(model, 0).rows();
        let is_new = |model: &&&ModelData| !self.residents.contains_key(&model.serial);
        let new_rows: usize = models.iter().filter(is_new).map(rows_of).sum();
        if (self.used_rows + new_rows) * ROW_BYTES > self.table.size() {
            let kept_rows: usize = self
                .residents
                .values()
                .map(|resident| resident.model_rows.rows())
                .sum();
            let needed = models.iter().map(rows_of).sum::<usize>() * ROW_BYTES;
            let wished =
                ((kept_rows + new_rows) * ROW_BYTES).min(TableKind::Geometry.most_bytes(gpu));
            self.table = Table::new(gpu, TableKind::Geometry, needed.max(wished))?;
            self.used_rows = 0;
            self.residents.clear();
        }
        for model in models {
            if !self.residents.contains_key(&model.serial) {
                let model_rows = ModelRows::new(model, self.used_rows);
                let upload = Some(Arc::new(stage(gpu, model, &model_rows)?));
                self.used_rows = model_rows.end;
                self.residents
                    .insert(model.serial, Resident { model_rows, upload });
            }
        }
        Ok(())
    }

    /// Every upload that no completed frame has made.
    pub(crate) fn pending_uploads(&self) -> Vec<Arc<Upload>> {
        self.residents
            .values()
            .filter_map(|resident| resident.upload.clone())
            .collect()
    }

    /// Where a model is that has been admitted for this frame.
    pub(crate) fn model_rows(&self, model: &ModelData) -> ModelRows {
        self.residents[&model.serial].model_rows
    }

    /// Notes that a frame with these uploads has completed.
    pub(crate) fn confirm(&mut self, uploads: &[Arc<Upload>]) {
        for resident in self.residents.values_mut() {
            resident
                .upload
                .take_if(|pending| uploads.iter().any(|done| Arc::ptr_eq(pending, done)));
        }
    }
}

fn stage(gpu: &Arc<Gpu>, model: &ModelData, model_rows: &ModelRows) -> Result<Upload> {
    let rows = pack(model, model_rows);
    let (name, bytes) = (
        format!("upload of {}", model.name),
        bytemuck::cast_slice(&rows),
    );
    let usage = vk::BufferUsageFlags::TRANSFER_SRC;
    let mut staging = Buffer::new(
        gpu,
        &name,
        bytes.len() as u64,
        usage,
        MemoryLocation::CpuToGpu,
    )?;
    staging.bytes_mut().copy_from_slice(bytes);
    Ok(Upload {
        staging,
        first_row: model_rows.vertices,
    })
}
