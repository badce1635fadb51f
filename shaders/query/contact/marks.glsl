// Temporal coherence for contacts: a frame marks the pairs of clusters in which it has found them, and a later frame tests
// those in its first round. The marks are a Bloom filter. A false or a stale one costs a little work, and never an answer.

#include "common/hash.glsl"
#include "resources/kernel.glsl"

// Two leaf parents have one word among `count`, which is a power of two.
uint mark_index(Pair pair, uvec2 leaf_parents, uint count) {
    return hash(uvec3(leaf_parents, pair.a.slot << 16u ^ pair.b.slot)) & (count - 1u);
}

// It has a bit for every two pairs of their children: see `ChildPairs`.
uint mark_bit(uvec2 children) { return 1u << (8u * children.x + children.y) % 32u; }
