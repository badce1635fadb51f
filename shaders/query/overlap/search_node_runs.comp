#version 450
// Brute force for a deferred sample: searches a run of nodes for its nearest triangle and its winding number, without
// the BVH above them. Each item becomes a `NodeRunResult`, in place.

#include "query/overlap/patches.glsl"
#include "query/contain/winding_number.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    NodeRun item;
    load_item(source.first_row + index, item);
    Sample measured = load_sample(item.sample_row);
    Actor actor = pair_of(measured.item).b;
    uint groups = is_surface_only(actor) ? 0u : item.groups, nearest = measured.nearest;
    float winding = 0.0, gap = nearest == NONE ? HUGE : squared_gap(load_triangle(actor, nearest), measured.point);
    for (uint node = item.first_node; node < min(item.first_node + RUN_NODES, actor.root + 1u); node++) {
        Cluster cluster = load_cluster(actor, node);
        Box box = load_box(actor, node);
        if (load_node(actor, node).is_cluster == 0u || is_empty(box) || !is_skinned_for(item.pair, cluster)) continue;
        bool is_near = squared_gap(box, Box(measured.point, measured.point)) < gap;
        find_nearer(cluster, node, is_near ? cluster.surface_triangles : 0u, measured.point, gap, nearest);
        if (adds_to_winding(actor, node, measured.point, groups)) {
            winding += winding_on_ray(cluster, measured.point, groups) + winding_of_edges(cluster, measured.point, groups);
        }
    }
    frame[source.first_row + index] = pack(NodeRunResult(fixed_winding(winding), floatBitsToUint(gap), nearest));
}
