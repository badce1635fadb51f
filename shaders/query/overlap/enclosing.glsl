// The enclosing actors: those in which another may be buried. They are skinned whole, since a point's nearest triangle may lie anywhere.

struct Enclosing {
    // A word for each actor's record.
    uint marks_word;
    // The nodes have been expanded, and it is the clusters' turn.
    uint expands_clusters;
};
#define ARGUMENTS Enclosing

#include "resources/kernel.glsl"
