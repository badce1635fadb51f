#version 450
// Names the crossings of mixed triangles. Items are (pair, a's triangle, b's).

#include "mesh/crossing.glsl"

void main() {
    uvec4 item;
    if (take_item(item)) append(uvec4(item.xyz, describe(item).bones));
}
