// Brute force for a point that is too much for one invocation: each run of nodes is searched by an invocation of its
// own, without the BVH above them, for the nearest triangle and the winding number.

#ifndef BRUTE_FORCE_GLSL
#define BRUTE_FORCE_GLSL

#include "query/contain/winding_number.glsl"
#include "query/point/nearest.glsl"

uint run_count(Actor actor) { return actor.root / RUN_NODES + 1u; }

// Lists the runs of a point that needs them, and gives the index of the first, or NONE.
uint defer(NodeRun point, Actor actor, bool is_needed, List node_runs) {
    uint count = is_needed ? run_count(actor) : 0u;
    Run run = reserve_for(point.task, count, node_runs);
    uint first_run = is_needed && run.end == run.next + count ? run.next : NONE;
    for (; has_room(run); point.first_node += RUN_NODES) put(run, point);
    return first_run;
}

// `nearest` is the nearest triangle so far, or NONE.
NodeRunResult search_run(NodeRun run, Actor actor, vec3 point, uint nearest) {
    uint groups = is_surface_only(actor) ? 0u : run.groups;
    float winding = 0.0, gap = HUGE;
    if (nearest != NONE) gap = squared_gap(load_triangle(load_cluster(actor, nearest / CLUSTER_TRIANGLES), nearest % CLUSTER_TRIANGLES), point);
    for (uint node = run.first_node; node < min(run.first_node + RUN_NODES, actor.root + 1u); node++) {
        Cluster cluster = load_cluster(actor, node);
        Box box = load_box(actor, node);
        if (load_node(actor, node).is_cluster == 0u || is_empty(box) || !is_skinned_for(run.task, cluster)) continue;
        bool is_near = squared_gap(box, Box(point, point)) < gap;
        find_nearer(cluster, node, is_near ? cluster.surface_triangles : 0u, point, gap, nearest);
        if (adds_to_winding(actor, node, point, groups)) winding += winding_on_ray(cluster, point, groups) + winding_of_edges(cluster, point, groups);
    }
    return NodeRunResult(fixed_winding(winding), floatBitsToUint(gap), nearest);
}

// Joins the results of a point's runs, which start at this row.
NodeRunResult reduce_runs(uint first_row, Actor actor) {
    NodeRunResult all = NodeRunResult(0u, floatBitsToUint(HUGE), NONE);
    for (uint run = 0u; run < run_count(actor); run++) {
        NodeRunResult found;
        load_item(first_row + run, found);
        all.winding += found.winding;
        if (found.squared_gap_bits < all.squared_gap_bits) all = NodeRunResult(all.winding, found.squared_gap_bits, found.nearest);
    }
    return all;
}

#endif
