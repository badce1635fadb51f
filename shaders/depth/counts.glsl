// Reads the occlusion queries' results.

#include "depth/results.glsl"
#include "resources/kernel.glsl"

// Whether both queries of a view have passed somewhere, at any one resolution.
bool has_passed(QueryResults results, uint pair, uint view) {
    bool passed = false;
    for (uint level = 0u; level < results.levels; level++) {
        uint word = results.counts_word + 2u * ((level * results.views + view) * results.pairs + pair);
        passed = passed || (state[word] != 0u && state[word + 1u] != 0u);
    }
    return passed;
}

bool have_passed_before(QueryResults results, uint pair, uint end_view) {
    bool passed = true;
    for (uint view = 0u; view < end_view; view++) passed = passed && has_passed(results, pair, view);
    return passed;
}
