// The volume of an overlap, from layered depth images: Heidelberger, Teschner and Gross, "Real-Time Volumetric
// Intersections of Deforming Objects", 2003. Its gradient is that of Faure et al., "Image-based Collision Detection and
// Response between Arbitrary Volume Objects", 2008.
//
// A grid of parallel rays passes through the overlap. Both actors' walls are rasterised into it, and each ray keeps all of
// its fragments. Between two of them the winding numbers say whether the ray is inside both, and those lengths add up to the
// volume. Faces in one plane, and pieces that overlap within one actor, need no case of their own.
//
// The buried surface says how fine the grid must be, and which of its tiles of 8 by 8 rays matter.
//
// There are three views, along axes that are tilted so that no face of a level is seen edge on. A pair has these words:
// - the box around its buried surface along those axes, as the greatest ordered floats of -low and of high;
// - `VOLUME_AREAS`: for each view, wide sums of the buried area that it sees of a, of b, and of whole triangles;
// - `VOLUME_CELLS`: for each view, the spacing of its rays each way, or 0 if it is not used;
// - `VOLUME_VIEW`, which sees most and gives the volume, and the wide `VOLUME_SUM`, which counts in `VOLUME_UNIT`;
// - `VOLUME_HITS`, the stretches of rays that went into that sum;
// - `VOLUME_SPARED`: a bit for the side, if any, whose cut triangles mark no tiles in the second round.

#include "resources/list.glsl"

struct Volumes {
    // A `VolumeRecord` for each pair.
    uint records_row;
    // A row for each of the three axes.
    uint axes_row;
    // This round is only for the pairs through whose overlap too few rays passed.
    uint is_second_round;
    List tiles;
};
#define ARGUMENTS Volumes

#include "bvh/skinning.glsl"
#include "query/contain/winding_number.glsl"
#include "query/overlap/buried/clusters.glsl"
#include "resources/answers.glsl"

const uint VIEWS = 3u;
const uint TILE_SIDE = 8u;

VolumeRecord load_volume(uint pair) {
    uvec4 row = frame_row(arguments.records_row + pair);
    return VolumeRecord(row.x, row.y, row.z, row.w);
}

bool has_gradients(VolumeRecord volume) { return volume.gradients_word != NONE; }

// A sum in fixed point, so that order does not matter. It takes two words, and the low one comes first.
void add_wide(uint word, float number) {
    float high = floor(number * float(WIDE_SCALE));
    uint low = uint((number * float(WIDE_SCALE) - high) * 4294967040.0);
    uint carry = uint(atomicAdd(state[word], low) > ~low);
    if (uint(high) + carry != 0u) atomicAdd(state[word + 1u], uint(high) + carry);
}

float load_wide(uint word) { return (float(state[word + 1u]) + float(state[word]) / 4294967296.0) / float(WIDE_SCALE); }

// A view's rays run along its z, which is the axis of its number.
vec3 in_view(vec3 along_axes, uint view) { return view == 0u ? along_axes.yzx : view == 1u ? along_axes.zxy : along_axes; }
Box in_view(Box box, uint view) { return Box(in_view(box.low, view), in_view(box.high, view)); }

// The last view's axes are the three in their order.
const uint ALONG_AXES = 2u;

// From the coordinates of one side of a pair to a view's, with the origin at its a.
mat3x4 view_matrix(Pair pair, uint side, uint view) {
    mat3x4 matrix;
    [[unroll]] for (uint n = 0u; n < 3u; n++) {
        vec3 axis = xyz(frame_row(arguments.axes_row + (view + 1u + n) % 3u));
        precise float shift = axis.x * pair.offset.x + axis.y * pair.offset.y + axis.z * pair.offset.z;
        matrix[n] = vec4(axis, side == 0u ? 0.0 : shift);
    }
    return matrix;
}

// The box around the overlap, a little widened.
Box load_region(VolumeRecord volume, uint view) {
    uint word = volume.sums_word;
    uvec3 low = uvec3(state[word], state[word + 1u], state[word + 2u]), high = uvec3(state[word + 3u], state[word + 4u], state[word + 5u]);
    if (low.x == 0u) return EMPTY_BOX;
    Box box = Box(-from_ordered(low), from_ordered(high));
    return in_view(with_slack(widened(box, 0.01 * half_size_of(box))), view);
}

vec2 load_cell(VolumeRecord volume, uint view) {
    uint word = volume.sums_word + VOLUME_CELLS + 2u * view;
    return uintBitsToFloat(uvec2(state[word], state[word + 1u]));
}

// Where faces only touch, or pieces lie within others, the buried surface promises more overlap than there is.
bool needs_second_round(VolumeRecord volume) { return state[volume.sums_word + VOLUME_HITS] < volume.rays / (has_gradients(volume) ? 16u : 3u); }

bool takes_part(uint pair, VolumeRecord volume) {
    return arguments.is_second_round == 0u || (needs_second_round(volume) && !is_raised(pair, OVERFLOWED));
}

// The walls of a cluster that may bound the overlap, caps included.
uint bounding_triangles(BuriedCluster buried, Cluster cluster) {
    if ((buried.flags & FOR_VOLUME) == 0u || is_empty(buried.box)) return 0u;
    uint walls = 0u;
    for (uint left = buried.whole | buried.cut; left != 0u;) {
        uint place = pop_bit(left);
        walls |= uint((triangle_word(cluster, place) & IS_WALL) != 0u) << place;
    }
    return walls;
}

// A corner that two triangles share must land on the very same point in both.
mat3 apply(mat3x4 matrix, mat3 triangle) { return mat3(apply(matrix, triangle[0]), apply(matrix, triangle[1]), apply(matrix, triangle[2])); }
