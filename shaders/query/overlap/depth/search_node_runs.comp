#version 450
// Searches one run of nodes for a deferred sample. Each item becomes a `NodeRunResult`, in place.

#include "query/overlap/depth/patches.glsl"
#include "query/point/brute_force.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    NodeRun item;
    load_item(source.first_row + index, item);
    Sample measured = load_sample(item.row);
    frame[source.first_row + index] = pack(search_run(item, pair_of(measured.item).b, measured.point, measured.nearest));
}
