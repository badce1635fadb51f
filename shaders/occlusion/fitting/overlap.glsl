// Where two skinned clusters may touch.

#include "occlusion/fitting/fitting.glsl"
#include "bvh/slabs.glsl"

// The box, in a's coordinates, that is shared by those triangles of each that reach the other.
Box overlap_of(ClusterPair item) {
    Pair pair = load_pair(item.pair);
    Box box_a = load_box(pair.a, item.a), box_b = load_box(pair.b, item.b);
    Cluster a = load_cluster(pair.a, item.a), b = load_cluster(pair.b, item.b);
    if (!is_skinned_for(item.pair, a, b)) return EMPTY_BOX;
    vec3 slack = BOUNDS_SLACK * (magnitude_of(box_a) + magnitude_of(box_b));

    uint of_b = b.surface_triangles & triangles_within(b, slabs_of(widened(shifted(box_a, -pair.offset), slack)));
    Slabs around_b = widened(shifted(slabs_around(b, of_b), pair.offset), slack);
    Slabs around_a = widened(slabs_around(a, a.surface_triangles & triangles_within(a, around_b)), slack);
    return box_intersection(Box(around_a.low.xyz, around_a.high.xyz), Box(around_b.low.xyz, around_b.high.xyz));
}
