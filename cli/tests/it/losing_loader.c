/* Stands in for the Vulkan loader at $REAL_LOADER. After $GOOD_WAITS waits, the device is lost. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ERROR_DEVICE_LOST = -4 };

typedef void *Lookup(void *object, const char *name);
typedef int Wait(void *device, const void *semaphores, uint64_t timeout);

static Lookup *real_device_lookup;
static Wait *real_wait;

static int losing_wait(void *device, const void *semaphores, uint64_t timeout) {
    static int waits;
    int result = real_wait(device, semaphores, timeout);
    return waits++ < atoi(getenv("GOOD_WAITS")) ? result : ERROR_DEVICE_LOST;
}

static void *device_lookup(void *device, const char *name) {
    void *found = real_device_lookup(device, name);
    if (!found || strncmp(name, "vkWaitSemaphores", 16)) return found;
    real_wait = found;
    return losing_wait;
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup *lookup = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
    void *found = lookup(instance, name);
    if (!found || strcmp(name, "vkGetDeviceProcAddr")) return found;
    real_device_lookup = found;
    return device_lookup;
}
