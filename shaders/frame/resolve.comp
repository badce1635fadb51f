#version 450
// Marks the actors of each pair with its verdict, for the host's shaders. The CPU reads the same flags meanwhile.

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

    uint verdict = has_lost_work(flags) ? OCCLIDE_UNTESTED : (flags & COLLIDING) != 0u ? OCCLIDE_COLLIDING : 0u;
    // A coat that touches its wearer must not light up the actor.
    if (verdict == 0u || is_part(pair.a)) return;
    atomicOr(state[arguments.verdicts_word + pair.a.slot], verdict);
    atomicOr(state[arguments.verdicts_word + pair.b.slot], verdict);
}
