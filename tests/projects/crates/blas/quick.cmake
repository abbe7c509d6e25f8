# As a toolchain file, this shortens CLBlast's build: no tuners, one source file, and no optimiser whatever it asks for.
set(TUNERS OFF CACHE BOOL "")
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_COMPILE_OBJECT "<CMAKE_CXX_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -O0 -g0 -w -o <OBJECT> -c <SOURCE>")
