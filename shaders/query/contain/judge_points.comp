#version 450
// The inside test's verdict: a point is inside where its winding number exceeds one half.
// Its pair may yet be found to cross, and then the CPU makes nothing of this.

#include "query/contain/points.glsl"

void main() {
    PointNode item;
    if (!take_item(item)) return;
    if (says_inside(state[arguments.windings_word + item.point])) raise(item.pair, item.actor == load_pair(item.pair).b.index ? A_INSIDE_B : B_INSIDE_A);
}
