//! Loading a model, and asking what it holds.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use occlide::Model;

use crate::border::{Output, fill, give, growable, invalid, item, optional_text, text};
use crate::ids::{OcclideModelId, index_or_none};
use crate::registry::{Registry, Texts};
use crate::status::{Call, OcclideStatus, guard};

static MODELS: Registry<(Model, Texts)> = Registry::new("model");

impl OcclideModelId {
    pub fn of(model: Model) -> Self {
        Self {
            value: MODELS.add((model, Texts::default())),
        }
    }

    pub fn model(self) -> Call<Model> {
        self.read(|model, _| Ok(model.clone()))
    }

    fn read<T>(self, work: impl FnOnce(&Model, &mut Texts) -> Call<T>) -> Call<T> {
        MODELS.with(self.value, |(model, texts)| work(model, texts))
    }
}

/// What a model holds. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideModelInfo {
    pub name: *const c_char,
    pub node_count: u32,
    pub mesh_count: u32,
    pub clip_count: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub warning_count: u32,
    /// What skin weights refer to. See `occlide_model_get_joint`.
    pub joint_count: u32,
    pub reserved: u32,
}
growable!(OcclideModelInfo, warning_count);

/// A joint, or the node of a rigid mesh. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideNodeInfo {
    pub name: *const c_char,
    pub index: u32,
    /// `OCCLIDE_NONE` for a root.
    pub parent: u32,
}
growable!(OcclideNodeInfo, parent);

/// A mesh's name, and its part of the model's vertices. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideMeshInfo {
    pub name: *const c_char,
    pub first_vertex: u32,
    pub vertex_count: u32,
}
growable!(OcclideMeshInfo, vertex_count);

/// An animation, with the times of its first and last keys in seconds. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideClipInfo {
    pub name: *const c_char,
    pub start: f64,
    pub duration: f64,
}
growable!(OcclideClipInfo, duration);

#[cfg(feature = "gltf")]
mod files {
    use occlide::{BoneMap, ClipFile, Model};

    use crate::status::Call;

    pub fn load(path: &str) -> Call<Model> {
        Ok(Model::load(path)?)
    }

    pub fn with_clips(model: &Model, path: &str, bone_map: Option<&str>) -> Call<Model> {
        let bones = bone_map.map(BoneMap::load).transpose()?.unwrap_or_default();
        Ok(model.with_clips(&ClipFile::load(path)?, &bones)?)
    }
}

#[cfg(not(feature = "gltf"))]
mod files {
    use occlide::Model;

    use crate::status::{Call, OcclideStatus};

    pub fn load(path: &str) -> Call<Model> {
        Err(OcclideStatus::BadFile.because(format!("{path}: this build of occlide reads no files")))
    }

    pub fn with_clips(_: &Model, path: &str, _: Option<&str>) -> Call<Model> {
        load(path)
    }
}

/// Reads a glTF, VRM or FBX file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_load_model(
    path: *const c_char,
    model: Option<&mut MaybeUninit<OcclideModelId>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let path = unsafe { text(path, "path") }?;
        give(model, "model", || files::load(path).map(OcclideModelId::of))
    })
}

/// Makes a model that also has the clips of another file. `bone_map` is a path, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_with_clips(
    model: OcclideModelId,
    path: *const c_char,
    bone_map: *const c_char,
    extended: Option<&mut MaybeUninit<OcclideModelId>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let (path, bones) = unsafe { (text(path, "path")?, optional_text(bone_map, "bone_map")?) };
        give(extended, "extended", || {
            files::with_clips(&model.model()?, path, bones).map(OcclideModelId::of)
        })
    })
}

/// Gives up a model's id and its texts. A world that has the model keeps it.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_model(model: OcclideModelId) -> OcclideStatus {
    guard(|| MODELS.remove(model.value))
}

/// A model's name, and how much it has of everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_info(
    model: OcclideModelId,
    info: *mut OcclideModelInfo,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let mut info = unsafe { Output::new(info, size, "info") }?;
        model.read(|model, texts| {
            info.write(OcclideModelInfo {
                name: texts.lend(model.name()),
                node_count: model.node_names().len() as u32,
                mesh_count: model.mesh_names().len() as u32,
                clip_count: model.clips().len() as u32,
                vertex_count: model.vertex_count() as u32,
                triangle_count: model.triangle_count() as u32,
                warning_count: model.warnings().len() as u32,
                joint_count: model.skin_joints().len() as u32,
                reserved: 0,
            })
        })
    })
}

/// One node of a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_node(
    model: OcclideModelId,
    index: u32,
    node: *mut OcclideNodeInfo,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let mut node = unsafe { Output::new(node, size, "node") }?;
        model.read(|model, texts| {
            let name = model.node_names().nth(index as usize);
            node.write(OcclideNodeInfo {
                name: texts.lend(name.ok_or_else(|| invalid(format!("there is no node {index}")))?),
                index,
                parent: index_or_none(model.node_parent(index as usize)),
            })
        })
    })
}

/// One mesh of a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_mesh(
    model: OcclideModelId,
    index: u32,
    mesh: *mut OcclideMeshInfo,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let mut mesh = unsafe { Output::new(mesh, size, "mesh") }?;
        model.read(|model, texts| {
            let found =
                (model.mesh_names().nth(index as usize)).zip(model.mesh_vertices(index as usize));
            let (name, vertices) =
                found.ok_or_else(|| invalid(format!("there is no mesh {index}")))?;
            mesh.write(OcclideMeshInfo {
                name: texts.lend(name),
                first_vertex: vertices.start as u32,
                vertex_count: vertices.len() as u32,
            })
        })
    })
}

/// One clip of a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_clip(
    model: OcclideModelId,
    index: u32,
    clip: *mut OcclideClipInfo,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let mut out = unsafe { Output::new(clip, size, "clip") }?;
        model.read(|model, texts| {
            let clip = item(model.clips(), index, "clip")?;
            out.write(OcclideClipInfo {
                name: texts.lend(clip.name()),
                start: clip.start(),
                duration: clip.duration(),
            })
        })
    })
}

/// Something that was left out of a model's file, such as a deformer that is not applied.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_model_get_warning(
    model: OcclideModelId,
    index: u32,
    warning: Option<&mut MaybeUninit<*const c_char>>,
) -> OcclideStatus {
    guard(|| {
        give(warning, "warning", || {
            model.read(|model, texts| Ok(texts.lend(item(model.warnings(), index, "warning")?)))
        })
    })
}

/// Copies out three vertex indices for each of a model's `count` triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_get_triangles(
    model: OcclideModelId,
    indices: *mut u32,
    count: u32,
) -> OcclideStatus {
    // SAFETY: the header's contract.
    guard(|| unsafe { fill(indices.cast(), count, model.model()?.triangles(), "indices") })
}

/// The index of the first node of a name, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_find_node(
    model: OcclideModelId,
    name: *const c_char,
    node: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let name = unsafe { text(name, "name") }?;
        give(node, "node", || {
            Ok(model
                .model()?
                .find_node(name)
                .ok_or(OcclideStatus::Absent)? as u32)
        })
    })
}

/// The index of the first clip of a name. The error lists the clips that exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_model_find_clip(
    model: OcclideModelId,
    name: *const c_char,
    clip: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let name = unsafe { text(name, "name") }?;
        give(clip, "clip", || Ok(model.model()?.find_clip(name)? as u32))
    })
}
