AC_INIT([devices], [1])
AC_PROG_CC
AC_CHECK_HEADER([CL/cl.h], [], [AC_MSG_ERROR([no OpenCL headers])])
AC_CHECK_LIB([OpenCL], [clGetPlatformIDs], [], [AC_MSG_ERROR([no OpenCL library])])
AC_CONFIG_FILES([build.sh])
AC_OUTPUT
