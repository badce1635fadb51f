#version 450
// Starts the branch and bound: makes a patch of what is buried of each cluster.

#include "query/overlap/depth/patches.glsl"

const uint EARLY_PERIOD = 8u;

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried) || (buried.flags & FOR_DEPTH) == 0u) return;
    if ((arguments.seeds & (hash(uvec3(buried.side, buried.node, 0u)) % EARLY_PERIOD == 0u ? EARLY_SEEDS : LATE_SEEDS)) == 0u) return;
    Pair pair = pair_of(buried);
    uint set = load_cluster(pair.a, buried.node).surface_triangles;
    // Past a surface, depth may jump where no curve is.
    if (!is_surface_only(pair.b)) set &= buried.whole | buried.cut;
    uint what = buried.side * IS_OF_B | buried.node * CLUSTER_TRIANGLES | ((buried.flags & BURIED_IN_FRONT) != 0u ? IS_BURIED_IN_FRONT : 0u);
    if (set != 0u && (is_surface_only(pair.b) || most_depth(buried, set, EVERYWHERE) > best_depth(pair))) append(Patch(buried.pair, what, set, 0u));
}
