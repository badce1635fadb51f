// Bounds any node of a joint subtree from the joints' matrices alone, with no vertex skinned.
//
// A vertex v goes to the sum of w[j] * M[j] * v over its joints. That gives two bounds, and the
// vertex lies in both:
//
// - It is a weighted mean, so it lies in the box around all the joints' moved boxes.
// - It is M[0] * v plus the sum of w[j] * (M[j] - M[0]) * v. So it lies in the main joint's moved
//   box, widened by each other joint's pull. This is much tighter where those weights are small.

#include "resources/kernel.glsl"
#include "bvh/skinning.glsl"

bool is_there(Actor actor, Node node) {
    bool has_area = (actor.flags & ACTOR_PARTLY_COLLAPSED) == 0u;
    for (uint index = 0u; index < node.joint_box_count && !has_area; index++) has_area = !leaves_nothing(joint_matrix(actor, load_joint_box(node, index).joint));
    return has_area;
}

// It is empty if every joint is scaled to nothing.
Box bound_by_joints(Actor actor, Node node, vec3 morph_reach) {
    Box whole = EMPTY_BOX, around_all = EMPTY_BOX, pull = Box(vec3(0.0), vec3(0.0));
    vec3 magnitude = vec3(0.0);
    mat3x4 main_matrix = mat3x4(0.0);
    for (uint index = 0u; index < node.joint_box_count; index++) {
        JointBox joint = load_joint_box(node, index);
        Box bind = widened(Box(joint.low, joint.high), morph_reach);
        mat3x4 matrix = joint_matrix(actor, joint.joint);
        if (index == 0u) main_matrix = matrix;

        whole = box_union(whole, bind);
        around_all = box_union(around_all, moved(bind, matrix));
        Box full_pull = including(moved(bind, matrix - main_matrix), vec3(0.0));
        pull.low += joint.most_weight * full_pull.low;
        pull.high += joint.most_weight * full_pull.high;
        magnitude = max(magnitude, vec4(magnitude_of(bind), 1.0) * absolute(matrix));
    }
    Box pulled = moved(whole, main_matrix);
    pulled = Box(pulled.low + pull.low, pulled.high + pull.high);
    return is_there(actor, node) ? widened(box_intersection(around_all, pulled), BOUNDS_SLACK * magnitude) : EMPTY_BOX;
}
