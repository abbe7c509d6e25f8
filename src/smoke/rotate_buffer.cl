// Rotates without an image object. Coordinates have 32 bits of fraction, so they stay exact in
// pictures of any size, where a float's would not.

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
                          long cosine, long sine, long origin_x, long origin_y) {
    long x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    // Rounded to 256ths of a pixel.
    long from_x = (origin_x + x * cosine - y * sine + (1 << 23)) >> 24;
    long from_y = (origin_y + x * sine + y * cosine + (1 << 23)) >> 24;
    uint left = from_x >> 8, top = from_y >> 8, across = from_x & 255, down = from_y & 255;

    uint upper = blend(pixel_at(source, width, height, left, top),
                       pixel_at(source, width, height, left + 1, top), across);
    uint lower = blend(pixel_at(source, width, height, left, top + 1),
                       pixel_at(source, width, height, left + 1, top + 1), across);
    result[y * width + x] = blend(upper, lower, down);
}
