cmake_minimum_required(VERSION 3.19)
project(main C)
add_executable(main main.c ../c-devices/src/devices.c ../c-devices/src/apple_spelling.c)

set(checked OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND opencl-link probe --cflags OUTPUT_VARIABLE cflags ${checked})
execute_process(COMMAND opencl-link probe --libs OUTPUT_VARIABLE libs ${checked})
string(APPEND CMAKE_C_FLAGS " ${cflags}")
string(APPEND CMAKE_C_STANDARD_LIBRARIES " ${libs}")
