/* Shows the first device. Each build file beside it is one that knows nothing of opencl-link. */
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

/* Not every cross toolchain of the lab has <stdio.h>. */
int puts(const char *line);

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_uint count = 0;
    char version[256];
    cl_int status = clGetPlatformIDs(1, &platform, &count);
    if (count == 0) return puts(status == CL_SUCCESS ? "an empty list" : "no platform") < 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
    if (clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL)) return 1;
    return puts("a device has") < 0 || puts(version) < 0;
}
