#version 450
// Linear blend skinning of only the clusters that a descent has reached. It also tightens their boxes.
//
// On a GPU several invocations share a cluster's vertices, so that a few clusters do not wait on one lane each.

#define SHARES_ITEMS
#include "resources/kernel.glsl"
#include "bvh/skinning.glsl"

// For each item of the workgroup.
shared uint first_vertices[WORKGROUP_SIZE];
shared Box boxes_so_far[WORKGROUP_SIZE];

void keep(uint place, vec3 position, uint triangles, inout Box box) {
    cluster_vertices[place] = row_of(position, triangles);
    box = including(box, position);
}

uint listed_joint(Cluster cluster, uint n) { return (cluster.joints[n / 2u] >> (16u * (n % 2u))) & 0xffffu; }

// Reads each matrix once, and for each vertex only its position and a weight for each matrix.
Box skin_by_list(Actor actor, Cluster cluster) {
    mat3x4 matrices[LISTED_JOINTS];
    [[unroll]] for (uint n = 0u; n < LISTED_JOINTS; n++) {
        // A short list is filled up with its first joint, at no weight.
        bool is_used = n == 0u || listed_joint(cluster, n) != listed_joint(cluster, 0u);
        matrices[n] = is_used ? joint_matrix(actor, listed_joint(cluster, n)) : mat3x4(0.0);
    }
    Box box = EMPTY_BOX;
    for (uint index = gl_LocalInvocationID.y; index < cluster.vertex_count; index += SHARERS) {
        mat3x4 blend = mat3x4(0.0);
        [[unroll]] for (uint row = 0u; row < LISTED_JOINTS / 4u; row++) {
            vec4 weights = vec4(0.0);
            if (row == 0u || row < cluster.weight_rows) {
                weights = uintBitsToFloat(geometry_row(cluster.weights_row + index * cluster.weight_rows + row));
            }
            [[unroll]] for (uint n = 0u; n < 4u; n++) blend = add_joint(blend, weights[n], matrices[4u * row + n]);
        }
        uvec4 bind = geometry_row(cluster.bind_row + index);
        keep(cluster.first_vertex + index, apply(blend, xyz(bind)), bind.w, box);
    }
    return box;
}

Box skin_one_by_one(Actor actor, Cluster cluster) {
    bool is_there;
    Box box = EMPTY_BOX;
    for (uint index = gl_LocalInvocationID.y; index < cluster.vertex_count; index += SHARERS) {
        keep(cluster.first_vertex + index, posed_vertex(actor, model_vertex(cluster, index), is_there), geometry_row(cluster.bind_row + index).w, box);
    }
    return box;
}

// Skins this invocation's share of the vertices, and gives their box.
Box skin(Actor actor, Cluster cluster) {
    bool is_morphed = cluster.has_morphs != 0u && (actor.flags & ACTOR_MORPHED) != 0u;
    // An actor that the host skins has one matrix, whatever joints its clusters list.
    bool has_list = cluster.weights_row != NONE && actor.host_word == NONE;
    return has_list && !is_morphed ? skin_by_list(actor, cluster) : skin_one_by_one(actor, cluster);
}

// The first sharer's word, for them all.
uint from_first_sharer(uint word) {
    if (SHARERS == 1u) return word;
    if (gl_LocalInvocationID.y == 0u) first_vertices[gl_LocalInvocationID.x] = word;
    barrier();
    return first_vertices[gl_LocalInvocationID.x];
}

// Gives the first sharer the box around all of theirs.
Box around_all_sharers(Box box) {
    [[unroll]] for (uint sharer = SHARERS - 1u; sharer > 0u; sharer--) {
        if (gl_LocalInvocationID.y == sharer) boxes_so_far[gl_LocalInvocationID.x] = box;
        barrier();
        if (gl_LocalInvocationID.y == 0u) box = box_union(box, boxes_so_far[gl_LocalInvocationID.x]);
        barrier();
    }
    return box;
}

void main() {
    // An invocation without an item loads nothing, but it must reach the barriers.
    ActorNode item;
    Actor actor;
    Cluster cluster;
    uint first = NONE;
    if (take_item(item)) {
        actor = load_actor(item.actor);
        cluster = load_unskinned_cluster(actor, item.node);
        bool fits = gl_LocalInvocationID.y == 0u && reserve_run(vertex_count_word, vertex_capacity, cluster.vertex_count, first);
        if (!fits) first = NONE;
    }
    cluster.first_vertex = from_first_sharer(first);
    Box box = around_all_sharers(cluster.first_vertex == NONE ? EMPTY_BOX : skin(actor, cluster));
    // A box never grows, so whatever overlaps later has been asked for.
    if (first != NONE) store_box(actor, item.node, box_intersection(with_slack(box), load_box(actor, item.node)), first);
}
