#version 450
// A pair collides when every view has passed.

#include "occlusion/count_layout.glsl"
#define ARGUMENTS OcclusionCounts

#include "occlusion/counts.glsl"

void main() {
    uint pair;
    if (!take_index(pair)) return;
    if (!load_pair(pair).boxes_are_apart && have_passed_before(arguments, pair, arguments.views)) raise(pair, QUERIES_PASSED);
}
