// The clusters and triangles of a substep.

#include "resources/kernel.glsl"
#include "bvh/substep.glsl"
#include "bvh/slabs.glsl"
#include "query/sweep/time_of_impact.glsl"

// The same cluster, skinned at a substep's start and at its end.
struct MovingCluster {
    Cluster start;
    Cluster end;
};

MovingCluster cluster_of_a(Substep substep, uint node) { return MovingCluster(load_cluster(substep.start.a, node), load_cluster(substep.end.a, node)); }
MovingCluster cluster_of_b(Substep substep, uint node) { return MovingCluster(load_cluster(substep.start.b, node), load_cluster(substep.end.b, node)); }

// From b's coordinates to a's.
vec3 offset_at(Substep substep, float time) { return mix(substep.start.offset, substep.end.offset, time); }

// How far rounding may move a gap between two clusters, along each axis.
vec3 slack_of(Substep substep, uint node_a, uint node_b) {
    MovingBox a = box_of_a(substep, node_a, 0.0), b = box_of_b(substep, node_b);
    vec3 offset = max(abs(substep.start.offset), abs(substep.end.offset));
    return BOUNDS_SLACK * (magnitude_of(box_union(a.start, a.end)) + magnitude_of(box_union(b.start, b.end)) + offset);
}

// The times between which two clusters can touch.
vec2 span_of(Substep substep, uint node_a, uint node_b) {
    vec2 span = overlap_span(box_of_a(substep, node_a, BOUNDS_SLACK), box_of_b(substep, node_b));
    return clamp(vec2(span.x, min(span.y, time_to_beat(substep))) + vec2(-1e-5, 1e-5), 0.0, 1.0);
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
    SlabMasks masks = NO_SLAB_MASKS;
    for (uint index = 0u; index < cluster.start.vertex_count; index++) {
        uvec4 first, last;
        load_vertex_over(cluster, index, span, first, last);
        add_vertex(masks, at_first, first);
        add_vertex(masks, at_last, last);
    }
    return kept_by(masks) & cluster.start.surface_triangles;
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

// In a's coordinates.
MovingPair load_moving_pair(Substep substep, TrianglePair item) {
    uvec2 both = uvec2(item.a, item.b), nodes = both / CLUSTER_TRIANGLES, places = both % CLUSTER_TRIANGLES;
    MovingTriangle a = load_triangle(cluster_of_a(substep, nodes.x), places.x), b = load_triangle(cluster_of_b(substep, nodes.y), places.y);
    vec3 tolerance = max(touch_tolerance(a.start, b.start), touch_tolerance(at_time(a, 1.0), at_time(b, 1.0)));
    tolerance += TOUCH * max(abs(substep.start.offset), abs(substep.end.offset));
    return MovingPair(a, MovingTriangle(shifted(b.start, substep.start.offset), shifted(b.travel, substep.end.offset - substep.start.offset)), tolerance);
}
