CFLAGS += $(shell opencl-link probe --cflags)
LDLIBS += $(shell opencl-link probe --libs)

VPATH = ../c-devices/src
main: devices.o apple_spelling.o
