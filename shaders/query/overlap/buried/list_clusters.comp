#version 450
// Makes a `BuriedCluster` of each cluster that the other actor's walls surround, with nothing buried yet.

#include "query/overlap/buried/table_layout.glsl"
#define ARGUMENTS BuriedTable

#include "query/contain/winding_number.glsl"
#include "query/overlap/buried/clusters.glsl"

void main() {
    InnerNode item;
    if (!take_item(item)) return;
    Pair pair = turned(load_pair(item.pair), item.side != 0u);
    if (!is_skinned_for(item.pair, load_cluster(pair.a, item.node))) return;
    uint groups = is_surface_only(pair.b) ? 0u : groups_around(pair.b, shifted(load_box(pair.a, item.node), -pair.offset));
    Run run = reserve_for(item.pair, uint(groups != 0u || is_surface_only(pair.b)));
    if (!has_room(run)) return;
    uint row = target.first_row + run.next * BURIED_CLUSTER_ROWS, tries = 0u;
    store_buried(row, BuriedCluster(item.pair, item.side, item.flags, item.node, EMPTY_BOX, 0u, 0u, groups, 0u));
    while (atomicCompSwap(state[entry_word(arguments, uvec3(item.pair, item.side, item.node), tries)], 0u, row) != 0u) tries++;
}
