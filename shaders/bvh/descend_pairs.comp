#version 450
// BVH against BVH, breadth first: one dispatch takes every pair of overlapping nodes one level down both trees.
//
// It stops at leaf parents, the nodes that have only clusters below them. Pairs of those go to the list in `arguments`.

#define ARGUMENTS List

#include "bvh/children.glsl"

// `tall_children` are those above the leaf parents, and it is NONE for a leaf parent itself.
// A leaf parent waits, as its own only child, while the other side descends.
Node load_or_wait(Actor actor, uint index) {
    Node node = load_node(actor, index);
    if (node.tall_children == NONE) {
        node.first_child = index;
        node.child_count = 1u;
        node.unexpanded_children = node.tall_children = 0u;
    }
    return node;
}

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Node a = load_or_wait(pair.a, item.a), b = load_or_wait(pair.b, item.b);
    ChildPairs pairs = near_children(item, a, b, BOUNDS_SLACK);
    expand_children(item.pair, a, unexpanded_among(pair.a, a, children_of_a(pairs)), b, unexpanded_among(pair.b, b, children_of_b(pairs)));

    // Where neither child is tall, both are leaf parents.
    ChildPairs parents = pairs & each_with_each(~a.tall_children & 0xffu, ~b.tall_children & 0xffu);
    pairs &= ~parents;
    Run onward = reserve_for(item.pair, count_of(pairs));
    Run done = reserve_for(item.pair, count_of(parents), arguments);
    while ((pairs | parents) != ChildPairs(0u)) {
        bool is_done = pairs == ChildPairs(0u);
        uvec2 nodes = is_done ? pop_pair(parents, a, b) : pop_pair(pairs, a, b);
        Run run = is_done ? done : onward;
        put(run, NodePair(item.pair, nodes.x, nodes.y));
        done.next += uint(is_done);
        onward.next += uint(!is_done);
    }
}
