// Where the table of contacts is.

#ifndef TABLE_LAYOUT_GLSL
#define TABLE_LAYOUT_GLSL

struct ContactTable {
    uint first_word;
    // A power of two, or 0 if no contact is to count as known.
    uint count;
    uint crossings_row;
};

#endif
