// Packed atomic keys: a pair's best answers so far. Its row has `IMPACT`, `DISTANCE` and `DEPTH`, and then its index.
//
// A key is a number with a hash of its owner in its low bits, so atomicMin and atomicMax find the best with no lock. A later
// pass knows the winner by its key alone, and it is the same from run to run.
// A pass may read a key only if it does not improve it. One that does gets it from its atomic.

#ifndef ATOMIC_KEYS_GLSL
#define ATOMIC_KEYS_GLSL

#include "common/hash.glsl"
#include "resources/kernel.glsl"

uint pack_key(float number, uvec3 who) { return (floatBitsToUint(abs(number)) & ~KEY_HASH_BITS) | (hash(who) & KEY_HASH_BITS); }

// It is below the key of any number but zero.
uint key_of_crossing(TrianglePair item) { return hash(uvec3(item.a, item.b, 0u)) >> 9u | 64u; }

// The least and the greatest number that has a key.
float least_of(uint key) { return uintBitsToFloat(key & ~KEY_HASH_BITS); }
float most_of(uint key) { return uintBitsToFloat(key | KEY_HASH_BITS); }

uint best_key(Pair pair, uint query) { return frame_row(pair.keys_row)[query]; }

// How far apart two things may be and still matter, as long as nothing nearer is found.
float reach_of(Pair pair) { return VARIANT == WITHIN_REACH ? most_of(best_key(pair, DISTANCE)) : 0.0; }

// Says that the two surfaces come at least this near, and gives their reach.
float shorten_reach(Pair pair, float distance) {
    uint key = floatBitsToUint(1.0001 * distance) | KEY_HASH_BITS;
    return most_of(min(key, atomicMin(frame[pair.keys_row][DISTANCE], key)));
}

#endif
