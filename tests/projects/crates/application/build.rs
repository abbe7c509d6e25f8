fn main() {
    opencl_link::probe().unwrap();
}
