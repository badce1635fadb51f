#version 450
// The inside test for distance samples: finds whether each is buried in the other actor. One that is too much for
// one invocation is deferred to a brute-force search. Each item becomes a `DeferredSample`, in place.

#include "query/overlap/depth/verdict.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    UnclassifiedSample item;
    load_item(source.first_row + index, item);
    Sample measured = load_sample(item.sample_row);
    Pair pair = pair_of(measured.item);

    bool is_whole = item.test != BRUTE_FORCE;
    bool is_within_walls = is_inside(pair.b, measured.point, item.test == INSIDE_TEST ? item.groups : 0u, is_whole);
    if (is_whole) classify(item.sample_row, measured, pair, is_within_walls || item.test == NO_TEST);
    else store_verdict(item.sample_row, PRUNED, measured.key);

    uint first_run = defer(NodeRun(item.pair, item.sample_row, item.groups, 0u), pair.b, !is_whole, arguments.node_runs);
    frame[source.first_row + index] = pack(DeferredSample(item.pair, item.sample_row, first_run));
}
