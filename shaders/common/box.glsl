// Axis-aligned boxes.

#ifndef BOX_GLSL
#define BOX_GLSL

// Covers the rounding of skinning and the tolerance of touching, as a share of a coordinate.
// `BOUNDS_SLACK` in `src/model/bounds.rs` is the same.
const float BOUNDS_SLACK = 2e-6;
const float HUGE = 1e30;

struct Box {
    vec3 low;
    vec3 high;
};

const Box EMPTY_BOX = Box(vec3(HUGE), vec3(-HUGE));
const Box EVERYWHERE = Box(vec3(-HUGE), vec3(HUGE));

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }

bool is_empty(Box box) { return box.low.x > box.high.x; }
vec3 centre_of(Box box) { return 0.5 * (box.low + box.high); }
vec3 half_size_of(Box box) { return 0.5 * (box.high - box.low); }
vec3 magnitude_of(Box box) { return max(abs(box.low), abs(box.high)); }

Box including(Box box, vec3 point) { return Box(min(box.low, point), max(box.high, point)); }
Box box_union(Box a, Box b) { return Box(min(a.low, b.low), max(a.high, b.high)); }
Box box_intersection(Box a, Box b) { return Box(max(a.low, b.low), min(a.high, b.high)); }
Box widened(Box box, vec3 margin) { return Box(box.low - margin, box.high + margin); }
Box shifted(Box box, vec3 offset) { return Box(box.low + offset, box.high + offset); }
Box with_slack(Box box) { return widened(box, BOUNDS_SLACK * magnitude_of(box)); }

bool overlap(Box a, Box b) {
    Box both = box_intersection(a, b);
    return all(lessThanEqual(both.low, both.high));
}

// It is huge if either is empty.
float squared_gap(Box a, Box b) {
    vec3 gap = clamp(max(a.low - b.high, b.low - a.high), 0.0, 1e18);
    return dot(gap, gap);
}

mat3x4 absolute(mat3x4 matrix) { return mat3x4(abs(matrix[0]), abs(matrix[1]), abs(matrix[2])); }

// The rows of a matrix's linear part, divided by their largest number.
mat3 normalised_rows(mat3x4 matrix, out float size) {
    mat3 rows = mat3(matrix);
    size = max(largest(max(abs(rows[0]), max(abs(rows[1]), abs(rows[2])))), 1e-37);
    return rows * (1.0 / size);
}

mat3 cofactors_of(mat3 rows) { return mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])); }

// The box around this one's moved corners: Arvo, "Transforming Axis-Aligned Bounding Boxes", Graphics Gems, 1990.
Box moved(Box box, mat3x4 matrix) {
    vec3 centre = vec4(centre_of(box), 1.0) * matrix;
    return widened(Box(centre, centre), vec4(half_size_of(box), 0.0) * absolute(matrix));
}

#endif
