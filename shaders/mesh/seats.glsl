// Where the table of contacts is.

#ifndef SEATS_GLSL
#define SEATS_GLSL

struct Seats {
    uint first_word;
    // A power of two, or 0 if no contact is to count as known.
    uint count;
    uint crossings_row;
};

#endif
