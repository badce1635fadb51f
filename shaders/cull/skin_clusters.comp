#version 450
// Skins the clusters that were asked for, and tightens their boxes. Items are (actor, cluster).
//
// On a GPU several invocations share a cluster's vertices, so that a few clusters do not wait on one lane each.

#define SHARES_ITEMS
#include "resources/kernel.glsl"
#include "cull/vertex.glsl"

// For each item of the workgroup.
shared uint first_vertices[WORKGROUP_SIZE];
shared Box boxes_so_far[WORKGROUP_SIZE];

void keep(uint place, vec3 position, uint triangles, inout Box box) {
    cluster_vertices[place] = row_of(position, triangles);
    box = including(box, position);
}

// Reads each matrix once, and for each vertex only its position and a weight for each matrix.
void skin_by_list(Actor actor, Cluster cluster, uint count, inout Box box) {
    mat3x4 matrices[LISTED_JOINTS];
    [[unroll]] for (uint n = 0u; n < LISTED_JOINTS; n++) {
        matrices[n] = joint_matrix(actor, (cluster.joints[n / 2u] >> (16u * (n % 2u))) & 0xffffu);
    }
    for (uint index = gl_LocalInvocationID.y; index < count; index += SHARERS) {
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
    // Every invocation must reach the barriers, so one without an item reads the first and skins nothing.
    uint place;
    bool has_item = take_index(place), leads = has_item && gl_LocalInvocationID.y == 0u;
    uvec4 item = frame_row(source.first_row + (has_item ? place : 0u));
    Actor actor = load_actor(item.x);
    Cluster cluster = load_cluster(actor, item.y);
    uint first;
    bool fits = leads && reserve_run(vertex_count_word, vertex_capacity, cluster.vertex_count, first);
    cluster.first_vertex = from_first_sharer(fits ? first : NONE);
    uint count = cluster.first_vertex == NONE ? 0u : cluster.vertex_count;

    bool is_morphed = cluster.has_morphs != 0u && (actor.flags & ACTOR_MORPHED) != 0u;
    uint listed = cluster.weights_row == NONE || is_morphed || actor.host_word != NONE ? 0u : count;
    Box box = EMPTY_BOX;
    skin_by_list(actor, cluster, listed, box);
    for (uint index = listed + gl_LocalInvocationID.y; index < count; index += SHARERS) {
        keep(cluster.first_vertex + index, posed_vertex(actor, model_vertex(cluster, index)), geometry_row(cluster.bind_row + index).w, box);
    }
    box = around_all_sharers(box);
    // A box never grows, so whatever overlaps later has been asked for.
    if (fits) store_box(actor, item.y, box_intersection(with_slack(box), load_box(actor, item.y)), cluster.first_vertex);
}
