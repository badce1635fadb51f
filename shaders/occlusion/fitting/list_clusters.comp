#version 450
// Cluster culling: lists the clusters that reach a marked cell of a view, and asks for them to be skinned.

#include "occlusion/fitting/cells.glsl"

void main() {
    WorkgroupRange range;
    uint cluster;
    if (!take_range(range, cluster) || !is_raised(range.owner, HAS_REGION)) return;
    Pair pair = load_pair(range.owner);
    Actor actor = range.side == 0u ? pair.a : pair.b;
    Box box = shifted(load_box(actor, cluster), float(range.side) * pair.offset);
    Node node = load_node(actor, cluster);
    if (node.is_cluster == 0u || is_empty(box)) return;

    uint views = 0u;
    for (uint view = 0u; view < FITTED_VIEWS; view++) {
        Box seen = moved(box, frame_matrix(view_row(range.owner, view)));
        if (any_is_marked(cells_of(range.owner, view, seen))) views |= 1u << view;
    }
    request_expansion(actor, cluster, views == 0u ? 0u : 1u);
    Run run = reserve_for(range.owner, uint(bitCount(views)));
    while (views != 0u) put(run, DrawnCluster(range.owner, cluster * PAIR_DRAWS + 2u * pop_bit(views) + range.side));
}
