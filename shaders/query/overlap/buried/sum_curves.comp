#version 450
// The gradient of the overlap's volume, which is the pair's push, by Stokes' theorem along the curves of crossing.
//
// The crossings make the curves around a's buried surface. Its area times its normal is half the sum of start x end over
// them, and that of b's buried surface is the opposite. So a pair has `PUSH_WORDS` of sums in fixed point: that one, the sum
// of end - start, and the length. Crossings of two walls have their own, since only walls are known to face outward.
//
// Each crossing also cuts its two triangles, if the buried surface is sought.

#include "query/overlap/buried/table_layout.glsl"

struct Curves {
    uint sums_word;
    // A row for each pair: the origin of its sums, and their unit of length.
    uint origins_row;
    // A search for the deepest point follows.
    uint keys_crossings;
    BuriedTable table;
};
#define ARGUMENTS Curves

#include "query/contact/crossing.glsl"
#include "query/overlap/buried/clusters.glsl"
#include "resources/atomic_keys.glsl"

// The faces of a surface are taken as they are, with their fronts to its open side.
uint word_of(Actor actor, uint triangle) {
    return is_surface_only(actor) && !is_part(actor) ? IS_WALL : triangle_word(load_cluster(actor, triangle / CLUSTER_TRIANGLES), triangle % CLUSTER_TRIANGLES);
}

void add(uint word, float number) { atomicAdd(state[word], uint(int(round(number * float(PUSH_SCALE))))); }

bool is_cap(Actor actor, uint triangle) {
    return (load_cluster(actor, triangle / CLUSTER_TRIANGLES).surface_triangles & 1u << triangle % CLUSTER_TRIANGLES) == 0u;
}

void cut(uint pair, uint side, uint triangle, Box where, bool is_by_cap) {
    uint row = find_buried(arguments.table, uvec3(pair, side, triangle / CLUSTER_TRIANGLES));
    if (row == 0u) return;
    atomicOr(BURIED_FIELD(row, CUT), 1u << triangle % CLUSTER_TRIANGLES);
    if (is_by_cap) atomicOr(BURIED_FIELD(row, FLAGS), MEETS_OPENING);
    grow_buried_box(row, where);
}

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    Segment segment = shared_segment(triangles);
    bool has_cap = is_cap(pair.a, item.a) || is_cap(pair.b, item.b);
    // If nothing is buried, any crossing is the deepest point. These keys lie below that of any depth.
    if (arguments.keys_crossings != 0u && !has_cap) atomicMax(frame[pair.keys_row][DEPTH], key_of_crossing(item));

    uvec2 words = uvec2(word_of(pair.a, item.a), word_of(pair.b, item.b));
    bool is_turned = (((words.x ^ words.y) & IS_REVERSED) != 0u) != (((pair.a.flags ^ pair.b.flags) & ACTOR_MIRRORED) != 0u);
    vec3 forward = cross(unit_normal(triangles.a), unit_normal(triangles.b));
    // Triangles in one plane share more than a segment.
    Box where = including(Box(segment.start, segment.start), segment.end);
    if (length(forward) < 1e-3) where = box_union(where, box_intersection(widened(box_of(triangles.a), triangles.tolerance), box_of(triangles.b)));
    where = widened(where, 2.0 * triangles.tolerance);
    cut(item.pair, 0u, item.a, where, has_cap);
    cut(item.pair, 1u, item.b, shifted(where, -pair.offset), has_cap);

    uint index = frame_row(pair.keys_row).w;
    vec4 origin = uintBitsToFloat(frame_row(arguments.origins_row + index));
    vec3 way = (segment.end - segment.start) / origin.w;
    // Triangles in one plane bound nothing.
    way *= length(forward) < 1e-5 ? 0.0 : (dot(way, forward) < 0.0) != is_turned ? -1.0 : 1.0;
    vec3 area = 0.5 * cross((0.5 * (segment.start + segment.end) - origin.xyz) / origin.w, way);

    uint word = arguments.sums_word + (2u * index + uint((words.x & words.y & IS_WALL) == 0u)) * PUSH_WORDS;
    [[unroll]] for (uint axis = 0u; axis < 3u; axis++) {
        add(word + axis, area[axis]);
        add(word + 3u + axis, way[axis]);
    }
    // Curves can be many units long.
    add(word + 6u, length(way) / float(CURVE_UNITS));
}
