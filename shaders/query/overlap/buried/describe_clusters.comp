#version 450
// Gives the CPU each cluster's buried triangles.

#include "query/overlap/buried/clusters.glsl"
#include "resources/answers.glsl"

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried)) return;
    Run run = reserve_for(buried.pair, uint((buried.flags & FOR_LISTING) != 0u && (buried.whole | buried.cut) != 0u));
    BuriedSets sets = BuriedSets(buried.pair, 2u * buried.node + buried.side, buried.whole, buried.cut);
    if (has_room(run)) readback[target.first_row + run.next] = uvec4(sets.pair, sets.node_and_side, sets.whole, sets.cut);
}
