// Each work item adds one vector of WIDTH floats: wide loads are what fills a memory bus.

#define PASTE(a, b) a##b
#define VECTOR(width) PASTE(float, width)
typedef VECTOR(WIDTH) floats;

// A CPU reads a cache line before it writes it, unless it is told that the store streams.
#define STORE(value, place) (*(place) = (value))
#if defined(STREAM) && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#undef STORE
#define STORE __builtin_nontemporal_store
#endif
#endif

kernel void vector_add(global const floats *a, global const floats *b, global floats *sum, uint2 halves) {
    // The embedded profile may lack 64-bit integers, so the length comes as its low and high half.
    size_t len = (size_t)halves.y << 16 << 16 | halves.x;
    size_t item = get_global_id(0);
    if (item < len / WIDTH) {
        STORE(a[item] + b[item], sum + item);
    } else if (item == len / WIDTH) {
        // The last few floats do not fill a vector.
        for (size_t i = item * WIDTH; i < len; i++)
            ((global float *)sum)[i] = ((global const float *)a)[i] + ((global const float *)b)[i];
    }
}
