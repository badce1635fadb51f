#version 450
// Searches a run of nodes for one sounding, without the tree above them. Items are (pair, the sounding's row, the groups
// of walls around it, the first node). Each becomes (pair, its part of the winding number, a squared gap, that triangle).

#include "mesh/penetration/patches.glsl"
#include "mesh/walls.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    uvec4 item = frame_row(source.first_row + index);
    Sounding sounding = load_sounding(item.y);
    Actor actor = pair_of(sounding.item).b;
    uint groups = is_surface_only(actor) ? 0u : item.z, nearest = sounding.nearest;
    float winding = 0.0, gap = nearest == NONE ? HUGE : squared_gap(load_triangle(actor, nearest), sounding.point);
    for (uint node = item.w; node < min(item.w + SURVEY_NODES, actor.root + 1u); node++) {
        Cluster cluster = load_cluster(actor, node);
        Box box = load_box(actor, node);
        if (load_node(actor, node).is_cluster == 0u || is_empty(box) || !is_skinned_for(item.x, cluster)) continue;
        bool is_near = squared_gap(box, Box(sounding.point, sounding.point)) < gap;
        find_nearer(cluster, node, is_near ? cluster.surface_triangles : 0u, sounding.point, gap, nearest);
        if (adds_to_winding(actor, node, sounding.point, groups)) {
            winding += winding_on_ray(cluster, sounding.point, groups) + winding_of_edges(cluster, sounding.point, groups);
        }
    }
    frame[source.first_row + index] = uvec4(item.x, fixed_winding(winding), floatBitsToUint(gap), nearest);
}
