#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

void show_device(cl_device_id device, void (*show)(const char *name, const char *version));

/* Shows each device, and gives OpenCL's status. It needs no C library, which not every cross toolchain has. */
int list_devices(void (*show)(const char *name, const char *version)) {
    cl_platform_id platforms[8];
    cl_uint platform_count = 0;
    cl_int status = clGetPlatformIDs(8, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < 8; p++) {
        cl_device_id devices[8];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 8, devices, &count);
        for (cl_uint d = 0; d < count && d < 8; d++) show_device(devices[d], show);
    }
    return status;
}
