#include <stdio.h>

int list_devices(void (*show)(const char *name, const char *version));

static void show(const char *name, const char *version) { printf("device \"%s\" has \"%s\"\n", name, version); }

int main(void) {
    printf("status %d\n", list_devices(show));
    return 0;
}
