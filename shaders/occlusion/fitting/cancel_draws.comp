#version 450
// Cancels a view's draws if it has passed the coarse look, or if an earlier view has parted the pair.

#include "occlusion/count_layout.glsl"

struct FineView {
    OcclusionCounts counts;
    uint fittings_word;
    uint first_pair;
    uint view;
    // This pair is always drawn, for somebody to look at.
    uint watched;
};
#define ARGUMENTS FineView

#include "occlusion/counts.glsl"
#include "occlusion/fitting/draws.glsl"

void main() {
    uint pair, view = arguments.view;
    if (!take_index(pair)) return;
    pair += arguments.first_pair;
    bool is_open = have_passed_before(arguments.counts, pair, view) && !has_passed(arguments.counts, pair, view);
    if (is_open || pair == arguments.watched) return;
    state[draw_word(pair, 2u * view) + INDEX_COUNT] = 0u;
    state[draw_word(pair, 2u * view + 1u) + INDEX_COUNT] = 0u;
}
