#version 450
// Skins the clusters that were asked for, and tightens their boxes. Items are (actor, cluster).

#include "resources/kernel.glsl"
#include "cull/vertex.glsl"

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
    for (uint index = 0u; index < count; index++) {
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

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.x);
    Cluster cluster = load_cluster(actor, item.y);
    if (!reserve_run(vertex_count_word, vertex_capacity, cluster.vertex_count, cluster.first_vertex)) return;

    bool is_morphed = cluster.has_morphs != 0u && (actor.flags & ACTOR_MORPHED) != 0u;
    uint listed = cluster.weights_row == NONE || is_morphed || actor.host_word != NONE ? 0u : cluster.vertex_count;
    Box box = EMPTY_BOX;
    skin_by_list(actor, cluster, listed, box);
    for (uint index = listed; index < cluster.vertex_count; index++) {
        keep(cluster.first_vertex + index, posed_vertex(actor, model_vertex(cluster, index)), geometry_row(cluster.bind_row + index).w, box);
    }
    store_box(actor, item.y, with_slack(box), cluster.first_vertex);
}
