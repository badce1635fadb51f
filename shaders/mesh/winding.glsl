// The points that may lie inside another actor. Lists that descend its tree hold (pair, point, actor, node).

struct Points {
    // For each point, where it is and a bit for each group of walls that surrounds it.
    uint points_row;
    // A word for each point.
    uint windings_word;
    uint is_last_step;
};
#define ARGUMENTS Points

#include "mesh/walls.glsl"
