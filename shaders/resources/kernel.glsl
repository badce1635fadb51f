// What every compute pass starts from: it takes an item from one list, and appends to another.
//
// Appending also sizes the indirect dispatch that will read the list, so nothing is read back
// between passes. A full list goes on counting, which tells the CPU how large to make it.
//
// Loops test their condition at the top. Lavapipe 22 lets a lane that has left a loop by its bottom
// see values from the rounds that other lanes go on to run.

#ifndef KERNEL_GLSL
#define KERNEL_GLSL

#include "resources/records.glsl"

#ifdef SHARES_ITEMS
// The invocations along y have the same item. The device decides how many there are.
layout(local_size_x = WORKGROUP_SIZE, local_size_y_id = 1) in;
layout(constant_id = 2) const uint SHARERS = 1u;
#else
layout(local_size_x = WORKGROUP_SIZE) in;
#endif

// A GPU runs invocations in any order, so no answer may depend on it. Tests turn the order round.
layout(constant_id = 4) const bool REVERSES_LISTS = false;

uint in_order(uint place, uint count) { return REVERSES_LISTS ? count - 1u - place : place; }

uint workgroup_index() { return gl_WorkGroupID.y * DISPATCH_WIDTH + gl_WorkGroupID.x; }

// Gives this invocation's item of `source`, unless the list has ended.
bool take_index(out uint index) {
    uint place = workgroup_index() * WORKGROUP_SIZE + gl_LocalInvocationID.x;
    uint count = source.header_word == NONE ? source.capacity : min(state[source.header_word + HEADER_COUNT], source.capacity);
    index = in_order(place, count);
    return place < count;
}

// The same, for items of one row.
bool take_item(out uvec4 item) {
    uint index;
    if (!take_index(index)) return false;
    item = frame_row(source.first_row + index);
    return true;
}

// A job is a run of elements for one workgroup: (subject, first, end, anything).
bool take_job(out uvec4 job, out uint element) {
    if (workgroup_index() >= source.capacity) return false;
    job = frame_row(source.first_row + in_order(workgroup_index(), source.capacity));
    element = job.y + in_order(gl_LocalInvocationIndex, WORKGROUP_SIZE);
    return element < job.z;
}

// Sets bits of the flags of a pair or a probe.
void raise(uint subject, uint flags) { atomicOr(state[flags_word + subject], flags); }
// Other invocations may be raising them just now, so a clear bit promises nothing until a barrier.
bool is_raised(uint subject, uint flags) { return (atomicOr(state[flags_word + subject], 0u) & flags) != 0u; }

// Removes the lowest set bit of a mask, and gives its place.
uint pop_bit(inout uint mask) {
    uint place = uint(findLSB(mask));
    mask &= mask - 1u;
    return place;
}

// Counts a run of items in a word of `state`, and says whether they fit.
bool reserve_run(uint count_word, uint capacity, uint count, out uint first) {
    first = atomicAdd(state[count_word], count);
    // Billions of refused items would wrap the count round to where they seem to fit.
    if (first > MOST_ITEMS) atomicMin(state[count_word], MOST_ITEMS);
    return first + count <= capacity;
}

// The places in a list that one invocation fills.
struct Run {
    uint next;
    uint end;
};

// Makes room for as many of these items as fit. One invocation asks once, so that few meet at the counter.
Run reserve(List list, uint count) {
    uint first = 0u;
    if (count != 0u) reserve_run(list.header_word + HEADER_COUNT, list.capacity, count, first);
    uint end = min(first + count, list.capacity), last_group = (end - 1u) / WORKGROUP_SIZE;
    if (first < end && last_group * WORKGROUP_SIZE >= first) {
        atomicMax(state[list.header_word], min(last_group + 1u, DISPATCH_WIDTH));
        atomicMax(state[list.header_word + 1u], last_group / DISPATCH_WIDTH + 1u);
        atomicMax(state[list.header_word + 2u], 1u);
    }
    return Run(first, end);
}

// If not all fit, the subject goes without an answer.
Run reserve_for(uint subject, uint count, List list) {
    Run run = reserve(list, count);
    if (run.end != run.next + count) raise(subject, OVERFLOWED);
    return run;
}

Run reserve_for(uint subject, uint count) { return reserve_for(subject, count, target); }

bool has_room(Run run) { return run.next < run.end; }

// Writes the next item of a run in `target`. Items have one row, whose first word is their subject.
void put(inout Run run, uvec4 item) {
    if (has_room(run)) frame[target.first_row + run.next] = item;
    run.next++;
}

void append(uvec4 item) {
    Run run = reserve_for(item.x, 1u);
    put(run, item);
}

// Those of some children that must be opened before their own children have boxes.
uint closed_among(Actor actor, Node parent, uint children) {
    return (actor.flags & ACTOR_BOUNDED_WHOLE) != 0u ? 0u : children & parent.closed_children;
}

// Asks for some of the siblings from `first` on to be opened, once a batch at most. To open a cluster is to skin
// it, and to open any other node is to bound its children. `needed` has room for every node.
void request_opening(Actor actor, uint first, uint children) {
    uint eldest = load_node(actor, first).eldest_sibling, claimed = children << (first - eldest);
    if (claimed != 0u) claimed &= ~atomicOr(state[claims_word + actor.first_box + eldest], claimed);
    Run run = reserve(needed, uint(bitCount(claimed)));
    for (; claimed != 0u; run.next++) {
        frame[needed.first_row + run.next] = uvec4(actor.index, eldest + pop_bit(claimed), 0u, 0u);
    }
}

// Ends a step down one tree, for an item whose last word is a node: it opens and appends these of the node's children.
void descend_to(uvec4 item, Actor actor, Node node, uint children, uint is_last_step) {
    request_opening(actor, node.first_child, is_last_step != 0u ? children : closed_among(actor, node, children));
    Run run = reserve_for(item.x, uint(bitCount(children)));
    while (children != 0u) put(run, uvec4(item.xyz, node.first_child + pop_bit(children)));
}

// Whether `cluster_vertices` had room for the cluster. If not, the subject goes without an answer.
bool is_skinned_for(uint subject, Cluster cluster) {
    if (cluster.first_vertex == NONE) raise(subject, OVERFLOWED);
    return cluster.first_vertex != NONE;
}

bool is_skinned_for(uint subject, Cluster a, Cluster b) { return is_skinned_for(subject, a.first_vertex == NONE ? a : b); }

void store_box(Actor actor, uint node, Box box, uint first_vertex) {
    uint row = 2u * (actor.first_box + node);
    boxes[row] = row_of(box.low, first_vertex);
    boxes[row + 1u] = row_of(box.high, 0u);
}

#endif
