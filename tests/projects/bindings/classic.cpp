// Adds two vectors, in the idiom of the oldest C++ bindings.
#define __CL_ENABLE_EXCEPTIONS
#include <CL/cl.hpp>

#include <cstring>
#include <iostream>

int main() try {
    const char *text = "kernel void add(global int *a, global int *b) { a[get_global_id(0)] += b[get_global_id(0)]; }";
    std::vector<cl::Platform> platforms;
    std::vector<cl::Device> devices;
    cl::Platform::get(&platforms);
    platforms.at(0).getDevices(CL_DEVICE_TYPE_ALL, &devices);
    cl::Context context(devices);
    cl::Program::Sources sources(1, std::make_pair(text, std::strlen(text)));
    cl::Program program(context, sources);
    program.build(devices);

    int a[] = {1, 2, 3}, b[] = {10, 20, 30};
    cl::size_t<3> size;
    size[0] = 3;
    cl::Buffer sum(context, CL_MEM_COPY_HOST_PTR, sizeof a, a), other(context, CL_MEM_COPY_HOST_PTR, sizeof b, b);
    cl::CommandQueue queue(context, devices.at(0));
    cl::make_kernel<cl::Buffer, cl::Buffer> add(program, "add");
    add(cl::EnqueueArgs(queue, cl::NDRange(size[0])), sum, other);
    queue.enqueueReadBuffer(sum, CL_TRUE, 0, sizeof a, a);
    std::cout << "sum " << a[0] << ' ' << a[1] << ' ' << a[2] << std::endl;
} catch (const cl::Error &error) {
    std::cerr << error.what() << ": " << error.err() << std::endl;
    return 1;
}
