// Rotates through the texture units, which filter for free and give zero outside the picture.

constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

// Each work item makes two by two pixels, a group's width and height apart: neighbouring items then
// read and write neighbouring pixels, and every item has four reads in flight.
kernel void rotate_image(read_only image2d_t source, global uchar4 *result, uint width, uint height,
                         float cosine, float sine) {
    uint right = get_local_size(0), down = get_local_size(1);
    uint x = get_group_id(0) * right * 2 + get_local_id(0);
    uint y = get_group_id(1) * down * 2 + get_local_id(1);

    float2 centre = (float2)(width, height) * 0.5f;
    float2 offset = (float2)(x, y) + 0.5f - centre;
    float2 along = (float2)(cosine, sine), across = (float2)(-sine, cosine);
    float2 from = offset.x * along + offset.y * across;

    float4 pixels[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    // A read far outside gives zero too, but costs more than one inside.
    float2 outside = fabs(from) - centre;
    if (fmax(outside.x, outside.y) < right + down + 1) {
        for (uint i = 0; i < 4; i++) {
            float2 step = (float)(i % 2 * right) * along + (float)(i / 2 * down) * across;
            pixels[i] = read_imagef(source, bilinear, centre + from + step);
        }
    }
    for (uint i = 0; i < 4; i++) {
        uint column = x + i % 2 * right, row = y + i / 2 * down;
        // Adding 2^23 rounds a level and leaves it in the float's lowest byte.
        uint4 levels = as_uint4(pixels[i] * 255.0f + 0x1p23f);
        if (column < width && row < height)
            result[(size_t)row * width + column] = convert_uchar4(levels & 255);
    }
}
