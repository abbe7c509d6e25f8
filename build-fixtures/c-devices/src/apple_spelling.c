#define CL_TARGET_OPENCL_VERSION 120
#include <OpenCL/cl.h>

void show_device(cl_device_id device, void (*show)(const char *name, const char *version)) {
    char name[256], version[256];
    if (clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, 0) == CL_SUCCESS &&
        clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, 0) == CL_SUCCESS)
        show(name, version);
}
