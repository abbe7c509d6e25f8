// Rotates without an image object. Coordinates have 32 bits of fraction, so they stay exact in
// pictures of any size, where a float's would not.

// coordinate() gives the whole part of origin + x * per_x + way * y * per_y, where way is 1 or -1.
// The fraction, rounded to 256ths, goes to *weight.
#ifndef __EMBEDDED_PROFILE__
typedef long fixed;
typedef long position;

uint coordinate(fixed origin, position x, fixed per_x, int way, position y, fixed per_y, uint *weight) {
    long sum = (origin + x * per_x + way * y * per_y + (1 << 23)) >> 24;
    *weight = sum & 255;
    return sum >> 8;
}
#else
// There may be no 64-bit integers, so this works on their halves. That is slower on a CPU.
#ifdef __ENDIAN_LITTLE__
#define FRACTION(number) number.x
#define WHOLE(number) number.y
#else
#define FRACTION(number) number.y
#define WHOLE(number) number.x
#endif
typedef uint2 fixed;
typedef uint position;

uint coordinate(fixed origin, position x, fixed per_x, int way, position y, fixed per_y, uint *weight) {
    // Keeping 24 bits of each fraction leaves room for the carry.
    int fraction = (FRACTION(origin) >> 8) + (x * FRACTION(per_x) >> 8) + way * (y * FRACTION(per_y) >> 8) + (1 << 15);
    *weight = fraction >> 16 & 255;
    return WHOLE(origin) + (fraction >> 24) + x * WHOLE(per_x) + mul_hi(x, FRACTION(per_x)) +
           way * (y * WHOLE(per_y) + mul_hi(y, FRACTION(per_y)));
}
#endif

uint pixel_at(global const uint *source, uint width, uint height, uint x, uint y) {
    // A negative coordinate has wrapped around, so it is outside too.
    return x < width && y < height ? source[(size_t)y * width + x] : 0;
}

// Takes weight/256 of b and the rest of a. One multiplication serves two of the four channels.
uint blend(uint a, uint b, uint weight) {
    const uint two = 0x00ff00ff, halves = 0x00800080;
    uint even = (a & two) * (256 - weight) + (b & two) * weight + halves;
    uint odd = (a >> 8 & two) * (256 - weight) + (b >> 8 & two) * weight + halves;
    return (even >> 8 & two) | (odd & ~two);
}

kernel void rotate_buffer(global const uint *source, global uint *result, uint width, uint height,
                          fixed cosine, fixed sine, fixed origin_x, fixed origin_y) {
    position x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    uint across, left = coordinate(origin_x, x, cosine, -1, y, sine, &across);
    uint down, top = coordinate(origin_y, x, sine, 1, y, cosine, &down);

    uint upper = blend(pixel_at(source, width, height, left, top),
                       pixel_at(source, width, height, left + 1, top), across);
    uint lower = blend(pixel_at(source, width, height, left, top + 1),
                       pixel_at(source, width, height, left + 1, top + 1), across);
    result[(size_t)y * width + x] = blend(upper, lower, down);
}
