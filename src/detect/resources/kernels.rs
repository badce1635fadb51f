//! Every compute shader, with the type of its arguments.

use std::marker::PhantomData;

use super::arguments::{
    ContactRound, Creases, CrossTriangles, DescribeCrossings, FineView, Fitting, Parents, Points,
    Probes, QueryResults, Round, Seats, Verdicts,
};

/// The SPIR-V of a file under `shaders/`.
macro_rules! spirv {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".spv")).as_slice()
    };
}
pub(crate) use spirv;

pub(crate) struct Shader {
    /// It names the pipeline and its dispatches, and no two are the same.
    pub label: &'static str,
    pub code: &'static [u8],
}

/// A shader that takes an `A` as its arguments.
pub(crate) struct Kernel<A>(pub Shader, PhantomData<A>);

macro_rules! kernels {
    ($($kernel:ident($arguments:ty): $file:literal, $label:literal;)*) => {
        $(pub(crate) static $kernel: Kernel<$arguments> =
            Kernel(Shader { label: $label, code: spirv!($file) }, PhantomData);)*

        /// Each shader, and the name of its arguments' type.
        pub(crate) static ALL: &[(&Shader, &str)] = &[$((&$kernel.0, stringify!($arguments))),*];
    };
}

kernels! {
    SKIN_WHOLE(()): "cull/skin_whole.comp", "skin whole actors";
    SKIN_CLUSTERS(()): "cull/skin_clusters.comp", "skin the clusters that may touch";
    BOUND_LIMBS(()): "cull/bound_limbs.comp", "bound limbs";
    BOUND_TRUNK(()): "cull/bound_trunk.comp", "bound one level of the trees";
    BOUND_CHILDREN(()): "cull/bound_children.comp", "bound the children of the nodes that may touch";
    DESCEND_PAIRS(Parents): "cull/descend_pairs.comp", "descend one level with the pairs";
    NEED_CLUSTERS(()): "cull/need_clusters.comp", "ask for clusters to be skinned";
    PAIR_CLUSTERS(()): "cull/pair_clusters.comp", "pair clusters";
    SELECT_PAIRS(Round): "mesh/select_pairs.comp", "select a round's share";
    PAIR_UNKNOWN(ContactRound): "mesh/pair_unknown.comp", "pair the clusters that may give a new contact";
    DROP_CREASES(Creases): "mesh/drop_creases.comp", "drop the clusters that can only crease";
    CULL_TRIANGLES(()): "mesh/cull_triangles.comp", "cull triangles against clusters";
    PAIR_TRIANGLES(()): "mesh/pair_triangles.comp", "pair triangles";
    CROSS_TRIANGLES(CrossTriangles): "mesh/cross_triangles.comp", "triangle against triangle";
    NAME_BONES(()): "mesh/name_bones.comp", "find the bones of mixed triangles";
    DESCRIBE_CROSSINGS(DescribeCrossings): "mesh/describe_crossings.comp", "find segments and bones";
    ELECT_CONTACTS(Seats): "mesh/elect_contacts.comp", "elect a contact for each pair of bones";
    GATHER_CONTACTS(Seats): "mesh/gather_contacts.comp", "gather contacts";
    LIST_PIECES(()): "mesh/list_pieces.comp", "list the pieces near the other actor";
    SEED_POINTS(Points): "mesh/seed_points.comp", "find points that may be inside";
    DESCEND_POINTS(Points): "mesh/descend_points.comp", "descend one level with the points";
    WIND_POINTS(Points): "mesh/wind_points.comp", "sum winding numbers";
    JUDGE_POINTS(Points): "mesh/judge_points.comp", "judge winding numbers";
    DESCEND_PROBES(Probes): "mesh/descend_probes.comp", "descend one level with the probes";
    CAST_PROBES(Probes): "mesh/cast_probes.comp", "probes against triangles";
    DESCRIBE_HITS(Probes): "mesh/describe_hits.comp", "describe the first hits";
    GROW_REGIONS(Fitting): "depth/fitting/grow_regions.comp", "find where clusters overlap";
    FIT_VIEWS(Fitting): "depth/fitting/fit_views.comp", "fit the views";
    MARK_CELLS(Fitting): "depth/fitting/mark_cells.comp", "mark the cells where clusters overlap";
    LIST_CLUSTERS(Fitting): "depth/fitting/list_clusters.comp", "list the clusters in each view";
    LIST_TRIANGLES(Fitting): "depth/fitting/list_triangles.comp", "list the triangles in each view";
    PLACE_DRAWS(Fitting): "depth/fitting/place_draws.comp", "share out the index buffer";
    WRITE_INDICES(Fitting): "depth/fitting/write_indices.comp", "write the index buffer";
    CANCEL_DRAWS(FineView): "depth/fitting/cancel_draws.comp", "cancel the views that need no closer look";
    JUDGE_QUERIES(QueryResults): "depth/verdict.comp", "judge the queries";
    RESOLVE(Verdicts): "frame/resolve.comp", "resolve verdicts";
}
