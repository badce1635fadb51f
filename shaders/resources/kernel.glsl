// What every compute pass starts from: the records, the work lists, and the lazy refit of the BVH.
//
// Loops test their condition at the top. Lavapipe 22 lets a lane that has left a loop by its bottom
// see values from the rounds that other lanes go on to run.

#ifndef KERNEL_GLSL
#define KERNEL_GLSL

#include "resources/records.glsl"
#include "resources/items.glsl"

// Removes the lowest set bit of a mask, and gives its place.
uint pop_bit(inout uint mask) {
    uint place = uint(findLSB(mask));
    mask &= mask - 1u;
    return place;
}

// Those of some children that must be expanded before their own children have boxes.
uint unexpanded_among(Actor actor, Node parent, uint children) {
    return (actor.flags & ACTOR_BOUNDED_WHOLE) != 0u ? 0u : children & parent.unexpanded_children;
}

// Asks for some of the siblings from `first` on to be expanded, once a batch at most. To expand a cluster is to skin
// it, and to expand any other node is to refit its children. `requests` has room for every node.
void request_expansion(Actor actor, uint first, uint children) {
    uint first_sibling = load_node(actor, first).first_sibling, claimed = children << (first - first_sibling);
    if (claimed != 0u) claimed &= ~atomicOr(state[claims_word + actor.first_box + first_sibling], claimed);
    Run run = reserve(requests, uint(bitCount(claimed)));
    while (claimed != 0u) put(run, ActorNode(actor.index, first_sibling + pop_bit(claimed)));
}

// Ends a step down one BVH, for a packed item whose last field is a node: it expands and appends these of its children.
void descend_to(uvec4 packed_item, Actor actor, Node node, uint children) {
    request_expansion(actor, node.first_child, is_last_step != 0u ? children : unexpanded_among(actor, node, children));
    Run run = reserve_for(packed_item.x, uint(bitCount(children)));
    while (children != 0u) put_row(run, uvec4(packed_item.xyz, node.first_child + pop_bit(children)));
}

// Whether `cluster_vertices` had room for the cluster. If not, the task goes without an answer.
bool is_skinned_for(uint task, Cluster cluster) {
    if (cluster.first_vertex == NONE) raise(task, FULL_LIST);
    return cluster.first_vertex != NONE;
}

bool is_skinned_for(uint task, Cluster a, Cluster b) { return is_skinned_for(task, a.first_vertex == NONE ? a : b); }

// A part is its actor with some triangles left out. They are noted beside the box, so no later pass need know of parts.
Box store_box(Actor actor, uint node, Box box, uint first_vertex) {
    uint row = 2u * (actor.first_box + node), left_out = is_part(actor) ? frame_word(actor.left_out_row, node) : 0u;
    if (left_out == ~0u) box = EMPTY_BOX;
    boxes[row] = row_of(box.low, first_vertex);
    boxes[row + 1u] = row_of(box.high, left_out);
    return box;
}

void refit_from_children(Actor actor, uint index) {
    Node node = load_node(actor, index);
    Box box = EMPTY_BOX;
    for (uint child = 0u; child < node.child_count; child++) box = box_union(box, load_box(actor, node.first_child + child));
    store_box(actor, index, box, NONE);
}

#endif
