// The points whose signed distance is asked. Each is a row: where it is in its actor's coordinates, and its set.

#include "resources/list.glsl"

struct PointSets {
    uint sets_row;
    uint points_row;
    // In the readback buffer, a row for each point.
    uint answers_row;
    // For the points that are too much for one invocation.
    List node_runs;
};
#define ARGUMENTS PointSets

#include "query/point/brute_force.glsl"
#include "query/point/side.glsl"
#include "resources/answers.glsl"

struct AskedPoint {
    vec3 position;
    uint task;
    Actor actor;
};

AskedPoint load_point(uint row) {
    uvec4 point = frame_row(row), record = frame_row(arguments.sets_row + point.w);
    PointSet set = PointSet(record.x, record.y, record.zw);
    return AskedPoint(xyz(point), set.task, load_actor(set.actor));
}

// `nearest` is NONE if nothing of the actor is there.
void answer(uint row, AskedPoint point, uint nearest, bool is_inside) {
    SignedPoint found = SignedPoint(0.0, NONE, vec2(0.0));
    if (nearest != NONE) {
        mat3 triangle = load_triangle(point.actor, nearest);
        ClosestPoint closest = nearest_on(triangle, unit_normal(triangle), point.position);
        found = SignedPoint(is_inside ? -closest.gap : closest.gap, nearest, closest.barycentric.xy);
    }
    store_signed_point(arguments.answers_row + row - arguments.points_row, found);
}

// What lies behind a surface that has no inside counts as inside it.
bool is_behind_surface(AskedPoint point, uint nearest) {
    bool is_whole = true;
    bool is_behind = is_surface_only(point.actor) && nearest != NONE && is_squarely_behind(side_of(point.actor, point.position, nearest, 1.0, is_whole));
    if (!is_whole) raise(point.task, OVERFLOWED);
    return is_behind;
}
