cmake_minimum_required(VERSION 3.13)
project(devices C)
# HOW is empty for CMake's own FindOpenCL, or CONFIG.
find_package(OpenCL 1.2 REQUIRED ${HOW})
add_executable(main main.c)
target_link_libraries(main OpenCL::OpenCL)
