fn main() {
    pkg_config::probe_library("OpenCL").unwrap();
}
