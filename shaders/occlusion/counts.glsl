// Reads the occlusion queries' results.

#include "occlusion/count_layout.glsl"
#include "resources/kernel.glsl"

// Whether both queries of a view have passed somewhere, at any one resolution.
bool has_passed(OcclusionCounts counts, uint pair, uint view) {
    bool passed = false;
    for (uint level = 0u; level < counts.levels; level++) {
        uint word = counts.counts_word + 2u * ((level * counts.pairs + pair) * counts.views + view);
        passed = passed || (state[word] != 0u && state[word + 1u] != 0u);
    }
    return passed;
}
