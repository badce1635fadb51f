#version 450
// Gives each deferred sample its nearest triangle and its verdict, from the results of its runs of nodes.

#include "query/overlap/depth/verdict.glsl"

void main() {
    DeferredSample item;
    if (!take_item(item) || item.first_run == NONE) return;
    Sample measured = load_sample(item.sample_row);
    Pair pair = pair_of(measured.item);
    NodeRunResult found = reduce_runs(arguments.node_runs.first_row + item.first_run, pair.b);
    if (found.nearest == NONE) return;
    measured.nearest = found.nearest;
    measured.depth = sqrt(uintBitsToFloat(found.squared_gap_bits));
    frame[item.sample_row + 1u].w = measured.nearest;
    classify(item.sample_row, measured, pair, says_inside(found.winding));
}
