//! The public face of an open file.

use std::fmt;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::{animation, removal, write};
use crate::error::{Error, Result};
use crate::import::model_file::read_bytes;
use crate::model::Model;

/// A `.glb`, `.gltf` or `.vrm` file in memory, to edit and to write as one self-contained file.
///
/// Whatever an edit does not touch is kept, and every node, mesh, material, accessor and buffer view
/// keeps its index. Every failure is an [`Error::File`], and changes nothing.
///
/// ```
/// use occlide::Model;
/// use occlide::export::GltfFile;
///
/// let knight = Model::load("assets/knight.glb")?;
/// let mut file = GltfFile::open("assets/knight.glb")?;
/// file.remove_triangles(&knight, &[0, 1, 2])?;
/// let edited = Model::from_gltf("edited.glb", &file.to_glb()?)?;
/// assert_eq!(edited.triangles(), &knight.triangles()[3..]);
/// # Ok::<(), occlide::Error>(())
/// ```
pub struct GltfFile {
    path: PathBuf,
    document: Document,
}

impl GltfFile {
    /// Reads a file, with the buffers and images that it refers to. An image that cannot be read
    /// keeps its URI.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || Document::read(&read_bytes(path)?, path.parent());
        Self::new(path, read())
    }

    /// Reads the bytes of a self-contained file. It opens no file. `name` stands for the file in messages.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::new(Path::new(name), Document::read(bytes, None))
    }

    fn new(path: &Path, document: Result<Document>) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            document: document.map_err(|cause| Error::in_file(path, cause))?,
        })
    }

    /// Removes triangles, given as indices into [`Model::triangles`] in any order. The others keep
    /// their order, and all vertices stay.
    ///
    /// `model` must have this file's geometry as it is now, so a second edit needs a model of the
    /// first one's output. At least one triangle must remain.
    ///
    /// A node that shares its mesh gets a copy. Where a copy cannot stand in, a triangle goes only if
    /// every use loses it: among the GPU instances of one node, in a VRM 0.x, and in a mesh that an
    /// animation pointer names.
    pub fn remove_triangles(&mut self, model: &Model, triangles: &[u32]) -> Result<()> {
        self.document = self.named(removal::without(&self.document, model, triangles))?;
        Ok(())
    }

    /// Gives some of its clips the rotations that they have in a model, such as a mended one. `clips` are indices
    /// into [`Model::clips`]. A channel whose keys are the same is not touched.
    pub fn replace_rotations(&mut self, model: &Model, clips: &[usize]) -> Result<()> {
        self.document = self.named(animation::with_rotations(&self.document, model, clips))?;
        Ok(())
    }

    /// The bytes of a `.glb` or `.vrm` file.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.named(write::glb(&self.document))
    }

    /// The bytes of a `.gltf` file, whose buffers are data URIs. It fails for a `.glb` with chunks
    /// of an unknown type, which would be lost.
    pub fn to_gltf(&self) -> Result<Vec<u8>> {
        self.named(write::gltf(&self.document))
    }

    fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|cause| Error::in_file(&self.path, cause))
    }
}

#[cfg(feature = "scan")]
impl GltfFile {
    /// A new file of a model's nodes and some of its clips. `name` stands for it in messages.
    pub(crate) fn of_clips(name: &Path, model: &Model, clips: &[usize]) -> Result<Self> {
        Self::new(name, super::clips::of_clips(model, clips))
    }

    /// A new VRM animation of one clip of an avatar, which came from the file `source`.
    pub(crate) fn of_vrm_animation(
        name: &Path,
        model: &Model,
        clip: usize,
        source: Option<&Path>,
    ) -> Result<Self> {
        Self::new(name, super::vrma::of_clip(model, clip, source))
    }

    pub(crate) fn clip_count(&self) -> usize {
        self.document.json["animations"]
            .as_array()
            .map_or(0, Vec::len)
    }
}

impl fmt::Debug for GltfFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("GltfFile"))
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
