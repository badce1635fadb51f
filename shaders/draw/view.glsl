// What every drawing shader knows of the frame. Positions are in world axes, relative to the eye.

// Mirrored by `ViewUniforms` in `render/draw_list.rs`.
layout(set = 0, binding = 0, std140) uniform View {
    mat4 clip_from_eye;
    vec3 ground_centre;
    float ground_radius;
    vec3 backdrop;
    float grid_cell;
    // Added to a position's x and z, this puts a grid line at each multiple of the cell.
    vec2 grid_offset;
    vec2 size_in_pixels;
} view;

const vec3 TO_SUN = normalize(vec3(-0.35, 0.85, 0.45));
