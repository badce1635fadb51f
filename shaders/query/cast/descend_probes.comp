#version 450
// BVH descent for ray and shape casts: takes each probe one level down, by the slab test against widened boxes.

#include "query/cast/probe.glsl"

bool passes_through(Probe probe, Box box) {
    box = widened(shifted(box, -probe.origin), vec3(probe.radius));
    box = widened(box, vec3(BOUNDS_SLACK * (largest(magnitude_of(box)) + largest(abs(probe.origin)))));
    vec3 direction = mix(probe.direction, vec3(1e-20), lessThan(abs(probe.direction), vec3(1e-20)));
    vec3 to_low = box.low / direction, to_high = box.high / direction;
    return max(largest(min(to_low, to_high)), 0.0) <= min(smallest(max(to_low, to_high)), probe.reach);
}

void main() {
    ProbeNode item;
    if (!take_item(item)) return;
    Probe probe = load_probe(arguments.probes_row, item.probe);
    Actor actor = load_actor(item.actor);
    Node node = load_node(actor, item.node);

    uint kept = 0u;
    for (uint n = 0u; n < node.child_count; n++) {
        Box box = load_box(actor, node.first_child + n);
        if (!is_empty(box) && passes_through(probe, widened(box, abs(half_axis_of(item.probe))))) kept |= 1u << n;
    }
    descend_to(pack(item), actor, node, kept);
}
