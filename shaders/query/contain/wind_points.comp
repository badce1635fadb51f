#version 450
// Adds one cluster's part of a point's generalised winding number.

#include "query/contain/points.glsl"

void main() {
    PointNode item;
    if (!take_item(item)) return;
    uvec4 point = frame_row(arguments.points_row + item.point);
    Cluster cluster = load_cluster(load_actor(item.actor), item.node);
    if (is_skinned_for(item.pair, cluster)) atomicAdd(state[arguments.windings_word + item.point], winding_of(cluster, xyz(point), point.w));
}
