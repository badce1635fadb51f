#version 450
// A pair collides when every view has passed.

#include "occlusion/count_layout.glsl"
#define ARGUMENTS OcclusionCounts

#include "occlusion/counts.glsl"

void main() {
    uint pair;
    if (!take_index(pair)) return;
    bool passed = !load_pair(pair).boxes_are_apart;
    for (uint view = 0u; view < arguments.views; view++) passed = passed && has_passed(arguments, pair, view);
    if (passed) raise(pair, QUERIES_PASSED);
}
