/* Stands before the real loader, whose other functions a look-up in this library also finds.
 *
 *   -DKEY=k -DANSWER=n        every device answers the query k with the number n
 *   -DOLD="a" -DNEW="b"       kernels are built with the text a replaced by b, which is as long
 *   -DEMBEDDED                the embedded profile: a kernel that names a 64-bit type does not build
 *   -DNO_COMPILER             devices say that they have no compiler, and building says so too
 *   -DCOARSE_FILTER           the linear filter rounds coordinates to quarters of a pixel
 *   -DMACH_TICKS              events count ticks of 125/3 ns, as on Apple silicon
 *   -DZERO_TIMES, -DNO_TIMES  events give zeros, or an error
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen(LOADER, RTLD_LAZY), #name))

#ifdef NO_COMPILER
#ifndef KEY
#define KEY CL_DEVICE_COMPILER_AVAILABLE
#define ANSWER CL_FALSE
#endif

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void (*notify)(cl_program, void *), void *data) {
    return CL_COMPILER_NOT_AVAILABLE;
}
#endif

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void *value, size_t *size) {
#ifdef EMBEDDED
    if (key == CL_DEVICE_PROFILE) {
        if (value) strncpy(value, "EMBEDDED_PROFILE", room);
        if (size) *size = sizeof "EMBEDDED_PROFILE";
        return CL_SUCCESS;
    }
#endif
    cl_int status = REAL(clGetDeviceInfo)(device, key, room, value, size);
#ifdef KEY
    if (key == KEY && value) memcpy(value, &(cl_ulong){ANSWER}, room);
#endif
    return status;
}

/* Goes before every kernel's source. */
static const char prelude[] = ""
#ifdef EMBEDDED
    "#define __EMBEDDED_PROFILE__ 1\n"
    "#pragma GCC poison long long2 long4 ulong ulong2 ulong4 double double2 double4\n"
#endif
#ifdef COARSE_FILTER
    "float4 coarse(read_only image2d_t image, sampler_t sampler, float2 at) {\n"
    "    return read_imagef(image, sampler, rint(at * 4.0f) / 4.0f);\n"
    "}\n"
    "#undef read_imagef\n"
    "#define read_imagef coarse\n"
#endif
    ;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *status) {
    char *text = calloc(sizeof prelude + lengths[0], 1);
    strncat(strcpy(text, prelude), texts[0], lengths[0]);
#ifdef OLD
    char *found = strstr(text, OLD);
    if (found) memcpy(found, NEW, strlen(NEW));
#endif
    return REAL(clCreateProgramWithSource)(context, 1, (const char **)&text, NULL, status);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info key, size_t room, void *value, size_t *size) {
    cl_int status = REAL(clGetEventProfilingInfo)(event, key, room, value, size);
#if defined(MACH_TICKS)
    *(cl_ulong *)value = *(cl_ulong *)value * 3 / 125;
#elif defined(ZERO_TIMES)
    *(cl_ulong *)value = 0;
#elif defined(NO_TIMES)
    status = CL_PROFILING_INFO_NOT_AVAILABLE;
#endif
    return status;
}
