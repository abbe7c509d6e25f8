fn main() {
    opencl_link::stand_in::link().unwrap();
}
