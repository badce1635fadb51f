#version 450
// Adds up how much of the buried surface each view sees, as a share of its region, and appends the buried triangles.

#include "query/overlap/volume/grids.glsl"

// Of its faces across each axis.
vec3 areas_of(Box box) {
    vec3 size = max(box.high - box.low, 0.0);
    return size.yzx * size.zxy;
}

void main() {
    uint row;
    BuriedCluster buried;
    if (!take_buried(row, buried)) return;
    Cluster cluster = load_cluster(pair_of(buried).a, buried.node);
    uint left = bounding_triangles(buried, cluster);
    VolumeRecord volume = load_volume(buried.pair);
    if (left == 0u || !takes_part(buried.pair, volume)) return;
    mat3x4 matrix = view_matrix(load_pair(buried.pair), buried.side, ALONG_AXES);
    Run run = reserve_for(buried.pair, uint(bitCount(left)));
    vec3 of_all = vec3(0.0), of_whole = vec3(0.0);
    while (left != 0u) {
        uint place = pop_bit(left);
        put(run, BuriedTriangle(buried.pair, row, place));
        mat3 triangle = load_triangle(cluster, place), seen = apply(matrix, triangle);
        vec3 areas = min(0.5 * abs(cross(seen[1] - seen[0], seen[2] - seen[0])), vec4(areas_of(box_intersection(buried.box, box_of(triangle))), 0.0) * absolute(matrix));
        of_all += areas;
        of_whole += (buried.whole & 1u << place) != 0u ? areas : vec3(0.0);
    }
    if (arguments.is_second_round != 0u) return;
    vec3 units = max(areas_of(load_region(volume, ALONG_AXES)), 1.0 / HUGE);
    [[unroll]] for (uint view = 0u; view < VIEWS; view++) {
        uint word = volume.sums_word + VOLUME_AREAS + 6u * view;
        add_wide(word + 2u * buried.side, of_all[view] / units[view]);
        add_wide(word + 4u, of_whole[view] / units[view]);
    }
}
