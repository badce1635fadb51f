#version 450
// Linear blend skinning of only the clusters that a descent has reached. It also tightens their boxes.

#define SHARES_ITEMS
#include "resources/kernel.glsl"
#include "bvh/skinning.glsl"

void keep(uint place, vec3 position, uint triangles, inout Box box) {
    cluster_vertices[place] = row_of(position, triangles);
    box = including(box, position);
}

uint listed_joint(Cluster cluster, uint n) { return (cluster.joints[n / 2u] >> (16u * (n % 2u))) & 0xffffu; }

// A short list is filled up with its first joint, at no weight.
mat3x4 listed_matrix(Actor actor, Cluster cluster, uint n) {
    bool is_used = n == 0u || listed_joint(cluster, n) != listed_joint(cluster, 0u);
    return is_used ? joint_matrix(actor, listed_joint(cluster, n)) : mat3x4(0.0);
}

// Each of a cluster's sharers fetches one of its matrices for them all. Only an invocation that is alone keeps them in registers.
shared mat3x4 shared_matrices[WORKGROUP_SIZE];

// Reads each matrix once, and for each vertex only its position and a weight for each matrix.
Box skin_by_list(Actor actor, Cluster cluster) {
    mat3x4 matrices[LISTED_JOINTS];
    [[unroll]] for (uint n = 0u; n < LISTED_JOINTS; n++) matrices[n] = listed_matrix(actor, cluster, n);
    uint first_shared = gl_LocalInvocationIndex - sharer();
    Box box = EMPTY_BOX;
    for (uint index = sharer(); index < cluster.vertex_count; index += SHARERS) {
        mat3x4 blend = mat3x4(0.0);
        [[unroll]] for (uint row = 0u; row < LISTED_JOINTS / 4u; row++) {
            vec4 weights = vec4(0.0);
            if (row == 0u || row < cluster.weight_rows) {
                weights = uintBitsToFloat(geometry_row(cluster.weights_row + index * cluster.weight_rows + row));
            }
            // Lavapipe unrolls a loop only if its bounds are plain numbers, and is three times as slow without.
            [[unroll]] for (uint n = 0u; n < 4u; n++) {
                blend = add_joint(blend, weights[n], SHARERS == 1u ? matrices[4u * row + n] : shared_matrices[first_shared + 4u * row + n]);
            }
        }
        uvec4 bind = geometry_row(cluster.bind_row + index);
        keep(cluster.first_vertex + index, apply(blend, xyz(bind)), bind.w, box);
    }
    return box;
}

Box skin_one_by_one(Actor actor, Cluster cluster) {
    bool is_there;
    Box box = EMPTY_BOX;
    for (uint index = sharer(); index < cluster.vertex_count; index += SHARERS) {
        keep(cluster.first_vertex + index, posed_vertex(actor, model_vertex(cluster, index), is_there), geometry_row(cluster.bind_row + index).w, box);
    }
    return box;
}

// An actor that the host skins has one matrix, whatever joints its clusters list.
bool goes_by_list(Actor actor, Cluster cluster) {
    bool is_morphed = cluster.has_morphs != 0u && (actor.flags & ACTOR_MORPHED) != 0u;
    return cluster.weights_row != NONE && actor.host_word == NONE && !is_morphed;
}

void main() {
    ActorNode item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.actor);
    Cluster cluster = load_unskinned_cluster(actor, item.node);
    bool is_listed = goes_by_list(actor, cluster);
    if (SHARERS != 1u && is_listed) shared_matrices[gl_LocalInvocationIndex] = listed_matrix(actor, cluster, sharer());
    uint first;
    bool fits = is_lead_sharer() && reserve_run(vertex_count_word, vertex_capacity, cluster.vertex_count, first);
    // Its barriers also show those matrices to the other sharers.
    cluster.first_vertex = ~or_of_sharers(uvec4(fits ? ~first : 0u)).x;
    Box own = cluster.first_vertex == NONE ? EMPTY_BOX : is_listed ? skin_by_list(actor, cluster) : skin_one_by_one(actor, cluster);
    Box box = union_of_sharers(own);
    // A box never grows, so whatever overlaps later has been asked for.
    if (fits) store_box(actor, item.node, box_intersection(with_slack(box), load_box(actor, item.node)), first);
}
