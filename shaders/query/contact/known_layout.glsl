// Where the bones that have a contact are noted.

#ifndef KNOWN_LAYOUT_GLSL
#define KNOWN_LAYOUT_GLSL

struct KnownBones {
    // `KNOWN_WORDS` for each pair of the batch, or NONE if no round will ask.
    uint first_word;
    uint first_pair;
};

#endif
