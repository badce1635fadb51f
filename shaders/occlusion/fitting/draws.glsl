// Where a pair's record and its draws are. The pass's arguments must have `fittings_word`.

uint fitting_word(uint pair) { return arguments.fittings_word + pair * FITTING_WORDS; }

// A draw is 2 * view, plus 0 for a or 1 for b.
const uint PAIR_DRAWS = 2u * FITTED_VIEWS;
uint draw_word(uint pair, uint draw) { return fitting_word(pair) + FITTING_DRAWS + draw * DRAW_WORDS; }

// The fields of a VkDrawIndexedIndirectCommand.
const uint INDEX_COUNT = 0u, INSTANCE_COUNT = 1u, FIRST_INDEX = 2u;
