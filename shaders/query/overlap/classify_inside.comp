#version 450
// The inside test for distance samples: finds whether each is buried in the other actor. One that is too much for
// one invocation is deferred to a brute-force search. Each item becomes a `DeferredSample`, in place.

#include "query/overlap/buried.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    UnclassifiedSample item;
    load_item(source.first_row + index, item);
    Sample measured = load_sample(item.sample_row);
    Pair pair = pair_of(measured.item);

    bool is_whole = item.needs_brute_force == 0u;
    bool has_walls = is_whole && !is_surface_only(pair.b);
    bool is_within_walls = is_inside(pair.b, measured.point, has_walls ? item.groups : 0u, is_whole);
    if (is_whole) classify(item.sample_row, measured, pair, is_within_walls);
    else store_verdict(item.sample_row, PRUNED, 0u);

    uint count = is_whole ? 0u : pair.b.root / RUN_NODES + 1u;
    Run run = Run(0u, 0u, 0u);
    if (arguments.node_runs.capacity != 0u) run = reserve_for(item.pair, count, arguments.node_runs);
    else if (!is_whole) raise(item.pair, OVERFLOWED);
    uint first_run = !is_whole && run.end == run.next + count ? run.next : NONE;
    frame[source.first_row + index] = pack(DeferredSample(item.pair, item.sample_row, first_run));
    for (uint first_node = 0u; has_room(run); first_node += RUN_NODES) {
        put(run, NodeRun(item.pair, item.sample_row, item.groups, first_node));
    }
}
