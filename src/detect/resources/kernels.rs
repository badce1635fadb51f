//! Every compute shader, with the type of its arguments.

use std::marker::PhantomData;

use super::arguments::{
    ContactRound, Creases, CrossTriangles, Curves, Descend, DescribeCrossings, FineView, Fitting,
    Outers, Parents, Points, Probes, QueryResults, Round, Search, Seats, Sweep, Verdicts,
};
use super::constants::{IN_MOTION, OF_CAPSULES, WITHIN_REACH};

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
    /// The shader's `VARIANT`.
    pub variant: u32,
}

/// A shader that takes an `A` as its arguments.
pub(crate) struct Kernel<A>(pub Shader, PhantomData<A>);

macro_rules! kernels {
    ($($kernel:ident($arguments:ty): $file:literal $(as $variant:ident)?, $label:literal;)*) => {
        $(pub(crate) static $kernel: Kernel<$arguments> =
            Kernel(Shader { label: $label, code: spirv!($file), variant: 0 $(| $variant)? }, PhantomData);)*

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
    DESCEND_CAPSULES(Probes): "mesh/descend_probes.comp" as OF_CAPSULES, "descend one level with the capsules";
    CAST_CAPSULES(Probes): "mesh/cast_probes.comp" as OF_CAPSULES, "capsules against triangles";
    DESCRIBE_CAPSULE_HITS(Probes): "mesh/describe_hits.comp" as OF_CAPSULES, "describe the capsules' hits";
    DESCEND_NEAR(Parents): "cull/descend_pairs.comp" as WITHIN_REACH, "descend one level within reach";
    NEED_NEAR(()): "cull/need_clusters.comp" as WITHIN_REACH, "ask for the clusters within reach";
    PAIR_NEAR(()): "cull/pair_clusters.comp" as WITHIN_REACH, "pair the clusters within reach";
    NARROW_REACH(()): "mesh/distance/narrow_reach.comp", "narrow the reach by vertices";
    CULL_NEAR_TRIANGLES(()): "mesh/cull_triangles.comp" as WITHIN_REACH, "cull triangles by reach";
    PAIR_NEAR_TRIANGLES(()): "mesh/pair_triangles.comp" as WITHIN_REACH, "pair the triangles within reach";
    MEASURE_TRIANGLES(()): "mesh/distance/measure_triangles.comp", "measure between triangles";
    DESCRIBE_NEAREST(()): "mesh/distance/describe_nearest.comp", "describe the nearest points";
    DESCEND_MOVING(Parents): "cull/descend_pairs.comp" as IN_MOTION, "descend one level with the legs";
    NEED_MOVING(()): "cull/need_clusters.comp" as IN_MOTION, "ask for the clusters that meet on a leg";
    PAIR_MOVING_CLUSTERS(()): "cull/pair_clusters.comp" as IN_MOTION, "pair moving clusters";
    CULL_MOVING(()): "mesh/sweep/cull_moving.comp", "cull moving triangles";
    PAIR_MOVING(()): "mesh/sweep/pair_moving.comp", "pair moving triangles";
    ADVANCE_TRIANGLES(Sweep): "mesh/sweep/advance_triangles.comp", "advance triangles until they touch";
    START_INSIDE(Sweep): "mesh/sweep/start_inside.comp", "find what starts inside";
    CROSS_AT_START(()): "mesh/sweep/cross_at_start.comp", "keep the triangles that cross at the start";
    DESCRIBE_IMPACTS(Sweep): "mesh/sweep/describe_impacts.comp", "describe the first touches";
    SETTLE_LEGS(Sweep): "mesh/sweep/settle_legs.comp", "tell each leg's pair";
    SUM_CURVES(Curves): "mesh/penetration/sum_curves.comp", "sum the curves of the crossings";
    CHOOSE_TOUCHES(()): "mesh/penetration/choose_touches.comp", "choose a crossing for each pair";
    DESCRIBE_TOUCHES(()): "mesh/penetration/describe_touches.comp", "describe those crossings";
    DESCEND_BURIED(Descend): "mesh/penetration/descend_buried.comp", "descend to what may be buried";
    MARK_OUTERS(Outers): "mesh/penetration/mark_outers.comp", "mark the actors that may hold another";
    OPEN_OUTERS(Outers): "mesh/penetration/open_outers.comp", "ask for them to be opened whole";
    SEED_PATCHES(Search): "mesh/penetration/seed_patches.comp", "make patches of clusters";
    SOUND_PATCHES(Search): "mesh/penetration/sound_patches.comp", "sound the patches";
    BURY_SOUNDINGS(Search): "mesh/penetration/bury_soundings.comp", "find which soundings are buried";
    SURVEY_RUNS(Search): "mesh/penetration/survey_nodes.comp", "survey runs of nodes for the soundings that are left";
    SETTLE_SURVEYS(Search): "mesh/penetration/settle_surveys.comp", "settle the surveyed soundings";
    LIFT_PATCHES(Search): "mesh/penetration/lift_patches.comp", "end the patches that lift clear";
    SPLIT_PATCHES(Search): "mesh/penetration/split_patches.comp", "split the patches that could win";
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
