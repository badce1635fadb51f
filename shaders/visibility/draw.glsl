// What each draw of a view is told.

layout(push_constant) uniform Push {
    mat4 view_projection;
    // Of a cut-out: its first word, and its width and height in texels.
    uint first_word, width, height;
    // Of a draw that locates: the index of its first corner, and of its first triangle's place.
    uint first_corner, first_place;
};
