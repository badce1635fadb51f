// Where the occlusion queries' results are: two words for each resolution, pair and view, nested in that order.

#ifndef COUNT_LAYOUT_GLSL
#define COUNT_LAYOUT_GLSL

struct OcclusionCounts {
    uint counts_word;
    uint levels;
    uint views;
    uint pairs;
};

#endif
