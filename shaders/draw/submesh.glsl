// One run of an actor's triangles. Mirrored by `SubmeshConstants` in `render/draws.rs`.
layout(push_constant) uniform Submesh {
    vec4 base_colour;
    // What the skinned positions are relative to.
    vec3 origin;
    uint slot;
    float alpha_cutoff;
    uint is_selected;
    // Flags as `occlide.glsl` has them, to glow by in place of the frame's verdict, or `OWN_VERDICT`.
    uint told_verdict;
} part;

const uint OWN_VERDICT = ~0u;
