// Floats as words that sort as they do, so that integer atomics can find the least and the greatest. All lie above 0.

#ifndef ORDERED_FLOATS_GLSL
#define ORDERED_FLOATS_GLSL

const uint SIGN_BIT = 0x80000000u;

uvec3 to_ordered(vec3 numbers) { return floatBitsToUint(numbers) ^ (uvec3(floatBitsToInt(numbers) >> 31) | SIGN_BIT); }
vec3 from_ordered(uvec3 words) { return uintBitsToFloat(words ^ (uvec3(~ivec3(words) >> 31) | SIGN_BIT)); }

#endif
