// Where the buried clusters are, and the hash table that finds them.

#ifndef BURIED_TABLE_LAYOUT_GLSL
#define BURIED_TABLE_LAYOUT_GLSL

struct BuriedTable {
    uint first_word;
    // A power of two, or 0 if there is no table.
    uint count;
};

#endif
