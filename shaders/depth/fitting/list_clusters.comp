#version 450
// Lists the clusters that reach a marked cell of a view, and asks for them to be skinned.
// Jobs are (pair, first node, end, 0 for a or 1 for b).
// It appends (pair, cluster * PAIR_DRAWS + draw).

#include "depth/fitting/cells.glsl"

void main() {
    uvec4 job;
    uint cluster;
    if (!take_job(job, cluster) || !is_raised(job.x, HAS_REGION)) return;
    Pair pair = load_pair(job.x);
    uint side = job.w;
    Actor actor = side == 0u ? pair.a : pair.b;
    Box box = shifted(load_box(actor, cluster), float(side) * pair.offset);
    Node node = load_node(actor, cluster);
    if (node.is_cluster == 0u || is_empty(box)) return;

    uint views = 0u;
    for (uint view = 0u; view < FITTED_VIEWS; view++) {
        Box seen = moved(box, frame_matrix(view_row(job.x, view)));
        if (any_is_marked(cells_of(job.x, view, seen))) views |= 1u << view;
    }
    request_opening(actor, cluster, views == 0u ? 0u : 1u);
    Run run = reserve_for(job.x, uint(bitCount(views)));
    while (views != 0u) put(run, uvec4(job.x, cluster * PAIR_DRAWS + 2u * pop_bit(views) + side, 0u, 0u));
}
