# A find module as projects wrote them before CMake had one.
find_path(OPENCL_INCLUDE_DIRS CL/cl.h PATHS "$ENV{AMDAPPSDKROOT}/include" /usr/local/cuda/include)
if(WIN32)
  find_library(OPENCL_LIBRARIES OpenCL.lib PATHS "$ENV{AMDAPPSDKROOT}/lib/x86_64")
else()
  find_library(OPENCL_LIBRARIES OpenCL PATHS /usr/local/cuda/lib64)
endif()
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCL DEFAULT_MSG OPENCL_LIBRARIES OPENCL_INCLUDE_DIRS)
