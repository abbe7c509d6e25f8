// A kernel is a function in OpenCL C. The device runs many copies of it at once, called work items.
// `global` marks a pointer into the device's memory.
kernel void add(global const float *a, global const float *b, global float *sum) {
    // Each work item has an index of its own, so there is no loop.
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
