#version 450
// Adds one cluster's part of a point's winding number.

#include "mesh/winding.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    uvec4 point = frame_row(arguments.points_row + item.y);
    Cluster cluster = load_cluster(load_actor(item.z), item.w);
    if (is_skinned_for(item.x, cluster)) atomicAdd(state[arguments.windings_word + item.y], winding_of(cluster, xyz(point), point.w));
}
