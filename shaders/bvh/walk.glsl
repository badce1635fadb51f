// Stackless depth-first BVH traversal in one invocation, by parent links and a bit mask for each level.
// Every cluster must have been skinned.
//
// `is_whole` is cleared where a cluster is not skinned, or there is too much for one invocation.

#ifndef WALK_GLSL
#define WALK_GLSL

#include "resources/kernel.glsl"

// The clusters within reach of a box: those with walls of these groups, or all for no group.
struct NodeFilter {
    Box box;
    float squared_reach;
    uint groups;
};

// The least goes first, and HUGE not at all.
float priority(Actor actor, uint node, NodeFilter sought) {
    bool has_walls = sought.groups == 0u || (load_node(actor, node).wall_groups & sought.groups) != 0u;
    float gap = squared_gap(load_box(actor, node), sought.box);
    return gap <= sought.squared_reach && has_walls ? gap : HUGE;
}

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

// Says whether this way down has led to a cluster that can be read.
bool take_cluster(inout Walk walk, Actor actor, NodeFilter sought, out uint node, out Cluster cluster, inout bool is_whole) {
    node = next_cluster(walk, actor, sought);
    cluster = load_cluster(actor, node == NONE ? actor.root : node);
    is_whole = is_whole && (node == NONE || cluster.first_vertex != NONE);
    return node != NONE && is_whole;
}

bool take_cluster(inout Walk walk, Actor actor, NodeFilter sought, out Cluster cluster, inout bool is_whole) {
    uint node;
    return take_cluster(walk, actor, sought, node, cluster, is_whole);
}

#endif
