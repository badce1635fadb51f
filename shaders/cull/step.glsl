// One step of a descent. In the last, the children are clusters.

struct Step {
    uint is_last;
};
#define ARGUMENTS Step

#include "resources/kernel.glsl"

// Opens those of a node's children that the next pass will look into.
void open_children(Actor actor, Node node, uint children) {
    request_opening(actor, node, arguments.is_last != 0u ? children : closed_among(actor, node, children));
}
