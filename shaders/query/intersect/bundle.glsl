// A bundle is a few triangles of one cluster in one word, a byte for each. They share the reading of
// the other cluster's vertices.

const uint BUNDLE_SIZE = 4u;
// Bits of a byte, above the triangle's place in its cluster.
const uint IS_FILLED = 32u;
const uint MEETS_ONLY_MIXED = 64u;
// A bit of the word: the triangles are b's.
const uint IS_OF_B = 128u;
// Another: one crossing of triangles that are not mixed is enough.
const uint TAKES_ONE = 0x8000u;
