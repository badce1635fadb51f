// Around a block of the manual that makes its own `world`.
#include <occlide.h>
#include <stdio.h>

int main(void) {
    // The block goes here.
    return occlide_destroy_world(world) < 0;
}
