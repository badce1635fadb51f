//! A file that is read for its clips.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::range;
use crate::error::{Error, Result};
use crate::import::format::Purpose;
use crate::import::model_file::read_file;
use crate::model::builder::ModelBuilder;
use crate::model::clip::Clip;
use crate::model::rig::Rig;
use crate::model::skeleton::Skeleton;

/// Clips with the nodes that they were made for. [`Model::with_clips`](crate::Model::with_clips)
/// adds them to a model.
///
/// ```
/// use occlide::{BoneMap, ClipFile, Model};
///
/// let knight = Model::load("assets/knight.glb")?;
/// let knight = knight.with_clips(&ClipFile::range_of_motion()?, &BoneMap::default())?;
/// assert_eq!(knight.find_clip("range")?, knight.clips().len() - 1);
/// # Ok::<(), occlide::Error>(())
/// ```
pub struct ClipFile {
    pub(super) path: PathBuf,
    pub(super) skeleton: Skeleton,
    pub(super) rig: Rig,
    pub(super) clips: Vec<Clip>,
    /// Whether its clips leave it to each model to keep its feet on the ground.
    pub(super) is_grounded: bool,
    warnings: Vec<String>,
    has_meshes: bool,
    /// The canonical paths of the buffers and images that it refers to.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "for the loader"))]
    pub(crate) files: Vec<PathBuf>,
}

impl ClipFile {
    /// Reads a glTF, `.vrma` or, with the `fbx` feature, FBX file. It needs no mesh.
    ///
    /// If it holds one clip, that is named by the file's stem. Every failure is an [`Error::File`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            let mut file = Self::new(path, read_file(path, Purpose::Clips)?)?;
            if let [only] = &mut file.clips[..] {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                *only = only.remade(&stem, only.channels().to_vec())?;
            }
            Ok(file)
        };
        read().map_err(|cause: Error| Error::in_file(path, cause))
    }

    /// One clip for any humanoid, named `range`. It raises the arms, twists, sits, squats and strides.
    pub fn range_of_motion() -> Result<Self> {
        Ok(Self {
            is_grounded: true,
            ..Self::new(Path::new("builtin:range"), range::build()?)?
        })
    }

    fn new(path: &Path, mut builder: ModelBuilder) -> Result<Self> {
        let skeleton = builder.take_skeleton()?;
        builder.check_clips(&skeleton)?;
        Ok(Self {
            path: path.into(),
            skeleton,
            rig: builder.rig,
            clips: builder.clips,
            is_grounded: false,
            warnings: builder.warnings,
            has_meshes: builder.file_has_meshes,
            files: builder.files,
        })
    }

    /// Its clips, as they move its own nodes.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Each node's name, in index order.
    pub fn node_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.skeleton.names.iter().map(AsRef::as_ref)
    }

    /// Whether the file also has meshes, and so may be a model.
    pub fn has_meshes(&self) -> bool {
        self.has_meshes
    }

    /// What was left out of it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The nodes that any clip has keys for.
    pub(super) fn keyed_nodes(&self) -> BTreeSet<usize> {
        let channels = self.clips.iter().flat_map(Clip::channels);
        channels.map(|channel| channel.node).collect()
    }
}

impl fmt::Debug for ClipFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("ClipFile"))
            .field("path", &self.path)
            .field("clips", &self.clips)
            .finish_non_exhaustive()
    }
}
