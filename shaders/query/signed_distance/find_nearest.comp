#version 450
// Finds each point's nearest triangle. It answers those that no walls surround, and appends the others.

#include "query/signed_distance/points.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    uint row = source.first_row + index;
    AskedPoint point = load_point(row);
    bool is_skinned = true;
    Nearest nearest = find_nearest(point.actor, point.position, HUGE, 0.0, is_skinned);
    if (!is_skinned) {
        raise(point.task, OVERFLOWED);
        return;
    }
    uint groups = is_surface_only(point.actor) ? 0u : groups_around(point.actor, Box(point.position, point.position));
    bool may_be_inside = nearest.triangle != NONE && (groups != 0u || is_surface_only(point.actor));
    if (nearest.needs_brute_force || may_be_inside) append(UnsignedPoint(point.task, row, groups, nearest.needs_brute_force ? NONE : nearest.triangle));
    else answer(row, point, nearest.triangle, false);
}
