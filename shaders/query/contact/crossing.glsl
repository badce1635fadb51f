// The segment that two crossing triangles share.

#include "query/result.glsl"
#include "query/intersect/segment.glsl"
#include "query/triangle_pair.glsl"

Segment shared_segment(Triangles triangles) {
    return shared_segment(triangles.a, triangles.b, unit_normal(triangles.a), unit_normal(triangles.b), 1.1 * length(triangles.tolerance));
}

// Its spots are at the segment's middle. `named` gives their bones, or is NONE.
QueryResult describe_crossing(TrianglePair item, uvec2 named) {
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    Segment segment = shared_segment(triangles);
    vec3 middle = 0.5 * (segment.start + segment.end);
    Spot a = spot_on(pair.a, item.a, barycentric_at(triangles.a, middle), middle, named.x);
    Spot b = spot_on(pair.b, item.b, barycentric_at(triangles.b, middle), middle - pair.offset, named.y);
    return result_of(item.pair, CONTACT, 0u, segment.start, segment.end, outward_of_b(pair, triangles.a, triangles.b), a, b);
}
