// The segment that two crossing triangles share.

#include "mesh/meeting.glsl"
#include "mesh/segment.glsl"
#include "mesh/triangle_pair.glsl"

Segment shared_segment(TrianglePair triangles) {
    return shared_segment(triangles.a, triangles.b, unit_normal(triangles.a), unit_normal(triangles.b), 1.1 * length(triangles.tolerance));
}

// Its spots are at the segment's middle. The item is (pair, a's triangle, b's), and `named` may give their bones.
Meeting describe_crossing(uvec4 item, uvec2 named) {
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    Segment segment = shared_segment(triangles);
    vec3 middle = 0.5 * (segment.start + segment.end);
    Spot a = spot_on(pair.a, item.y, shares_at(triangles.a, middle), middle, named.x);
    Spot b = spot_on(pair.b, item.z, shares_at(triangles.b, middle), middle - pair.offset, named.y);
    return meeting_of(item.x, WHERE, 0u, segment.start, segment.end, outward_of_b(pair, triangles.a, triangles.b), a, b);
}
