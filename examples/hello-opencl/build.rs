fn main() {
    // Finds the OpenCL library and tells Cargo to link it. If this machine has none, the build
    // still succeeds, and the program looks for one when it runs.
    opencl_link::probe().unwrap();
}
