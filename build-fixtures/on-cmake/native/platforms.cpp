#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

extern "C" cl_uint count_platforms() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    return count;
}
