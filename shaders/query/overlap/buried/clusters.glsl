// The buried surface: the part of each actor's surface that lies inside the other. Every measure of an overlap starts from it.
//
// The curves of crossing, and the other actor's openings, cut some triangles. The others fall into regions that are
// wholly buried or not at all, so one vertex answers for each region of a cluster.

#ifndef BURIED_CLUSTERS_GLSL
#define BURIED_CLUSTERS_GLSL

#include "common/hash.glsl"
#include "common/ordered_floats.glsl"
#include "query/overlap/buried/table_layout.glsl"
#include "resources/kernel.glsl"

// Another bit of a cluster's flags: an opening of the other actor cuts it, so a cut triangle need not reach that surface.
const uint MEETS_OPENING = 64u;

// A cluster that may be buried in the other actor of its pair.
struct BuriedCluster {
    uint pair, side, flags, node;
    // Around all of it that is buried, in its own actor's coordinates. Only if the other actor has an inside.
    Box box;
    // Sets of its triangles.
    uint cut, whole;
    // The other actor's groups of walls around it.
    uint groups;
    // Until it is known which side of a part is the buried one, `whole` has those behind, and this those in front.
    uint in_front;
};

// The words of the fields that passes change, among the cluster's.
const uint FLAGS = 2u, BOX_LOW = 4u, CUT = 7u, BOX_HIGH = 8u, WHOLE = 11u, IN_FRONT = 13u;
#define BURIED_FIELD(row, word) frame[(row) + (word) / 4u][(word) % 4u]

BuriedCluster load_buried(uint row) {
    uvec4 a = frame_row(row), b = frame_row(row + 1u), c = frame_row(row + 2u), d = frame_row(row + 3u);
    return BuriedCluster(a.x, a.y, a.z, a.w, Box(from_ordered(b.xyz), from_ordered(c.xyz)), b.w, c.w, d.x, d.y);
}

void store_buried(uint row, BuriedCluster one) {
    frame[row] = uvec4(one.pair, one.side, one.flags, one.node);
    frame[row + 1u] = uvec4(to_ordered(one.box.low), one.cut);
    frame[row + 2u] = uvec4(to_ordered(one.box.high), one.whole);
    frame[row + 3u] = uvec4(one.groups, one.in_front, 0u, 0u);
}

bool take_buried(out uint row, out BuriedCluster one) {
    uint index;
    if (!take_index(index)) return false;
    row = source.first_row + index * BURIED_CLUSTER_ROWS;
    one = load_buried(row);
    return true;
}

// The pair with the cluster's owner as its a.
Pair pair_of(BuriedCluster one) { return turned(load_pair(one.pair), one.side != 0u); }

void grow_buried_box(uint row, Box box) {
    uvec3 low = to_ordered(box.low), high = to_ordered(box.high);
    [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
        atomicMin(BURIED_FIELD(row, BOX_LOW + axis), low[axis]);
        atomicMax(BURIED_FIELD(row, BOX_HIGH + axis), high[axis]);
    }
}

// The table has linear probing, and is at most half full. An entry holds a cluster's row, or 0.
uint entry_word(BuriedTable table, uvec3 key, uint tries) { return table.first_word + ((hash(key) + tries) & (table.count - 1u)); }

// The row of a cluster, by its pair, side and node. It is 0 for one that cannot be buried.
uint find_buried(BuriedTable table, uvec3 key) {
    uint row = table.count == 0u ? 0u : state[entry_word(table, key, 0u)];
    for (uint tries = 1u; row != 0u && frame_row(row).xyw != key; tries++) row = state[entry_word(table, key, tries)];
    return row;
}

#endif
