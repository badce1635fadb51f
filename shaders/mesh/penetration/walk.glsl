// Walks the whole tree of an actor in one invocation, with no stack. Every cluster must have been skinned.
//
// The includer defines `Query` and `float urgency(Actor, uint node, Query)`: the least goes first, and HUGE not at all.

// Lavapipe silently ends an invocation's loops after 65,535 rounds.
const uint MOST_CLUSTERS = 700u;

struct Walk {
    uint node;
    // A byte of children that are yet to be seen, for this node and then for each above it.
    uvec4 left;
};

uint all_children(Actor actor, uint node) { return (1u << load_node(actor, node).child_count) - 1u; }

Walk start_walk(Actor actor) { return Walk(actor.root, uvec4(all_children(actor, actor.root), 0u, 0u, 0u)); }

// NONE after the last.
uint next_cluster(inout Walk walk, Actor actor, Query query) {
    uint found = NONE;
    while (found == NONE && walk.left != uvec4(0u)) {
        Node node = load_node(actor, walk.node);
        uint next = NONE, wanted = 0u;
        float least = HUGE;
        [[unroll]] for (uint n = 0u; n < TREE_WIDTH; n++) {
            float own = (walk.left.x & 1u << n) != 0u ? urgency(actor, node.first_child + n, query) : HUGE;
            wanted |= own < HUGE ? 1u << n : 0u;
            next = own < least ? n : next;
            least = min(least, own);
        }
        uint child = node.first_child + next % TREE_WIDTH;
        walk.left.x = (walk.left.x & ~0xffu) | (wanted & ~(1u << next % TREE_WIDTH));
        if (next != NONE && load_node(actor, child).is_cluster == 0u) {
            walk = Walk(child, walk.left << 8u | uvec4(all_children(actor, child), walk.left.xyz >> 24u));
        } else {
            found = next == NONE ? NONE : child;
            if ((walk.left.x & 0xffu) == 0u) walk = Walk(node.parent, walk.left >> 8u | uvec4(walk.left.yzw << 24u, 0u));
        }
    }
    return found;
}
