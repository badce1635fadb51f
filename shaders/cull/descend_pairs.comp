#version 450
// Takes every pair of overlapping nodes one level down both trees, but not past a parent: a node
// with nothing but clusters below it. Items are (pair, a's node, b's), and so are those it appends.
// Pairs of parents go to a list of their own.

#include "resources/list.glsl"

struct Parents {
    List parents;
};
#define ARGUMENTS Parents

#include "cull/children.glsl"

// A parent waits, as its own only child, while the other side descends.
Node load_or_wait(Actor actor, uint index) {
    Node node = load_node(actor, index);
    if (node.tall_children == NONE) {
        node.first_child = index;
        node.child_count = 1u;
        node.closed_children = node.tall_children = 0u;
    }
    return node;
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    Node a = load_or_wait(pair.a, item.y), b = load_or_wait(pair.b, item.z);
    ChildPairs pairs = meeting_children(item, a, b, BOUNDS_SLACK);
    open_children(item.x, a, closed_among(pair.a, a, children_of_a(pairs)), b, closed_among(pair.b, b, children_of_b(pairs)));

    ChildPairs parents = pairs & each_with_each(~a.tall_children & 0xffu, ~b.tall_children & 0xffu);
    pairs &= ~parents;
    Run onward = reserve_for(item.x, count_of(pairs));
    Run done = reserve_for(item.x, count_of(parents), arguments.parents);
    while ((pairs | parents) != ChildPairs(0u)) {
        bool is_done = pairs == ChildPairs(0u);
        uvec2 nodes = is_done ? pop_pair(parents, a, b) : pop_pair(pairs, a, b);
        uint row = is_done ? arguments.parents.first_row + done.next : target.first_row + onward.next;
        if (has_room(is_done ? done : onward)) frame[row] = uvec4(item.x, nodes, 0u);
        done.next += uint(is_done);
        onward.next += uint(!is_done);
    }
}
