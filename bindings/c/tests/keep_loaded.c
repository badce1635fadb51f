// Once the Vulkan loader unloads a driver or a layer, what its globals hold looks leaked, by nobody.
// With this in the program they stay loaded, so the leak sanitizer can stay on.
int dlclose(void *library);

int dlclose(void *library) {
    (void)library;
    return 0;
}
