// A surface or a part has no inside, so what is buried in it goes by the side of its faces.
// Of a sheet either side may be the wrong one. It is then the one on which the other reaches less far.

struct Sides {
    // For each side of each pair: how far it reaches behind the other, and how far in front.
    uint reaches_word;
};
#define ARGUMENTS Sides

#include "query/overlap/buried/clusters.glsl"

uint reach_word(BuriedCluster buried, bool in_front) { return arguments.reaches_word + 4u * buried.pair + 2u * buried.side + uint(in_front); }
