#ifndef HASH_GLSL
#define HASH_GLSL

// Mixes three words, well enough that both the high and the low bits spread evenly.
uint hash(uvec3 key) {
    uint mixed = key.x * 0x9e3779b1u + key.y * 0x85ebca77u + key.z * 0xc2b2ae3du;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return mixed ^ (mixed >> 13u);
}

#endif
