/* Stands before the real loader, whose other functions a look-up in this library also finds.
 *
 *   -DKEY=k -DANSWER=n        every device answers the query k with the number n
 *   -DOLD="a" -DNEW="b"       kernels are built with the text a replaced by b, which is as long
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(dlopen(LOADER, RTLD_LAZY), #name))

#ifdef KEY
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void *value, size_t *size) {
    cl_ulong answer = ANSWER;
    cl_int status = REAL(clGetDeviceInfo)(device, key, room, value, size);
    if (key == KEY && value) memcpy(value, &answer, room);
    return status;
}
#else
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *status) {
    char *text = strndup(texts[0], lengths[0]), *found = strstr(text, OLD);
    if (found) memcpy(found, NEW, strlen(NEW));
    return REAL(clCreateProgramWithSource)(context, 1, (const char **)&text, lengths, status);
}
#endif
