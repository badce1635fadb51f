// Stackless depth-first BVH traversal in one invocation, by parent links and a bit mask for each level.
// Every cluster must have been skinned.
//
// The includer defines `NodeFilter` and `float priority(Actor, uint node, NodeFilter)`: the least goes first, and HUGE not at all.

struct Walk {
    uint node;
    // A byte of children that are yet to be seen, for this node and then for each above it.
    uvec4 left;
    // The node to go down from, if one has been chosen.
    uint next;
};

Walk start_walk(Actor actor) { return Walk(actor.root, uvec4(0u), actor.root); }

bool goes_on(Walk walk) { return walk.next != NONE || walk.left != uvec4(0u); }

// Chooses the first in priority of a node's children, and leaves the others for later.
void go_down(inout Walk walk, Actor actor, NodeFilter sought) {
    Node node = load_node(actor, walk.next);
    uint chosen = NONE, wanted = 0u;
    float least = HUGE;
    for (uint n = 0u; n < node.child_count; n++) {
        float own = priority(actor, node.first_child + n, sought);
        wanted |= own < HUGE ? 1u << n : 0u;
        chosen = own < least ? n : chosen;
        least = min(least, own);
    }
    uvec4 left = walk.left << 8u | uvec4(wanted & ~(1u << chosen % BVH_WIDTH), walk.left.xyz >> 24u);
    walk = Walk(walk.next, left, chosen == NONE ? NONE : node.first_child + chosen);
}

// Chooses a child that was left, if it still matters, or goes up.
void go_back(inout Walk walk, Actor actor, NodeFilter sought) {
    Node node = load_node(actor, walk.node);
    bool is_done = (walk.left.x & 0xffu) == 0u;
    uint child = node.first_child + (is_done ? 0u : pop_bit(walk.left.x));
    walk.next = priority(actor, child, sought) < HUGE && !is_done ? child : NONE;
    if (is_done) walk = Walk(node.parent, walk.left >> 8u | uvec4(walk.left.yzw << 24u, 0u), NONE);
}

// NONE if this way down has led to none.
uint next_cluster(inout Walk walk, Actor actor, NodeFilter sought) {
    while (walk.next == NONE && walk.left != uvec4(0u)) go_back(walk, actor, sought);
    while (walk.next != NONE && load_node(actor, walk.next).is_cluster == 0u) go_down(walk, actor, sought);
    uint found = walk.next;
    walk.next = NONE;
    return found;
}
