// Finds the bone at a point of a triangle.

#include "resources/records.glsl"

// The bone that leads throughout a triangle, or NONE if it is mixed.
uint only_bone(Actor actor, uint triangle) {
    uint node = triangle / CLUSTER_TRIANGLES, place = triangle % CLUSTER_TRIANGLES;
    return (load_cluster(actor, node).mixed_triangles & 1u << place) != 0u ? NONE : load_node(actor, node).bone;
}

// The node of the joint with the most weight at barycentric `shares`, or the first of equals.
// Each corner's influences are sorted by joint, so this merges three sorted lists.
uint heaviest_bone(Actor actor, uint triangle, vec3 shares) {
    uint node = triangle / CLUSTER_TRIANGLES, place = triangle % CLUSTER_TRIANGLES;
    Cluster cluster = load_cluster(actor, node);
    uvec3 corners = load_corners(cluster, place), rows = uvec3(NONE);
    uint best_bone = only_bone(actor, triangle);
    if (best_bone == NONE) {
        for (int n = 0; n < 3; n++) rows[n] = load_vertex(actor, model_vertex(cluster, corners[n])).influences_row;
    }

    float best_weight = -1.0;
    while (rows != uvec3(NONE)) {
        Influence next[3];
        for (int n = 0; n < 3; n++) next[n] = rows[n] == NONE ? Influence(NONE, 0.0, NONE, NONE) : load_influence(rows[n]);
        uint joint = min(next[0].joint, min(next[1].joint, next[2].joint)), bone = 0u;
        float weight = 0.0;
        for (int n = 0; n < 3; n++) {
            if (next[n].joint != joint) continue;
            weight += shares[n] * next[n].weight;
            bone = next[n].bone;
            rows[n] = next[n].next_row;
        }
        // The margin keeps rounding from deciding between equals.
        if (weight > best_weight + 1e-6) {
            best_weight = weight;
            best_bone = bone;
        }
    }
    return best_bone;
}
