// The clusters and triangles of a leg.

#include "resources/kernel.glsl"
#include "cull/legs.glsl"
#include "cull/sieve.glsl"
#include "mesh/advance.glsl"

// The same cluster, skinned at a leg's start and at its end.
struct MovingCluster {
    Cluster start;
    Cluster end;
};

MovingCluster cluster_of_a(Leg leg, uint node) { return MovingCluster(load_cluster(leg.start.a, node), load_cluster(leg.end.a, node)); }
MovingCluster cluster_of_b(Leg leg, uint node) { return MovingCluster(load_cluster(leg.start.b, node), load_cluster(leg.end.b, node)); }

// From b's coordinates to a's.
vec3 offset_at(Leg leg, float share) { return mix(leg.start.offset, leg.end.offset, share); }

// How far rounding may move a gap between two clusters, along each axis.
vec3 slack_of(Leg leg, uint node_a, uint node_b) {
    MovingBox a = box_of_a(leg, node_a, 0.0), b = box_of_b(leg, node_b);
    vec3 offset = max(abs(leg.start.offset), abs(leg.end.offset));
    return BOUNDS_SLACK * (magnitude_of(box_union(a.start, a.end)) + magnitude_of(box_union(b.start, b.end)) + offset);
}

// The shares between which two clusters can touch.
vec2 span_of(Leg leg, uint node_a, uint node_b) {
    vec2 span = overlap_span(box_of_a(leg, node_a, BOUNDS_SLACK), box_of_b(leg, node_b));
    return clamp(vec2(span.x, min(span.y, share_to_beat(leg))) + vec2(-1e-5, 1e-5), 0.0, 1.0);
}

// A vertex at both ends of a span, each with its triangles.
void load_vertex_over(MovingCluster cluster, uint index, vec2 span, out uvec4 first, out uvec4 last) {
    uvec4 start = skinned_row(cluster.start, index);
    vec3 travel = xyz(skinned_row(cluster.end, index)) - xyz(start);
    first = row_of(xyz(start) + span.x * travel, start.w);
    last = row_of(xyz(start) + span.y * travel, start.w);
}

// The slabs have the same axes at both ends of the span. So a triangle that lies beyond one side at both does so throughout.
uint triangles_within(MovingCluster cluster, vec2 span, Slabs at_first, Slabs at_last) {
    Sieve sieve = EMPTY_SIEVE;
    for (uint index = 0u; index < cluster.start.vertex_count; index++) {
        uvec4 first, last;
        load_vertex_over(cluster, index, span, first, last);
        pour(sieve, at_first, first);
        pour(sieve, at_last, last);
    }
    return kept_by(sieve) & cluster.start.surface_triangles;
}

MovingTriangle load_triangle(MovingCluster cluster, uint triangle) {
    mat3 start = load_triangle(cluster.start, triangle);
    return MovingTriangle(start, load_triangle(cluster.end, triangle) - start);
}

struct MovingPair {
    MovingTriangle a;
    MovingTriangle b;
    vec3 tolerance;
};

// In a's coordinates. The item is (leg, a's triangle, b's).
MovingPair load_moving_pair(Leg leg, uvec4 item) {
    uvec2 nodes = item.yz / CLUSTER_TRIANGLES, places = item.yz % CLUSTER_TRIANGLES;
    MovingTriangle a = load_triangle(cluster_of_a(leg, nodes.x), places.x), b = load_triangle(cluster_of_b(leg, nodes.y), places.y);
    vec3 tolerance = max(touch_tolerance(a.start, b.start), touch_tolerance(at_share(a, 1.0), at_share(b, 1.0)));
    tolerance += TOUCH * max(abs(leg.start.offset), abs(leg.end.offset));
    return MovingPair(a, MovingTriangle(shifted(b.start, leg.start.offset), shifted(b.travel, leg.end.offset - leg.start.offset)), tolerance);
}
