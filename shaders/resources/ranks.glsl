// A pair's best answers so far: a row of `WHEN`, `HOW_NEAR` and `HOW_DEEP`, and then the pair's index.
//
// Each is a rank, which atomics compare as they would its number. Equal numbers seldom have equal ranks, so the
// winner is found again by its rank alone, and is the same from run to run.
// A pass may read a rank only if it does not improve it. One that does gets it from its atomic.

#ifndef RANKS_GLSL
#define RANKS_GLSL

#include "common/hash.glsl"
#include "resources/records.glsl"

uint rank_of(float number, uvec3 who) { return (floatBitsToUint(abs(number)) & ~RANK_HASH_BITS) | (hash(who) & RANK_HASH_BITS); }

// It is below the rank of any number but zero.
uint rank_of_crossing(uvec4 item) { return hash(uvec3(item.yz, 0u)) >> 9u | 64u; }

// The least and the greatest number that has a rank.
float least_of(uint rank) { return uintBitsToFloat(rank & ~RANK_HASH_BITS); }
float most_of(uint rank) { return uintBitsToFloat(rank | RANK_HASH_BITS); }

uint best_rank(Pair pair, uint question) { return frame_row(pair.ranks_row)[question]; }

// How far apart two things may be and still matter, as long as nothing nearer is found.
float reach_of(Pair pair) { return VARIANT == WITHIN_REACH ? most_of(best_rank(pair, HOW_NEAR)) : 0.0; }

// Says that the two surfaces come at least this near, and gives their reach.
float shorten_reach(Pair pair, float distance) {
    uint rank = floatBitsToUint(1.0001 * distance) | RANK_HASH_BITS;
    return most_of(min(rank, atomicMin(frame[pair.ranks_row][HOW_NEAR], rank)));
}

#endif
