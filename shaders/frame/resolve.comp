#version 450
// Gives each pair its verdict, and marks its actors for the host's shaders.

struct Verdicts {
    uint verdicts_word;
};
#define ARGUMENTS Verdicts

#include "resources/kernel.glsl"
#include "occlide.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    Pair pair = load_pair(index);
    uint flags = state[flags_word + index];

    bool collides = (flags & (OVERLAPS | TOUCHED_IN_MOTION | QUERIES_PASSED)) != 0u;
    uint verdict = (flags & OVERFLOWED) != 0u ? OCCLIDE_UNTESTED : collides ? OCCLIDE_COLLIDING : 0u;
    if (verdict == 0u) return;
    if (verdict == OCCLIDE_COLLIDING) state[flags_word + index] = flags | COLLIDING;
    // A coat that touches its wearer must not light up the actor.
    if (is_part(pair.a)) return;
    atomicOr(state[arguments.verdicts_word + pair.a.slot], verdict);
    atomicOr(state[arguments.verdicts_word + pair.b.slot], verdict);
}
