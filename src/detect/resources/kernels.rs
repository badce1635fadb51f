//! Every compute shader, with the type of its arguments.

use std::marker::PhantomData;

use super::arguments::{
    BuriedTable, ContactRound, ContactTable, Creases, CrossTriangles, Curves, DescribeCrossings,
    Fitting, List, Look, OcclusionCounts, PointSets, Points, Probes, Round, Search, Sides, Sweep,
    Verdicts, Volumes, WholeActors,
};
use super::constants::{IN_MOTION, OF_CAPSULES, WITH_CAPS, WITHIN_REACH};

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
    traits: u32,
}

/// It defines `SHARES_ITEMS`: see `shaders/resources/sharers.glsl`.
const SHARED: u32 = 1;
/// It stores boxes or skinned vertices, which nearly every other kernel reads.
const REFITS: u32 = 2;

impl Shader {
    pub(crate) fn shares_items(&self) -> bool {
        self.traits & SHARED != 0
    }

    pub(crate) fn refits(&self) -> bool {
        self.traits & REFITS != 0
    }
}

/// A shader that takes an `A` as its arguments.
pub(crate) struct Kernel<A>(pub Shader, PhantomData<A>);

macro_rules! kernels {
    ($($kernel:ident($arguments:ty): $file:literal $(as $variant:ident)?, $label:literal $(, $trait:ident)*;)*) => {
        $(pub(crate) static $kernel: Kernel<$arguments> =
            Kernel(Shader { label: $label, code: spirv!($file), variant: 0 $(| $variant)?, traits: 0 $(| $trait)* }, PhantomData);)*

        /// Each shader, and the name of its arguments' type.
        pub(crate) static ALL: &[(&Shader, &str)] = &[$((&$kernel.0, stringify!($arguments))),*];
    };
}

