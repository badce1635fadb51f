// Finds the bone at a point of a triangle.

#ifndef BONE_GLSL
#define BONE_GLSL

#include "resources/records.glsl"
#include "common/triangle.glsl"

// A joint of the palette, and its node.
struct Bone {
    uint joint;
    uint node;
};

Bone bone_of(Node node) { return Bone(load_joint_box(node, 0u).joint, node.bone); }

// The node that leads throughout a triangle, or NONE if it is mixed.
uint only_bone(Actor actor, uint triangle) {
    uint node = triangle / CLUSTER_TRIANGLES, place = triangle % CLUSTER_TRIANGLES;
    return (load_cluster(actor, node).mixed_triangles & 1u << place) != 0u ? NONE : load_node(actor, node).bone;
}

// The joint with the most weight at a point, or the first of equals. Unless `named` is NONE, it is of that node.
// Each corner's influences are sorted by joint, so this merges three sorted lists.
Bone heaviest_bone(Actor actor, uint triangle, vec3 barycentric, uint named) {
    uint node = triangle / CLUSTER_TRIANGLES;
    Cluster cluster = load_cluster(actor, node);
    uvec3 corners = load_corners(cluster, triangle % CLUSTER_TRIANGLES), rows = uvec3(NONE);
    if (only_bone(actor, triangle) == NONE) {
        for (int n = 0; n < 3; n++) rows[n] = load_vertex(actor, model_vertex(cluster, corners[n])).influences_row;
    }

    Bone best = bone_of(load_node(actor, node));
    float best_weight = -1.0;
    while (rows != uvec3(NONE)) {
        Influence next[3];
        for (int n = 0; n < 3; n++) next[n] = rows[n] == NONE ? Influence(NONE, 0.0, NONE, NONE) : load_influence(rows[n]);
        uint joint = min(next[0].joint, min(next[1].joint, next[2].joint)), bone = 0u;
        float weight = 0.0;
        for (int n = 0; n < 3; n++) {
            if (next[n].joint != joint) continue;
            weight += barycentric[n] * next[n].weight;
            bone = next[n].bone;
            rows[n] = next[n].next_row;
        }
        // The margin keeps rounding from deciding between equals.
        if (weight > best_weight + 1e-6 && (named == NONE || named == bone)) {
            best_weight = weight;
            best = Bone(joint, bone);
        }
    }
    return best;
}

// A point of a triangle, as the CPU needs it: see `Hit`.
struct Spot {
    uint triangle;
    vec2 barycentric;
    vec3 in_bind;
    uint joint;
};

// The point is in the actor's coordinates, at a time between its first pose and a later one.
Spot spot_on(Actor actor, Actor later, float time, uint triangle, vec3 barycentric, vec3 point, uint named) {
    uint joint = heaviest_bone(actor, triangle, barycentric, named).joint;
    // The host's vertices follow no joint of ours.
    bool follows = actor.host_word == NONE;
    mat3x4 matrix = joint_matrix(actor, follows ? joint : 0u);
    matrix += time * (joint_matrix(later, follows ? joint : 0u) - matrix);
    float size;
    mat3 rows = normalised_rows(matrix, size), cofactors = cofactors_of(rows);
    float volume = dot(rows[0], cofactors[0]);
    if (!follows || abs(volume) < 1e-9) return Spot(triangle, barycentric.xy, vec3(0.0), joint | NO_INVERSE);
    return Spot(triangle, barycentric.xy, cofactors * (point - vec4(0.0, 0.0, 0.0, 1.0) * matrix) / (volume * size), joint);
}

Spot spot_on(Actor actor, uint triangle, vec3 barycentric, vec3 point, uint named) {
    return spot_on(actor, actor, 0.0, triangle, barycentric, point, named);
}

#endif
