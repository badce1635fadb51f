// Prints what the log callback hears from the validation layer.

#include "harness.h"

static void hear(bool is_error, const char *message, void *stream) {
    fprintf((FILE *)stream, "%s: %s\n", is_error ? "error" : "warning", message);
}

int main(void) {
    occlide_set_log_callback(hear, stdout);
    OcclideWorldDef def = occlide_default_world_def();
    def.validation = true;
    OcclideWorldId world;
    OK(occlide_create_world(&def, &world));
    occlide_set_log_callback(NULL, NULL);
    OK(occlide_destroy_world(world));
}
