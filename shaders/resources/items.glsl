// Every kind of work item, in the order in which each query's passes hand them on.
//
// A node or a cluster is an index into its actor's BVH. A triangle is `cluster * CLUSTER_TRIANGLES + its place in the
// cluster`, and a set of a cluster's triangles has a bit for each. In a sweep, `pair` is a substep's index.

#include "resources/work_lists.glsl"

// For a pass that hands on items of any kind.
ITEM_OF_4(AnyItem, task, first, second, third)
// A range of an actor's vertices or a pair's nodes, for a whole workgroup. The side is 0 for a pair's a, and 1 for its b.
ITEM_OF_4(WorkgroupRange, owner, first, end, side)

// Refitting and descending the BVH.
ITEM_OF_2(ActorNode, actor, node)
ITEM_OF_3(NodePair, pair, a, b)
// `spared` says which kinds of their triangles could only give contacts that are known. See `query/contact/known.glsl`.
ITEM_OF_4(ClusterPair, pair, a, b, spared)
// Those that are not mixed with each other, and then also the mixed ones of either cluster with those.
const uint UNMIXED = 1u, MIXED_OF_A = 2u, MIXED_OF_B = 4u;
// Or else it asks only for a quick try at one crossing, and a later round has the two clusters again.
const uint ONLY_A_TRY = 8u;

// Intersection and contacts. For `bundle`, see `query/intersect/bundle.glsl`.
ITEM_OF_4(TriangleBundle, pair, cluster, other_cluster, bundle)
ITEM_OF_3(TrianglePair, pair, a, b)
// Two triangles that cross, with a's bone in the high half of `bones` and b's in the low.
ITEM_OF_4(BoneCrossing, pair, a, b, bones)

// Containment. `flag` is A_INSIDE_B or B_INSIDE_A, and `actor` is the outer one.
ITEM_OF_4(PieceRange, pair, flag, first, count)
ITEM_OF_3(InnerPiece, pair, flag, piece)
ITEM_OF_4(PointNode, pair, point, actor, node)

// Ray and shape casts. The key is the complement of the bits of the distance travelled.
ITEM_OF_4(ProbeNode, task, probe, actor, node)
ITEM_OF_4(ProbeTouch, task, key, actor, triangle)

// Distance.
ITEM_OF_4(MeasuredTriangles, pair, a, b, key)

// Sweeps: one of a's triangles against some of one cluster of b's, and then two triangles with their time of impact.
ITEM_OF_4(SweptTriangle, pair, triangle, cluster, set)
ITEM_OF_4(TimedTriangles, pair, a, b, time_bits)

// The buried surface. `side` is the actor that may be buried, and `row` is that of a `BuriedCluster`.
ITEM_OF_4(InnerNode, pair, side, flags, node)
// A vertex, and the set of uncut triangles for which it answers.
ITEM_OF_4(RegionSeed, pair, row, vertex, set)

// Volume. For `Tile`, which starts at `tile_row`, see `query/overlap/volume/tiles.glsl`.
ITEM_OF_3(BuriedTriangle, pair, row, place)
ITEM_OF_4(GridTile, pair, view, x, y)
ITEM_OF_4(TileNode, pair, tile_row, side, node)
// A stretch of a ray between two depths, on which open edges have a say. `ray` is as in a `Fragment`.
ITEM_OF_4(OpenStretch, ray, counts, from_bits, to_bits)

// Signed distance. `groups` are the groups of walls around the point.
ITEM_OF_4(UnsignedPoint, task, point_row, groups, nearest)
// `first_run` is NONE for a point that has been answered after all.
ITEM_OF_3(DeferredPoint, task, point_row, first_run)

// Penetration depth. For `Patch`, see `query/overlap/depth/patches.glsl`.
ITEM_OF_4(Patch, pair, what, which, which_high)
// `groups` are the groups of walls around the sample.
ITEM_OF_4(UnclassifiedSample, pair, sample_row, groups, test)
// `first_run` is NONE for a sample that has been classified after all.
ITEM_OF_3(DeferredSample, pair, sample_row, first_run)

// The brute-force search for a sample or a point, which is at `row`.
ITEM_OF_4(NodeRun, task, row, groups, first_node)
ITEM_OF_3(NodeRunResult, winding, squared_gap_bits, nearest)

// The draws of `fitted`: `cluster_and_draw` is `cluster * PAIR_DRAWS + draw`, and `first_vertex` counts within that draw.
ITEM_OF_2(DrawnCluster, pair, cluster_and_draw)
ITEM_OF_4(DrawnSet, pair, cluster_and_draw, set, first_vertex)

// Gives this workgroup's range, and this invocation's element of it.
bool take_range(out WorkgroupRange range, out uint element) {
    if (workgroup_index() >= source.capacity) return false;
    load_item(source.first_row + in_order(workgroup_index(), source.capacity), range);
    element = range.first + in_order(gl_LocalInvocationIndex, WORKGROUP_SIZE);
    return element < range.end;
}
