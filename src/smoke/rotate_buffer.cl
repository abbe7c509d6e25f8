// Rotates without an image object. Coordinates have 32 bits of fraction, so they stay exact in
// pictures of any size, where a float's would not. The embedded profile may lack 64-bit integers, so
// each comes as a uint2: the fraction in x, and the whole part in y.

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

uint2 negated(uint2 number) {
    return (uint2)(-number.x, -number.y - (number.x != 0));
}

// The whole part of origin + a * step_a - b * step_b. The fraction, rounded to 256ths, goes to *weight.
uint coordinate(uint2 origin, uint a, uint2 step_a, uint b, uint2 step_b, uint *weight) {
    // Keeping 24 bits of each fraction leaves room for the carry.
    int fraction = (origin.x >> 8) + (a * step_a.x >> 8) - (b * step_b.x >> 8) + (1 << 15);
    *weight = fraction >> 16 & 255;
    return origin.y + a * step_a.y + mul_hi(a, step_a.x) - b * step_b.y - mul_hi(b, step_b.x) + (fraction >> 24);
}

kernel void rotate_buffer(global const uint *source, global uint *result, uint width, uint height,
                          uint2 cosine, uint2 sine, uint2 origin_x, uint2 origin_y) {
    uint x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    uint across, left = coordinate(origin_x, x, cosine, y, sine, &across);
    uint down, top = coordinate(origin_y, x, sine, y, negated(cosine), &down);

    uint upper = blend(pixel_at(source, width, height, left, top),
                       pixel_at(source, width, height, left + 1, top), across);
    uint lower = blend(pixel_at(source, width, height, left, top + 1),
                       pixel_at(source, width, height, left + 1, top + 1), across);
    result[(size_t)y * width + x] = blend(upper, lower, down);
}
