#version 450
// A pair collides when both occlusion queries of every view have passed somewhere.

struct QueryResults {
    uint counts_word;
    uint queries_per_pair;
};
#define ARGUMENTS QueryResults

#include "resources/kernel.glsl"

void main() {
    uint pair;
    if (!take_index(pair)) return;
    bool passed = !load_pair(pair).boxes_are_apart;
    for (uint query = 0u; query < arguments.queries_per_pair; query++) {
        passed = passed && state[arguments.counts_word + pair * arguments.queries_per_pair + query] != 0u;
    }
    if (passed) raise(pair, QUERIES_PASSED);
}
