// Turns in.ppm a quarter clockwise, through an image object, into out.ppm.
// It keeps to the C library, since the lab's Cygwin has no other.
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/opencl.h>
#include <stdio.h>

namespace {

const char *source =
    "kernel void turn(read_only image2d_t from, write_only image2d_t to) {"
    "    int x = get_global_id(0), y = get_global_id(1);"
    "    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;"
    "    uint4 pixel = read_imageui(from, exact, (int2)(x, y));"
    "    write_imageui(to, (int2)(get_image_height(from) - 1 - y, x), pixel);"
    "}";

const size_t max_pixels = 1024;
cl_uchar4 pixels[max_pixels];

size_t read_number(FILE *file) {
    size_t number = 0;
    for (int c = fgetc(file); c >= '0' && c <= '9'; c = fgetc(file)) number = number * 10 + (c - '0');
    return number;
}

void write_number(FILE *file, size_t number) {
    if (number >= 10) write_number(file, number / 10);
    fputc('0' + number % 10, file);
}

bool turn(size_t width, size_t height) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL)) return false;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return false;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL)) return false;
    cl_kernel kernel = clCreateKernel(program, "turn", NULL);

    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_mem from = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, width, height, 0, pixels, NULL);
    cl_mem to = clCreateImage2D(context, CL_MEM_WRITE_ONLY, &format, height, width, 0, NULL, NULL);
    const size_t work[] = {width, height}, origin[] = {0, 0, 0}, region[] = {height, width, 1};
    return !clSetKernelArg(kernel, 0, sizeof from, &from) && !clSetKernelArg(kernel, 1, sizeof to, &to) &&
           !clEnqueueNDRangeKernel(queue, kernel, 2, NULL, work, NULL, 0, NULL, NULL) &&
           !clEnqueueReadImage(queue, to, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL);
}

} // namespace

int main() {
    FILE *in = fopen("in.ppm", "rb");
    if (!in || fgetc(in) != 'P' || read_number(in) != 6) return 2;
    const size_t width = read_number(in), height = read_number(in);
    if (read_number(in) != 255 || width * height > max_pixels) return 2;
    for (size_t i = 0; i < width * height; i++)
        if (fread(pixels[i].s, 3, 1, in) != 1) return 2;

    FILE *out = turn(width, height) ? fopen("out.ppm", "wb") : NULL;
    if (!out) return 1;
    fputs("P6 ", out);
    write_number(out, height);
    fputc(' ', out);
    write_number(out, width);
    fputs(" 255 ", out);
    for (size_t i = 0; i < width * height; i++) fwrite(pixels[i].s, 3, 1, out);
    return fclose(out);
}
