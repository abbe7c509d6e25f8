/* Calls each function of the list EACH on a handle of every driver, and on null. It prints a line for each.
 *
 * The other arguments all point to one status, so that one prototype serves every function.
 */
#include <stdio.h>
#include <string.h>

typedef long (*Function)();
#define DECLARE(name) long name();
EACH(DECLARE)

#ifdef RUNTIME
Function runtime_function(const char *name);
/* That module has no extensions, but hands them out as any loader does. */
static Function function(const char *name) {
    Function core = runtime_function(name);
    return core ? core : (Function)runtime_function("clGetExtensionFunctionAddress")(name);
}
#define CL(name) function(#name)
#else
#define CL(name) ((Function)name)
#endif

static int is(const char *name, const char *other) { return !strcmp(name, other); }

static void call(const char *name, Function function, void *platform, void *device) {
    int status[2] = {0}, result, *s = status;
    long properties[] = {0x1084, (long)platform, 0};
    void *handle = strstr(name, "Platform") ? platform : device;
    if (is(name, "clGetPlatformIDs") || strstr(name, "clGetExtensionFunctionAddress")) return;
    /* The two real loaders disagree on this one. */
    if (is(name, "clGetGLContextInfoKHR") && !platform) return;
    printf("%s(%s)", name, device ? "handle" : "null");
    if (is(name, "clCreateContext")) result = function(0L, 1L, &device, 0L, 0L, s);
    else if (is(name, "clWaitForEvents")) result = function(1L, &device);
    else if (is(name, "clCreateContextFromType") || is(name, "clGetGLContextInfoKHR"))
        result = function(platform ? properties : NULL, 4L, 0L, 0L, s);
    else if (is(name, "clGetPlatformInfo") || is(name, "clGetDeviceInfo")) result = function(handle, 0x102bL, 0L, 0L, s);
    else if (is(name, "clGetDeviceIDs")) result = function(platform, 4L, 0L, 0L, s);
    else result = function(handle, s, s, s, s, s, s, s, s, s, s, s, s, s);
    printf(" = %d, %d\n", is(name, "clSVMFree") ? 0 : result, *status);
}

static void extension(const char *how, long address, void *handle) {
    printf("%s:", how);
    if (address) ((Function)address)(handle);
    puts(address ? "" : " none");
}

int main(void) {
    void *platforms[9] = {0};
    int count = 0, status = CL(clGetPlatformIDs)(8L, platforms, &count);
    printf("%d platforms, status %d; with nowhere to answer %d, with no room %d\n", count, status,
           (int)CL(clGetPlatformIDs)(0L, 0L, 0L), (int)CL(clGetPlatformIDs)(0L, platforms, 0L));
    for (int index = 0; index <= count; index++) {
        void *platform = platforms[index], *device = NULL;
        char own[99] = "clOwn";
        if (platform) CL(clGetDeviceIDs)(platform, 0xffffffffL, 1L, &device, 0L);
        CL(clGetPlatformInfo)(platform, 0x920L, 90L, own + 5, 0L);
#define CALL(name) call(#name, CL(name), platform, device);
        EACH(CALL)
        extension(own, CL(clGetExtensionFunctionAddress)(own), device);
        extension("for the platform", CL(clGetExtensionFunctionAddressForPlatform)(platform, "clOwn"), device);
        extension("shared", CL(clGetExtensionFunctionAddress)("clRetainDeviceEXT"), device);
        extension("unknown", CL(clGetExtensionFunctionAddress)("clOwnNobody"), device);
    }
    printf("no events %d, no name %ld\n", (int)CL(clWaitForEvents)(0L, 0L), CL(clGetExtensionFunctionAddress)(0L));
}
