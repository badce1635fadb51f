// A sphere that moves through one actor's coordinates.
// Lists that descend its tree hold (subject, probe, actor, node).

struct Probes {
    uint probes_row;
    // For each probe, the complement of the bits of its least travel. So the words can start at zero.
    uint firsts_word;
    // The subject of the first probe.
    uint first_subject;
    uint is_last_step;
};
#define ARGUMENTS Probes

#include "resources/answers.glsl"
#include "resources/kernel.glsl"
