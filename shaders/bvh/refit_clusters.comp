#version 450
// Starts the bottom-up BVH refit of an actor that is bounded whole: gives a box to each cluster.

#include "bvh/joint_bounds.glsl"

Box bound_by_vertices(Actor actor, Cluster cluster) {
    Box box = EMPTY_BOX;
    for (uint index = 0u; index < cluster.vertex_count; index++) {
        box = including(box, positions[actor.first_position + model_vertex(cluster, index)].xyz);
    }
    return with_slack(box);
}

void main() {
    ActorNode item;
    if (!take_item(item)) return;
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);
    MeshState mesh = load_mesh(actor, node.mesh);

    Box box = EMPTY_BOX;
    if (mesh.is_absent == 0u) {
        if (actor.host_word == NONE) box = bound_by_joints(actor, node, mesh.morph_reach);
        bool is_there = actor.host_word != NONE || !is_empty(box);
        if (is_there && (actor.flags & ACTOR_BOUNDED_BY_VERTICES) != 0u) box = bound_by_vertices(actor, load_unskinned_cluster(actor, item.node));
    }
    store_box(actor, item.node, box, NONE);
}
