#version 450
// Gives each deferred sample its nearest triangle and its verdict, from the results of its runs of nodes.

#include "query/overlap/buried.glsl"

void main() {
    DeferredSample item;
    if (!take_item(item) || item.first_run == NONE) return;
    Sample measured = load_sample(item.sample_row);
    Pair pair = pair_of(measured.item);
    uint winding = 0u;
    float least = HUGE;
    for (uint part = 0u; part <= pair.b.root / RUN_NODES; part++) {
        NodeRunResult found;
        load_item(arguments.node_runs.first_row + item.first_run + part, found);
        winding += found.winding;
        measured.nearest = uintBitsToFloat(found.squared_gap_bits) < least ? found.nearest : measured.nearest;
        least = min(least, uintBitsToFloat(found.squared_gap_bits));
    }
    if (measured.nearest == NONE) return;
    measured.depth = sqrt(least);
    frame[item.sample_row + 1u].w = measured.nearest;
    classify(item.sample_row, measured, pair, says_inside(winding));
}
