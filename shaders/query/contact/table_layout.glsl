// Where the table of contacts is.

#ifndef TABLE_LAYOUT_GLSL
#define TABLE_LAYOUT_GLSL

struct ContactTable {
    uint first_word;
    // A power of two.
    uint count;
    uint crossings_row;
};

#endif
