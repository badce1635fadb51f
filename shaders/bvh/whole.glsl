// Some queries may need any triangle of an actor, such as the one nearest to a point. Those actors are expanded whole.

struct WholeActors {
    // A word for each actor's record, which is set if it is needed whole. With NONE, all are.
    uint marks_word;
    // The nodes have been expanded, and it is the clusters' turn.
    uint expands_clusters;
    // The nodes are refitted from the leaf parents below them, and not from their children.
    uint skips_levels;
};
#define ARGUMENTS WholeActors

#include "resources/kernel.glsl"

bool is_marked(uint actor) { return arguments.marks_word == NONE || state[arguments.marks_word + actor] != 0u; }
