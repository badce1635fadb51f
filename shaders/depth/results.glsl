// Where the occlusion queries' results are: two words for each resolution, view and pair, nested in that order.

#ifndef RESULTS_GLSL
#define RESULTS_GLSL

struct QueryResults {
    uint counts_word;
    uint levels;
    uint views;
    uint pairs;
};

#endif
