// Each pair's region: the box, in a's coordinates, where its clusters overlap.
//
// Invocations grow it with atomicMax, on words that sort as their floats do and that start at zero.

#include "occlusion/fitting/fitting.glsl"

uint sortable(float number) {
    uint bits = floatBitsToUint(number);
    return bits >= 0x80000000u ? ~bits : bits | 0x80000000u;
}

float from_sortable(uint word) { return uintBitsToFloat(word >= 0x80000000u ? word & 0x7fffffffu : ~word); }

void grow_region(uint pair, Box box) {
    uint word = fitting_word(pair);
    for (uint axis = 0u; axis < 3u; axis++) {
        atomicMax(state[word + axis], sortable(-box.low[axis]));
        atomicMax(state[word + 3u + axis], sortable(box.high[axis]));
    }
}

Box load_region(uint pair) {
    uint word = fitting_word(pair);
    Box box;
    for (uint axis = 0u; axis < 3u; axis++) {
        box.low[axis] = -from_sortable(state[word + axis]);
        box.high[axis] = from_sortable(state[word + 3u + axis]);
    }
    return state[word] == 0u ? EMPTY_BOX : box;
}
