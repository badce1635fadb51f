#version 450
// Finds whether each `Sounding` in doubt lies inside the other actor. If so, it may be its pair's deepest.
// Items are (pair, the sounding's row, the groups of walls around it).

#include "mesh/penetration/patches.glsl"
#include "mesh/walls.glsl"

// With `MOST_CLUSTERS`, this keeps an invocation within its loops' limit.
const uint MOST_OPEN_EDGES = 16384u;

struct Query {
    vec3 point;
    uint groups;
};

float urgency(Actor actor, uint node, Query query) {
    bool has_walls = (load_node(actor, node).wall_groups & query.groups) != 0u;
    return overlap(ray_from(query.point), load_box(actor, node)) && has_walls ? 0.0 : HUGE;
}

#include "mesh/penetration/walk.glsl"

float sum_on_ray(Actor actor, Query query, inout bool is_whole) {
    float winding = 0.0;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && clusters < MOST_CLUSTERS; clusters++) {
        uint node = next_cluster(walk, actor, query);
        Cluster cluster = load_cluster(actor, node == NONE ? actor.root : node);
        is_whole = is_whole && (node == NONE || cluster.first_vertex != NONE);
        if (node != NONE && is_whole) winding += winding_on_ray(cluster, query.point, query.groups);
    }
    is_whole = is_whole && !goes_on(walk);
    return winding;
}

// They lie all over the tree, so a list of them is far quicker than a walk.
float sum_open_edges(Actor actor, Query query, inout bool is_whole) {
    Node root = load_node(actor, actor.root);
    float winding = 0.0;
    uint groups = query.groups & root.open_groups;
    uvec2 rows = uvec2(0u);
    for (uint edges = 0u; (groups != 0u || rows.x < rows.y) && edges < MOST_OPEN_EDGES; edges++) {
        if (rows.x == rows.y) rows = geometry_row(root.open_edges_row + pop_bit(groups)).xy;
        OpenEdge edge = load_open_edge(rows.x++);
        Cluster cluster = load_cluster(actor, edge.node);
        bool is_there = !is_empty(load_box(actor, edge.node));
        is_whole = is_whole && (!is_there || cluster.first_vertex != NONE);
        if (is_there && is_whole) {
            winding += open_edge_term(seen_from(query.point, xyz(skinned_row(cluster, edge.from))), seen_from(query.point, xyz(skinned_row(cluster, edge.to))));
        }
    }
    is_whole = is_whole && groups == 0u && rows.x == rows.y;
    return winding;
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Sounding sounding = load_sounding(item.y);
    Pair pair = pair_of(sounding.item);
    Query query = Query(sounding.point, item.z);

    bool is_whole = true;
    float winding = sum_on_ray(pair.b, query, is_whole);
    winding += sum_open_edges(pair.b, query, is_whole);
    if (!is_whole) raise(item.x, OVERFLOWED);

    bool is_inside = says_inside(fixed_winding(winding));
    uint rank = is_inside ? rank_of(sounding.depth, sounding.item.yzw) : 0u;
    if (is_inside) atomicMax(frame[pair.ranks_row][HOW_DEEP], rank);
    store_verdict(item.y, is_inside ? sounding.depth : -sounding.depth, rank);
}
