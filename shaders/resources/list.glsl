#ifndef LIST_GLSL
#define LIST_GLSL

// Items in `frame` or `readback`. The CPU's lists have no header, and are full.
struct List {
    uint header_word;
    uint first_row;
    uint capacity;
};

#endif
