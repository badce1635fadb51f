#version 450
// Searches one run of nodes for a deferred point. Each item becomes a `NodeRunResult`, in place.

#include "query/signed_distance/points.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    NodeRun item;
    load_item(source.first_row + index, item);
    AskedPoint point = load_point(item.row);
    frame[source.first_row + index] = pack(search_run(item, point.actor, point.position, NONE));
}
