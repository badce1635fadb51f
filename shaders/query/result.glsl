// Gives the CPU a `QueryResult`.

#ifndef RESULT_GLSL
#define RESULT_GLSL

#include "query/bone.glsl"
#include "resources/answers.glsl"
#include "resources/kernel.glsl"

QueryResult result_of(uint task, uint query, uint key, vec3 start, vec3 end, vec3 normal, Spot a, Spot b) {
    return QueryResult(task, a.triangle, b.triangle, query, start, key, end, 0.0, normal, a.in_bind, a.joint, b.in_bind, b.joint, a.barycentric, b.barycentric);
}

const Spot NO_SPOT = Spot(NONE, vec2(0.0), vec3(0.0), NO_INVERSE);

void report(QueryResult result, List list) {
    Run run = reserve_for(result.task, 1u, list);
    if (has_room(run)) store_result(list.first_row + run.next * RESULT_ROWS, result);
}

// The outward normal of b's triangle. One without area has none, so it borrows the other's, turned round.
vec3 outward_of_b(Pair pair, mat3 a, mat3 b) {
    vec3 normal = (pair.b.flags & ACTOR_MIRRORED) != 0u ? -unit_normal(b) : unit_normal(b);
    if (normal == vec3(0.0)) normal = (pair.a.flags & ACTOR_MIRRORED) != 0u ? unit_normal(a) : -unit_normal(a);
    return normal == vec3(0.0) ? vec3(0.0, 1.0, 0.0) : normal;
}

vec3 barycentric_at(mat3 triangle, vec3 point) { return nearest_on(triangle, unit_normal(triangle), point).barycentric; }

#endif
