// A probe: a ray, a sphere or, in a variant, a capsule that moves through one actor's coordinates.

struct Probes {
    uint probes_row;
    // For each probe, the complement of the bits of its least travel. So the words can start at zero.
    uint firsts_word;
    // The first probe's index among the tasks.
    uint first_task;
    // For each probe, the half axis of its capsule.
    uint axes_row;
};
#define ARGUMENTS Probes

#include "resources/answers.glsl"
#include "resources/kernel.glsl"

vec3 half_axis_of(uint probe) { return VARIANT == OF_CAPSULES ? xyz(frame_row(arguments.axes_row + probe)) : vec3(0.0); }

// A capsule's axis, as a triangle without area.
mat3 axis_at(vec3 centre, vec3 half_axis) { return mat3(centre - half_axis, centre + half_axis, centre + half_axis); }
