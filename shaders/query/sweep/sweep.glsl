// What the last passes of a sweep are told.

struct Sweep {
    // How far short of a touch it may stop.
    float slop;
    // The flags of the pairs. Those that `raise` sets here are the substeps'.
    uint pair_flags_word;
    // As in `Points`.
    uint points_row;
    uint windings_word;
    // Every two triangles that touch are reported, and not just the first. Then no touch rules out a later one.
    uint lists_every_touch;
};
#define ARGUMENTS Sweep

#include "query/sweep/moving.glsl"

// Notes a touch in a substep, and says whether it may have to be reported.
bool note_touch(uint task, Substep substep, uint key) {
    raise(task, TOUCHED_IN_MOTION);
    return arguments.lists_every_touch != 0u || key <= atomicMin(frame[substep.start.keys_row][IMPACT], key);
}

// Two passes must agree on this to the last bit.
uint key_at(Substep substep, float time, TrianglePair item) {
    precise float fraction = substep.from + time * (substep.to - substep.from);
    return pack_key(fraction, uvec3(item.a, item.b, 0u));
}