kernels! {
    SKIN_WHOLE(()): "bvh/skin_whole.comp", "skin whole actors", REFITS;
    SKIN_CLUSTERS(()): "bvh/skin_clusters.comp", "skin the clusters that may touch", REFITS, SHARED;
    REFIT_CLUSTERS(()): "bvh/refit_clusters.comp", "refit the clusters of the actors that are bounded whole", REFITS;
    REFIT_TOP_LEVEL(()): "bvh/refit_top_level.comp", "refit one level of the top-level nodes", REFITS;
    REFIT_CHILDREN(()): "bvh/refit_children.comp", "refit the children of nodes from their joints", REFITS, SHARED;
    EXPAND_WHOLE(WholeActors): "bvh/expand_whole.comp", "ask for actors to be expanded whole";
    REFIT_WHOLE(WholeActors): "bvh/refit_whole.comp", "refit one level of the actors that are whole", REFITS;
    BOUND_RIMS(WholeActors): "bvh/bound_rims.comp", "bound the rims of the actors that are whole";
    DESCEND_PAIRS(List): "bvh/descend_pairs.comp", "descend one level with the pairs";
    PAIR_LEAF_PARENTS(()): "bvh/pair_leaf_parents.comp", "pair the leaf parents of a small batch";
    REQUEST_CLUSTERS(()): "bvh/request_clusters.comp", "ask for clusters to be skinned";
    PAIR_CLUSTERS(()): "bvh/pair_clusters.comp", "pair clusters";
    SELECT_PAIRS(Round): "query/select_pairs.comp", "select a round's items";
    RECALL_WITNESSES(()): "query/intersect/recall_witnesses.comp", "recall where pairs crossed before";
    START_ROUNDS(ContactRound): "query/contact/start_rounds.comp", "pair the clusters of the first round";
    PAIR_UNKNOWN(ContactRound): "query/contact/pair_unknown.comp", "pair the clusters that may give a new contact";
    DROP_CREASES(Creases): "query/intersect/drop_creases.comp", "drop the clusters that can only crease";
    CULL_TRIANGLES(()): "query/intersect/cull_triangles.comp", "cull triangles against clusters", SHARED;
    PAIR_TRIANGLES(()): "query/intersect/pair_triangles.comp", "pair triangles", SHARED;
    CULL_WITH_CAPS(()): "query/intersect/cull_triangles.comp" as WITH_CAPS, "cull triangles and caps", SHARED;
    PAIR_WITH_CAPS(()): "query/intersect/pair_triangles.comp" as WITH_CAPS, "pair triangles and caps", SHARED;
    CROSS_TRIANGLES(CrossTriangles): "query/intersect/cross_triangles.comp", "triangle against triangle";
    FIND_BONES(()): "query/contact/find_bones.comp", "find the bones of mixed triangles";
    DESCRIBE_CROSSINGS(DescribeCrossings): "query/contact/describe_crossings.comp", "find segments and bones";
    REDUCE_CONTACTS(ContactTable): "query/contact/reduce_contacts.comp", "keep one contact for each pair of bones";
    GATHER_CONTACTS(ContactTable): "query/contact/gather_contacts.comp", "gather contacts";
    LIST_PIECES(()): "query/contain/list_pieces.comp", "list the pieces near the other actor";
    SEED_POINTS(Points): "query/contain/seed_points.comp", "find points that may be inside";
    SPREAD_POINTS(Points): "query/contain/spread_points.comp", "take the points to the leaf parents";
    DESCEND_POINTS(Points): "query/contain/descend_points.comp", "descend one level with the points";
    WIND_POINTS(Points): "query/contain/wind_points.comp", "sum winding numbers";
    JUDGE_POINTS(Points): "query/contain/judge_points.comp", "judge winding numbers";
    DESCEND_PROBES(Probes): "query/cast/descend_probes.comp", "descend one level with the probes";
    CAST_PROBES(Probes): "query/cast/cast_probes.comp", "probes against triangles";
    DESCRIBE_HITS(Probes): "query/cast/describe_hits.comp", "describe the first hits";
    DESCEND_CAPSULES(Probes): "query/cast/descend_probes.comp" as OF_CAPSULES, "descend one level with the capsules";
    CAST_CAPSULES(Probes): "query/cast/cast_probes.comp" as OF_CAPSULES, "capsules against triangles";
    DESCRIBE_CAPSULE_HITS(Probes): "query/cast/describe_hits.comp" as OF_CAPSULES, "describe the capsules' hits";
    DESCEND_NEAR(List): "bvh/descend_pairs.comp" as WITHIN_REACH, "descend one level within reach";
    REQUEST_NEAR(()): "bvh/request_clusters.comp" as WITHIN_REACH, "ask for the clusters within reach";
    PAIR_NEAR(()): "bvh/pair_clusters.comp" as WITHIN_REACH, "pair the clusters within reach";
    NARROW_REACH(()): "query/distance/narrow_reach.comp", "narrow the reach by vertices";
    CULL_NEAR_TRIANGLES(()): "query/intersect/cull_triangles.comp" as WITHIN_REACH, "cull triangles by reach", SHARED;
    PAIR_NEAR_TRIANGLES(()): "query/intersect/pair_triangles.comp" as WITHIN_REACH, "pair the triangles within reach", SHARED;
    MEASURE_TRIANGLES(()): "query/distance/measure_triangles.comp", "measure between triangles";
    DESCRIBE_NEAREST(()): "query/distance/describe_nearest.comp", "describe the nearest points";
    DESCEND_MOVING(List): "bvh/descend_pairs.comp" as IN_MOTION, "descend one level with the substeps";
    PAIR_MOVING_PARENTS(()): "bvh/pair_leaf_parents.comp" as IN_MOTION, "pair the leaf parents of a few substeps";
    REQUEST_MOVING(()): "bvh/request_clusters.comp" as IN_MOTION, "ask for the clusters that meet in a substep";
    PAIR_MOVING_CLUSTERS(()): "bvh/pair_clusters.comp" as IN_MOTION, "pair moving clusters";
    CULL_MOVING(()): "query/sweep/cull_moving.comp", "cull moving triangles";
    PAIR_MOVING(()): "query/sweep/pair_moving.comp", "pair moving triangles";
    ADVANCE_TRIANGLES(Sweep): "query/sweep/advance_triangles.comp", "advance triangles until they touch";
    START_INSIDE(Sweep): "query/sweep/start_inside.comp", "find what starts inside";
    CROSS_AT_START(()): "query/sweep/cross_at_start.comp", "keep the triangles that cross at the start";
    DESCRIBE_IMPACTS(Sweep): "query/sweep/describe_impacts.comp", "describe the first touches";
    MERGE_SUBSTEPS(Sweep): "query/sweep/merge_substeps.comp", "tell each substep's pair";
    FIND_NEAREST(PointSets): "query/signed_distance/find_nearest.comp", "find each point's nearest triangle";
    FIND_SIGNS(PointSets): "query/signed_distance/find_signs.comp", "find which points are inside";
    SEARCH_POINT_RUNS(PointSets): "query/signed_distance/search_node_runs.comp", "search runs of nodes for the deferred points";
    REDUCE_POINT_RUNS(PointSets): "query/signed_distance/reduce_node_runs.comp", "answer the deferred points";
    MARK_ENCLOSING(WholeActors): "query/overlap/buried/mark_enclosing.comp", "mark the actors that may hold another";
    DESCEND_BURIED(()): "query/overlap/buried/descend_buried.comp", "descend to what may be buried";
    LIST_BURIED(BuriedTable): "query/overlap/buried/list_clusters.comp", "list the clusters that may be buried";
    SUM_CURVES(Curves): "query/overlap/buried/sum_curves.comp", "sum the curves of the crossings";
    SEED_REGIONS(()): "query/overlap/buried/seed_regions.comp", "find the regions between the curves";
    CLASSIFY_REGIONS(()): "query/overlap/buried/classify_regions.comp", "find which regions are buried";
    FIND_SIDES(Sides): "query/overlap/buried/find_sides.comp", "find on which side the regions lie";
    CHOOSE_SIDES(Sides): "query/overlap/buried/choose_sides.comp", "choose the buried side of each part";
    DESCRIBE_BURIED(()): "query/overlap/buried/describe_clusters.comp", "describe the buried clusters";
    BOUND_OVERLAPS(Volumes): "query/overlap/volume/bound_overlaps.comp", "bound the overlaps";
    SUM_AREAS(Volumes): "query/overlap/volume/sum_areas.comp", "sum the buried areas";
    FIT_GRIDS(Volumes): "query/overlap/volume/fit_grids.comp", "fit the grids of rays";
    MARK_TILES(Volumes): "query/overlap/volume/mark_tiles.comp", "mark the tiles that the buried surface covers";
    START_TILES(Volumes): "query/overlap/volume/start_tiles.comp", "give the tiles their rays";
    DESCEND_TILES(Volumes): "query/overlap/volume/descend_tiles.comp", "descend one level with the tiles";
    CULL_WALLS(Volumes): "query/overlap/volume/cull_walls.comp", "cull walls against tiles";
    RASTERISE_WALLS(Volumes): "query/overlap/volume/rasterise_walls.comp", "rasterise walls into layers";
    SUM_LENGTHS(Volumes): "query/overlap/volume/sum_lengths.comp", "sum the lengths inside both actors";
    SUM_OPEN_STRETCHES(Volumes): "query/overlap/volume/sum_open_stretches.comp", "sum the lengths near rims";
    SUM_GRADIENTS(Volumes): "query/overlap/volume/sum_gradients.comp", "sum the volume's gradients";
    CHOOSE_TOUCHES(()): "query/overlap/depth/choose_touches.comp", "choose a crossing for each pair";
    DESCRIBE_TOUCHES(()): "query/overlap/depth/describe_touches.comp", "describe those crossings";
    SEED_PATCHES(Search): "query/overlap/depth/seed_patches.comp", "make patches of clusters";
    SAMPLE_PATCHES(Search): "query/overlap/depth/sample_patches.comp", "sample the patches";
    CLASSIFY_INSIDE(Search): "query/overlap/depth/classify_inside.comp", "find which samples are buried";
    SEARCH_NODE_RUNS(Search): "query/overlap/depth/search_node_runs.comp", "search runs of nodes for the deferred samples";
    REDUCE_NODE_RUNS(Search): "query/overlap/depth/reduce_node_runs.comp", "classify the deferred samples";
    PRUNE_FLUSH_PATCHES(Search): "query/overlap/depth/prune_flush_patches.comp", "prune the patches that lie flush";
    SPLIT_PATCHES(Search): "query/overlap/depth/split_patches.comp", "split the patches that could win";
    GROW_REGIONS(Fitting): "occlusion/fitting/grow_regions.comp", "find where clusters overlap";
    FIT_VIEWS(Fitting): "occlusion/fitting/fit_views.comp", "fit the views";
    MARK_CELLS(Fitting): "occlusion/fitting/mark_cells.comp", "mark the cells where clusters overlap";
    LIST_CLUSTERS(Fitting): "occlusion/fitting/list_clusters.comp", "list the clusters in each view";
    LIST_TRIANGLES(Look): "occlusion/looks/list_triangles.comp", "list the triangles in each view";
    PLACE_DRAWS(Look): "occlusion/looks/place_draws.comp", "share out the vertex buffer";
    WRITE_TRIANGLES(Look): "occlusion/looks/write_triangles.comp", "clip the triangles to their tiles";
    JUDGE_QUERIES(OcclusionCounts): "occlusion/verdict.comp", "judge the queries";
    RESOLVE(Verdicts): "frame/resolve.comp", "resolve verdicts";
}
