// The points that may lie inside another actor.

struct Points {
    // For each point, where it is and a bit for each group of walls that surrounds it.
    uint points_row;
    // A word for each point.
    uint windings_word;
};
#define ARGUMENTS Points
#define FULL_LIST POINTS_OVERFLOWED

#include "query/contain/winding_number.glsl"
