// The actors in which another may be buried. They are skinned whole, since a point's nearest triangle may lie anywhere.

struct Outers {
    // A word for each actor's record.
    uint marks_word;
    // The nodes have been opened, and it is the clusters' turn.
    uint opens_clusters;
};
#define ARGUMENTS Outers

#include "resources/kernel.glsl"
