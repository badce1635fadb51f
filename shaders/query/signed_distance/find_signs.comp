#version 450
// The inside test for the points that need it. One that is too much for one invocation is deferred to a brute-force
// search. Each item becomes a `DeferredPoint`, in place.

#include "query/signed_distance/points.glsl"
#include "query/point/inside.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    UnsignedPoint item;
    load_item(source.first_row + index, item);
    AskedPoint point = load_point(item.point_row);
    bool is_whole = item.nearest != NONE;
    bool is_within_walls = is_inside(point.actor, point.position, is_whole ? item.groups : 0u, is_whole);
    if (is_whole) answer(item.point_row, point, item.nearest, is_within_walls || is_behind_surface(point, item.nearest));
    uint first_run = defer(NodeRun(item.task, item.point_row, item.groups, 0u), point.actor, !is_whole, arguments.node_runs);
    frame[source.first_row + index] = pack(DeferredPoint(item.task, item.point_row, first_run));
}
