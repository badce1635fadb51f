#version 450
// The gradient of the overlap's volume, which is the pair's push, by Stokes' theorem along the curves of crossing.
//
// The crossings make the curves around a's buried surface. Its area times its normal is half the sum of start x end over
// them, and that of b's buried surface is the opposite. So a pair has `PUSH_WORDS` of sums in fixed point: that one, the sum
// of end - start, and the length. Crossings of two walls have their own, since only walls are known to face outward.

struct Curves {
    uint sums_word;
    // A row for each pair: the origin of its sums, and their unit of length.
    uint origins_row;
    // A search for the deepest point follows.
    uint keys_crossings;
};
#define ARGUMENTS Curves

#include "query/contact/crossing.glsl"
#include "resources/atomic_keys.glsl"

// The faces of a surface are taken as they are, with their fronts to its open side.
uint word_of(Actor actor, uint triangle) {
    return is_surface_only(actor) ? IS_WALL : triangle_word(load_cluster(actor, triangle / CLUSTER_TRIANGLES), triangle % CLUSTER_TRIANGLES);
}

void add(uint word, float number) { atomicAdd(state[word], uint(int(round(number * float(PUSH_SCALE))))); }

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    Segment segment = shared_segment(triangles);
    // If nothing is buried, any crossing is the deepest point. These keys lie below that of any depth.
    if (arguments.keys_crossings != 0u) atomicMax(frame[pair.keys_row][DEPTH], key_of_crossing(item));

    uvec2 words = uvec2(word_of(pair.a, item.a), word_of(pair.b, item.b));
    bool is_turned = (((words.x ^ words.y) & IS_REVERSED) != 0u) != (((pair.a.flags ^ pair.b.flags) & ACTOR_MIRRORED) != 0u);
    vec3 forward = cross(unit_normal(triangles.a), unit_normal(triangles.b));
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
