// What the last passes of a sweep are told.

struct Sweep {
    // How far short of a touch it may stop.
    float nearly;
    // The flags of the pairs. Those that `raise` sets here are the legs'.
    uint pair_flags_word;
    // As in `Points`.
    uint points_row;
    uint windings_word;
};
#define ARGUMENTS Sweep

#include "mesh/sweep/moving.glsl"

// Says whether a touch on a leg may be its pair's first.
bool is_first_so_far(Leg leg, uint rank) { return rank <= atomicMin(frame[leg.start.ranks_row][WHEN], rank); }

// Two passes must agree on this to the last bit.
uint rank_at(Leg leg, float share, uvec4 item) {
    precise float fraction = leg.from + share * (leg.to - leg.from);
    return rank_of(fraction, uvec3(item.yz, 0u));
}
