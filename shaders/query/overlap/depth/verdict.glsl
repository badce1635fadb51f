// Whether a sample is buried in the other actor: inside its walls, or past its faces if it has no inside.

#include "query/overlap/depth/patches.glsl"
#include "query/point/brute_force.glsl"
#include "query/point/inside.glsl"

// A search that only saves work, or only refines an answer, gives up after this many clusters.
const uint MOST_NEIGHBOURS = 32u;

// Whether some face has its back to a ball, and may be the nearest to a point in it. Depth can then jump within the
// ball, as it does inside a platform that stands on a floor.
bool meets_a_back(Actor actor, vec3 centre, float radius, float gap) {
    NodeFilter sought = NodeFilter(Box(centre, centre), (gap + 2.0 * radius) * (gap + 2.0 * radius), 0u);
    Walk walk = start_walk(actor);
    bool meets = false, is_whole = true;
    for (uint clusters = 0u; goes_on(walk) && !meets && clusters < MOST_NEIGHBOURS; clusters++) {
        Cluster cluster;
        for (uint left = take_cluster(walk, actor, sought, cluster, is_whole) ? cluster.surface_triangles : 0u; left != 0u && !meets;) {
            mat3 triangle = load_triangle(cluster, pop_bit(left));
            meets = dot(centre - triangle[0], front_of(actor, triangle)) < radius && squared_gap(triangle, centre) < sought.squared_reach;
        }
    }
    return meets;
}

// A patch that lies in front is followed for such a jump until its path is this long: four quarterings.
const uint LONGEST_PATH_IN_FRONT = 1u << 8u;

// Gives a sample its verdict. If it is buried, it may be its pair's deepest.
void classify(uint row, Sample measured, Pair pair, bool is_inside) {
    bool is_buried = is_inside, may_border = measured.key == MAY_SPAN_OPENING, is_whole = true;
    if (is_surface_only(pair.b)) {
        Patch item = measured.item;
        Side side = side_of(pair.b, measured.point, measured.nearest, facing_of(item), is_whole);
        // A tube that was cut from a body goes on past its rim.
        bool is_enclosed = (buried_cluster_of(item, pair).flags & BURIED_WITHIN_BOX) != 0u;
        is_buried = side.is_behind && side.past_rim <= (is_enclosed ? 0.5 * measured.depth : 0.0);
        // A patch across which depth may jump goes on as if it were buried. A part has rims all round, and is spared that.
        float radius = radius_of(pair, item, load_patch(pair, item), measured.point);
        may_border = !is_part(pair.b) && side.is_behind && radius > side.past_rim;
        bool is_coarse = !is_single(item) || (!is_corner(item) && item.which_high == 0u && item.which < LONGEST_PATH_IN_FRONT);
        if (!is_buried && !may_border && is_coarse && !is_part(pair.b)) may_border = meets_a_back(pair.b, measured.point, radius, measured.depth);
    }
    if (!is_whole) raise(measured.item.pair, OVERFLOWED);
    uint key = is_buried ? pack_key(measured.depth, pack(measured.item).yzw) : 0u;
    if (is_buried) atomicMax(frame[pair.keys_row][DEPTH], key);
    store_verdict(row, is_buried || may_border ? measured.depth : -measured.depth, key);
}
