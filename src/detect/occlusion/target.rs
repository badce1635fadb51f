//! What the depth methods draw into and with: the atlas, the pipelines and the pool of queries.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use super::atlas::{AtlasImage, DepthAtlas};
use super::states::{PipelineKey, depth_pipeline, pipeline_key};
use super::steps::{DepthState, picture_states, steps_of};
use crate::detect::frame::settings::Settings;
use crate::detect::resources::pipelines::Pipelines;
use crate::error::Result;
use crate::gpu::{Gpu, Owned, QueryPool};
use crate::plan::views::Views;
use crate::report::Method;

/// MoltenVK allows as few as 8,192 in a pool. A frame with more uses the pool again and again.
pub(crate) const POOL_QUERIES: usize = 4_096;

pub(crate) struct DepthTarget {
    pub(super) atlas: DepthAtlas,
    /// All frames share it, since commands on one query run in the order of their submission.
    pub(super) queries: QueryPool,
    pipelines: FxHashMap<PipelineKey, Owned<vk::Pipeline>>,
}

/// Keeps the atlas's image alive for a frame, even if a later one replaces it.
pub(crate) type ImageInUse = Option<Arc<AtlasImage>>;

/// What a method's views are called, in the order of their queries.
pub(crate) fn view_names(settings: &Settings) -> &'static [&'static str] {
    match settings.method {
        Method::Basic => settings.views.names(),
        Method::Fitted => Views::Xyz.names(),
        Method::Exact => &[],
    }
}

impl DepthTarget {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let kind = vk::QueryType::OCCLUSION;
        Ok(Self {
            atlas: DepthAtlas::new(gpu)?,
            queries: QueryPool::new(gpu, "occlusion queries", kind, POOL_QUERIES as u32)?,
            pipelines: FxHashMap::default(),
        })
    }

    /// Makes the tiles and the pipelines that a frame of this many pairs needs.
    pub(crate) fn make_ready(
        &mut self,
        pipelines: &Pipelines,
        settings: &Settings,
        pairs: usize,
    ) -> Result<()> {
        let tiles = pairs * view_names(settings).len();
        if tiles == 0 {
            return Ok(());
        }
        self.atlas
            .reserve(self.queries.handle.gpu(), tiles, settings.resolution())?;
        self.prepare(
            pipelines,
            settings.method,
            settings.diagnostics.inspect_view.is_some(),
        )
    }

    /// Makes a method's pipelines, unless they exist.
    pub(crate) fn prepare(
        &mut self,
        pipelines: &Pipelines,
        method: Method,
        for_pictures: bool,
    ) -> Result<()> {
        let pictures = picture_states(method).into_iter().filter(|_| for_pictures);
        for state in steps_of(method)
            .map(|step| step.state)
            .into_iter()
            .chain(pictures)
        {
            for key in [false, true].map(|mirrored| pipeline_key(method, state, mirrored)) {
                if !self.pipelines.contains_key(&key) {
                    self.pipelines.insert(
                        key,
                        depth_pipeline(pipelines, *self.atlas.discarding_pass, key)?,
                    );
                }
            }
        }
        Ok(())
    }

    /// A pipeline that has been prepared.
    pub(super) fn pipeline(
        &self,
        method: Method,
        state: DepthState,
        mirrored: bool,
    ) -> vk::Pipeline {
        *self.pipelines[&pipeline_key(method, state, mirrored)]
    }

    pub(super) fn gpu(&self) -> &Gpu {
        self.queries.handle.gpu()
    }

    pub(crate) fn image_in_use(&self) -> ImageInUse {
        self.atlas.image.clone()
    }
}
