#version 450
// The last step of the descent, in the search for contacts: finds which clusters of two leaf parents still overlap once
// they are skinned. The first round has a quick try at the marked ones and a few others. All are kept for the later rounds.

#include "query/contact/rounds.glsl"
#include "query/contact/marks.glsl"

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Node a = load_node(pair.a, item.a), b = load_node(pair.b, item.b);
    uint marks = frame_word(arguments.marks_row, mark_index(pair, uvec2(item.a, item.b), arguments.mark_count));
    ChildPairs pairs = children_within(pair, a, b, 0.0);
    append_clusters(item.pair, pairs & (of_this_round(item) | marks), a, b, ONLY_A_TRY);

    Run run = reserve_for(item.pair, uint(pairs != ChildPairs(0u)), arguments.overlapping);
    if (!has_room(run)) return;
    frame[overlapping_row(run.next)] = pack(item);
    frame[overlapping_row(run.next) + 1u].xy = pairs;
}
