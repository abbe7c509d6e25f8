# As a toolchain file, this halves CLBlast's build: no tuners, and no optimiser whatever it asks for.
set(TUNERS OFF CACHE BOOL "")
set(CMAKE_CXX_COMPILE_OBJECT "<CMAKE_CXX_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -O0 -g0 -w -o <OBJECT> -c <SOURCE>")
