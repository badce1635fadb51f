//! Buffers, lists, slots, kernels, and the records that Rust and GLSL share.

pub(crate) mod arguments;
pub(crate) mod geometry;
pub(crate) mod items;
pub(crate) mod kernel_path;
pub(crate) mod kernels;
mod layout;
mod leaf_parents;
pub(crate) mod lists;
mod open_edges;
pub(crate) mod packing;
pub(crate) mod pipelines;
pub(crate) mod records;
#[cfg(test)]
pub(crate) mod reflection;
pub(crate) mod rows;
pub(crate) mod slot;
#[cfg(test)]
mod spirv_tests;
pub(crate) mod tables;
#[cfg(test)]
mod tests;

/// The constants of `shaders/resources/constants.glsl`.
#[allow(dead_code, reason = "only the shaders need some of them")]
pub(crate) mod constants {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));

    const _: () = assert!(CLUSTER_TRIANGLES as usize == crate::model::cluster::CLUSTER_TRIANGLES);
    const _: () = assert!(BVH_WIDTH as usize == crate::model::bvh::BVH_WIDTH);
    // `descend_pairs.comp` keeps a bit for each pair of children, in two words.
    const _: () = assert!(BVH_WIDTH <= 8);
    // That many share a cluster, and each fetches one of its matrices.
    const _: () = assert!(BVH_WIDTH == LISTED_JOINTS);
    // A cluster's joints, and a contact's bones, take 16 bits each.
    const _: () = assert!(crate::limits::JOINTS <= 1 << 16 && crate::limits::NODES <= 1 << 16);
    const _: () = assert!(3 * CLUSTER_TRIANGLES <= 1 << CORNER_BITS);
    const _: () = assert!(FITTING_WORDS == FITTING_CELLS + FITTED_VIEWS * VIEW_CELLS);
}
