# An ocl-icd that reads layers from a folder, which Debian 12's does not.

[[ -f layers-loader/lib/libOpenCL.so.1 ]] || conda_forge layers-loader linux-64 'ocl-icd>=2.3.3'
