// The points that may lie inside another actor. Lists that descend its tree hold (pair, point, actor, node).

struct Points {
    // For each point, where it is and a bit for each group of walls that surrounds it.
    uint points_row;
    // Each winding number is summed in one word, in fixed point, so that order does not matter.
    uint windings_word;
    uint is_last_step;
};
#define ARGUMENTS Points

#include "resources/kernel.glsl"

const float WINDING_SCALE = 1048576.0;

// The ray that runs from a point along +Z.
Box ray_from(vec3 point) { return Box(point, vec3(point.xy, HUGE)); }
