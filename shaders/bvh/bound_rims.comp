#version 450
// Gives each rim of a marked actor its ball, its area and its plane. An item's node is the rim's index.

#include "bvh/whole.glsl"
#include "bvh/rims.glsl"

void main() {
    ActorNode item;
    if (!take_item(item) || !is_marked(item.actor)) return;
    Actor actor = load_actor(item.actor);
    uvec2 rows = edge_rows_of(actor, item.node);
    uint found = 0u;
    bool is_whole = true;
    mat2x3 ends;
    Box box = EMPTY_BOX;
    vec3 start = vec3(0.0), area = vec3(0.0);
    for (uint row = rows.x; row < rows.y; row++) {
        if (!load_ends(actor, row, ends, is_whole)) continue;
        start = found == 0u ? ends[0] : start;
        box = including(box, ends[0]);
        area += 0.5 * cross(ends[0] - start, ends[1] - start);
        found++;
    }
    Rim rim = Rim(centre_of(box), 0.0, area, 0.0);
    for (uint row = rows.x; row < rows.y; row++) {
        if (!load_ends(actor, row, ends, is_whole)) continue;
        rim.radius = max(rim.radius, distance(ends[0], rim.centre));
        rim.warp = max(rim.warp, abs(dot(ends[0] - rim.centre, unit(area))));
    }
    // What is left of a rim that is partly there is no loop.
    if (!is_whole || (found != 0u && found != rows.y - rows.x)) rim.radius = HUGE;
    store_rim(actor, item.node, rim);
}
