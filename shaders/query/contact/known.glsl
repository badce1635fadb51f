// The pairs of bones for which an earlier round has found a contact. Later rounds skip what could only give those again.
//
// Most triangles give their cluster's own bone. A mixed one may also give one of the cluster's rivals.

#include "query/contact/known_layout.glsl"
#include "resources/kernel.glsl"

uint own_rank(LeafParent parent) { return parent.own & 0xffu; }
uint children_with_unlisted_rivals(LeafParent parent) { return parent.own >> 8u; }

const uint LISTED_RIVALS = 4u;
uint rival_rank(LeafParent parent, uint n) { return (parent.rivals[n / 2u] >> (16u * (n % 2u))) & 0xffu; }
uint children_with_rival(LeafParent parent, uint n) { return (parent.rivals[n / 2u] >> (16u * (n % 2u) + 8u)) & 0xffu; }

uint known_word(KnownBones known, uint pair, uint rank_a) { return known.first_word + (pair - known.first_pair) * KNOWN_WORDS + 2u * rank_a; }

void note_contact(KnownBones known, uint pair, uint rank_a, uint rank_b) {
    if (max(rank_a, rank_b) != NO_RANK) atomicOr(state[known_word(known, pair, rank_a) + rank_b / 32u], 1u << rank_b % 32u);
}

// A bit for each of b's bones that has a contact with this one of a's.
uvec2 partners_of(KnownBones known, uint pair, uint rank_a) {
    uint word = known_word(known, pair, rank_a % RANKED_BONES);
    return rank_a == NO_RANK ? uvec2(0u) : uvec2(state[word], state[word + 1u]);
}

bool has(uvec2 partners, uint rank) { return rank != NO_RANK && ((rank < 32u ? partners.x : partners.y) & 1u << rank % 32u) != 0u; }
