//! The extensions that are read, and those that can be ignored.

pub(super) const CONSTRAINT: &str = "VRMC_node_constraint";
pub(crate) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
/// The second is a later name of the first, with one more filter.
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const READ_EXTENSIONS: &[&str] = &[
    CONSTRAINT,
    DRACO,
    INSTANCING,
    MESHOPT[0],
    MESHOPT[1],
    VISIBILITY,
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];
/// An extension with one of these in its name is about something other than the surface's shape.
pub(super) const HARMLESS_SUBJECTS: &[&str] = &[
    "audio",
    "camera",
    "collision_shapes",
    "hoverability",
    "image",
    "interactivity",
    "light",
    "material",
    "mesh_features",
    "metadata",
    "msft_lod",
    "outline",
    "physics",
    "selectability",
    "shader",
    "technique",
    "texture",
    "visibility",
    "vrm",
    "xmp",
];
