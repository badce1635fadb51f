#version 450
// Answers each deferred point from the results of its runs of nodes.

#include "query/signed_distance/points.glsl"

void main() {
    DeferredPoint item;
    if (!take_item(item) || item.first_run == NONE) return;
    AskedPoint point = load_point(item.point_row);
    NodeRunResult found = reduce_runs(arguments.node_runs.first_row + item.first_run, point.actor);
    answer(item.point_row, point, found.nearest, says_inside(found.winding) || is_behind_surface(point, found.nearest));
}
