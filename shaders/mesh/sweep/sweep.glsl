// What the last passes of a sweep are told.

struct Sweep {
    // How far short of a touch it may stop.
    float nearly;
    // The flags of the pairs. Those that `raise` sets here are the legs'.
    uint pair_flags_word;
    // As in `Points`.
    uint points_row;
    uint windings_word;
    // Every two triangles that touch are reported, and not just the first. Then no touch rules out a later one.
    uint lists_every_touch;
};
#define ARGUMENTS Sweep

#include "mesh/sweep/moving.glsl"

// Notes a touch on a leg, and says whether it may have to be reported.
bool note_touch(uint subject, Leg leg, uint rank) {
    raise(subject, TOUCHED_IN_MOTION);
    return arguments.lists_every_touch != 0u || rank <= atomicMin(frame[leg.start.ranks_row][WHEN], rank);
}

// Two passes must agree on this to the last bit.
uint rank_at(Leg leg, float share, uvec4 item) {
    precise float fraction = leg.from + share * (leg.to - leg.from);
    return rank_of(fraction, uvec3(item.yz, 0u));
}
