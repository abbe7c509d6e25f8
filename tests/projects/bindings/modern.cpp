// Squares a vector, in the idiom of today's C++ bindings.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <iostream>

int main() {
    cl::Program program("kernel void square(global int *a) { a[get_global_id(0)] *= a[get_global_id(0)]; }", true);
    std::vector<int> numbers{2, 3, 4};
    cl::Buffer buffer(numbers.begin(), numbers.end(), false);
    cl::KernelFunctor<cl::Buffer>(program, "square")(cl::EnqueueArgs(numbers.size()), buffer);
    cl::copy(buffer, numbers.begin(), numbers.end());
    std::cout << "squares " << numbers[0] << ' ' << numbers[1] << ' ' << numbers[2] << std::endl;
}
